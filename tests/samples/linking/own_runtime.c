#include <cuvet.h>
#include <cuda_runtime_api.h>
CUVET_C_LINKAGE_ int NAME(int checks) {
  if (checks) CUVET_CLEANUP(cudaSetDevice(99));
  const int last = cudaPeekAtLastError();
  cudaSetDevice(99);
  return last;
}
