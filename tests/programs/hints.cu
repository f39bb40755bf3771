// Real failures whose hints depend on the call, on a GPU or on the emulator.
#include <cuvet.h>

#include "device_scenario.h"

__global__ void waits() { delay(100 * millisecond); }
__global__ void traps() { __trap(); }
__global__ void write_to(int *address) { *address = 1; }

SCENARIO(pinned_allocation) {
  begin();
  void *memory;
  CUVET_CLEANUP(cudaMallocHost(&memory, size_t{1} << 50));
  CUVET_CLEANUP(cudaHostAlloc(&memory, size_t{1} << 50, cudaHostAllocDefault));
}

SCENARIO(pinned_allocation_in_a_variable) {
  begin();
  void *memory;
  const cudaError_t status = cudaMallocHost(&memory, size_t{1} << 50);
  CUVET_CLEANUP(status);
}

static void measure(unsigned flags, bool is_recorded, bool is_synchronized) {
  begin();
  cudaEvent_t start, end;
  float milliseconds;
  CUVET_CHECK(cudaEventCreate(&start));
  CUVET_CHECK(cudaEventCreateWithFlags(&end, flags));
  CUVET_CHECK(cudaEventRecord(start));
  CUVET_LAUNCH(waits<<<1, 1>>>());
  if (is_recorded) CUVET_CHECK(cudaEventRecord(end));
  if (is_synchronized) CUVET_CHECK(cudaDeviceSynchronize());
  CUVET_CLEANUP(cudaEventElapsedTime(&milliseconds, start, end));
}
SCENARIO(event_is_complete) { measure(cudaEventDefault, true, true); }
SCENARIO(event_is_incomplete) { measure(cudaEventDefault, true, false); }
SCENARIO(event_is_not_recorded) { measure(cudaEventDefault, false, true); }
SCENARIO(event_has_no_timing) { measure(cudaEventDisableTiming, true, true); }

SCENARIO(bare_trap) {
  begin();
  traps<<<1, 1>>>();
  CUVET_CLEANUP(cudaDeviceSynchronize());
}

SCENARIO(illegal_address) {
  begin();
  write_to<<<1, 1>>>(nullptr);
  CUVET_CLEANUP(cudaDeviceSynchronize());
}

// What the emulator must share with a GPU, as NVIDIA's headers describe it.
SCENARIO(documented_behavior) {
  begin();
  write_to<<<dim3(1, 65536), 1>>>(nullptr);
  EXPECT(cudaGetLastError() != cudaSuccess);

  void *on_device;
  cudaPointerAttributes attributes;
  EXPECT(!cudaMalloc(&on_device, 1) && !cudaPointerGetAttributes(&attributes, on_device));
  EXPECT(attributes.type == cudaMemoryTypeDevice);
  EXPECT(!cudaPointerGetAttributes(&attributes, zeroed<char>(1)));
  EXPECT(attributes.type == cudaMemoryTypeHost);

  cudaStream_t stream;
  cudaGraph_t graph;
  int capture_status;
  EXPECT(!cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  EXPECT(!cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  EXPECT(call_driver("cuStreamIsCapturing", cudaStream_t(), &capture_status) == 0);
  EXPECT(!capture_status && !cudaStreamEndCapture(stream, &graph));

  cudaEvent_t event;
  EXPECT(!cudaEventCreate(&event));
  traps<<<1, 1>>>();
  const cudaError_t sticky_error = cudaDeviceSynchronize();
  EXPECT(sticky_error && cudaEventRecord(event) == sticky_error);
}
