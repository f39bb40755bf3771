// Guards. Built as CUDA, each case runs in a kernel; otherwise on the host.
#include <cuvet.h>

#include "host_or_device.h"
#include "integers.h"
#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif
#include <atomic>
#include <initializer_list>
#include <thread>
#include <type_traits>

// The report of what the record holds, or "".
static const char *taken(cuvet_record *record) {
  static thread_local cuvet_report report;
  if (CUVET_TRY(&report, cuvet_take(record))) return "";
  EXPECT(report.kind == CUVET_KIND_FAILED);
  return report.text;
}

// ---- CUVET_IN, for every pair of integer types

template <class Index>
static WORKER bool is_in(cuvet_guard &guard, Index index, int type, bits size) {
#define SIZE_CASE(Size) \
  if (type-- == 0) return CUVET_IN(guard, index, static_cast<Size>(size));
  INTEGER_TYPES(SIZE_CASE)
  return false;
}

static KERNEL void judge_pair(int type, bits index, int size_type, bits size, bool *verdict,
                              cuvet_record *record) {
  CUVET_GUARD(guard, record);
#define INDEX_CASE(Index) \
  if (type-- == 0) *verdict = is_in(guard, static_cast<Index>(index), size_type, size);
  INTEGER_TYPES(INDEX_CASE)
}

SCENARIO(all_pairs) {
  begin();
  const int random_count = 40;
  cuvet_record *record = zeroed<cuvet_record>(1);
  bool *verdict = zeroed<bool>(1);
  const int one_in = setting("SAMPLE");
  seed_random();
  for (int pair = 0; pair < TYPE_COUNT * TYPE_COUNT; pair++)
    for (int round = 0; round < EDGE_COUNT * EDGE_COUNT + random_count; round++) {
      const bool is_edge = round < EDGE_COUNT * EDGE_COUNT;
      const bits index = is_edge ? edge_values[round / EDGE_COUNT] : random_bits(),
                 size = is_edge ? edge_values[round % EDGE_COUNT] : random_bits();
      const long double i = as_type(pair / TYPE_COUNT, index), n = as_type(pair % TYPE_COUNT, size);
      if (one_in > 1 && rand() % one_in) continue;
      RUN(judge_pair, pair / TYPE_COUNT, index, pair % TYPE_COUNT, size, verdict, record);
      char values[80];
      snprintf(values, sizeof values, "\n  %.0Lf vs %.0Lf\n", i, n);
      const char *report = taken(record);
      if (i >= 0 && i < n ? *verdict && !*report : !*verdict && strstr(report, values)) continue;
      fprintf(stderr, "pair %d:%sgave %d\n%s", pair, values, *verdict, report), exit(1);
    }
}

// ---- CUVET_FINITE, for each sort of real. The cases are bits, which fast math cannot touch.

template <class Real> static WORKER Real from_bits(bits value) {
  Real number;
  memcpy(static_cast<void *>(&number), &value, sizeof number);
  return number;
}

// A product is what a compiler most readily takes to be finite.
static KERNEL void judge_real(int type, bits value, float one, bool *verdict,
                              cuvet_record *record) {
  CUVET_GUARD(guard, record);
  if (type == 0) *verdict = CUVET_FINITE(guard, from_bits<float>(value) * one);
  if (type == 1)
    *verdict = CUVET_FINITE(guard, from_bits<double>(value) * static_cast<double>(one));
#ifdef __CUDACC__
  if (type == 2) *verdict = CUVET_FINITE(guard, from_bits<__half>(value));
  if (type == 3) *verdict = CUVET_FINITE(guard, from_bits<__nv_bfloat16>(value));
#endif
}

