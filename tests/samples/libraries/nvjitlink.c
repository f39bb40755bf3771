#include <cuvet.h>

#include <nvJitLink.h>

int main(void) {
  nvJitLinkHandle h;
  const char *arch = "-arch=sm_80";
  CUVET_CHECK(nvJitLinkCreate(&h, 1, &arch));
  CUVET_CLEANUP(nvJitLinkAddData(h, NVJITLINK_INPUT_PTX, "nonsense", 9, "a"));
  CUVET_CLEANUP(nvJitLinkComplete(h));
}
