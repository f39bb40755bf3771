#include <cuvet.h>
int main(void) { CUVET_CHECK(CUVET_AS(CUVET_CUFFT, 2)); }
