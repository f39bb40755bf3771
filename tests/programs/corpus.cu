// The places where real code puts `assert`. It is built with the native one, and with cuvet.h
// before and after <assert.h>; each must be quiet.
#include <assert.h>
#include <type_traits>
#include <utility>
#ifdef KIT_COMES_LAST
#include <cuvet.h>
#endif

// nvcc 13.5 refuses the native assert in a template but outside its body.
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1305
#define ASSERT_IN_TEMPLATE_HEAD assert
#else
#define ASSERT_IN_TEMPLATE_HEAD void
#endif

#define BOTH __host__ __device__

template <class... Values> BOTH void fold(Values... values) { (assert(values > 0), ...); }
template <class... Values> BOTH void expand(Values... values) {
  const int unused[] = {(assert(values > 0), 0)...};
  (void)unused;
}

struct member_initializer {
  int size = 4;
  int half = (assert(size % 2 == 0), size / 2);
};
struct constructor_initializer {
  int size;
  BOTH constexpr explicit constructor_initializer(int n) : size((assert(n >= 0), n)) {}
  BOTH constexpr int operator[](int i) const noexcept { return assert(i < size), i; }
};
struct destructor {
  int open;
  BOTH ~destructor() { assert(!open); }
};

extern int configured;
const int at_namespace_scope = (assert(configured > 0), configured);
template <int N> constexpr int variable_template = (ASSERT_IN_TEMPLATE_HEAD(N > 0), N);
int default_argument(int n = (assert(configured), 1)) { return n + at_namespace_scope; }

// Operands that are not evaluated.
static_assert(std::is_void<decltype(assert(true))>::value, "");
static_assert(noexcept(assert(configured)), "");
static_assert(sizeof((assert(configured), 'x')) == 1, ""); // NOLINT(bugprone-sizeof-expression)
template <class Value>
BOTH auto trailing(Value value) noexcept(noexcept(ASSERT_IN_TEMPLATE_HEAD(value)))
    -> decltype(ASSERT_IN_TEMPLATE_HEAD(value), int()) {
  return assert(value), 1;
}
#if __cplusplus >= 202002L
template <class Value>
concept testable = requires(Value value) { assert(value); };
static_assert(testable<int> && !testable<destructor>);
consteval int immediate(int n) { return assert(n), n; }
static_assert(immediate(2) == 2);
#endif

// Constant expressions.
BOTH constexpr int halved(int n) {
  assert(n % 2 == 0);
  return n / 2;
}
static_assert(halved(8) == 4 && constructor_initializer(3)[2] == 2 && variable_template<1> == 1,
              "");
int array_bound[(assert(true), 3)];
enum { enumerator = (assert(true), 3) };

struct only_explicit {
  BOTH explicit operator bool() const { return true; }
};
struct bit_field {
  unsigned flag : 1;
};
inline BOTH void returns_void(int n) { return assert(n); }

template <class Function> __global__ void apply(Function function) { function(1); }

BOTH int statements(int n, const float *x, volatile int *flag, bit_field bits) {
  n ? assert(x) : assert(flag);
  if (n) assert(*flag && "a message");
  else assert(!"never");
  for (assert(n < 9); assert(n > -9), n < 3; assert(n), n++) continue;
  switch (n) {
  case 1:
    assert(bits.flag);
    break;
  default:
    assert(only_explicit());
  }
  assert((std::is_same<int, int>::value));
  assert([n] { return n > 0; }());
  // NOLINTNEXTLINE(bugprone-assert-side-effect)
  assert(*x), assert(sizeof n == 4), assert(n & 2), assert((n = 2));
  const auto generic = [](auto value) noexcept { return assert(value), value; };
  const auto captures = [m = (assert(n), n)] { assert(m); };
  if constexpr (sizeof n > 1) assert(n);
  fold(n, 2), expand(n, 2), returns_void(n), captures();
  const destructor closed = {n};
  return generic(n) + trailing(n) + halved(closed.open) + member_initializer().half +
         constructor_initializer(n)[0];
}

__global__ void kernel(int *out, const float *x) {
  __shared__ int tile[4];
  assert(threadIdx.x < 4 && __isShared(tile));
  assert(__syncthreads_and(*out));
  *out = statements(*out, x, tile, {1});
}

void launches() {
  static const int once = (assert(configured), 1);
  apply<<<(assert(once), 1), 1>>>([] __device__(int n) { assert(n); });
  apply<<<1, 1>>>([] BOTH(int n) { assert(n); });
}

__attribute__((target("no-sse4"))) void own_target(int n) { assert(n); }
