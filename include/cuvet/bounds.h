// Bounds checks with no branch, for C++ and CUDA. An assert before each load keeps the next loads
// from being issued; these do not. They guard against bad input, so -DNDEBUG keeps them.
//
//   CUVET_BOUNDS(bounds);
//   for (int k = 0; k < 8; k++) y[first + k] = x[CUVET_INDEX(bounds, at[first + k], n)];
//
// For a store use CUVET_IN, from guard.h, which drops a bad one:
//
//   if (CUVET_IN(bounds, i, n)) y[i] = v;
#ifndef CUVET_BOUNDS_H_
#define CUVET_BOUNDS_H_

#include "internal/guard/bounds.h"
#ifndef __CUDACC_RTC__ // NVRTC compiles no host code
#include "internal/kernel/module_registration.h"
#endif

#ifdef __cplusplus

// Declares a cuvet_bounds, which other functions take by reference. On the device, the first index
// that was out of range fails when the scope ends, as CUVET_REQUIRE_CMP would at its own line.
#define CUVET_BOUNDS(name) cuvet_bounds name

// Yields `i` if 0 <= i < n, for any two integer types. Otherwise it yields 0 and notes the failure,
// so the thread goes on with element 0. On the host, or if `n` is 0 or less, it fails at once.
#define CUVET_INDEX(bounds, i, ...) \
  cuvet_must_test_( \
      (bounds).index_(CUVET_ASSERT_SITE_("0 <= " #i " < " #__VA_ARGS__), i, __VA_ARGS__))

#endif

#endif
