// The least of Hopper's wgmma that a kernel needs: one warpgroup multiplies a 64x16 tile of halves
// by a 16x8 one. Build with -arch=sm_90a.
#pragma once

#include <cuda_fp16.h>

// A tile in shared memory, unswizzled: 8x8 cores that lie 128 bytes apart along K, 256 across.
__device__ inline unsigned long long describe(const __half *tile) {
  const unsigned long long address = __cvta_generic_to_shared(tile) & 0x3ffff;
  return address >> 4 | (128ULL >> 4) << 16 | (256ULL >> 4) << 32;
}

// Makes the block's writes to shared memory visible to wgmma.
__device__ inline void publish_tiles() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
}

__device__ inline void begin_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

__device__ inline void add_product(float (&sum)[4], const __half *a, const __half *b) {
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, %4, %5, 1, 1, 1, 0, 0;"
      : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
      : "l"(describe(a)), "l"(describe(b)));
}

__device__ inline void await_products(float (&sum)[4]) {
  asm volatile("wgmma.commit_group.sync.aligned;\n"
               "wgmma.wait_group.sync.aligned 0;"
               : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])::"memory");
}
