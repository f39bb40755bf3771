// The barrier of a failed assert. A __syncthreads() that only part of a block reaches may hang, so
// the threads call it only if the whole block has failed.
#ifndef CUVET_INTERNAL_GPU_BARRIER_H_
#define CUVET_INTERNAL_GPU_BARRIER_H_

#include "record.h"
#include "report_slots.h"

#if CUVET_DEVICE_PASS_
CUVET_BEGIN_

// OptiX rejects a program that has a barrier. Before sm_70, all failed threads but one exit.
#if CUVET_DEVICE_PASS_ >= 700 && !defined CUVET_OPTIX

struct cuvet_barrier_state_ {
  unsigned long long grid_key, block_key; // of the one block that may use the barrier, or 0
  unsigned arrived_count, committed_count;
};

// Each file's handler has its own state, because a block must meet at one barrier instruction.
static CUVET_DEVICE_INLINE_ cuvet_barrier_state_ &cuvet_get_barrier_state_() {
  static cuvet_barrier_state_ state;
  return state;
}

// Counts this thread if it is in the elected block, and returns whether it is.
static CUVET_DEVICE_INLINE_ bool cuvet_arrive_at_barrier_() {
  cuvet_barrier_state_ &state = cuvet_get_barrier_state_();
  const unsigned long long top_bit = 1ULL << 63; // keeps a key from being 0
  const unsigned long long grid_key = cuvet_get_grid_id_() | top_bit;
  const unsigned long long block_key =
      (blockIdx.y + (blockIdx.z << 16)) | (unsigned long long)blockIdx.x << 32 | top_bit;
  atomicCAS(&state.grid_key, 0ULL, grid_key);
  atomicCAS(&state.block_key, 0ULL, block_key);
  const volatile cuvet_barrier_state_ &current = state;
  const bool is_elected_block =
      ((current.grid_key ^ grid_key) | (current.block_key ^ block_key)) == 0;
  if (is_elected_block) cuvet_increment_counter_(&state.arrived_count, 1024);
  return is_elected_block;
}

// The first thread to get here stores arrived_count in committed_count. All threads test that
// value, so either all or none call __syncthreads().
static CUVET_DEVICE_INLINE_ void cuvet_sync_if_block_arrived_() {
  cuvet_barrier_state_ &state = cuvet_get_barrier_state_();
  const volatile cuvet_barrier_state_ &current = state;
  atomicCAS(&state.committed_count, 0U, current.arrived_count);
  if (current.committed_count == blockDim.x * blockDim.y * blockDim.z) __syncthreads();
}

#else

static CUVET_DEVICE_INLINE_ bool cuvet_arrive_at_barrier_() { return false; }
static CUVET_DEVICE_INLINE_ void cuvet_sync_if_block_arrived_() {}

#endif

CUVET_END_
#endif

#endif
