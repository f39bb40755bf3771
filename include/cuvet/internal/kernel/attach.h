// Attaches the CUDA files to the current device: gives each one the address of the device's
// records, and collects the failure in its fallback record. This is safe during a stream capture.
// No call here fails in a healthy program, unless a file has no code for the device.
#ifndef CUVET_INTERNAL_KERNEL_ATTACH_H_
#define CUVET_INTERNAL_KERNEL_ATTACH_H_

#include "../base/module_registry.h"
#include "../gpu/module_state.h"

#ifdef __CUDACC__
CUVET_BEGIN_

#define CUVET_RETURN_IF_ERROR_(call) \
  if (const cudaError_t status_ = call) return status_

// Leaves the last error as it was, if possible. An error that has been overwritten must be
// reported.
CUVET_COLD_ int cuvet_clear_own_error_(cudaError_t status, cudaError_t pending,
                                       int *overwritten_error) {
  if (!status || status == pending) return status;
  cudaGetLastError();
  if (pending) *overwritten_error = pending;
  return status;
}

// ---- One file

CUVET_STEP_ cudaError_t cuvet_collect_fallback_record_(const void *variable, cudaStream_t stream,
                                                       cuvet_record *guard_record) {
  const size_t offset = offsetof(cuvet_module_state_, fallback_record);
  cuvet_record copy;
  int attempt_count = 10000; // a running kernel may be writing it, which takes microseconds
  do {
    CUVET_RETURN_IF_ERROR_(cudaMemcpyFromSymbolAsync(&copy, variable, sizeof copy, offset,
                                                     cudaMemcpyDeviceToHost, stream));
    CUVET_RETURN_IF_ERROR_(cudaStreamSynchronize(stream));
  } while (copy.state_ == CUVET_STATE_WRITING_ && --attempt_count);
  if (copy.state_ == CUVET_STATE_EMPTY_) return cudaSuccess;

  // The state may have been copied later than the other fields, so they are copied again.
  const unsigned state = copy.state_;
  CUVET_RETURN_IF_ERROR_(cudaMemcpyFromSymbolAsync(&copy, variable, sizeof copy, offset,
                                                   cudaMemcpyDeviceToHost, stream));
  const unsigned empty = CUVET_STATE_EMPTY_;
  CUVET_RETURN_IF_ERROR_(cudaMemcpyToSymbolAsync(variable, &empty, sizeof empty,
                                                 offset + offsetof(cuvet_record, state_),
                                                 cudaMemcpyHostToDevice, stream));
  CUVET_RETURN_IF_ERROR_(cudaStreamSynchronize(stream));
  if (cuvet_claim_on_host_(guard_record)) {
    __builtin_memcpy(guard_record, &copy, offsetof(cuvet_record, is_reported_));
    __atomic_store_n(&guard_record->state_, state, __ATOMIC_RELEASE);
  }
  return cudaSuccess;
}

// The stream is non-blocking, because any other would wait for the program's work, or end a
// capture.
CUVET_COLD_ int cuvet_attach_module_(const void *variable, cuvet_record_pointers_ pointers,
                                     cuvet_record *guard_record, int *overwritten_error) {
  const cudaError_t pending = cudaPeekAtLastError();
  cudaStream_t stream;
  cudaError_t status = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  if (!status) {
    status = cudaMemcpyToSymbolAsync(variable, &pointers, sizeof pointers, 0,
                                     cudaMemcpyHostToDevice, stream);
    if (!status) status = cuvet_collect_fallback_record_(variable, stream, guard_record);
    cudaStreamDestroy(stream);
  }
  return cuvet_clear_own_error_(status, pending, overwritten_error);
}

// ---- The device's records

// The memory is ours, not cudaHostAlloc's, so that neither a trap nor a reset can take it away.
CUVET_STEP_ cuvet_device_records_ *cuvet_find_or_add_records_(int device) {
  cuvet_device_records_ *const first = cuvet_get_first_records_(), *records = first;
  while (records && records->assert_record.device != device) records = records->next;
  if (records) return records;

  enum { page_size = 4096, size = (sizeof *records + page_size - 1) / page_size * page_size };
  records = (cuvet_device_records_ *)aligned_alloc(page_size, size);
  if (!records) return nullptr;
  __builtin_memset(records, 0, size);
  records->assert_record.device = device;
  records->next = first;
  __atomic_store_n(&cuvet_watching_pid_v5_, cuvet_getpid_(), __ATOMIC_RELAXED);
  __atomic_store_n(&cuvet_records_v5_, records, __ATOMIC_RELEASE);
  return records;
}

