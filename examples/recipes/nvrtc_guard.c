// A kernel that NVRTC builds while the program runs, with a guard. A record needs no cuvet_watch,
// so it reaches such a kernel as any other pointer does.
//
//   cc -Icuvet/include nvrtc_guard.c -lnvrtc -lcuda && ./a.out -Icuvet/include
#include <cuvet.h>

#include <cuda.h>
#include <nvrtc.h>
#include <stdlib.h>
#include <string.h>

static const char source[] =
    "#include <cuvet/guard.h>\n"
    "extern \"C\" __global__ void mark(int *marks, int i, cuvet_record *record) {\n"
    "  CUVET_GUARD(guard, record);\n"
    "  if (CUVET_IN(guard, i, 4)) marks[i] = 1;\n"
    "}\n";

// The options must name cuvet's include folder.
static CUfunction build(int option_count, const char *const *options) {
  nvrtcProgram program;
  size_t size;
  CUVET_CHECK(nvrtcCreateProgram(&program, source, "mark.cu", 0, NULL, NULL));
  CUVET_CHECK(nvrtcCompileProgram(program, option_count, options));
  CUVET_CHECK(nvrtcGetPTXSize(program, &size));
  char *ptx = malloc(size);
  CUVET_CHECK(nvrtcGetPTX(program, ptx));
  CUVET_CHECK(nvrtcDestroyProgram(&program));

  CUmodule module;
  CUfunction kernel;
  CUVET_CHECK(cuModuleLoadData(&module, ptx));
  CUVET_CHECK(cuModuleGetFunction(&kernel, module, "mark"));
  free(ptx);
  return kernel;
}

static void *pinned(size_t size) {
  void *memory;
  CUVET_CHECK(cuMemAllocHost(&memory, size));
  return memset(memory, 0, size);
}

int main(int argc, char **argv) {
  CUcontext context;
  CUVET_CHECK(cuInit(0));
  CUVET_CHECK(cuDevicePrimaryCtxRetain(&context, 0));
  CUVET_CHECK(cuCtxPushCurrent(context));
  CUfunction kernel = build(argc - 1, (const char *const *)argv + 1);
  int *marks = pinned(4 * sizeof *marks);
  cuvet_record *record = pinned(sizeof *record);

  for (int i = 4; i >= 3; i--) {
    void *arguments[] = {&marks, &i, &record};
    CUVET_CHECK(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
    CUVET_CHECK(cuCtxSynchronize());
    if (CUVET_OK(cuvet_take(record))) printf("marks[%d] is %d\n", i, marks[i]);
  }
}
