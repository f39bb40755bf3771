// cuvet_watch and CUVET_LAUNCH, on a GPU or on the emulator.
#include <cuvet.h>
#include <cuvet/throw.h>

#include "device_scenario.h"
#include <cuda.h>
#include <sys/wait.h>
#include <thread>

extern "C" void launch_elsewhere();

__global__ void update(int *x) {
  if (x) *x = 1;
}
template <int A, int B> __global__ void gather(int *x) {
  if (x) *x = A + B;
}

// Leaves a sticky error pending. The launch is not in the history.
static void cause_illegal_address() {
  update<<<1, 1>>>(reinterpret_cast<int *>(4));
  cudaDeviceSynchronize();
}

#line 80 "train.cu"
static void step() {
  CUVET_LAUNCH(gather<1, 2><<<1, 32>>>(nullptr));
  CUVET_LAUNCH(update<<<1, 32, 0, cudaStreamPerThread>>>(nullptr));
}
static void copy() { cause_illegal_address(), CUVET_CHECK(cudaDeviceSynchronize()); }
__global__ void fails(int n) { CUVET_ASSERT_MSG(n < 0, "n is %d", n); }
#line 24 "tests/programs/launches.cu"

static void fail_unchecked_allocation() {
  void *memory;
  cudaMalloc(&memory, size_t{1} << 50);
}

// ---- Launches

static CUresult driver_launch(int code) { return static_cast<CUresult>(code); }
SCENARIO(launch_with_a_status) {
  CUVET_LAUNCH(driver_launch(0));
  CUVET_LAUNCH(CUVET_AS(CUVET_UNTYPED, 0));
  CUVET_LAUNCH(driver_launch(701));
}

SCENARIO(launch_of_a_host_function) {
  CUVET_LAUNCH(cudaLaunchKernel((void *)step, 1, 1, nullptr, 0, nullptr));
}

SCENARIO(pending_error) {
  cuvet_set_handler(cuvet_exit_on_skip, nullptr);
  fail_unchecked_allocation();
  step();
}

SCENARIO(unchecked_bad_launch) {
  update<<<1, 2048>>>(nullptr);
  step();
}

SCENARIO(pending_error_is_the_expected_one) {
  fail_unchecked_allocation();
  CUVET_CHECK_EXCEPT(cudaErrorMemoryAllocation, CUVET_LAUNCHED(update<<<1, 1>>>(nullptr)));
}

SCENARIO(pending_sticky_error) {
  step();
  cause_illegal_address();
  launch_elsewhere();
}

SCENARIO(launched) {
  cuvet_report report;
  int *x = zeroed<int>(1);
  CUVET_THROW(CUVET_LAUNCHED(gather<1, 2><<<1, 1>>>(x)));
  CUVET_CHECK_MSG(CUVET_LAUNCHED(driver_launch(0)), "m");
  EXPECT(!CUVET_TRY(&report, CUVET_LAUNCHED(driver_launch(701))) && report.library == CUVET_DRIVER);
  try {
    CUVET_THROW(CUVET_LAUNCHED(update<<<0, 1>>>(x)));
  } catch (const cuvet_error &error) {
    fputs(error.what(), stdout);
  }
  EXPECT(!cudaPeekAtLastError() && !cudaDeviceSynchronize() && *x == 3);

  fail_unchecked_allocation();
  EXPECT(!CUVET_TRY(&report, CUVET_LAUNCHED(update<<<1, 1>>>(x))) && report.code == 2);
  EXPECT(report.kind == CUVET_KIND_FAILED && cuvet_triage_text(report.text) == CUVET_FAIL);
  EXPECT(!cudaDeviceSynchronize() && *x == 3);
  EXPECT(CUVET_OK(CUVET_LAUNCHED(update<<<1, 1>>>(x))) && !cudaDeviceSynchronize() && *x == 1);
  fputs(report.text, stdout);
  cause_illegal_address();
  EXPECT(!CUVET_TRY(&report, CUVET_LAUNCHED(update<<<1, 1>>>(x))) &&
         report.kind == CUVET_KIND_STICKY);
  fputs(report.text, stdout);
}

