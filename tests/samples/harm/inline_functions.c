#include <cuvet.h>

inline void f(int n) {
  assert(n);
  CUVET_ASSERT_CMP(n, <, 2);
  CUVET_CHECK(CUVET_AS(CUVET_NCCL, n));
}

#include <assert.h>
inline void g(int n) { assert(n); }
