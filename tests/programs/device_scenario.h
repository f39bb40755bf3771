// What the scenarios that launch kernels share. They run on a GPU, or on the stand-in device.
#pragma once

#include "scenario.h"
#include <chrono>
#include <dlfcn.h>
#ifdef USE_EMULATOR
#include "../stand_in/stand_in.h"
#endif

// Pinned memory, which both sides can use.
template <class Element> static Element *zeroed(size_t count) {
  Element *memory = nullptr;
  CUVET_CHECK(cudaMallocHost(&memory, count * sizeof(Element)));
  memset(static_cast<void *>(memory), 0, count * sizeof(Element));
  return memory;
}

inline const char *text_of_length(size_t length) {
  char *text = zeroed<char>(length + 1);
  for (size_t i = 0; i < length; i++) text[i] = 'x';
  return text;
}

// Waits for this many cycles, or until the context dies. No test waits for ever. The sleep lets the
// warp's other threads run: a bare loop on the clock may starve the one that has failed.
__device__ inline void delay(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
#if __CUDA_ARCH__ >= 700
    __nanosleep(1000);
#endif
  }
}
constexpr long long millisecond = 2000000, for_long = 20000 * millisecond;

inline cudaStream_t new_stream() {
  cudaStream_t stream;
  CUVET_CHECK(cudaStreamCreate(&stream));
  return stream;
}

enum { no_such_function = -1 };

// The driver's function, found as the kit finds it.
template <class... Arguments> static int call_driver(const char *name, Arguments... arguments) {
  void *const function = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name);
  return function ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...)
                  : no_such_function;
}

inline void begin() {
  cuvet_set_handler(cuvet_exit_on_skip, nullptr);
  CUVET_CHECK(cudaFree(nullptr));
  if (getenv("WATCH")) EXPECT(cuvet_watch());
}

inline void expect_trap() {
  const auto start = std::chrono::steady_clock::now();
  const cudaError_t status = cudaDeviceSynchronize();
  EXPECT(getenv("STAND_IN") || std::chrono::steady_clock::now() - start < std::chrono::seconds(5));
  CUVET_CHECK(status);
}
