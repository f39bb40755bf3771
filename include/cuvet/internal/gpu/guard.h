// How a device thread begins and ends the record of a failed guard.
#ifndef CUVET_INTERNAL_GPU_GUARD_H_
#define CUVET_INTERNAL_GPU_GUARD_H_

#include "module_state.h"
#include "record.h"

#if CUVET_DEVICE_PASS_
CUVET_BEGIN_

// Out of line, a failure's steps leave ptxas more registers for the kernel's loads. They return, so
// ptxas keeps a wgmma pipeline whole. With -rdc, any call would break that pipeline.
#ifdef CUVET_RDC_
#define CUVET_GUARD_STEP_ CUVET_DEVICE_INLINE_
#else
#define CUVET_GUARD_STEP_ static __device__ inline __attribute__((noinline, __unused__))
#endif

// cuvet_device_record() returns this constant, so that a passing thread loads nothing for it.
enum : unsigned { CUVET_DEVICE_RECORD_HANDLE_ = alignof(cuvet_record) };

CUVET_DEVICE_INLINE_ cuvet_record *cuvet_look_up_device_record_() {
  cuvet_record *const attached =
      *(cuvet_record *volatile *)&cuvet_this_module_state_.attached.guard_record;
  return attached ? attached : &cuvet_this_module_state_.fallback_record;
}

// Returns whether the record is now this thread's to write. An access to pinned memory takes
// microseconds, so the threads of a grid elect one at a time, in device memory, to try. The others
// may leave, since the record holds a failure when that thread is done. If two records share an
// entry of `owners`, the second one's threads all try.
CUVET_DEVICE_INLINE_ bool cuvet_elect_and_claim_(cuvet_record *record) {
  static unsigned long long owners[1024];
  const unsigned long long address = (unsigned long long)record;
  unsigned long long *const entry = &owners[unsigned(address / 4096 + cuvet_get_grid_id_()) % 1024];
  unsigned long long owner = *(volatile unsigned long long *)entry;
  if (!owner) owner = atomicCAS(entry, 0ULL, address);
  if (owner == address) return false;

  const bool is_claimed = *(volatile unsigned *)&record->state_ == CUVET_STATE_EMPTY_ &&
                          cuvet_claim_record_(record) == CUVET_STATE_EMPTY_;
  if (!owner) *(volatile unsigned long long *)entry = 0;
  return is_claimed;
}

// Returns the record that this thread is to write, or null if another failure is in it.
CUVET_GUARD_STEP_ cuvet_record *cuvet_begin_guard_record_(cuvet_record *record) {
  const bool is_device_record = (unsigned long long)record <= CUVET_DEVICE_RECORD_HANDLE_;
  for (;;) {
    if (is_device_record) record = cuvet_look_up_device_record_();
    if (!cuvet_elect_and_claim_(record)) return nullptr;
    if (!is_device_record || record == cuvet_look_up_device_record_()) return record;
    // The host has just attached this file, and may already have found the fallback record empty.
    *(volatile unsigned *)&record->state_ = CUVET_STATE_EMPTY_;
  }
}

// Copies the record's texts, and publishes the record.
CUVET_DEVICE_INLINE_ void cuvet_end_guard_record_(cuvet_record *record) {
  record->device = CUVET_SOME_DEVICE_;
  cuvet_copy_texts_(record, CUVET_RECORD_TEXT_COUNT_);
  cuvet_write_thread_index_(record);
  cuvet_store_release_(&record->state_, CUVET_STATE_COMPLETE_);
}

CUVET_END_
#endif

#endif
