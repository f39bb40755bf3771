// An illegal address shows up at some later call. CUVET_LAUNCH lets that report list the suspects.
#include <cuvet.h>

__global__ void fill(float *x, float value) { x[threadIdx.x] = value; }
__global__ void update(float *x, const float *step) { x[threadIdx.x] += *step; }

int main() {
  cuvet_set_handler(cuvet_exit_on_skip, nullptr); // exits with 77 if there is no GPU
  float host[32], *x, *step = nullptr;            // the bug: step is never allocated
  CUVET_CHECK(cudaMalloc(&x, sizeof host));
  CUVET_LAUNCH(fill<<<1, 32>>>(x, 1));
  CUVET_LAUNCH(update<<<1, 32>>>(x, step));
  CUVET_CHECK(cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost));
}
