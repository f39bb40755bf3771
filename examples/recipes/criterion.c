// Skips a Criterion test that this machine cannot run, and fails it for anything else.
#include <cuvet/criterion.h>

#include <cuda_runtime_api.h>

TestSuite(gpu, .init = cuvet_criterion_init);

Test(gpu, allocates_an_exabyte) {
  void *memory;
  CUVET_CHECK(cudaMalloc(&memory, (size_t)1 << 60));
}

Test(gpu, needs_a_device) {
  cuvet_criterion_need_device();
  CUVET_CHECK(cudaSetDevice(0));
}