SCENARIO(reals) {
  begin();
  static const struct {
    int exponent_bits, fraction_bits;
  } types[] = {{8, 23},
               {11, 52},
#ifdef __CUDACC__
               {5, 10},
               {8, 7}
#endif
  };
  cuvet_record *record = zeroed<cuvet_record>(1);
  bool *verdict = zeroed<bool>(1);
  seed_random();
  for (const auto &type : types) {
    const bits top = (1ULL << type.exponent_bits) - 1, full = (1ULL << type.fraction_bits) - 1;
    // Zero, the denormals, the smallest and largest values, the infinities and the NaNs.
    for (const bits sign : {0ULL, 1ULL})
      for (const bits exponent : {0ULL, 1ULL, static_cast<bits>(rand()) % top, top - 1, top})
        for (const bits fraction :
             {0ULL, 1ULL, (full + 1) / 2, static_cast<bits>(rand()) & full, full}) {
          const bits value =
              (sign << type.exponent_bits | exponent) << type.fraction_bits | fraction;
          RUN(judge_real, static_cast<int>(&type - types), value,
              static_cast<float>(scenario_count > 0), verdict, record);
          const char *report = taken(record), *shown = fraction ? "nan\n"
                                                       : sign   ? "\n  -inf\n"
                                                                : "\n  inf\n";
          if (exponent < top ? *verdict && !*report : !*verdict && strstr(report, shown)) continue;
          fprintf(stderr, "%llx gave %d\n%s", value, *verdict, report), exit(1);
        }
  }
}

// ---- Operands as kernels have them

constexpr float scale = 0.5f;
static KERNEL void takes_any_operand(int i, volatile bits *memory, cuvet_record *record) {
  CUVET_GUARD(guard, record);
  CUVET_BOUNDS(bounds);
  const std::integral_constant<int, 4> four = {};
  if (CUVET_FINITE(guard, scale) && CUVET_IN(guard, i, four))
    memory[CUVET_INDEX(bounds, four, 5) - 3] = 1;
#ifdef __CUDACC__
  CUVET_FINITE(guard, *reinterpret_cast<volatile __half *>(memory));
  CUVET_FINITE(guard, *reinterpret_cast<const volatile __nv_bfloat16 *>(memory));
#else
  CUVET_FINITE(guard, *reinterpret_cast<volatile double *>(memory));
#endif
}
SCENARIO(constants_and_volatiles) {
  begin();
  cuvet_record *record = zeroed<cuvet_record>(1);
  bits *memory = zeroed<bits>(2);
  RUN(takes_any_operand, 4, memory, record);
  EXPECT(strstr(taken(record), "\n  4 vs 4\n") && !memory[1]);
  RUN(takes_any_operand, 3, memory, record);
  EXPECT(!*taken(record) && memory[1]);
  *memory = ~0ULL >> 1;
  RUN(takes_any_operand, 3, memory, record);
  EXPECT(strstr(taken(record), "nan\n"));
}

// ---- The scope and the record

static WORKER int counted(int *calls, int value) { return ++*calls, value; }

// clang-format off
#line 10 "guard.cu"
static KERNEL void three_forms(int i, float x, int sign, int *calls, cuvet_record *record) {
  CUVET_GUARD(guard, record);
  const bool is_inside = CUVET_IN(guard, counted(calls, i), counted(calls, 4));
  const bool is_finite = CUVET_FINITE(guard, 1 / (x + static_cast<float>(counted(calls, 0))));
  const bool is_positive = CUVET_EXPECT(guard, counted(calls, sign) > 0);
  *calls += 10 * is_inside + 100 * is_finite + 1000 * is_positive;
}
#line 160 "tests/programs/guards.cpp"
// clang-format on

SCENARIO(forms) {
  begin();
  cuvet_record *record = zeroed<cuvet_record>(1);
  int *calls = zeroed<int>(1);
  const auto show = [=](int i, float x, int sign) {
    *calls = 0;
    RUN(three_forms, i, x, sign, calls, record);
    printf("%d %s\n", *calls, taken(record));
    EXPECT(!*taken(record));
  };
  show(-9, 0, 0), show(3, 0, 0), show(3, 1, 0), show(3, 1, 1);

  RUN(three_forms, 3, 1, 0, calls, record); // the first failure stays
  RUN(three_forms, 7, 1, 1, calls, record);
  EXPECT(strstr(taken(record), "guard.cu:14:"));
}

