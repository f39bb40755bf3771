// What no vendor text says of a GPU. Each scenario finds one answer, and prints it on stderr after
// "answer: ". It calls the runtime bare, so that no check of cuvet's changes what happens.
#define CUVET_KEEP_ASSERT // so `assert` is the native one
#include <cuvet.h>

#include "device_scenario.h"
#include <stdexcept>
#include <string>
#include <sys/wait.h>

static const bool on_stand_in = getenv("STAND_IN");

#define ANSWER(format, ...) fprintf(stderr, "answer: " format "\n", ##__VA_ARGS__)

static const char *name_of(int status) { return cuvet_name(CUVET_CUDART, status); }

__global__ void passes(int *x) { CUVET_REQUIRE(++*x > 0); }
__global__ void fails(int n) { CUVET_REQUIRE_CMP(n, <, 0); }
__global__ void traps(int n) {
  if (n >= 0) __trap();
}
__global__ void fails_natively(int n) { assert(n < 0); }

// How long the launch and the sync after it take. The stand-in's times would mislead.
template <class Launch> static std::string status_and_time(Launch launch) {
  const auto start = std::chrono::steady_clock::now();
  launch();
  const cudaError_t refusal = cudaGetLastError();
  const char *status = name_of(refusal ? refusal : cudaDeviceSynchronize());
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  char text[100];
  snprintf(text, sizeof text, "%s after %.2f ms", status, took.count());
  return on_stand_in ? status : text;
}

// ---- How a failing kernel ends

SCENARIO(ending) {
  begin();
  const auto kernel = setting("NATIVE") ? fails_natively : setting("TRAP") ? traps : fails;
  const unsigned blocks = setting("MANY") ? 4096 : 1, threads = setting("MANY") ? 256 : 1;
  kernel<<<1, 1>>>(-1); // loads it
  CUVET_CHECK(cudaDeviceSynchronize());
  ANSWER("%s", status_and_time([&] { kernel<<<blocks, threads>>>(1); }).c_str());
}

__global__ void guards(int index, int *cells, cuvet_record *record) {
  CUVET_GUARD(guard, record);
  if (CUVET_IN(guard, index, 1)) cells[index] = 1;
}

SCENARIO(guard) {
  begin();
  cuvet_record *const pinned = zeroed<cuvet_record>(1), *record = pinned;
  int *cells;
  CUVET_CHECK(cudaMalloc(&cells, sizeof *cells));
  if (setting("ON_DEVICE")) {
    CUVET_CHECK(cudaMalloc(&record, sizeof *record));
    CUVET_CHECK(cudaMemcpy(record, pinned, sizeof *record, cudaMemcpyHostToDevice));
  }
  const auto run = [&](int index) {
    return status_and_time([&] { guards<<<on_stand_in ? 2 : 4096, 256>>>(index, cells, record); });
  };
  run(0); // loads it
  const std::string passing = run(0), failing = run(7), repeated = run(7);
  if (record != pinned)
    CUVET_CHECK(cudaMemcpy(pinned, record, sizeof *record, cudaMemcpyDeviceToHost));
  cuvet_report report;
  const bool is_whole = !CUVET_TRY(&report, cuvet_take(pinned)) && strstr(report.text, "7 vs 1");
  ANSWER("%s, and the record is %s; if it holds a failure already, %s; if none fails, %s",
         failing.c_str(), is_whole ? "whole" : "not whole", repeated.c_str(), passing.c_str());
}

SCENARIO(device_record) {
  begin();
  const auto call = [](int call_count) {
    return status_and_time([=] {
      for (int index = 0; index < call_count; index++) EXPECT(cuvet_device_record());
    });
  };
  const std::string first = call(1);
  ANSWER("%s; the next 1000 calls, %s", first.c_str(), call(1000).c_str());
}

// Polls an event, which is no sync, until the kernel has trapped.
static cudaError_t fail_and_poll() {
  cudaEvent_t done;
  CUVET_CHECK(cudaEventCreate(&done));
  fails<<<1, 1>>>(1);
  cudaError_t status = cudaEventRecord(done);
  for (int polls = 0; polls < 10000 && (!polls || status == cudaErrorNotReady); polls++)
    usleep(1000), status = cudaEventQuery(done);
  return status;
}

SCENARIO(polling) {
  begin();
  ANSWER("%s", name_of(fail_and_poll()));
  if (setting("SYNC")) call_driver("cuCtxSynchronize");
}

SCENARIO(record) {
  begin();
  cuvet_report report;
  fail_and_poll();
  const bool is_kept = !CUVET_TRY(&report, cuvet_take_watched()) && strstr(report.text, "1 vs 0");
  ANSWER("%s", is_kept ? "yes" : "no");
}

