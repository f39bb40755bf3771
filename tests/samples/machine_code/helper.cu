#include <cuvet.h>

__device__ void elsewhere(int i, int n, const float *x) {
  assert(i < n);
  assert(x);
}
