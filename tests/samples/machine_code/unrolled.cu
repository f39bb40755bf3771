#include <cuvet.h>

extern "C" __global__ void gather(const float *x, const int *at, float *y, int n) {
  CUVET_BOUNDS(bounds);
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 8; k++) sum += x[CUVET_INDEX(bounds, at[threadIdx.x + k], n)];
  *y = sum;
}
