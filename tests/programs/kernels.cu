// Real kernels that fail, on a GPU or on the stand-in device. The stand-in gets smaller grids.
#include <cuvet.h>
#include <cuvet/throw.h>

#include "device_scenario.h"
#include <stdint.h>
#include <thread>
#ifdef WITH_CUBLAS
#include <cublas_v2.h>
#endif

extern "C" void launch_elsewhere();
void launch_writer_elsewhere(cudaStream_t stream, const char *text);
__device__ void require_elsewhere(int value);

static const bool on_stand_in = getenv("STAND_IN");

enum others { they_exit, they_spin, they_shuffle, they_wait };

// Each writer's line, text and values agree, so a mixed record shows.
#define ANY_FORM(rank) \
  if ((rank) % 3 == 0) assert(limit < 0); \
  else if ((rank) % 3 == 1) CUVET_ASSERT_CMP(rank, <, 0); \
  else CUVET_ASSERT_MSG(limit < 0, "rank %d of %g", rank, limit)

#line 10 "kernel.cu"
__global__ void one_fails(others rest, volatile int *never) {
  CUVET_ASSERT_CMP(threadIdx.x + 1024 * blockIdx.x, !=, 1031);
  if (rest == they_spin) delay(for_long);
#if __CUDA_ARCH__ >= 700
  if (rest == they_shuffle) *never = __shfl_xor_sync(~0U, (int)threadIdx.x, 1);
#endif
  if (rest == they_wait) __syncthreads();
}
__global__ void all_fail(float limit) {
  const int rank = (int)threadIdx.x;
  ANY_FORM(rank);
}
__global__ void half_fails() {
  assert(threadIdx.x >= blockDim.x / 2);
  delay(for_long);
}
__global__ void last_is_late(long long cycles, const char *text) {
  if (threadIdx.x == blockDim.x - 1) delay(cycles);
  CUVET_ASSERT_MSG(!text, "%s|end", text);
}
__global__ void corner_fails() {
  assert(blockIdx.x + blockIdx.y + blockIdx.z + threadIdx.x + threadIdx.y + threadIdx.z < 9);
}
__global__ void passes(int *x) { assert(x), CUVET_ASSERT_MSG(*x >= 0, "%d", *x), ++*x; }
__global__ void writes(int *x) { *x = 1; }
#line 55 "tests/programs/kernels.cu"

// ---- Which threads fail

static void one_thread(others rest) {
  begin();
  CUVET_LAUNCH(one_fails<<<2, 32>>>(rest, zeroed<int>(1)));
  expect_trap();
}
SCENARIO(rest_exit) { one_thread(they_exit); }
SCENARIO(rest_spin) { one_thread(they_spin); }
SCENARIO(rest_shuffle) { one_thread(they_shuffle); }
SCENARIO(rest_at_barrier) { one_thread(they_wait); }

static void every_thread(unsigned blocks, dim3 threads) {
  begin();
  CUVET_LAUNCH(all_fail<<<blocks, threads>>>(2.5f));
  expect_trap();
}
SCENARIO(whole_block) { every_thread(1, on_stand_in ? dim3(3, 2, 2) : dim3(64, 2, 2)); }
SCENARIO(many_blocks) { every_thread(100000, on_stand_in ? 4 : 256); }

SCENARIO(corner) {
  begin();
  CUVET_LAUNCH(corner_fails<<<dim3(2, 3, 4), dim3(3, 1, 2)>>>());
  expect_trap();
}

// In these, as many threads fail as one block has.
static void halves_of_two_blocks(dim3 grid) {
  begin();
  CUVET_LAUNCH(half_fails<<<grid, 8>>>());
  expect_trap();
}
SCENARIO(halves_of_two_blocks_along_x) { halves_of_two_blocks(dim3(2, 1, 1)); }
SCENARIO(halves_of_two_blocks_along_y) { halves_of_two_blocks(dim3(1, 2, 1)); }
SCENARIO(halves_of_two_blocks_along_z) { halves_of_two_blocks(dim3(1, 1, 2)); }

SCENARIO(halves_of_two_grids) {
  begin();
  for (const cudaStream_t stream : {new_stream(), new_stream()})
    CUVET_LAUNCH(half_fails<<<1, 8, 0, stream>>>());
  expect_trap();
}

// ---- Time. A long text takes a while to print.

static void late(unsigned threads, long long cycles, size_t length) {
  begin();
  CUVET_LAUNCH(last_is_late<<<1, threads>>>(cycles, text_of_length(length)));
  expect_trap();
}
SCENARIO(straggler) { late(4, setting("STAND_IN_SEED") % 50 * millisecond / 5, 1); }
SCENARIO(slow_printers) { late(12, 0, 3000); }
SCENARIO(late_slow_printer) { late(2, 3 * millisecond, 3000); }

SCENARIO(slow_writer_in_another_file) {
  begin();
  const char *text = text_of_length(990), *brief = text_of_length(1);
  const cudaStream_t first = new_stream(), second = new_stream();
  launch_writer_elsewhere(first, text);
  CUVET_LAUNCH(last_is_late<<<1, 1, 0, second>>>(0, brief));
  expect_trap();
}

