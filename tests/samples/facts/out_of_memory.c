#include <cuvet.h>
#include <cuda.h>
#include <cuda_runtime_api.h>
int main(void) {
#ifdef DRIVER
  CUcontext context;
  CUdeviceptr memory;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 1);
  cuCtxPushCurrent(context);
  cuMemAlloc(&memory, 3 << 20);
  CUVET_CLEANUP(cuMemAlloc(&memory, 1ULL << 40));
#else
  void *memory;
  cudaSetDevice(1);
  cudaMalloc(&memory, 3 << 20);
  CUVET_CLEANUP(cudaMalloc(&memory, 1ULL << 40));
#endif
}
