#include <cuvet.h>

#include <cufile.h>

int main(void) {
  CUfileError_t e = {CU_FILE_SUCCESS, CUDA_SUCCESS};
  CUVET_CHECK(e);
  e.err = CU_FILE_CUDA_DRIVER_ERROR;
  e.cu_err = CUDA_ERROR_OUT_OF_MEMORY;
  return CUVET_OK(e);
}
