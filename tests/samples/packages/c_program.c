#include <cuvet.h>
int main(void) { puts(cuvet_name(CUVET_CUFFT, 2)); }
