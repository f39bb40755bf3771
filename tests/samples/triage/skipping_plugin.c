#include <cuvet.h>
void go(void) {
  cuvet_set_handler(cuvet_exit_on_skip, NULL);
  CUVET_CHECK(CUVET_AS(CUVET_CUBLAS, 3));
}
