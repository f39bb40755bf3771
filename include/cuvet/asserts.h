// Asserts, for host and device code. On the host a failure prints its report and aborts. On the
// device it prints, meets its block at a barrier, and ends the kernel with cudaErrorAssert.
#ifndef CUVET_ASSERTS_H_
#define CUVET_ASSERTS_H_
#include "internal/base/compiler.h"
#if CUVET_IS_QUIET_
#pragma GCC system_header
#endif

#include "internal/assert/site.h"
#ifndef __CUDACC_RTC__ // NVRTC compiles no host code
#include "internal/kernel/module_registration.h"
#endif

// For what may be false even in a right program, such as bad input. Every build keeps these.
#define CUVET_REQUIRE(...) CUVET_TEST_(#__VA_ARGS__, __VA_ARGS__)

// The same, with a printf message whose arguments are evaluated only on failure.
#define CUVET_REQUIRE_MSG(condition, ...) CUVET_TEST_MSG_(#condition, condition, __VA_ARGS__)

// The same for a comparison, and the report shows both sides: CUVET_REQUIRE_CMP(i, <, n).
// The answer is the language's own, except that integers compare by value, so -1 < 1u.
#define CUVET_REQUIRE_CMP(a, op, ...) \
  CUVET_TEST_CMP_(1, #a " " #op " " #__VA_ARGS__, a, op, __VA_ARGS__)

// The same three, for what only a bug can make false. Under -DNDEBUG they are type-checked, but not
// evaluated, and leave no code.
#ifdef NDEBUG
#define CUVET_ASSERT(...) CUVET_UNEVALUATED_(!CUVET_TRUTH_(__VA_ARGS__))
#define CUVET_ASSERT_MSG(condition, ...) \
  CUVET_UNEVALUATED_(!CUVET_TRUTH_(condition) + cuvet_check_format_(__VA_ARGS__))
#define CUVET_ASSERT_CMP(a, op, ...) CUVET_TEST_CMP_(0, "", a, op, __VA_ARGS__)
#else
#define CUVET_ASSERT(...) CUVET_TEST_(#__VA_ARGS__, __VA_ARGS__)
#define CUVET_ASSERT_MSG(condition, ...) CUVET_TEST_MSG_(#condition, condition, __VA_ARGS__)
#define CUVET_ASSERT_CMP(a, op, ...) \
  CUVET_TEST_CMP_(1, #a " " #op " " #__VA_ARGS__, a, op, __VA_ARGS__)
#endif

// `assert` itself acts as CUVET_ASSERT under nvcc, clang's CUDA mode and NVRTC, unless the program
// is built with -DCUVET_KEEP_ASSERT.
#include "internal/assert/takeover.h"

#endif
