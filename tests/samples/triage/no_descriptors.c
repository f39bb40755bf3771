// A program that has leaked its descriptors cannot load the driver, which is there all the same.
#include <cuvet.h>

#include <sys/resource.h>

int main(void) {
  const struct rlimit none_left = {3, 3};
  if (setrlimit(RLIMIT_NOFILE, &none_left) != 0) return 2;
  CUVET_CLEANUP(CUVET_AS(CUVET_CUDART, 35));
  return cuvet_triage(CUVET_CUDART, 35) != CUVET_FAIL;
}
