#include <cuvet.h>

#include <cuda.h>

int main(void) { CUVET_CLEANUP(cuInit(0)); }