// ---- What a report shows

enum value_type { signed_type, unsigned_type, pointer_type, float_type, double_type };

// No macro compares a pointer with a number, so this calls the function behind them.
template <class Left, class Right> __device__ void show_pair(Left left, Right right) {
  cuvet_fail_cmp_("pair", "pair.cu", 1, "f", cuvet_show_(left), cuvet_show_(right));
}
template <class Left> __device__ void show_beside(Left left, value_type right) {
  if (right == signed_type) show_pair(left, -5000000000LL);
  if (right == unsigned_type) show_pair(left, ~0ULL);
  if (right == pointer_type) show_pair(left, (int *)0x1f0);
  if (right == float_type) show_pair(left, 0.1f);
  if (right == double_type) show_pair(left, 0.1);
}
__global__ void shows_pair(value_type left, value_type right) {
  if (left == signed_type) show_beside(-5000000000LL, right);
  if (left == unsigned_type) show_beside(~0ULL, right);
  if (left == pointer_type) show_beside((int *)0x1f0, right);
  if (left == float_type) show_beside(0.1f, right);
  if (left == double_type) show_beside(0.1, right);
}

static value_type type_named_by(const char *variable) {
  static const char *const names[] = {"signed", "unsigned", "pointer", "float", "double"};
  const char *wanted = getenv(variable);
  int type = signed_type;
  while (wanted && type <= double_type && strcmp(wanted, names[type]) != 0) type++;
  EXPECT(wanted && type <= double_type);
  return static_cast<value_type>(type);
}
SCENARIO(pair) {
  begin();
  CUVET_LAUNCH(shows_pair<<<1, 1>>>(type_named_by("LEFT"), type_named_by("RIGHT")));
  expect_trap();
}

enum narrow : char { letter = 'q' };
enum message { no_values, narrow_values, one_float, seven_values, size_modifiers };
__global__ void shows_message(message shown, short small, long long wide) {
  CUVET_ASSERT_MSG(shown != no_values, "100%% bare");
  CUVET_ASSERT_MSG(shown != narrow_values, "%d %c", small, letter);
  CUVET_ASSERT_MSG(shown != one_float, "%g", 2.5f);
  CUVET_ASSERT_MSG(shown != seven_values, "%d %lld %d %d %s %d %g", small, wide, true, shown,
                   "text", small, 0.5f);
  CUVET_ASSERT_MSG(shown != size_modifiers, "%zu of %#zx, %jd %3td|%%zu jazz", size_t(wide),
                   size_t(wide), intmax_t{small}, ptrdiff_t{small});
}
static void fail_with(message shown) {
  begin();
  CUVET_LAUNCH(shows_message<<<1, 1>>>(shown, -7, 1LL << 40));
  expect_trap();
}
SCENARIO(message_with_no_values) { fail_with(no_values); }
SCENARIO(message_with_narrow_values) { fail_with(narrow_values); }
SCENARIO(message_with_one_float) { fail_with(one_float); }
SCENARIO(message_with_size_modifiers) { fail_with(size_modifiers); }
SCENARIO(message_with_seven_values) { fail_with(seven_values); }

template <class Element, int Tile> struct Gemm {
  __device__ void operator()(int n) const { assert(n % Tile == 0); }
};
__global__ void instantiates(int n) { Gemm<float, 64>()(n); }
SCENARIO(instantiation) {
  begin();
  CUVET_LAUNCH(instantiates<<<1, 1>>>(3));
  expect_trap();
}

__global__ void has_long_texts(const char *text) { cuvet_fail_(text, "long.cu", 12, text); }
SCENARIO(long_texts) {
  begin();
  CUVET_LAUNCH(has_long_texts<<<1, 1>>>(text_of_length(1500)));
  expect_trap();
}

SCENARIO(record_to_handler) {
  begin();
  cuvet_set_handler(
      [](const cuvet_failure *failure, void *) {
        const cuvet_record *r = failure->record;
        EXPECT(r && r->types == CUVET_PAIR(CUVET_TYPE_UNSIGNED, CUVET_TYPE_SIGNED) && !*r->format);
        fprintf(stderr, "%s|%u|%s|%u|%u|%llu|%llu|%d\n", r->file, r->line, r->expression,
                r->block[0], r->thread[0], r->left, r->right, r->device);
        fflush(stdout), _exit(0); // so the device's output must have come already
      },
      nullptr);
  one_fails<<<2, 32>>>(they_exit, nullptr);
  expect_trap();
}

// ---- Which call fails first after the trap

// Lets a kernel trap, with no CUDA call to see it.
static void trap_unseen() {
  all_fail<<<1, 3>>>(2.5f);
  cudaStreamQuery(nullptr); // submits the launch
  if (!on_stand_in) sleep(2);
}

SCENARIO(malloc_sees_it_first) {
  begin();
  trap_unseen();
  void *memory;
  CUVET_CHECK(cudaMalloc(&memory, 1 << 20));
}