SCENARIO(history) { step(), copy(); }

SCENARIO(history_with_a_graph) {
  const cudaStream_t stream = new_stream();
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CUVET_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  update<<<1, 1, 0, stream>>>(reinterpret_cast<int *>(4));
  CUVET_CHECK(cudaStreamEndCapture(stream, &graph));
  CUVET_CHECK(cudaGraphInstantiate(&executable, graph, 0));
  step();
  for (int i = 0; i < 4; i++) CUVET_LAUNCH(gather<3, 4><<<1, 1>>>(nullptr));
  CUVET_LAUNCH(cudaGraphLaunch(executable, stream));
  CUVET_CHECK(cudaDeviceSynchronize());
}

SCENARIO(history_of_threads) {
  std::thread(launch_elsewhere).join();
  for (int i = 0; i < 100; i++) step();
  copy();
}

SCENARIO(more_threads_than_lanes) {
  for (int i = 0; i < 100; i++) std::thread(step).join();
  copy();
}

// ---- Watching

// The record is written, but the host has not seen the trap, when watch is called again.
SCENARIO(second_watch_keeps_the_record) {
  EXPECT(cuvet_watch());
  fails<<<1, 1>>>(1);
  cudaStreamQuery(nullptr); // submits the launch
  if (!getenv("STAND_IN")) sleep(1);
  cuvet_watch();
  CUVET_CHECK(cudaDeviceSynchronize());
}

SCENARIO(reset_after_a_trap) {
  EXPECT(cuvet_watch());
  fails<<<1, 1>>>(1);
  EXPECT(cudaDeviceSynchronize() == cudaErrorAssert);
  cudaDeviceReset();
  void *memory;
  CUVET_CHECK(cudaMalloc(&memory, 1));
}

SCENARIO(take_without_watch) {
  fails<<<1, 1>>>(1);
  EXPECT(cudaDeviceSynchronize() == cudaErrorAssert);
  CUVET_CHECK(cuvet_take_watched());
}

// A framework's own call meets the trap, so no check reports it.
static void trap_unchecked() {
  EXPECT(cuvet_watch() && CUVET_OK(cuvet_take_watched()));
  fails<<<1, 1>>>(1);
  EXPECT(cudaDeviceSynchronize() != cudaSuccess);
}

#ifdef USE_EMULATOR
static int count_cuda_calls() { return stand_in_calls(""); }
#else
static int count_cuda_calls() { return 0; } // only the emulator counts them
#endif

SCENARIO(unchecked_trap_then_take) {
  trap_unchecked();
  const int call_count = count_cuda_calls();
  for (int turn = 0; turn < 2; turn++) {
    cuvet_report report;
    EXPECT(!CUVET_TRY(&report, cuvet_take_watched()) && report.kind == CUVET_KIND_STICKY);
    EXPECT(count_cuda_calls() == call_count &&
           strstr(report.text, "train.cu:85: Assertion failed"));
  }
}

SCENARIO(unchecked_trap_then_exit) { trap_unchecked(); }

SCENARIO(unchecked_trap_then_abort) {
  trap_unchecked();
  CUVET_REQUIRE(scenario_count == 0);
}

SCENARIO(unchecked_trap_then_fork) {
  trap_unchecked();
  if (fork() == 0) exit(0);
  wait(nullptr);
}

// ---- Injected faults, counted calls, and several devices
#ifdef USE_EMULATOR

SCENARIO(passing_launch_only_queries) {
  if (scenario_count < 0) CUVET_LAUNCH(update<<<1, 1>>>(nullptr));
  else step();
  EXPECT(stand_in_calls("cudaLaunchKernel") == 2 && stand_in_calls("cudaGetLastError") == 2);
  EXPECT(stand_in_calls("cudaPeekAtLastError") == 2);
  EXPECT(stand_in_calls("") == 2 + 2 + 2 + stand_in_calls("cuInit"));
}

