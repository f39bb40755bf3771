// A kernel with the checks that -DSITES gives, or else one of each form.
#ifndef WITHOUT_KIT
#include <cuvet.h>
#endif

#ifdef LATER_HEADERS
#include <cassert>
#include <cooperative_groups.h>
#include <cub/block/block_reduce.cuh>
#include <cuda_fp8.h>
#include <thrust/device_ptr.h>
#endif
#ifdef ASSERTS_AGAIN
#undef NDEBUG
#include <assert.h>
#endif

extern "C" __global__ void gather(const float *x, const int *at, float *y, [[maybe_unused]] int n) {
  const int i = at[threadIdx.x];
#ifdef SITES
  SITES;
#else
  assert(i >= 0);
  CUVET_ASSERT(x != y);
  CUVET_ASSERT_CMP(i, <, n);
  CUVET_ASSERT_MSG(i != 5, "%d %f", n, *x);
#endif
  y[threadIdx.x] = x[i];
}
