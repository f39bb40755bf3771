#include <cuvet.h>

#include <cuda_runtime_api.h>

int main(void) { CUVET_CLEANUP(cudaDriverGetVersion(NULL)); }
