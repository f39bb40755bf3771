#include <cub/util_device.cuh>
#include <cuvet.h>
int main() {
  int version;
  cuvet_set_handler(cuvet_exit_on_skip, nullptr);
  CUVET_CHECK(cub::PtxVersion(version));
}
