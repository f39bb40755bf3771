#include <cuda_fp16.h>
#include <cuvet.h>

template <int A, int B> struct same {
  static const bool value = A == B;
};
__host__ __device__ constexpr int half_of(int n) {
  assert(same<1, 1>::value);
  CUVET_ASSERT_CMP(n % 2, ==, 0);
  return n / 2;
}
static_assert(half_of(8) == 4, "");

__global__ void kernel(int *x, __half h) {
  *x = half_of(*x);
  CUVET_ASSERT_CMP(h, <, 1);
  CUVET_ASSERT_CMP(x, !=, nullptr);
}
