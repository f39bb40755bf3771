// Built twice. The part without exceptions is linked first, so the linker prefers its functions.
#include <cuvet.h>

#ifndef __cpp_exceptions
void elsewhere(int code) {
  CUVET_CHECK(CUVET_AS(CUVET_CUFFT, code));
  CUVET_REQUIRE(code == 0);
}
#else
int main() {
  cuvet_set_handler([](const cuvet_failure *failure, void *) { throw int(failure->code); },
                    nullptr);
  for (int turn = 0; turn < 4; turn++) try {
      CUVET_REQUIRE(turn < 2);
      CUVET_CHECK(CUVET_AS(CUVET_CUFFT, 1));
    } catch (int code) {
      printf("%d ", code);
    }
}
#endif
