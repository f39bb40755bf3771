// CUVET_BOUNDS and CUVET_INDEX. Built as CUDA, each case runs in a kernel.
#include <cuvet.h>

#include "host_or_device.h"
#include <stdexcept>
#include <sys/mman.h>
#include <sys/wait.h>

// ---- Every pair of integer types. The kernel is slow to build and load, so only one mode has it.
#if !defined __CUDACC__ || defined CUVET_CALL_FREE
#include "integers.h"

template <class Index, class Size>
static WORKER bits checked(cuvet_bounds &bounds, Index index, Size size) {
  const auto result = CUVET_INDEX(bounds, index, size);
  static_assert(sizeof result == sizeof(Index) && (decltype(result)(-1) < 1) == (Index(-1) < 1),
                "");
  return static_cast<bits>(result);
}

template <class Index>
static WORKER bits checked_against(cuvet_bounds &bounds, Index index, int type, bits size) {
#define SIZE_CASE(Size) \
  if (type-- == 0) return checked(bounds, index, static_cast<Size>(size));
  INTEGER_TYPES(SIZE_CASE)
  return 0;
}

// Writes what the index yields before the scope ends, so that a failing case shows it too.
static KERNEL void check_pair(int pair, bits index, bits size, volatile bits *yielded) {
  CUVET_BOUNDS(bounds);
  int type = pair / TYPE_COUNT;
#define INDEX_CASE(Index) \
  if (type-- == 0) \
    *yielded = checked_against(bounds, static_cast<Index>(index), pair % TYPE_COUNT, size);
  INTEGER_TYPES(INDEX_CASE)
}

static const bits untouched = 0x5a5a5a5a5a5a5a5a;

