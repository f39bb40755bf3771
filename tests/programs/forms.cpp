// CUVET_LOAD, CUVET_RANGE, CUVET_EXPECT_CMP and CUVET_GUARD_MSG. Built as CUDA, each case runs in a
// kernel; otherwise on the host.
#include <cuvet.h>

#include "host_or_device.h"
#include "integers.h"
#include <initializer_list>
#include <math.h>
#include <vector_types.h>
#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#endif

// Whether the record's report has these lines, or the record is empty where the form holds.
static bool reports(cuvet_record *record, bool holds, const char *lines) {
  cuvet_report report;
  const bool has_failed = cuvet_has_failed(record), passes = CUVET_TRY(&report, cuvet_take(record));
  if (holds == passes && has_failed != passes && (passes || strstr(report.text, lines)))
    return true;
  fprintf(stderr, "wanted %s, got %s", holds ? "no failure" : lines,
          passes ? "none\n" : report.text);
  return false;
}

static bits edge_or_random() {
  return rand() % 4 ? edge_values[rand() % EDGE_COUNT] : random_bits();
}

// ---- CUVET_LOAD, for every pair of integer types

// Only the element at `index` is there, and only if it may be read.
template <class Index>
static WORKER int load(cuvet_guard &guard, const char *element, Index index, int type, bits size) {
  const char *const elements = element
                                   ? reinterpret_cast<const char *>(
                                         reinterpret_cast<bits>(element) - static_cast<bits>(index))
                                   : nullptr;
#define SIZE_CASE(Size) \
  if (type-- == 0) return CUVET_LOAD(guard, elements, index, static_cast<Size>(size));
  INTEGER_TYPES(SIZE_CASE)
  return -1;
}

static KERNEL void load_as(const char *element, int type, bits index, int size_type, bits size,
                           int *loaded, cuvet_record *record) {
  CUVET_GUARD(guard, record);
#define INDEX_CASE(Index) \
  if (type-- == 0) *loaded = load(guard, element, static_cast<Index>(index), size_type, size);
  INTEGER_TYPES(INDEX_CASE)
}

SCENARIO(load) {
  begin(), seed_random();
  cuvet_record *record = zeroed<cuvet_record>(1);
  char *element = zeroed<char>(1);
  int *loaded = zeroed<int>(1);
  *element = 42;
  for (int round = 0; round < setting("ROUNDS"); round++) {
    const int type = rand() % TYPE_COUNT, size_type = rand() % TYPE_COUNT;
    const bits index = edge_or_random(), size = edge_or_random();
    const long double i = as_type(type, index), n = as_type(size_type, size);
    const bool holds = i >= 0 && i < n;
    if (holds && i > 1LL << 40) continue; // no pointer reaches that far
    RUN(load_as, holds ? element : nullptr, type, index, size_type, size, loaded, record);
    char values[80];
    snprintf(values, sizeof values, "\n  %.0Lf vs %.0Lf\n", i, n);
    EXPECT(reports(record, holds, values) && *loaded == (holds ? 42 : 0));
  }
}

// ---- CUVET_RANGE. The types that are narrower than an int all act as a short does.

#define WIDTHS(X) X(3, short) X(5, int) X(6, unsigned) X(7, long) X(10, unsigned long long)
struct operands {
  int types[3];
  bits values[3];
};

template <class Offset, class Count>
static WORKER bool is_range(cuvet_guard &guard, Offset offset, Count count, const operands &of) {
#define THIRD_CASE(number, Type) \
  if (of.types[2] == number) \
    return CUVET_RANGE(guard, offset, count, static_cast<Type>(of.values[2]));
  WIDTHS(THIRD_CASE)
  return false;
}

template <class Offset>
static WORKER bool is_range(cuvet_guard &guard, Offset offset, const operands &of) {
#define SECOND_CASE(number, Type) \
  if (of.types[1] == number) return is_range(guard, offset, static_cast<Type>(of.values[1]), of);
  WIDTHS(SECOND_CASE)
  return false;
}

static KERNEL void judge_range(operands of, bool *verdict, cuvet_record *record) {
  CUVET_GUARD(guard, record);
#define FIRST_CASE(number, Type) \
  if (of.types[0] == number) *verdict = is_range(guard, static_cast<Type>(of.values[0]), of);
  WIDTHS(FIRST_CASE)
}

