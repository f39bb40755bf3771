// A failed assert on the device and on the host.
//
//   trap one     one thread fails
//   trap all     65,536 threads fail, and at most 8 of them print
//   trap host    an assert fails on the host
//
// Built with -DNDEBUG, the same runs end well and show what the asserts would have caught.
#include <cuvet.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

__global__ void square_root(float *x, int n) {
  const int i = (int)(blockIdx.x * blockDim.x + threadIdx.x);
  assert(i < n);
  CUVET_ASSERT_CMP(x[i], >=, 0);
  x[i] = sqrtf(x[i]);
}

int main(int argc, char **argv) {
  const char *mode = argc > 1 ? argv[1] : "one";
  const int block = 256, n = strcmp(mode, "host") == 0 ? 1000 : 1 << 16;
  assert(n % block == 0);
  if (n % block != 0) {
    printf("%d values would have been left out\n", n % block);
    return 0;
  }

  cuvet_set_handler(cuvet_exit_on_skip, nullptr); // exits with 77 if there is no GPU
  float *x;
  CUVET_CHECK(cudaMallocHost(&x, n * sizeof *x));
  for (int i = 0; i < n; i++) x[i] = i == 1031 || strcmp(mode, "all") == 0 ? -4.0f : 4.0f;
  square_root<<<n / block, block>>>(x, n);
  CUVET_CHECK(cudaGetLastError());
  CUVET_CHECK(cudaDeviceSynchronize());
  printf("x[1031] = %g\n", x[1031]);
  CUVET_CHECK(cudaFreeHost(x));
}
