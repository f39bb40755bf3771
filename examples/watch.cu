// With cuvet_watch, the check that meets a trap also says which assert caused it.
#include <cuvet.h>

__global__ void gather(const float *x, const int *at, float *y, int n) {
  CUVET_ASSERT_CMP(at[threadIdx.x], <, n);
  y[threadIdx.x] = x[at[threadIdx.x]];
}

int main() {
  cuvet_set_handler(cuvet_exit_on_skip, nullptr); // exits with 77 if there is no GPU
  const int n = 1024, threads = 256;
  float *x, *y;
  int *at;
  CUVET_CHECK(cudaMallocHost(&x, n * sizeof *x));
  CUVET_CHECK(cudaMallocHost(&y, threads * sizeof *y));
  CUVET_CHECK(cudaMallocHost(&at, threads * sizeof *at));
  for (int i = 0; i < threads; i++) at[i] = i == 7 ? 1031 : i;

  cuvet_watch();
  CUVET_LAUNCH(gather<<<1, threads>>>(x, at, y, n));
  CUVET_CHECK(cudaDeviceSynchronize());
}
