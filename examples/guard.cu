// A guard in an existing kernel, with no new parameter. The program outlives the bad index.
#include <cuvet.h>

#include <initializer_list>

__global__ void gather(const float *x, const int *at, float *y, int n, int layer) {
  CUVET_GUARD_MSG(guard, cuvet_device_record(), "layer %d", layer);
  y[threadIdx.x] = CUVET_LOAD(guard, x, at[threadIdx.x], n);
}

int main() {
  cuvet_set_handler(cuvet_exit_on_skip, nullptr); // exits with 77 if there is no GPU
  const int n = 1024, threads = 32;
  float *x, *y;
  int *at;
  CUVET_CHECK(cudaMallocHost(&x, n * sizeof *x));
  CUVET_CHECK(cudaMallocHost(&y, threads * sizeof *y));
  CUVET_CHECK(cudaMallocHost(&at, threads * sizeof *at));

  int served = 0;
  for (const int index : {1031, 7}) {
    for (int i = 0; i < threads; i++) at[i] = i == 7 ? index : i;
    CUVET_LAUNCH(gather<<<1, threads>>>(x, at, y, n, 3));
    CUVET_CHECK(cudaDeviceSynchronize());
    served += CUVET_OK(cuvet_take(cuvet_device_record()));
  }
  return served == 1 ? 0 : 1;
}
