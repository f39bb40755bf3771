#include <cuvet.h>

#include <nvrtc.h>

int main(void) {
  nvrtcProgram p;
  CUVET_CHECK(nvrtcCreateProgram(&p, "nonsense", "a.cu", 0, NULL, NULL));
  CUVET_CLEANUP(nvrtcCompileProgram(p, 0, NULL));
}
