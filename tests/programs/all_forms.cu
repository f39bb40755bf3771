// Every assert form in device code, for each CUDA compiler. NVRTC gets the part above main.
#include <cuvet.h>

#ifdef LATER_HEADERS
#include <cassert>
#include <cuda/std/utility>
#endif

enum class color : unsigned char { red, green };

__host__ __device__ int checked(int n) {
  assert(n < 0);
  CUVET_REQUIRE_MSG(n < -1, "n is %d", n);
  return n;
}

// It always fails, which an optimizer must not take to mean that it is never called.
__device__ __noinline__ void give_up() { assert(false); }
__global__ void gives_up(int n) {
  if (n) give_up();
}

__global__ void all_forms(const int *at, float x, double y, unsigned long long size, color c) {
  const int i = checked(at[threadIdx.x]);
  CUVET_ASSERT(at != nullptr);
  CUVET_ASSERT_MSG(i != 3, "no arguments");
  CUVET_ASSERT_CMP(i, <, size);
  CUVET_REQUIRE(x > 0);
  CUVET_REQUIRE_MSG(i != 4, "%d %f %s", i, x, "text");
  CUVET_REQUIRE_CMP(x, <=, y);
  CUVET_REQUIRE_CMP(c, ==, color::red);
  CUVET_REQUIRE_CMP(at + size, !=, at + 1);
  CUVET_BOUNDS(bounds);
  CUVET_REQUIRE_CMP(at[CUVET_INDEX(bounds, at[1], size)], !=, 0);
}

__global__ void guarded(const int *at, float x, double y, float *out, cuvet_record *record) {
  CUVET_GUARD(guard, record);
  if (CUVET_IN(guard, *at, 4U) && CUVET_FINITE(guard, x) && CUVET_FINITE(guard, y) &&
      CUVET_EXPECT(guard, x > 0))
    out[*at] = x;
}

__global__ void served(const int *at, const float4 *rows, float4 *out, long n, int layer) {
#ifdef __CUDACC_RTC__
  cuvet_record *const record = nullptr;
#else
  cuvet_record *const record = cuvet_device_record();
#endif
  CUVET_GUARD_MSG(guard, record, "layer %d, row %u", layer, blockIdx.x);
  CUVET_BOUNDS(bounds);
  const float4 row = CUVET_LOAD(guard, rows, CUVET_LOAD(bounds, at, threadIdx.x, 32), n);
  if (CUVET_RANGE(guard, *at, 4U, n) && CUVET_RANGE(bounds, layer, 1, n) &&
      CUVET_FINITE(guard, row) && CUVET_EXPECT_CMP(guard, row.x, >=, 0))
    *out = row;
}

#ifndef __CUDACC_RTC__
int main(int argc, char **) {
  checked(argc);
  cuvet_watch();
  CUVET_LAUNCH(all_forms<<<1, 1>>>(nullptr, 1, 2, 3, color::red));
}
#endif
