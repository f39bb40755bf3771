// Takes the failures of a library that is loaded after the first use of the device's record.
#include <cuvet.h>
#include <dlfcn.h>

int main(int, char **argv) {
  CUVET_CHECK(cuvet_take(cuvet_device_record()));
  void *const library = dlopen(argv[1], RTLD_NOW);
  const auto launch = reinterpret_cast<void (*)(void *)>(dlsym(library, "launch_guard_elsewhere"));
  for (int round = 0; round < 2; round++) {
    launch(nullptr);
    CUVET_CHECK(cudaDeviceSynchronize());
    CUVET_CLEANUP(cuvet_take(cuvet_device_record()));
  }
}
