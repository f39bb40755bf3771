#include <cuvet/check.h>
int noise(void) { return CUVET_OK(CUVET_AS(CUVET_CURAND, 0)); }
