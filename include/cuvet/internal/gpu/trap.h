// The two ways to end a kernel after a failed assert.
#ifndef CUVET_INTERNAL_GPU_TRAP_H_
#define CUVET_INTERNAL_GPU_TRAP_H_

#include "../base/compiler.h"

#if CUVET_DEVICE_PASS_
CUVET_BEGIN_

// The host gets cudaErrorAssert, and the driver writes the condition to stderr. The toolkit has
// declared the function; a second declaration would conflict with that of other libraries.
CUVET_DEVICE_INLINE_ void cuvet_call_native_assert_(CUVET_SITE_PARAMETERS_) {
#if defined __CUDACC_RTC__ || defined __CUDA__
  __assertfail(CUVET_SITE_, 1);
#else
  __assert_fail(CUVET_SITE_); // ../assert/takeover.h makes this name a macro only after this file
#endif
}

// The host gets cudaErrorLaunchFailure or cudaErrorIllegalInstruction, and much later.
CUVET_DEVICE_INLINE_ CUVET_NORETURN_ void cuvet_trap_() {
  __trap();
  // From sm_100 on, nvcc 13.5 takes a trap to return, concludes that a function which always traps
  // is never called, and drops the assert. It must keep a call of printf, which ptxas then removes.
#if CUVET_DEVICE_PASS_ >= 1000 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ > 1300
  (printf)(" ");
#endif
  __builtin_unreachable();
}

CUVET_END_
#endif

#endif
