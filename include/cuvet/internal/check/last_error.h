// Takes the last error and the last message that a failed call has left in its library.
#ifndef CUVET_INTERNAL_CHECK_LAST_ERROR_H_
#define CUVET_INTERNAL_CHECK_LAST_ERROR_H_

#include "driver_log.h"

CUVET_BEGIN_

CUVET_PER_PROCESS_ unsigned long long cuvet_nccl_shown_v5_; // a hash of its text, and its status

// NCCL never clears its text. If the same text was shown under another status, it is stale.
CUVET_STEP_ const char *cuvet_read_nccl_(int code) {
  const char *const words = cuvet_ncclGetLastError_(CUVET_NULL_);
  unsigned hash = 1;
  for (const char *at = words; at && *at; at++) hash = hash * 31 + (unsigned char)*at;
  const unsigned long long now = (unsigned long long)hash << 32 | (unsigned)code;
  const unsigned long long shown = __atomic_load_n(&cuvet_nccl_shown_v5_, __ATOMIC_RELAXED);
  if (shown >> 32 == hash) return shown == now ? words : CUVET_NULL_;
  __atomic_store_n(&cuvet_nccl_shown_v5_, now, __ATOMIC_RELAXED);
  return words;
}

// Takes the last error and the last message, so that no later report shows them as its own.
// `driver` is null if it is not loaded.
CUVET_STEP_ void cuvet_take_last_error_(const cuvet_driver_ *driver, cuvet_library library,
                                        int code, cuvet_machine_ *machine) {
  char *const buffer = machine->message_buffer;
  if (library == CUVET_CUDART && cuvet_cudaPeekAtLastError_ && cuvet_cudaGetLastError_ &&
      cuvet_cudaPeekAtLastError_() == code)
    cuvet_cudaGetLastError_();
  if (driver && (library == CUVET_CUDART || library == CUVET_DRIVER)) {
    cuvet_read_log_(driver, code, &machine->log);
    if (cuvet_contains_sticky_error_(&machine->log))
      machine->context = CUVET_CONTEXT_DEAD_, machine->context_error = code;
  } else if (library == CUVET_CUDNN && cuvet_cudnnGetLastErrorString_) {
    cuvet_cudnnGetLastErrorString_(buffer, sizeof machine->message_buffer);
    machine->last_message = buffer;
  } else if (library == CUVET_NCCL && cuvet_ncclGetLastError_) {
    machine->last_message = cuvet_read_nccl_(code);
  }
}

CUVET_END_

#endif
