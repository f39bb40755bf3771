#include <cuvet.h>

#include <cublas_v2.h>

int main(void) {
  int v;
  CUVET_CLEANUP(cublasGetProperty((libraryPropertyType)3, &v));
}