SCENARIO(to_handler) {
  begin();
  cuvet_record *record = zeroed<cuvet_record>(1);
  cuvet_set_handler(
      [](const cuvet_failure *failure, void *) {
        const cuvet_record *r = failure->record;
        EXPECT(r && r->types == CUVET_SINGLE(CUVET_TYPE_FLOAT) &&
               failure->kind == CUVET_KIND_FAILED);
        printf("%s|%u|%llx|%d\n", r->file, r->line, r->left, failure->fatal);
      },
      nullptr);
  RUN(three_forms, 3, 0, 1, zeroed<int>(1), record);
  CUVET_CHECK(cuvet_take(record));
}

SCENARIO(never_zeroed) {
  begin();
  cuvet_record *record = zeroed<cuvet_record>(1);
  int *calls = zeroed<int>(1);
  for (const int filler : {0xa5, 1, 2, 0xff}) {
    memset(static_cast<void *>(record), filler, sizeof *record);
    RUN(three_forms, 9, 1, 1, calls, record);
    EXPECT(strstr(taken(record), "never zeroed") && !*taken(record));
  }
  memset(static_cast<void *>(record), '%', sizeof *record);
  record->state_ = 0; // by chance
  RUN(three_forms, 9, 1, 1, calls, record);
  const char *report = taken(record);
  EXPECT(strstr(report, "\n  9 vs 4\n") && !strchr(report, '%'));
}

// This program has no CUDA file when it is built as C++.
SCENARIO(null_record) {
  CUVET_GUARD(guard, nullptr);
  EXPECT(!CUVET_IN(guard, 4, 4) && cuvet_has_failed(cuvet_device_record()));
}

static WORKER void check_in_helper(cuvet_guard &guard, int index) {
  (void)CUVET_IN(guard, index, 4);
}
static KERNEL void calls_helper(int helper_index, int own_index, cuvet_record *record) {
  CUVET_GUARD(guard, record);
  check_in_helper(guard, helper_index);
  (void)CUVET_IN(guard, own_index, 4);
}
SCENARIO(failure_in_a_helper) {
  begin();
  cuvet_record *record = zeroed<cuvet_record>(1);
  RUN(calls_helper, 5, 0, record);
  const char *report = taken(record);
  EXPECT(strstr(report, "\n  in void check_in_helper("));
  EXPECT(strstr(report, "\n  5 vs 4\n  guard declared in void calls_helper("));
  RUN(calls_helper, 0, 6, record);
  report = taken(record);
  EXPECT(strstr(report, "\n  in void calls_helper(") && !strstr(report, "guard declared"));
}

static KERNEL void fails_with(int value, cuvet_record *record) {
  CUVET_GUARD(guard, record);
  (void)CUVET_IN(guard, value, -value);
}
SCENARIO(two_takes) {
  begin();
  cuvet_record *records = zeroed<cuvet_record>(2);
  cuvet_report report;
  RUN(fails_with, 1, records), RUN(fails_with, 2, records + 1);
  const auto first = cuvet_take(records), second = cuvet_take(records + 1);
  EXPECT(!CUVET_TRY(&report, first) && strstr(report.text, "\n  1 vs -1\n"));
  EXPECT(!CUVET_TRY(&report, second) && strstr(report.text, "\n  2 vs -2\n"));
  EXPECT(!strcmp(CUVET_NAME(first), "a guard") && !*taken(records) && !*taken(records + 1));
}