SCENARIO(range) {
  begin(), seed_random();
#define NUMBER_OF(number, Type) number,
  const int types[] = {WIDTHS(NUMBER_OF)};
  cuvet_record *record = zeroed<cuvet_record>(1);
  bool *verdict = zeroed<bool>(1);
  for (int round = 0; round < setting("ROUNDS"); round++) {
    operands of;
    for (int k = 0; k < 3; k++) of.types[k] = types[rand() % 5], of.values[k] = edge_or_random();
    if (rand() % 2) of.values[2] = of.values[0] + of.values[1] + static_cast<bits>(rand() % 3) - 1;
    long double exact[3];
    for (int k = 0; k < 3; k++) exact[k] = as_type(of.types[k], of.values[k]);
    const bool holds = exact[0] >= 0 && exact[1] >= 0 &&
                       static_cast<__int128_t>(exact[0]) + static_cast<__int128_t>(exact[1]) <=
                           static_cast<__int128_t>(exact[2]);
    RUN(judge_range, of, verdict, record);
    char values[100];
    snprintf(values, sizeof values, "\n  %.0Lf + %.0Lf vs %.0Lf\n", exact[0], exact[1], exact[2]);
    EXPECT(reports(record, holds, values) && *verdict == holds);
  }
}

// ---- CUVET_EXPECT_CMP

#define OPERATORS(X) X(0, ==) X(1, !=) X(2, <) X(3, <=) X(4, >) X(5, >=)

template <class Left, class Right>
static KERNEL void compare(Left left, int op, Right right, bool *verdict, cuvet_record *record) {
  CUVET_GUARD(guard, record);
#define GUARDED_CASE(number, sign) \
  if (op == number) *verdict = CUVET_EXPECT_CMP(guard, left, sign, right);
  OPERATORS(GUARDED_CASE)
}

template <class Left, class Right>
static void expect_comparison(Left left, Right right, long double a, long double b,
                              const char *values) {
  static cuvet_record *record = zeroed<cuvet_record>(1);
  static bool *verdict = zeroed<bool>(1);
#define EXACT_CASE(number, sign) \
  RUN(compare, left, number, right, verdict, record); \
  EXPECT(reports(record, a sign b, values) && *verdict == (a sign b));
  OPERATORS(EXACT_CASE)
}

enum class phase : unsigned char { prefill = 1, decode = 200 };
SCENARIO(comparisons) {
  begin();
  expect_comparison(-1, 1U, -1, 1, "\n  -1 vs 1\n");
  expect_comparison(~0ULL, -1L, ~0ULL, -1, "\n  18446744073709551615 vs -1\n");
  expect_comparison(0.1f, 0.1, 0.1f, 0.1, "\n  0.100000001 vs 0.10000000000000001\n");
  expect_comparison(NAN, 2, NAN, 2, "\n  nan vs 2\n");
  expect_comparison(phase::decode, phase::decode, 200, 200, "\n  200 vs 200\n");
#ifdef __CUDACC__
  expect_comparison(__float2half(1.5f), 2, 1.5, 2, "\n  1.5 vs 2\n");
#endif
}

// ---- CUVET_FINITE, with each bad value in each lane

template <class Vector>
static KERNEL void judge_lanes(const volatile Vector *v, bool *verdict, cuvet_record *record) {
  CUVET_GUARD(guard, record);
  *verdict = CUVET_FINITE(guard, *v);
}

template <class Vector, class Lane> static void expect_lanes() {
  enum { lanes = sizeof(Vector) / sizeof(Lane) };
  cuvet_record *record = zeroed<cuvet_record>(1);
  bool *verdict = zeroed<bool>(1);
  Vector *v = zeroed<Vector>(1);
  const struct {
    float value;
    const char *shown;
  } bad_values[] = {{INFINITY, "\n  inf\n"}, {-INFINITY, "\n  -inf\n"}, {NAN, "nan\n"}};
  for (int first_bad = 0; first_bad <= lanes; first_bad++)
    for (const auto &bad : bad_values)
      for (const float later : {1.0f, NAN}) {
        Lane all[lanes];
        for (int k = 0; k < lanes; k++)
          all[k] = Lane(k < first_bad    ? static_cast<float>(rand() % 999)
                        : k == first_bad ? bad.value
                                         : later);
        memcpy(static_cast<void *>(v), all, sizeof all);
        RUN(judge_lanes, v, verdict, record);
        EXPECT(reports(record, first_bad == lanes, bad.shown) && *verdict == (first_bad == lanes));
      }
}

SCENARIO(lanes) {
  begin(), seed_random();
  expect_lanes<float2, float>(), expect_lanes<float3, float>(), expect_lanes<float4, float>();
  expect_lanes<double2, double>();
#ifdef __CUDACC__
  expect_lanes<__half2, __half>(), expect_lanes<__nv_bfloat162, __nv_bfloat16>();

  cuvet_record *record = zeroed<cuvet_record>(1);
  bool *verdict = zeroed<bool>(1);
  unsigned char *byte = zeroed<unsigned char>(1);
  for (const int pattern : {0, 0x7b, 0x7c, 0x7e, 0x7f, 0xff}) {
    *byte = static_cast<unsigned char>(pattern);
    RUN(judge_lanes, reinterpret_cast<__nv_fp8_e4m3 *>(byte), verdict, record);
    EXPECT(reports(record, pattern < 0x7f, "nan\n"));
    RUN(judge_lanes, reinterpret_cast<__nv_fp8_e5m2 *>(byte), verdict, record);
    EXPECT(reports(record, pattern < 0x7c, pattern == 0x7c ? "\n  inf\n" : "nan\n"));
  }
#endif
}

