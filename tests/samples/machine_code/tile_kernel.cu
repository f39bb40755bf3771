// A tile kernel beside an ordinary one, for nvcc --enable-tile.
#include <cuvet.h>

#ifdef __CUDACC_TILE__
__tile_global__ void tile_kernel(int n) { assert(n > 0); }
#endif

__global__ void thread_kernel(int n) {
  assert(n > 0);
  CUVET_ASSERT_CMP(n, <, 9);
}
