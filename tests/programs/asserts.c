// Host asserts.
#include <cuvet.h>

#include "scenario.h"
#include <limits.h>
#include <math.h>
#include <stdint.h>

static volatile int zero; // hides a condition from the compiler
static int calls;
static int counted(int value) { return calls++, value; }

#line 10 "model.cu"
SCENARIO(plain) { CUVET_ASSERT(zero > 1); }
SCENARIO(message) { CUVET_ASSERT_MSG(zero > 1, "layer %d of %s\n", 3, "net"); }
SCENARIO(bare_message) { CUVET_ASSERT_MSG(zero > 1, "100%% sure"); }
SCENARIO(compare) { CUVET_ASSERT_CMP(zero + 1031, <, 1024); }
SCENARIO(require) { CUVET_REQUIRE(zero > 1); }
SCENARIO(require_message) { CUVET_REQUIRE_MSG(zero > 1, "layer %d", 3); }
SCENARIO(require_compare) { CUVET_REQUIRE_CMP(zero, ==, INT_MAX); }
SCENARIO(standard) { assert(zero > 1); }
#line 22 "tests/programs/asserts.c"

SCENARIO(percent_in_condition) {
  const int a = 7, d = 2, s = 1;
  // clang-format off
  CUVET_REQUIRE_MSG(a %d == zero %s, "%d", 5);
  // clang-format on
}

SCENARIO(evaluations) {
  const int only_asserted = 1; // must draw no warning under NDEBUG
  CUVET_ASSERT(counted(only_asserted));
  CUVET_ASSERT_MSG(counted(1), "%d", counted(0));
  CUVET_ASSERT_CMP(counted(1), <, counted(2));
  assert(counted(1));
  printf("asserts %d, ", calls);
  calls = 0;
  CUVET_REQUIRE(counted(1));
  CUVET_REQUIRE_MSG(counted(1), "%d", counted(0));
  CUVET_REQUIRE_CMP(counted(1), <, counted(2));
  printf("requires %d\n", calls);
}

static int sign_of(int x) {
  if (x != 0) return x < 0 ? -1 : 1;
  CUVET_REQUIRE(0); // ends the function with no warning, but for nvcc, as with the native assert
#ifdef __CUDACC__
  return 0;
#endif
}

SCENARIO(syntax) {
  const int left = 1, right = 2, value = 3;
  if (zero) CUVET_REQUIRE_CMP(left, >, right);
  else CUVET_ASSERT_CMP(left, <, right);
  EXPECT((CUVET_ASSERT(value), CUVET_REQUIRE(value), CUVET_REQUIRE_MSG(value, "m"),
          sign_of(value)) == 1);
  CUVET_REQUIRE(0.5 + zero > 0);
  const int *volatile pointer = &calls;
  CUVET_REQUIRE(pointer);
  CUVET_REQUIRE((1ULL << 32) + (unsigned)zero);
}

// Counts failures, so that one scenario can try many comparisons.
#include <setjmp.h>
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wclobbered" // nothing is read after the jump
#endif
static jmp_buf resume;
static char second_line[200];
static void keep_values(const cuvet_failure *failure, void *user) {
  (void)user;
  EXPECT(sscanf(failure->report, "%*[^\n] %*[^\n] %199[^\n]", second_line) == 1);
  longjmp(resume, 1);
}
#define FAILS(a, op, b, shown) \
  do { \
    cuvet_set_handler(keep_values, NULL); \
    second_line[0] = '\0'; \
    if (!setjmp(resume)) CUVET_REQUIRE_CMP(a, op, b); \
    EXPECT(strcmp(second_line, shown) == 0); \
  } while (0)
#define HOLDS(a, op, b) FAILS(a, op, b, "")

enum color { red = -1, green = 5 };

SCENARIO(comparisons) {
  static const struct {
    unsigned narrow : 3;
    signed negative : 5;
  } bits = {7, -3};
  static const char text[] = "ab";
  HOLDS(-1, <, 1U);
  HOLDS(-1, !=, UINT_MAX);
  HOLDS(-1LL, <, ULLONG_MAX);
  HOLDS(ULLONG_MAX, >, LLONG_MAX);
  HOLDS(LLONG_MIN, <, (size_t)0);
  HOLDS((size_t)5, ==, 5);
  HOLDS(bits.narrow, >, bits.negative);
  HOLDS(NAN, !=, NAN);
  HOLDS(-0.0, ==, 0);
  HOLDS(16777217, ==, 16777216.0f);
  HOLDS(NULL, !=, text);
  calls = 0;
  HOLDS(++calls, <, 2 * counted(1));
  HOLDS(1 + 1e-18L, >, 1);
  HOLDS(text, <, text + 1);
  HOLDS(text, !=, NULL);
  HOLDS(counted, !=, 0);
  FAILS(-1, ==, SIZE_MAX, "-1 vs 18446744073709551615");
  FAILS(LLONG_MIN, >=, 0U, "-9223372036854775808 vs 0");
  FAILS((char)'a', ==, (unsigned char)200, "97 vs 200");
  FAILS(NAN, <=, 1.5, "nan vs 1.5");
  FAILS(NAN, >=, INFINITY, "nan vs inf");
  FAILS(0.1f, ==, 0.1, "0.100000001 vs 0.10000000000000001");
  FAILS((enum color)red, ==, (enum color)green, "-1 vs 5");
  FAILS((int *)0x1f0, ==, (void *)0, "0x1f0 vs 0x0");
}

