// One macro for every library, from plain C. Each failure here is real, and needs no GPU.
#include <cuvet.h>

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <curand.h>
#include <stdio.h>

int main(void) {
  // CUVET_OK reports a failure and lets the program go on.
  void *exabyte = NULL;
  if (!CUVET_OK(cudaMalloc(&exabyte, (size_t)1 << 60))) puts("going on without the memory");

  int version;
  if (!CUVET_OK(cublasGetProperty((libraryPropertyType)99, &version))) puts("no such property");

  // CUVET_CHECK reports and aborts.
  curandGenerator_t generator;
  float normals[3];
  CUVET_CHECK(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  CUVET_CHECK_MSG(curandGenerateNormal(generator, normals, 3, 0, 1), "wanted %d normals", 3);
  CUVET_CLEANUP(curandDestroyGenerator(generator));
}
