#include <cuvet.h>
#include <cufft.h>
cufftResult f(void);
void g(void) {
  CUVET_CHECK(f());
  CUVET_CLEANUP(CUVET_AS(CUVET_NCCL, f()));
}
