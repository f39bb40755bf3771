// Failures that NVIDIA's own driver library logs. They need no GPU.
#include <cuvet.h>

#include "scenario.h"
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <pthread.h>

SCENARIO(unchecked_failures) {
  for (int index = 0; index < setting("FAILURE_COUNT"); index++) cuInit(1);
  EXPECT(!CUVET_CHECK_EXCEPT(CUDA_ERROR_INVALID_VALUE, cuInit(1)));
  for (int index = 0; index < setting("FAILURE_COUNT"); index++) cuInit(1);
  CUVET_CLEANUP(cuInit(1));
  // This status also causes queries, whose entries are read too.
  for (int index = 0; index < setting("FAILURE_COUNT"); index++) cuInit(1);
  CUVET_CLEANUP(cuInit(0));
}

static CUresult get_error_name(int code) {
  const char *name;
  return cuGetErrorName((CUresult)code, &name);
}

// The reason for this failure contains the invalid code.
static void expect_reason(CUresult status, int code) {
  cuvet_report report;
  char suffix[20];
  sprintf(suffix, ": %d\n", code);
  EXPECT(!CUVET_TRY(&report, status));
  const char *reason = strstr(report.text, "log says");
  EXPECT(reason && strstr(reason, suffix));
}

static void *fail_and_check(void *unused) {
  expect_reason(get_error_name(22222), 22222);
  get_error_name(33333);
  return unused;
}

SCENARIO(another_thread_fails_before_the_check) {
  pthread_t thread;
  const CUresult status = get_error_name(11111);
  EXPECT(!pthread_create(&thread, NULL, fail_and_check, NULL) && !pthread_join(thread, NULL));
  expect_reason(status, 11111);
}

SCENARIO(first_driver_call) { CUVET_CLEANUP(cuInit(0)); }

SCENARIO(first_runtime_call) { CUVET_CLEANUP(cudaFree(NULL)); }

// Prints the properties of cuLogsDumpToMemory that the emulator must share with the driver.
static void dump_log(const char *label, unsigned iterator, size_t capacity) {
  static char buffer[32768];
  memset(buffer, '#', sizeof buffer - 1);
  char thread[40];
  sprintf(thread, "][%lu][CUDA][E] ", (unsigned long)pthread_self());
  const unsigned start = iterator;
  size_t size = capacity;
  const CUresult status = cuLogsDumpToMemory(&iterator, buffer, &size, 0);
  printf("%s: status %d, written %d, overflow %d, notice %d, own thread %d, advanced %d\n", label,
         status, *buffer != '#', size > capacity, size && *buffer != '[', !!strstr(buffer, thread),
         iterator != start);
}

SCENARIO(dump_properties) {
  dump_log("empty", 0, 25600);
  for (int index = 0; index < 10; index++) cuInit(1);
  dump_log("complete", 0, 25600);
  dump_log("truncated", 0, 256);
  dump_log("no entry fits", 0, 8);
  dump_log("past the end", 999, 25600);
  for (int index = 0; index < 101; index++) cuInit(1);
  dump_log("rolled over", 0, 25600);
}