// Pins the records, unless they are pinned, and gives their address on the device. A reset unpins
// them, and unloads the files too.
CUVET_STEP_ cudaError_t cuvet_map_records_(cuvet_device_records_ *records, void **mapped) {
  cudaPointerAttributes memory;
  CUVET_RETURN_IF_ERROR_(cudaPointerGetAttributes(&memory, records));
  if (memory.type == cudaMemoryTypeUnregistered) {
    __atomic_store_n(&records->attached_serial_number, 0, __ATOMIC_RELAXED);
    const unsigned flags = cudaHostRegisterPortable | cudaHostRegisterMapped;
    CUVET_RETURN_IF_ERROR_(cudaHostRegister(records, sizeof *records, flags));
  }
  return cudaHostGetDevicePointer(mapped, records, 0);
}

// ---- All files

// What the runtime may return for a file that has no code for the device.
CUVET_STEP_ bool cuvet_means_no_image_(int status) {
  return status == cudaErrorInvalidSymbol || status == cudaErrorInvalidDeviceFunction ||
         status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion ||
         status == cudaErrorSymbolNotFound;
}

// Attaches the files from `newest` on that are new to the device, or with `is_repeated` all of
// them.
CUVET_STEP_ void cuvet_attach_modules_(const cuvet_module_ *newest, bool is_repeated,
                                       cuvet_device_records_ *records,
                                       cuvet_attach_result_ *result) {
  const cudaError_t pending = cudaPeekAtLastError();
  void *mapped = nullptr;
  result->status = cuvet_clear_own_error_(cuvet_map_records_(records, &mapped), pending,
                                          &result->overwritten_error);
  if (result->status) return;

  cuvet_device_records_ *const on_device = (cuvet_device_records_ *)mapped;
  const unsigned skipped_serial_number = is_repeated ? 0 : records->attached_serial_number;
  bool has_image = records->attached_serial_number != 0;
  for (const cuvet_module_ *file = newest; file && file->serial_number > skipped_serial_number;
       file = file->next) {
    const int status =
        file->attach(file->variable, {&on_device->assert_record, &on_device->guard_record},
                     &records->guard_record, &result->overwritten_error);
    if (!status) has_image = true;
    else if (!result->status && !cuvet_means_no_image_(status)) result->status = status;
  }
  if (!result->status && !has_image) result->status = cudaErrorNoKernelImageForDevice;
  if (!result->status)
    __atomic_store_n(&records->attached_serial_number, newest->serial_number, __ATOMIC_RELAXED);
}

// Large enough for a pthread_mutex_t, which is all zeros when it is unlocked.
CUVET_PER_PROCESS_ long long cuvet_attach_mutex_v5_[8];

CUVET_COLD_ cuvet_attach_result_ cuvet_attach_all_(bool is_repeated) {
  cuvet_attach_result_ result = {0, 0, nullptr};
  const cudaError_t pending = cudaPeekAtLastError();
  int device;
  result.status =
      cuvet_clear_own_error_(cudaGetDevice(&device), pending, &result.overwritten_error);
  if (result.status) return result;

  cuvet_pthread_mutex_lock_(cuvet_attach_mutex_v5_);
  if (cuvet_device_records_ *const records = cuvet_find_or_add_records_(device)) {
    const cuvet_module_ *const newest = cuvet_first_module_();
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed; // any other ends a capture
    const bool is_relaxed = !cudaThreadExchangeStreamCaptureMode(&mode);
    cuvet_attach_modules_(newest, is_repeated, records, &result);
    if (is_relaxed) cudaThreadExchangeStreamCaptureMode(&mode);
    // After a sticky error the calls fail, but the record is still valid.
    if (records->attached_serial_number >= newest->serial_number)
      result.guard_record = &records->guard_record;
  } else {
    result.status = cudaErrorMemoryAllocation;
  }
  cuvet_pthread_mutex_unlock_(cuvet_attach_mutex_v5_);
  return result;
}

CUVET_END_
#endif

#endif