SCENARIO(bad_launch) {
  stand_in_fail("cudaLaunchKernel", 9, 0);
  step();
}

SCENARIO(runtime_cannot_start) {
  for (const char *query : {"cudaPeekAtLastError", "cudaGetLastError"})
    stand_in_fail(query, cudaErrorSystemDriverMismatch, -1);
  step();
}

// One file gives CODE, and then a kernel fails in each file, on a device of its own.
static void one_file_refuses(int files_before) {
  for (int device = 0; device < 2; device++) {
    CUVET_CHECK(cudaSetDevice(device));
    stand_in_fail("cudaMemcpyToSymbolAsync", setting("CODE"), files_before);
    printf("%d", cuvet_watch());
    EXPECT(cudaPeekAtLastError() == cudaSuccess);
    if (device == 0) fails<<<1, 1>>>(1);
    else launch_elsewhere();
    cudaStreamQuery(nullptr);
  }
  fflush(stdout);
  CUVET_CHECK(cudaStreamQuery(nullptr));
}
SCENARIO(first_file_refuses) { one_file_refuses(0); }
SCENARIO(second_file_refuses) { one_file_refuses(1); }

SCENARIO(cannot_register) {
  stand_in_fail("cudaHostRegister", 801, -1);
  EXPECT(!cuvet_watch() && !cuvet_device_record() && cudaPeekAtLastError() == cudaSuccess);
}

SCENARIO(watch_does_no_harm) {
  update<<<0, 1>>>(nullptr); // refused, and not checked yet
  for (int turn = 1; turn <= 2; turn++) {
    EXPECT(cuvet_watch() && stand_in_calls("cudaMemcpyToSymbolAsync") == 2 * turn);
    EXPECT(stand_in_calls("cudaHostRegister") == 1 && stand_in_calls("failed calls") == 1);
    EXPECT(cudaPeekAtLastError() == cudaErrorInvalidValue);
  }
}

SCENARIO(watch_displaces_an_error) {
  update<<<0, 1>>>(nullptr);
  stand_in_fail("cudaMemcpyToSymbolAsync", cudaErrorNoKernelImageForDevice, 0);
  EXPECT(cuvet_watch());
}

SCENARIO(each_device_has_a_record) {
  for (int device = 0; device < 3; device += 2) {
    CUVET_CHECK(cudaSetDevice(device));
    EXPECT(cuvet_watch());
    fails<<<1, 1>>>(1);
    cudaStreamQuery(nullptr);
  }
  CUVET_CHECK(cudaDeviceSynchronize());
}

// A fault in one thread ends the kernel while another copies the record's texts.
__global__ void faults_meanwhile(volatile int *nowhere, const char *text) {
  const int left = 5, right = 4;
  if (threadIdx.x == 0)
    cuvet_fail_cmp_(text, "half.cu", 31, text, cuvet_show_(left), cuvet_show_(right));
  while (!*(volatile char *)cuvet_this_module_state_.attached.assert_record->expression) continue;
  *nowhere = 1;
}
static cudaError_t interrupt_the_writer() {
  EXPECT(cuvet_watch());
  faults_meanwhile<<<1, 2>>>(nullptr, text_of_length(900));
  return cudaDeviceSynchronize();
}
SCENARIO(incomplete_record_is_checked) { CUVET_CHECK(interrupt_the_writer()); }
SCENARIO(incomplete_record_is_unchecked) { interrupt_the_writer(); }

// ---- The stand-in's own rules

__global__ void partial_barrier() {
  if (threadIdx.x) __syncthreads();
}
__global__ void spins() { delay(for_long); }
__global__ void prints_and_traps() {
  if (threadIdx.x) __nanosleep(10000), __trap();
  printf("%200d\n", 1);
}
SCENARIO(partial_barrier) { partial_barrier<<<1, 2>>>(), cudaDeviceSynchronize(); }
SCENARIO(hang) { spins<<<1, 2>>>(), cudaDeviceSynchronize(); }
SCENARIO(cut_printf) { prints_and_traps<<<1, 2>>>(), cudaDeviceSynchronize(); }

#endif
