// A place for the statement that -DSTATEMENT gives.
#include <cuda_runtime_api.h>
#include <cuvet.h>

struct s {
  int i;
} s;
const char *name_of(int status);

#ifdef IN_A_KERNEL
__global__
#endif
    void
    f(int n, void *p) {
  STATEMENT;
}