// As in an `omp parallel for`.
SCENARIO(threads_share_a_guard) {
  enum { rounds = 20000 };
  static cuvet_record record;
  std::atomic<int> arrivals(0);
  CUVET_GUARD(guard, &record);
  const auto meet = [&](int turn) {
    for (arrivals++; arrivals < 2 * turn;) std::this_thread::yield();
  };
  std::thread other([&] {
    for (int round = 1; round <= rounds; round++)
      meet(2 * round - 1), (void)CUVET_IN(guard, 7U, 5U), meet(2 * round);
  });
  for (int round = 1; round <= rounds; round++) {
    meet(2 * round - 1), (void)CUVET_IN(guard, -9, 4), meet(2 * round);
    const char *report = taken(&record);
    EXPECT(strstr(report, strstr(report, "'0 <= -9 < 4'") ? "\n  -9 vs 4\n" : "\n  7 vs 5\n"));
  }
  other.join();
}

SCENARIO(unfinished) {
  cuvet_record record = {};
  record.state_ = CUVET_STATE_WRITING_;
  strcpy(record.file, "half.cu");
  for (int turn = 0; turn < 2; turn++) CUVET_CLEANUP(cuvet_take(&record));
}

static KERNEL void in_bounds(int i, float x, int *y) {
  CUVET_BOUNDS(bounds);
  if (CUVET_IN(bounds, i, 2) && CUVET_FINITE(bounds, x) && CUVET_EXPECT(bounds, x < 2)) y[i] = 7;
}
static int *stored;
static void fail_in_bounds(int i, float x) {
  begin();
  stored = zeroed<int>(4);
  RUN(in_bounds, 1, 1, stored);
  EXPECT(stored[1] == 7);
  cuvet_set_handler(
      [](const cuvet_failure *failure, void *) {
        cuvet_print(failure);
        if (getenv("STAND_IN"))
          EXPECT(!stored[0] && !stored[2]); // pinned memory may go with a GPU's context
      },
      nullptr);
  RUN(in_bounds, i, x, stored);
}
SCENARIO(in_fails_in_bounds) { fail_in_bounds(2, 0); }
SCENARIO(finite_fails_in_bounds) { fail_in_bounds(0, __builtin_inff()); }
SCENARIO(expect_fails_in_bounds) { fail_in_bounds(0, 2); }

#ifdef __CUDACC__
// ---- Many threads, streams and launches

// Registered memory, where the stand-in device loses any store that no release has ordered.
static cuvet_record *registered_records(size_t count) {
  const size_t size = (count * sizeof(cuvet_record) + 4095) / 4096 * 4096;
  void *memory = memset(aligned_alloc(4096, size), 0, size), *mapped;
  CUVET_CHECK(cudaHostRegister(memory, size, cudaHostRegisterMapped));
  CUVET_CHECK(cudaHostGetDevicePointer(&mapped, memory, 0));
  if (mapped != memory) puts("needs a device that shares the host's addresses"), exit(77);
  return static_cast<cuvet_record *>(memory);
}

// Every thread from `first_bad` on fails, and all then meet at a shuffle and a barrier.
static __global__ void crowd(int first_bad, int *sums, cuvet_record *record) {
  const int rank = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  int passed;
  {
    CUVET_GUARD(guard, record);
    passed = CUVET_IN(guard, rank, first_bad);
  }
#if __CUDA_ARCH__ >= 700
  passed += __shfl_xor_sync(~0U, passed, 1);
#else
  passed *= 2;
#endif
  __syncthreads();
  atomicAdd(sums, passed);
}

// The record's thread and its value agree, so it is one thread's.
static void expect_whole(const char *report, int first_bad) {
  const char *at = strstr(report, ", block (");
  int block, thread, index, size;
  EXPECT(at && sscanf(at, ", block (%d,0,0), thread (%d,0,0) %d vs %d", &block, &thread, &index,
                      &size) == 4);
  EXPECT(index == block * 32 + thread && size == first_bad && index >= size);
  EXPECT(strstr(report, ": '0 <= rank < first_bad'\n  in void crowd("));
}

