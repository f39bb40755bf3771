// A bounds check that does not hold up the loads. With an assert before each access, this gather
// would wait for memory once for each element.
#include <cuvet.h>

constexpr int each = 8;

__global__ void gather(const float *__restrict__ x, const int *__restrict__ at,
                       float *__restrict__ y, int n) {
  CUVET_BOUNDS(bounds);
  const unsigned first = threadIdx.x * each;
  for (int k = 0; k < each; k++) y[first + k] = x[CUVET_INDEX(bounds, at[first + k], n)];
} // if an index was out of range, the assert fails here

int main() {
  cuvet_set_handler(cuvet_exit_on_skip, nullptr); // exits with 77 if there is no GPU
  const int n = 1024, threads = n / each;
  float *x, *y;
  int *at;
  CUVET_CHECK(cudaMallocHost(&x, n * sizeof *x));
  CUVET_CHECK(cudaMallocHost(&y, n * sizeof *y));
  CUVET_CHECK(cudaMallocHost(&at, n * sizeof *at));
  for (int i = 0; i < n; i++) at[i] = i == 43 ? -1 : i;

  CUVET_LAUNCH(gather<<<1, threads>>>(x, at, y, n));
  CUVET_CHECK(cudaDeviceSynchronize());
}