SCENARIO(cublas_sees_it_first) {
#ifndef WITH_CUBLAS
  puts("needs cuBLAS"), exit(77);
#else
  begin();
  cublasHandle_t handle;
  float *x = zeroed<float>(8), sum;
  CUVET_CHECK(cublasCreate(&handle));
  trap_unseen();
  CUVET_CHECK(cublasSasum(handle, 8, x, 1, &sum));
#endif
}

SCENARIO(handler_leaves_at_once) {
  begin();
  cuvet_set_handler([](const cuvet_failure *, void *) { _exit(0); }, nullptr);
  trap_unseen();
  CUVET_CHECK(cudaFree(nullptr));
  CUVET_CHECK(cudaStreamQuery(nullptr));
}

SCENARIO(exception_is_not_caught) {
  begin();
  CUVET_LAUNCH(all_fail<<<1, 1>>>(2.5f));
  CUVET_THROW(cudaDeviceSynchronize());
}

SCENARIO(eight_threads_see_it) {
  begin();
  CUVET_LAUNCH(one_fails<<<2, 32>>>(they_exit, nullptr));
  std::thread threads[8];
  for (std::thread &each : threads)
    each = std::thread([] { CUVET_CLEANUP(cudaDeviceSynchronize()); });
  for (std::thread &each : threads) each.join();
}

// ---- Files and devices

SCENARIO(another_file) {
  begin();
  launch_elsewhere();
  expect_trap();
}

#ifdef __CUDACC_RDC__
__global__ void fails_in_two_files(int value) {
  if (threadIdx.x % 2) require_elsewhere(value);
  assert(value < 0);
}
SCENARIO(two_files) {
  begin();
  CUVET_LAUNCH(fails_in_two_files<<<1, on_stand_in ? 24 : 256>>>(5));
  expect_trap();
}
#endif

SCENARIO(after_reset) {
  begin();
  CUVET_CHECK(cudaDeviceReset());
  one_thread(they_exit);
}

SCENARIO(last_device) {
  begin();
  int count;
  CUVET_CHECK(cudaGetDeviceCount(&count));
  CUVET_CHECK(cudaSetDevice(count - 1));
  one_thread(they_exit);
}

// ---- Failures that are no assert

SCENARIO(illegal_address) {
  begin();
  CUVET_LAUNCH(passes<<<1, 1>>>(zeroed<int>(1)));
  CUVET_LAUNCH(writes<<<1, 1>>>(nullptr));
  expect_trap();
}

static void check_while_capturing(cudaStream_t stream) {
  int *count = zeroed<int>(1);
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CUVET_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < 3; i++) CUVET_LAUNCH(passes<<<1, 1, 0, stream>>>(count));
  for (const int code : {1, 2, 101, 209}) { // only the proof for a skip may end it
    EXPECT(!CUVET_OK(CUVET_AS(CUVET_CUDART, code)));
    EXPECT(code == 2 || cuvet_triage(CUVET_CUDART, code) == CUVET_FAIL);
  }
  CUVET_CHECK(cudaStreamEndCapture(stream, &graph));
  CUVET_CHECK(cudaGraphInstantiate(&executable, graph, 0));
  CUVET_CHECK(cudaGraphLaunch(executable, stream));
  CUVET_CHECK(cudaStreamSynchronize(stream));
  EXPECT(*count == 3);
}
SCENARIO(capture_of_a_new_stream) { begin(), check_while_capturing(new_stream()); }
SCENARIO(capture_of_the_per_thread_stream) { begin(), check_while_capturing(cudaStreamPerThread); }

SCENARIO(out_of_memory_is_not_blamed) {
  begin();
  void *memory;
  EXPECT(!CUVET_CHECK_EXCEPT(cudaErrorMemoryAllocation, cudaMalloc(&memory, size_t{1} << 50)));
  CUVET_LAUNCH(passes<<<1, 1>>>(zeroed<int>(1)));
  CUVET_CHECK(cudaDeviceSynchronize());
}

static void run_out_of_memory() {
  unsetenv("CUVET_STRICT");
  void *memory;
  CUVET_CHECK(cudaMalloc(&memory, size_t{1} << 50));
}
SCENARIO(out_of_memory_while_a_kernel_passes) {
  begin();
  passes<<<1, 1, 0, new_stream()>>>(zeroed<int>(1));
  run_out_of_memory();
}
SCENARIO(out_of_memory_before_a_kernel_fails) {
  begin();
  last_is_late<<<1, 1, 0, new_stream()>>>(200 * millisecond, text_of_length(1));
  run_out_of_memory();
}

SCENARIO(facts) {
  begin();
  void *memory;
  CUVET_CLEANUP(cudaMalloc(&memory, size_t{1} << 50));
  CUVET_CLEANUP(cudaSetDevice(99));
  CUVET_CLEANUP(cudaErrorNoKernelImageForDevice);
  CUVET_CLEANUP(cudaErrorUnsupportedPtxVersion);
  CUVET_LAUNCH(writes<<<1, 2048>>>(nullptr));
}
