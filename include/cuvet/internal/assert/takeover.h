// Takes over `assert`, in a way that outlasts a later <assert.h>.
#ifndef CUVET_INTERNAL_ASSERT_TAKEOVER_H_
#define CUVET_INTERNAL_ASSERT_TAKEOVER_H_

#include "site.h"
#ifndef __CUDACC_RTC__
#include <assert.h>
#endif

// A tile kernel can call only CUDA's own assert, and a macro cannot tell it from other kernels.
#if (defined __NVCC__ || defined __CUDACC__) && !defined CUVET_KEEP_ASSERT && \
    !defined __CUDACC_TILE__
// The same shape as libc's macro, so that it stands wherever that one does.
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) \
  (CUVET_TRUTH_(__VA_ARGS__) ? (void)0 : cuvet_assert_fail_v5_(CUVET_ASSERT_SITE_(#__VA_ARGS__)))
#endif

// Any later <assert.h> restores libc's macro, so the function that it calls becomes ours too.
// Other headers redeclare that function, so this one must match it in every build.
#undef __assert_fail
#define __assert_fail cuvet_assert_fail_v5_
#define CUVET_DEFINE_ASSERT_FAIL_(specifiers) \
  specifiers CUVET_HOST_NORETURN_ void cuvet_assert_fail_v5_(CUVET_SITE_PARAMETERS_) \
      CUVET_NOEXCEPT_ { \
    cuvet_fail_(CUVET_SITE_); \
  }
#define CUVET_C_INLINE_ extern "C" inline __attribute__((__visibility__("hidden")))

#if !defined __cplusplus
CUVET_DEFINE_ASSERT_FAIL_(CUVET_FUNCTION_)
#elif !defined __CUDACC__
CUVET_DEFINE_ASSERT_FAIL_(CUVET_C_INLINE_)
#elif defined __CUDA__ // clang takes a redeclaration to be the host's alone
CUVET_C_INLINE_ __host__ CUVET_NORETURN_ void
cuvet_assert_fail_v5_(CUVET_SITE_PARAMETERS_) noexcept {
  cuvet_fail_(CUVET_SITE_);
  __builtin_unreachable();
}
CUVET_DEFINE_ASSERT_FAIL_(CUVET_C_INLINE_ __device__ __attribute__((__always_inline__)))
#elif CUVET_DEVICE_PASS_
CUVET_DEFINE_ASSERT_FAIL_(extern "C" CUVET_HOST_DEVICE_INLINE_)
// A later <assert.h> may redeclare that function as noreturn, which slows kernels down. Its macro
// passes __LINE__, an int, and so selects this overload.
extern "C++" CUVET_HOST_DEVICE_INLINE_ void cuvet_assert_fail_v5_(const char *expression,
                                                                  const char *file, int line,
                                                                  const char *function) noexcept {
  cuvet_fail_(expression, file, (unsigned)line, function);
}
#else
CUVET_DEFINE_ASSERT_FAIL_(CUVET_C_INLINE_ __host__ __device__)
#endif
#endif

#endif