SCENARIO(a_crowd_fails) {
  begin();
  cuvet_record *record = registered_records(1);
  int *sum = zeroed<int>(1);
  CUVET_LAUNCH(crowd<<<static_cast<unsigned>(setting("BLOCKS")), 32>>>(6, sum, record));
  CUVET_CHECK(cudaDeviceSynchronize());
  EXPECT(*sum == 12);
  expect_whole(taken(record), 6);
}

SCENARIO(streams) {
  begin();
  enum { count = 6 };
  cuvet_record *records = registered_records(count + 1), *shared = records + count;
  int *sum = zeroed<int>(1);
  for (int i = 0; i < count; i++) {
    const cudaStream_t stream = new_stream();
    CUVET_LAUNCH(crowd<<<1, 32, 0, stream>>>(i % 2 ? 32 : 2 * i, sum, records + i));
    CUVET_LAUNCH(crowd<<<1, 32, 0, stream>>>(30, sum, shared));
  }
  CUVET_CHECK(cudaDeviceSynchronize());
  for (int i = 0; i < count; i++)
    if (i % 2) EXPECT(!*taken(records + i));
    else expect_whole(taken(records + i), 2 * i);
  expect_whole(taken(shared), 30);
  EXPECT(!*taken(shared));
}

static __global__ void reads_index(const int *at, cuvet_record *record) {
  CUVET_GUARD(guard, record);
  (void)CUVET_IN(guard, *at, 4);
}

static __global__ void fails_in_odd_blocks(cuvet_record *records, unsigned record_stride) {
  CUVET_GUARD(guard, &records[blockIdx.x * record_stride]);
  CUVET_EXPECT_CMP(guard, blockIdx.x % 2 * blockIdx.x, ==, 0);
}

SCENARIO(record_for_each_block) {
  begin();
  // These records are just under 2 MiB apart, so those of odd blocks share entries.
  const int block_count = 16, record_stride = (2 << 20) / sizeof(cuvet_record);
  cuvet_record *records = zeroed<cuvet_record>(block_count * record_stride);
  for (int round = 0; round < 2; round++) {
    CUVET_LAUNCH(fails_in_odd_blocks<<<block_count, 8>>>(records, record_stride));
    CUVET_CHECK(cudaDeviceSynchronize());
    for (int block = 0; block < block_count; block++) {
      cuvet_record *const record = &records[block * record_stride];
      EXPECT(cuvet_has_failed(record) == (block % 2 == 1));
      if (block % 2) EXPECT(record->left == bits(block) && *taken(record));
    }
  }
}

SCENARIO(graph) {
  begin();
  cuvet_record *record = registered_records(1);
  int *at = zeroed<int>(1);
  const cudaStream_t stream = new_stream();
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CUVET_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CUVET_LAUNCH(reads_index<<<1, 4, 0, stream>>>(at, record));
  CUVET_CHECK(cudaStreamEndCapture(stream, &graph));
  CUVET_CHECK(cudaGraphInstantiate(&executable, graph, 0));
  for (const int index : {1, 5, 2, -7, 3}) {
    *at = index;
    CUVET_CHECK(cudaGraphLaunch(executable, stream));
    CUVET_CHECK(cudaStreamSynchronize(stream));
    const char *report = taken(record);
    EXPECT(index == 5  ? !!strstr(report, " 5 vs 4")
           : index < 0 ? !!strstr(report, " -7 vs 4")
                       : !*report);
  }
}

SCENARIO(record_on_the_device) {
  begin();
  cuvet_record copy = {}, *record;
  CUVET_CHECK(cudaMalloc(&record, sizeof copy));
  CUVET_CHECK(cudaMemcpy(record, &copy, sizeof copy, cudaMemcpyHostToDevice));
  CUVET_LAUNCH(crowd<<<2, 32>>>(40, zeroed<int>(1), record));
  CUVET_CHECK(cudaMemcpy(&copy, record, sizeof copy, cudaMemcpyDeviceToHost));
  expect_whole(taken(&copy), 40);
}
#endif
