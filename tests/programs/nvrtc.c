// Compiles stdin with NVRTC and the given options, and prints the PTX. Any warning is a failure.
#define _GNU_SOURCE
#include <cuvet.h>

#include <nvrtc.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  char *text = NULL;
  size_t size = 0;
  nvrtcProgram program;
  CUVET_REQUIRE(getdelim(&text, &size, '\0', stdin) > 0);
  CUVET_CHECK(nvrtcCreateProgram(&program, text, "stdin.cu", 0, NULL, NULL));
  const int compiled =
      CUVET_OK(nvrtcCompileProgram(program, argc - 1, (const char *const *)argv + 1));
  CUVET_CHECK(nvrtcGetProgramLogSize(program, &size));
  const int silent = compiled && size <= 1;
  if (silent) CUVET_CHECK(nvrtcGetPTXSize(program, &size));
  free(text);
  text = malloc(size);
  CUVET_CHECK((silent ? nvrtcGetPTX : nvrtcGetProgramLog)(program, text));
  fputs(text, silent ? stdout : stderr);
  free(text);
  return !silent;
}
