extern "C" {
#include <cuvet.h>
}
void f(int n) {
  CUVET_ASSERT_CMP(n, <, 2);
  CUVET_ASSERT_MSG(n, "m");
}
