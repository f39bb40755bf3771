#include <cuvet.h>

__device__ void elsewhere(int i, int n, const float *x);
__device__ __noinline__ void here(int i, int n) { assert(i < n); }

__device__ inline void forms(int i, int n, const float *x) {
  assert(i < n);
  CUVET_ASSERT_CMP(i, <, 5LL * n);
  CUVET_ASSERT_MSG(i != 7, "%d %d %f %p %d", i, n, *x, x, i);
}

#ifndef ONLY_WIDE // under -G, the native assert too needs more than 32 registers
#define TIGHT(...) __launch_bounds__(__VA_ARGS__)
#else
#define TIGHT(...) __launch_bounds__(1024)
#endif

__global__ void TIGHT(256, 8) full(int i, int n, const float *x) { forms(i, n, x); }
__global__ void __launch_bounds__(1024) wide(int i, int n, const float *x) { forms(i, n, x); }
__global__ void TIGHT(1024, 2) calls(int i, int n, [[maybe_unused]] const float *x) {
  here(i, n);
#ifdef __CUDACC_RDC__
  elsewhere(i, n, x);
#endif
}
