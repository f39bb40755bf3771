#include <cuvet.h>
#include <dlfcn.h>
int main(void) {
  void *plugin = dlopen("./kernels.so", RTLD_NOW);
  if (!cuvet_watch()) return 1;
  (__extension__(void (*)(void)) dlsym(plugin, "launch_elsewhere"))();
  CUVET_CLEANUP(CUVET_AS(CUVET_CUDART, 700));
  dlclose(plugin);
  CUVET_CLEANUP(CUVET_AS(CUVET_CUDART, 700));
  return cuvet_watch();
}
