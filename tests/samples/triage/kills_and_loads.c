#include <cuvet.h>
#include <dlfcn.h>
#include "tests/stand_in/stand_in.h"
int main(int argc, char **argv) {
  stand_in_kill(argc > 2 ? 719 : 0);
  (__extension__(void (*)(void)) dlsym(dlopen(argv[1], RTLD_NOW), "go"))();
}