// ---- Several forms in one scope

static WORKER int counted(int *calls, int value) { return ++*calls, value; }

// clang-format off
#line 10 "forms.cu"
template <class Scope> static WORKER void each_form(Scope &scope, const int *at, int i, long first, float x, int *calls) {
  calls[1] = CUVET_LOAD(scope, at + counted(calls, 0), CUVET_LOAD(scope, at, counted(calls, i), counted(calls, 4)), 4U);
  calls[2] = CUVET_RANGE(scope, first + counted(calls, 0), 2U * static_cast<unsigned>(counted(calls, 1)), counted(calls, 4));
  calls[3] = CUVET_EXPECT_CMP(scope, x * static_cast<float>(counted(calls, 1)), <, counted(calls, 1));
}
#line 200 "tests/programs/forms.cpp"
// clang-format on

static KERNEL void in_a_guard(const int *at, int i, long first, float x, int *calls,
                              cuvet_record *record) {
  CUVET_GUARD_MSG(guard, record, "row %d of %lld, %g%% in %c", counted(calls, i), 1LL << 40, x,
                  'k');
  each_form(guard, at, i, first, x, calls);
}

static KERNEL void without_a_message(cuvet_record *record) {
  CUVET_GUARD(guard, record);
  CUVET_EXPECT(guard, !record);
}

static int *indices() {
  int *at = zeroed<int>(8);
  at[0] = 3, at[1] = -7, at[3] = 2;
  return at;
}

SCENARIO(first_failure_and_message) {
  begin();
  cuvet_record *record = zeroed<cuvet_record>(1);
  int *at = indices(), *calls = at + 4;
  RUN(in_a_guard, at, 0, 2, 0.5f, calls, record);
  EXPECT(reports(record, true, "") && calls[0] == 9 && calls[1] == 2 && calls[2] && calls[3]);
  RUN(in_a_guard, at, 9, 3, 1.5f, calls, record);
  EXPECT(reports(record, false, "\n  9 vs 4\n  row 9 of 1099511627776, 1.5% in k\n"));
  RUN(in_a_guard, at, 1, 3, 1.5f, calls, record);
  EXPECT(record->line == 11 && reports(record, false, "\n  -7 vs 4\n") && !calls[1]);
  RUN(in_a_guard, at, 0, 0, 1.5f, calls, record);
  EXPECT(record->line == 13 && reports(record, false, "\n  1.5 vs 1\n"));

  RUN(in_a_guard, at, 0, -5000000000L, 1.5f, calls, record);
  char message[9];
  EXPECT(cuvet_has_failed(record) && !strcmp(record->file, "forms.cu") && record->line == 12);
  EXPECT(record->types == CUVET_TRIPLE(CUVET_TYPE_SIGNED, CUVET_TYPE_UNSIGNED, CUVET_TYPE_SIGNED));
  EXPECT(record->left == -5000000000ULL && record->middle == 2 && record->right == 4);
  EXPECT(cuvet_format_message(message, sizeof message, record) == 33 &&
         !strcmp(message, "row 0 of"));
  EXPECT(reports(record, false, "\n  -5000000000 + 2 vs 4\n"));

  RUN(without_a_message, record); // the last message is gone
  EXPECT(cuvet_has_failed(record) && !*record->format && !record->types &&
         reports(record, false, "'!record'"));
}

static KERNEL void in_bounds(const int *at, int i, long first, float x, int *calls) {
  CUVET_BOUNDS(bounds);
  each_form(bounds, at, i, first, x, calls);
}
static void fail_in_bounds(int i, long first, float x) {
  begin();
  int *at = indices();
  RUN(in_bounds, at, i, first, x, at + 4);
}
SCENARIO(load_in_bounds) { fail_in_bounds(1, 0, 0); }
SCENARIO(range_in_bounds) { fail_in_bounds(0, -3, 0); }
SCENARIO(comparison_in_bounds) { fail_in_bounds(0, 0, 1.5f); }

SCENARIO(null_record) {
  begin();
  EXPECT(reports(nullptr, false, "a null record [Code = -1]"));
  EXPECT(reports(nullptr, false, "cuvet_watch() reports why"));
}