// Runs one case, and returns the report, or an empty one.
#ifdef __CUDACC__
// Nothing recovers from a failed assert, so each case has a process of its own.
static cuvet_report run_case(int pair, bits index, bits size, bits *yielded) {
  struct case_result {
    cuvet_report report;
    bits yielded;
  };
  static auto *const shared = static_cast<case_result *>(mmap(
      nullptr, sizeof(case_result), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  EXPECT(shared != MAP_FAILED);
  *shared = {};
  if (fork() == 0) {
    EXPECT(cuvet_watch());
    bits *const result = zeroed<bits>(1);
    *result = untouched;
    check_pair<<<1, 1>>>(pair, index, size, result);
    (void)CUVET_TRY(&shared->report, cudaDeviceSynchronize());
    shared->yielded = *result;
    _exit(0);
  }
  int status;
  EXPECT(wait(&status) > 0 && status == 0);
  *yielded = shared->yielded;
  return shared->report;
}
enum { CASES = 12, GOES_ON = true };
#else
static void throw_report(const cuvet_failure *failure, void *) {
  throw std::runtime_error(failure->report);
}

static cuvet_report run_case(int pair, bits index, bits size, bits *yielded) {
  cuvet_report report = {};
  cuvet_set_handler(throw_report, nullptr);
  try {
    *yielded = untouched;
    check_pair(pair, index, size, yielded);
  } catch (const std::runtime_error &error) {
    snprintf(report.text, sizeof report.text, "%s", error.what());
  }
  return report;
}
enum { CASES = 200, GOES_ON = false };
#endif

SCENARIO(all_pairs) {
  const auto draw = [] { return rand() % 8 ? edge_values[rand() % EDGE_COUNT] : random_bits(); };
  seed_random();
  for (int pair = 0; pair < TYPE_COUNT * TYPE_COUNT; pair++)
    for (int round = 0; round < CASES; round++) {
      const bits index = draw(), size = draw();
      const long double i = as_type(pair / TYPE_COUNT, index), n = as_type(pair % TYPE_COUNT, size);
      bits yielded;
      const cuvet_report report = run_case(pair, index, size, &yielded);
      char values[80];
      snprintf(values, sizeof values, "\n  %.0Lf vs %.0Lf\n", i, n);
      if (i >= 0 && i < n
              ? !*report.text && yielded == i
              : strstr(report.text, values) && yielded == (GOES_ON && n > 0 ? 0 : untouched))
        continue;
      fprintf(stderr, "pair %d:%syielded %llu\n%s", pair, values, yielded, report.text), exit(1);
    }
}

#endif

// ---- Scopes. Each case gets the indices 1, 9 and 12, for a size of 4.

// clang-format off
#define SCOPE_CASES(X) \
  X(ends_by_return) X(ends_by_break) X(ends_by_goto) X(fails_in_a_callee) X(fails_with_two_types) \
  X(empty_range) X(failure_then_empty_range) X(outer_fails_inside_inner) X(counts_evaluations)
// clang-format on
#define ENUMERATOR(name) name,
enum scope_case { SCOPE_CASES(ENUMERATOR) };

static WORKER int step(volatile int *steps) {
  *steps = *steps + 1;
  return 1;
}

// clang-format off
#line 10 "scope.cu"
static WORKER __attribute__((noinline)) int apart(cuvet_bounds &bounds, const int *at) {
  return CUVET_INDEX(bounds, at[1], 4U);
}
static WORKER void run_scope(scope_case tried, const int *at, volatile int *steps) {
  for (int turn = 0; turn < 3; turn++) {
    CUVET_BOUNDS(bounds);
    if (tried == fails_in_a_callee) *steps = apart(bounds, at) + 1;
    for (int k = 0; k < 3 && tried < empty_range; k++) *steps = *steps + CUVET_INDEX(bounds, at[k], 4);
    if (tried == fails_with_two_types) *steps = *steps + static_cast<int>(CUVET_INDEX(bounds, 1LL << 40, 7ULL));
    if (tried == empty_range) *steps = *steps + CUVET_INDEX(bounds, at[0], at[0] - 1) + 1;
    if (tried == failure_then_empty_range) *steps = *steps + CUVET_INDEX(bounds, at[2], 4), *steps = *steps + CUVET_INDEX(bounds, 0, 0);
    if (tried == outer_fails_inside_inner) {
      CUVET_BOUNDS(inner);
      *steps = *steps + CUVET_INDEX(bounds, at[2], 4) + CUVET_INDEX(inner, at[0], 4);
    }
    if (tried == counts_evaluations) (void)CUVET_INDEX(bounds, step(steps) * 0, step(steps));
    *steps = *steps + 10;
    if (tried == ends_by_return) return;
    if (tried == ends_by_break) break;
    if (tried == ends_by_goto) goto out;
  }
out:
  *steps = *steps + 1000;
}
#line 150 "tests/programs/bounds.cpp"
// clang-format on

static volatile int *steps_taken;
static void show_steps(const cuvet_failure *failure, void *) {
  cuvet_print(failure);
  if (steps_taken) fprintf(stderr, "steps %d\n", *steps_taken);
}

#ifdef __CUDACC__
__global__ void has_scope(scope_case tried, const int *at, int *steps) {
  run_scope(tried, at, steps);
}

static void try_scope(scope_case tried) {
  begin();
  int *at = zeroed<int>(4), *steps = at + 3;
  at[0] = 1, at[1] = 9, at[2] = 12;
  if (getenv("STAND_IN")) steps_taken = steps; // pinned memory may go with the context
  cuvet_set_handler(show_steps, nullptr);
  has_scope<<<1, 1>>>(tried, at, steps);
  expect_trap();
}
#else
static void try_scope(scope_case tried) {
  static int steps;
  const int at[] = {1, 9, 12};
  steps_taken = &steps;
  cuvet_set_handler(show_steps, nullptr);
  run_scope(tried, at, &steps);
  EXPECT(steps == 3 * (2 + 10) + 1000);
}
#endif

#define SCOPE_SCENARIO(name) \
  SCENARIO(name) { try_scope(name); }
SCOPE_CASES(SCOPE_SCENARIO)
