#include <cute/numeric/integral_constant.hpp>
#include <cutlass/numeric_types.h>
#include <cuvet.h>
__global__ void k(int n, cutlass::half_t h) {
  CUVET_REQUIRE_CMP(n, <, cute::Int<8>{});
  CUVET_REQUIRE_CMP(h, <, 1);
  CUVET_REQUIRE_CMP(h, ==, h);
}
int main() { CUVET_REQUIRE_CMP(16777216, ==, cute::Int<16777217>{}); }