SCENARIO(output_is_flushed) {
  printf("the last line");
  CUVET_REQUIRE(zero);
}

SCENARIO(closed_pipe) {
  int ends[2];
  EXPECT(pipe(ends) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0 && close(ends[0]) == 0);
  printf("nobody reads this");
  CUVET_REQUIRE(zero);
}

#include <wchar.h>
SCENARIO(wide_stderr) {
  EXPECT(fwide(stderr, 1) > 0);
  CUVET_REQUIRE(zero);
}

#ifdef __cplusplus
template <int A, int B> struct same {
  static const bool value = A == B;
};
struct handle {
  explicit operator bool() const { return true; }
};
enum class big : unsigned long long { top = ULLONG_MAX };
constexpr int half(int n) {
  return CUVET_ASSERT(n % 2 == 0), CUVET_REQUIRE(n > 0), assert(n < 99), n / 2;
}
static_assert(half(8) == 4, "");

struct console {
  void printf() { CUVET_ASSERT_MSG(this->lines == 0, "%d", lines); }
  int lines;
};

SCENARIO(cxx) {
  console().printf();
  CUVET_ASSERT(same<1, 1>::value);
  CUVET_REQUIRE(same<1, 1>::value);
  CUVET_REQUIRE_CMP(1, ==, same<1, 1>::value);
  CUVET_ASSERT(handle());
  CUVET_ASSERT([] { return true; }());
  FAILS(big::top, <, big(1), "18446744073709551615 vs 1");
  FAILS((char *)16, ==, nullptr, "0x10 vs 0x0");
}

#include <atomic>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>
struct first_base {
  int first;
};
struct second_base {
  int second;
};
struct derived : first_base, second_base {};
struct id {
  short number;
  operator bool() const { return number != 0; }
  bool operator==(id other) const { return number == other.number; }
};
struct angle { // converts as a half does, but has an answer of its own
  short degrees;
  operator float() const { return degrees; }
  bool operator==(angle other) const { return (degrees - other.degrees) % 360 == 0; }
};
enum unsigned_enum : unsigned { all_ones = ~0U };
struct undefined {
  static const int member = 4;
};
struct tagged { // its member has the name that a constant's has
  int value;
  bool operator==(tagged other) const { return value == other.value; }
};
struct shape {
  virtual int sides() const { return 0; }
  bool operator==(const shape &other) const { return sides() == other.sides(); }
};
struct square : shape {
  int sides() const override { return 4; }
};
static std::vector<bool> mask() { return std::vector<bool>(1000, true); }
static int step() { return ++calls; }
typedef std::integral_constant<int, 16777217> past_float;

SCENARIO(classes) {
  static derived object;
  FAILS(16777216, ==, past_float(), "16777216 vs 16777217");
  HOLDS(past_float(), ==, 16777217);
  HOLDS(&object, ==, static_cast<second_base *>(&object));
  HOLDS(id{2}, ==, id{2});
  HOLDS(angle{0}, ==, angle{360});
  HOLDS(all_ones, >, -1);
  HOLDS(undefined::member, ==, 4);
  HOLDS(step(), <, step());
  HOLDS(0, !=, &object);
  HOLDS([] { return 1; }(), <, 2);
  HOLDS(std::string("a"), ==, "a");
  HOLDS(mask()[3], ==, true);
  HOLDS(*std::string(100, 'a').c_str(), ==, 'a');
  HOLDS(tagged{1}, ==, tagged{1});
  HOLDS(std::make_shared<int>(), !=, NULL);
  HOLDS(0, ==, std::unique_ptr<int>());
  static std::atomic<int> counter(3);
  HOLDS(counter, ==, 3);
  static const square four{};
  HOLDS(static_cast<const shape &>(four), ==, four); // a copy would have no sides
  cuvet_set_handler(keep_values, nullptr);
  if (!setjmp(resume)) CUVET_REQUIRE_CMP(id{1}, ==, id{2});
  EXPECT(strncmp(second_line, "host ", 5) == 0); // it failed, and showed no values
}
#endif

#undef NDEBUG
#include <assert.h>
#line 30 "model.cu"
SCENARIO(after_assert_h) { assert(zero > 2); }
