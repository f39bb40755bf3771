// How a thread of the GPU writes a cuvet_record.
#ifndef CUVET_INTERNAL_GPU_RECORD_H_
#define CUVET_INTERNAL_GPU_RECORD_H_

#include "../../failure.h"

#if CUVET_DEVICE_PASS_
CUVET_BEGIN_

// Makes an empty record this thread's to write, and returns the state that it had.
CUVET_DEVICE_INLINE_ unsigned cuvet_claim_record_(cuvet_record *record) {
  return atomicCAS(&record->state_, CUVET_STATE_EMPTY_, CUVET_STATE_WRITING_);
}

// The host sees all of this thread's earlier stores if it sees this one.
CUVET_DEVICE_INLINE_ void cuvet_store_release_(unsigned *address, unsigned value) {
#if CUVET_DEVICE_PASS_ >= 700
  asm volatile("st.release.sys.u32 [%0], %1;" ::"l"(address), "r"(value) : "memory");
#else
  __threadfence_system();
  *(volatile unsigned *)address = value;
#endif
}

// The texts die with the context, so the record needs its own copies. The copies lie one after
// another, and the record holds their sources, which saves registers.
CUVET_DEVICE_INLINE_ void cuvet_copy_texts_(cuvet_record *record, unsigned texts) {
#pragma unroll 1
  for (unsigned each = 0; each < texts; each++) {
    const char *from = record->sources_[each];
    char *to = (char *)record + each * CUVET_RECORD_TEXT_SIZE_, copied;
    unsigned at = 0;
#pragma unroll 1
    do to[at] = copied = from[at];
    while (++at < CUVET_RECORD_TEXT_SIZE_ - 1 && copied);
  }
}

CUVET_DEVICE_INLINE_ unsigned long long cuvet_get_grid_id_() {
  unsigned long long grid_id;
  asm("mov.u64 %0, %%gridid;" : "=l"(grid_id));
  return grid_id;
}

template <class Target> CUVET_DEVICE_INLINE_ void cuvet_write_thread_index_(Target *target) {
  target->block[0] = blockIdx.x, target->block[1] = blockIdx.y, target->block[2] = blockIdx.z;
  target->thread[0] = threadIdx.x, target->thread[1] = threadIdx.y, target->thread[2] = threadIdx.z;
}

CUVET_END_
#endif

#endif
