#include <cuvet.h>

#include <cudnn.h>

int main(void) {
  cudnnTensorDescriptor_t d;
  int v;
  CUVET_CHECK(cudnnCreateTensorDescriptor(&d));
#define BAD cudnnSetTensor4dDescriptor(d, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, -1, 1, 1, 1)
  CUVET_CLEANUP(BAD);
  CUVET_CHECK_EXCEPT(CUDNN_STATUS_BAD_PARAM, BAD);
  CUVET_CLEANUP(cudnnGetProperty((libraryPropertyType)3, &v));
}
