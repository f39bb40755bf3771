// _CMP against the plain operators, for each pair of types, on edge values and seeded ones. Built
// as CUDA, the verdicts come from a kernel.
#include <cuvet.h>

#ifdef __CUDACC__
#include "device_scenario.h"
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define ON_DEVICE __device__
#else
#include "scenario.h"
#define ON_DEVICE
#endif
#include <math.h>

#ifndef __clang__
#pragma GCC diagnostic ignored "-Wbool-compare"
#endif

// Here a failure only notes the verdict.
#define cuvet_fail_cmp_(...) (void)(held = 0)

enum level { lowest = -2147483647 - 1, highest = 2147483647 };
// clang-format off
#define INTEGERS(X, a) \
  X(a, cuvet_bool, truth) X(a, signed char, i8) X(a, unsigned short, u16) X(a, int, i32) \
  X(a, unsigned, u32) X(a, long, i64) X(a, unsigned long long, u64) X(a, enum level, level)
#if defined __CUDACC__
#define REALS(X, a) X(a, float, f32) X(a, double, f64)
#else
#define REALS(X, a) X(a, float, f32) X(a, double, f64) X(a, long double, f80)
#endif
#define TYPES(X, a) INTEGERS(X, a) REALS(X, a)
#define FIELD(unused, type, name) type name;
typedef struct values {
  TYPES(FIELD, )
} values;

// A macro cannot expand inside itself, so the left sides are listed by hand.
#define PAIRS(X) \
  TYPES(X, truth) TYPES(X, i8) TYPES(X, u16) TYPES(X, i32) TYPES(X, u32) TYPES(X, i64) \
  TYPES(X, u64) TYPES(X, level) TYPES(X, f32) TYPES(X, f64)
#define OPERATORS(X, left, right) \
  X(left, <, right) X(left, <=, right) X(left, ==, right) X(left, !=, right) X(left, >, right) \
  X(left, >=, right)
// clang-format on

enum { MOST_PAIRS = 110, VALUES = 32 };

static ON_DEVICE void judge(const values *a, const values *b, unsigned char *verdicts) {
  unsigned held, six;
#define JUDGE_ONE(left, op, right) \
  held = 1; \
  CUVET_REQUIRE_CMP(a->left, op, b->right); \
  six = six * 2 + held;
#define JUDGE(left, type, right) \
  six = 0; \
  OPERATORS(JUDGE_ONE, left, right) *verdicts++ = (unsigned char)six;
  PAIRS(JUDGE)
}

#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#ifdef __clang__
#pragma GCC diagnostic ignored "-Wtautological-compare"
#endif

// Beside another integer, an integer becomes a long double, which holds them all exactly.
#define IS_INTEGER(x) (__builtin_classify_type(x) != __builtin_classify_type(1.0))
#define PLAIN(left, op, right) \
  six = six * 2 + (IS_INTEGER(a->left) && IS_INTEGER(b->right) \
                       ? (long double)a->left op(long double) b->right \
                       : a->left op b->right);

static void expect_plain(const values *a, const values *b, const unsigned char *verdicts) {
  unsigned six;
#define EXPECT_PAIR(left, type, right) \
  six = 0; \
  OPERATORS(PLAIN, left, right) \
  if (*verdicts++ != six) \
    fprintf(stderr, #left " %Lg vs " #right " %Lg\n", (long double)a->left, \
            (long double)b->right), \
        exit(1);
  PAIRS(EXPECT_PAIR)
}

static void fill(values *all) {
  static const unsigned long long edges[] = {0,
                                             1,
                                             ~0ULL,
                                             127,
                                             128,
                                             65535,
                                             16777216,
                                             16777217,
                                             0x7fffffff,
                                             0x80000000,
                                             0xffffffff,
                                             0x100000001,
                                             0xffffffff80000000,
                                             (1ULL << 53) + 1,
                                             ~0ULL >> 1,
                                             1ULL << 63};
  static const float odd[] = {NAN, INFINITY, -INFINITY, -0.0f, 0.1f, -1.5f};
  const int edge_count = sizeof edges / sizeof *edges, odd_count = sizeof odd / sizeof *odd;
  srand(1);
  for (int i = 0; i < VALUES; i++) {
    const unsigned long long bits =
        i < edge_count ? edges[i]
                       : ((unsigned long long)rand() << 33 ^ rand()) >> rand() % 64 ^ -(rand() % 2);
#define FROM_BITS(unused, type, name) all[i].name = (type)(long long)bits;
#define FROM_ODD(unused, type, name) all[i].name = odd[i - edge_count];
    TYPES(FROM_BITS, )
    all[i].level = (enum level)(int)bits;
    if (i >= edge_count && i < edge_count + odd_count) {
      REALS(FROM_ODD, )
    }
  }
}

#ifdef __CUDACC__
__global__ void judge_all(const values *all, unsigned char *verdicts) {
  judge(all + blockIdx.x, all + threadIdx.x,
        verdicts + (blockIdx.x * VALUES + threadIdx.x) * MOST_PAIRS);
}

SCENARIO(all_pairs) {
  begin();
  values *all = zeroed<values>(VALUES);
  unsigned char *verdicts = zeroed<unsigned char>(VALUES * VALUES * MOST_PAIRS);
  fill(all);
  CUVET_LAUNCH(judge_all<<<VALUES, VALUES>>>(all, verdicts));
  CUVET_CHECK(cudaDeviceSynchronize());
  for (int i = 0; i < VALUES * VALUES; i++)
    expect_plain(all + i / VALUES, all + i % VALUES, verdicts + i * MOST_PAIRS);
}

SCENARIO(halves) {
  unsigned held;
#define VERDICT(a, op, b) \
  [&] { \
    held = 1; \
    CUVET_REQUIRE_CMP(a, op, b); \
    return held; \
  }()
  const __half small = __float2half(1.5f), no_number = __float2half(NAN);
  const __nv_bfloat16 brain = __float2bfloat16(2);
  EXPECT(VERDICT(small, <, 2) && VERDICT(1, <, small) && VERDICT(small, ==, 1.5) &&
         VERDICT(small, <, brain) && VERDICT(small, ==, small));
  EXPECT(!VERDICT(small, <, 1) && !VERDICT(no_number, ==, no_number) && !VERDICT(brain, !=, 2.0f));
}
#else
SCENARIO(all_pairs) {
  values all[VALUES];
  unsigned char verdicts[MOST_PAIRS];
  fill(all);
  for (int i = 0; i < VALUES * VALUES; i++)
    judge(all + i / VALUES, all + i % VALUES, verdicts),
        expect_plain(all + i / VALUES, all + i % VALUES, verdicts);
}
#endif
