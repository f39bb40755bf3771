#include <cuvet.h>

#include <nccl.h>

int main(void) {
  CUVET_CLEANUP(ncclGroupEnd());
  CUVET_CLEANUP(ncclGroupEnd());
  CUVET_CLEANUP(ncclGetVersion(NULL));
}
