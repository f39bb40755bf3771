// cuvet_device_record(), on a GPU or on the emulator. With WATCH=1, cuvet_watch() comes first.
#include <cuvet.h>

#include "device_scenario.h"
#include <atomic>
#include <thread>

extern "C" void launch_guard_elsewhere(cudaStream_t stream);

__global__ void check_index(int index, cuvet_record *record) {
  CUVET_GUARD(guard, record);
  (void)CUVET_IN(guard, index, 0);
}
__global__ void write_to(int *address) { *address = 1; }

// Every failure in this program has the same values.
static bool take_failure() {
  cuvet_report report;
  CUVET_CHECK(cudaDeviceSynchronize());
  if (CUVET_TRY(&report, cuvet_take(cuvet_device_record()))) return false;
  EXPECT(report.kind == CUVET_KIND_FAILED && strstr(report.text, "\n  5 vs 0\n"));
  return true;
}

SCENARIO(first_call) {
  begin();
  for (int round = 0; round < 2; round++) {
    launch_guard_elsewhere(nullptr);
    EXPECT(take_failure() && !take_failure() && cuvet_watch() && !take_failure());
  }
}

SCENARIO(first_call_while_the_kernel_runs) {
  begin();
  check_index<<<4, 32>>>(5, nullptr);
  cuvet_record *const record = cuvet_device_record();
  CUVET_CHECK(cudaDeviceSynchronize());
  EXPECT(cuvet_has_failed(record) && take_failure());
}

SCENARIO(null_record) {
  begin();
  CUVET_LAUNCH(check_index<<<2, 32>>>(5, nullptr));
  EXPECT(take_failure() && !take_failure());
  {
    CUVET_GUARD(guard, nullptr);
    (void)CUVET_IN(guard, 5, 0);
  }
  EXPECT(take_failure() && !take_failure());
}

SCENARIO(graph) {
  begin();
  const cudaStream_t stream = new_stream();
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CUVET_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  launch_guard_elsewhere(stream);
  EXPECT(cuvet_device_record() && cuvet_watch());
  CUVET_CHECK(cudaStreamEndCapture(stream, &graph));
  CUVET_CHECK(cudaGraphInstantiate(&executable, graph, 0));
  for (int round = 0; round < 2; round++) {
    EXPECT(!take_failure());
    CUVET_LAUNCH(cudaGraphLaunch(executable, stream));
    CUVET_CHECK(cudaStreamSynchronize(stream));
    EXPECT(cuvet_watch() && CUVET_OK(cuvet_take_watched()) && take_failure());
  }
}

SCENARIO(each_device) {
  begin();
  int device_count;
  CUVET_CHECK(cudaGetDeviceCount(&device_count));
  launch_guard_elsewhere(nullptr);
  for (int device = 1; device < device_count; device++) {
    CUVET_CHECK(cudaSetDevice(device));
    EXPECT(!take_failure());
    launch_guard_elsewhere(nullptr);
    EXPECT(take_failure());
  }
  CUVET_CHECK(cudaSetDevice(0));
  EXPECT(take_failure());
}

SCENARIO(reset) {
  begin();
  EXPECT(!take_failure());
  launch_guard_elsewhere(nullptr);
  CUVET_CHECK(cudaDeviceSynchronize());
  CUVET_CHECK(cudaDeviceReset());
  EXPECT(take_failure() && !take_failure()); // the failure stays until it is taken
  CUVET_CHECK(cudaDeviceReset());
  for (int round = 0; round < 2; round++) {
    launch_guard_elsewhere(nullptr);
    EXPECT(take_failure() && !take_failure());
  }
}

static void attach_with_all_threads(std::atomic<int> *started_count) {
  const int index = (*started_count)++;
  while (*started_count < 8) std::this_thread::yield();
  EXPECT(index % 2 ? cuvet_watch() : cuvet_device_record() != nullptr);
}

SCENARIO(concurrent_first_calls) {
  begin();
#ifdef USE_EMULATOR
  stand_in_delay("cudaPointerGetAttributes", 1); // so that all threads get there
#endif
  std::atomic<int> started_count(0);
  std::thread threads[8];
  for (std::thread &thread : threads) thread = std::thread(attach_with_all_threads, &started_count);
  for (std::thread &thread : threads) thread.join();
  launch_guard_elsewhere(nullptr);
  EXPECT(take_failure());
}

SCENARIO(failure_is_not_taken) {
  begin();
  launch_guard_elsewhere(nullptr);
  EXPECT(take_failure());
  launch_guard_elsewhere(nullptr);
  CUVET_CHECK(cudaDeviceSynchronize());
}

SCENARIO(failure_precedes_a_fault) {
  begin();
  launch_guard_elsewhere(nullptr);
  CUVET_LAUNCH(write_to<<<1, 1>>>(nullptr));
  const cudaError_t status = cudaDeviceSynchronize();
  EXPECT(cuvet_has_failed(cuvet_device_record()) && cuvet_device_record());
  EXPECT(cudaPeekAtLastError() == status);
  CUVET_CHECK(status);
}

#ifdef USE_EMULATOR
// The second thread acts as the host, which attaches the file while the first thread fails.
__global__ void attach_during_failure(cuvet_record *record, long long delay_cycles,
                                      unsigned *collected_state) {
  if (threadIdx.x == 0) {
    CUVET_GUARD(guard, cuvet_device_record());
    (void)CUVET_IN(guard, 5, 0);
    return;
  }
  volatile cuvet_module_state_ &module = cuvet_this_module_state_;
  delay(delay_cycles);
  module.attached.guard_record = record;
  while ((*collected_state = module.fallback_record.state_) == CUVET_STATE_WRITING_) continue;
}
__global__ void detach() {
  cuvet_this_module_state_.attached.guard_record = nullptr;
  cuvet_this_module_state_.fallback_record.state_ = CUVET_STATE_EMPTY_;
}

SCENARIO(attachment_races_with_a_failure) {
  cuvet_record *const record = zeroed<cuvet_record>(1);
  unsigned *const collected_state = zeroed<unsigned>(1);
  for (int round = 0; round < 100; round++) {
    detach<<<1, 1>>>();
    attach_during_failure<<<1, 2>>>(record, round * 100LL, collected_state);
    CUVET_CHECK(cudaDeviceSynchronize());
    const bool is_in_record = cuvet_take(record).code != 0;
    EXPECT(is_in_record != (*collected_state == CUVET_STATE_COMPLETE_));
  }
}

SCENARIO(many_threads_fail) {
  cuvet_record *const record = zeroed<cuvet_record>(1);
  check_index<<<8, 256>>>(5, record);
  CUVET_CHECK(cudaDeviceSynchronize());
  EXPECT(cuvet_has_failed(record));
  printf("%d", emulator_count_host_accesses());
}
#endif
