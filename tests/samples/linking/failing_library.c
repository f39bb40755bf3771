#include <cuvet.h>

CUVET_C_LINKAGE_ __attribute__((visibility("default"))) void NAME(void) {
  CUVET_CLEANUP(CUVET_AS(CUVET_CUFFT, 1));
}
