// A C program with no runtime of its own takes the failure of a shared library's guard.
#include <cuvet.h>

void launch_guard_elsewhere(void *stream), wait_elsewhere(void);

int main(void) {
  launch_guard_elsewhere(NULL), wait_elsewhere();
  CUVET_CHECK(cuvet_take(cuvet_device_record()));
}
