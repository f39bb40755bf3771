// An assert that prints makes ptxas serialize a wgmma pipeline (its note C7510). Built with
// -DCUVET_CALL_FREE, the asserts stay, the pipeline stays whole, and the host prints the failure.
//
//   nvcc -arch=sm_90a -DCUVET_CALL_FREE wgmma.cu
#include <cuvet.h>

#include "wgmma.cuh"

constexpr int steps = 4, a_size = 64 * 16, b_size = 16 * 8, threads = 128;

// Multiplies a 64x64 matrix of `value` by a 64x8 one.
__global__ void multiply(float value, float *out) {
  alignas(128) __shared__ __half a[steps * a_size], b[steps * b_size];
  assert(blockDim.x == threads);
  for (unsigned i = threadIdx.x; i < steps * a_size; i += threads) a[i] = __float2half(value);
  for (unsigned i = threadIdx.x; i < steps * b_size; i += threads) b[i] = __float2half(value);
  publish_tiles();

  float sum[4] = {};
  begin_products();
#pragma unroll
  for (int k = 0; k < steps; k++) add_product(sum, a + k * a_size, b + k * b_size);
  await_products(sum);

  CUVET_ASSERT_CMP(sum[0], <=, 65504); // the next layer keeps it as a half
  for (int i = 0; i < 4; i++) out[threadIdx.x * 4 + i] = sum[i];
}

int main() {
  cuvet_set_handler(cuvet_exit_on_skip, nullptr); // exits with 77 if there is no GPU
  int major;
  CUVET_CHECK(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0));
  if (major != 9) {
    puts("skipped: wgmma needs a Hopper GPU");
    return 77;
  }

  float *out;
  CUVET_CHECK(cudaMallocHost(&out, threads * 4 * sizeof *out));
  cuvet_watch();                   // without it, a call-free assert can only trap
  const float values[] = {1, 100}; // the second is too large
  for (const float value : values) {
    CUVET_LAUNCH(multiply<<<1, threads>>>(value, out));
    CUVET_CHECK(cudaDeviceSynchronize());
    printf("each sum is %g\n", out[0]);
  }
}
