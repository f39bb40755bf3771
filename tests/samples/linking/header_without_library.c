#include <cuda.h>
#include <cuda_runtime_api.h>
#include <cuvet.h>
int main(void) { return CUVET_OK((CUresult)1) || CUVET_OK((cudaError_t)1); }
