#include "tests/samples/linking/adding_handler.h"
#include <dlfcn.h>
int main(void) {
  int n = 0;
  cuvet_set_handler(add, &n);
  (__extension__(void (*)(void)) dlsym(dlopen("./plugin.so", RTLD_NOW), "go"))();
  return n != 1;
}