// ---- Whether the text arrives

__global__ void fails_beside_a_fault(int n, volatile int *nowhere, long long delay_cycles) {
  CUVET_REQUIRE_CMP(threadIdx.x, !=, n);
  if (threadIdx.x >= 32) delay(delay_cycles), *nowhere = 1;
}

__global__ void fails_in_a_flood(int n, int lines) {
  CUVET_REQUIRE_CMP(threadIdx.x + blockIdx.x, !=, n);
  for (int line = 0; line < lines; line++) printf("line %d of a flood, %80d\n", line, n);
}

#ifdef FOR_HOPPER
__global__ void __launch_bounds__(384, 1) fails_when_shrunk(int n) {
  if (threadIdx.x < 128) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 24;");
    CUVET_REQUIRE_CMP(threadIdx.x, !=, n);
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    delay(100 * millisecond);
  }
}
#endif

// A framework's own sync meets the trap, and nothing catches its exception. The abort that follows
// does not flush stdout.
SCENARIO(framework_throws) {
  if (fork() == 0) {
    begin();
    (setting("NATIVE") ? fails_natively : fails)<<<1, 1>>>(1);
    const cudaError_t status = cudaDeviceSynchronize();
    ANSWER("%s", name_of(status));
    throw std::runtime_error(name_of(status));
  }
  int ending;
  EXPECT(wait(&ending) > 0 && WIFSIGNALED(ending) && WTERMSIG(ending) == SIGABRT);
}

SCENARIO(fault) {
  begin();
  fails_beside_a_fault<<<1, 64>>>(0, nullptr, setting("DELAY_US") * millisecond / 1000);
  const cudaError_t status = cudaDeviceSynchronize();
  cuvet_report report;
  const bool has_values =
      !CUVET_TRY(&report, cuvet_take_watched()) && strstr(report.text, "\n  0 vs 0\n");
  ANSWER("%s, and the record has %s", name_of(status), has_values ? "the values" : "no values");
}

SCENARIO(flood) {
  begin();
  fails_in_a_flood<<<on_stand_in ? 1 : 256, on_stand_in ? 4 : 256>>>(0, 20);
  ANSWER("%s", name_of(cudaDeviceSynchronize()));
}

SCENARIO(shrunk) {
#ifdef FOR_HOPPER
  begin();
  fails_when_shrunk<<<1, 384>>>(0);
  ANSWER("%s", name_of(cudaDeviceSynchronize()));
#else
  ANSWER("not asked, since it needs a Hopper GPU");
#endif
}

// ---- What the driver says

static void probe(void *) {
  void *const per_thread = cudaStreamPerThread;
  int number = 0;
  const int capturing = call_driver("cuStreamIsCapturing", per_thread, &number);
  const int query = call_driver("cuStreamQuery", per_thread);
  ANSWER("cuStreamIsCapturing gives %d, cuStreamQuery %d, cuCtxGetDevice %d", capturing, query,
         call_driver("cuCtxGetDevice", &number));
}

SCENARIO(probes_after_a_trap) {
  begin();
  fails<<<1, 1>>>(1);
  cudaStreamQuery(nullptr); // submits the launch
  if (!on_stand_in) sleep(1);
  probe(nullptr);
}

SCENARIO(probes_in_a_callback) {
  begin();
  if (setting("HOST_FUNCTION")) CUVET_CHECK(cudaLaunchHostFunc(nullptr, probe, nullptr));
  else
    CUVET_CHECK(cudaStreamAddCallback(
        nullptr, [](cudaStream_t, cudaError_t, void *) { probe(nullptr); }, nullptr, 0));
  CUVET_CHECK(cudaDeviceSynchronize());
}

SCENARIO(log) {
  begin();
  void *memory;
  cudaMalloc(&memory, size_t{1} << 50);
  fails<<<1, 2048>>>(-1);
  std::string text(25600, '\0');
  size_t size = text.size();
  unsigned *const from_the_start = nullptr;
  const int status = call_driver("cuLogsDumpToMemory", from_the_start, &text[0], &size, 0U);
  if (status == no_such_function) ANSWER("This driver has no log, which came with CUDA 12.9.");
  else ANSWER("cuLogsDumpToMemory gives %d.", status);
  fputs(text.c_str(), stdout);
}

SCENARIO(healthy) {
  begin();
  int *x = zeroed<int>(1);
  for (int turn = 0; turn < 2; turn++) {
    EXPECT(cuvet_watch());
    CUVET_LAUNCH(passes<<<1, 1>>>(x));
    CUVET_CHECK(cudaDeviceSynchronize());
    CUVET_CHECK(cuvet_take_watched());
  }
  EXPECT(*x == 2);
}
