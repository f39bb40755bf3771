// cuvet: asserts and error checks for CUDA programs on Linux. There is nothing to link or set up.
// Each header named here is a page of the manual. Names that end in _ are internal.
//
// Asserts, for host and device (cuvet/asserts.h). -DNDEBUG strips the first two rows.
//   assert(cond)           redefined under nvcc, clang's CUDA mode and NVRTC
//   CUVET_ASSERT(cond)     CUVET_ASSERT_MSG(cond, format, ...)    CUVET_ASSERT_CMP(a, op, b)
//   CUVET_REQUIRE(cond)    CUVET_REQUIRE_MSG(cond, format, ...)   CUVET_REQUIRE_CMP(a, op, b)
//
// Bounds checks with no branch, for C++ and CUDA (cuvet/bounds.h). Every build keeps them.
//   CUVET_BOUNDS(bounds)   CUVET_INDEX(bounds, i, n)
//
// Guards, which fail one request and leave the context alive (cuvet/guard.h), in every build.
//   CUVET_GUARD(guard, record)   CUVET_GUARD_MSG(guard, record, format, ...)
//   CUVET_LOAD(scope, p, i, n)   CUVET_IN(scope, i, n)   CUVET_RANGE(scope, offset, count, n)
//   CUVET_FINITE(scope, x)       CUVET_EXPECT(scope, cond)   CUVET_EXPECT_CMP(scope, a, op, b)
//   The forms take a scope of CUVET_BOUNDS too. On the host, cuvet_take(record) is a status for any
//   check, and cuvet_has_failed(record) only asks. cuvet_device_record() saves a kernel parameter.
//
// Checks of any library's status, on the host (cuvet/check.h). The call always runs.
//   CUVET_CHECK(call)      CUVET_CHECK_MSG(call, format, ...)     CUVET_CHECK_EXCEPT(status, call)
//   CUVET_OK(call)         CUVET_CLEANUP(call)                    CUVET_DEBUG_CHECK(call)
//   CUVET_TRY(&report, call) prints nothing; nor does CUVET_THROW(call), in <cuvet/throw.h>.
//   CUVET_AS(library, call) and CUVET_NAMED(name_of, call) take statuses of other types.
//
// A status as a value, which your functions may return: cuvet_status (cuvet/failure.h)
// Kernel failures:  CUVET_LAUNCH, CUVET_LAUNCHED, cuvet_watch, cuvet_take_watched (cuvet/kernel.h)
// Reports:          cuvet_set_handler, cuvet_print (cuvet/handler.h); the types (cuvet/failure.h)
// Lookups:          cuvet_name, cuvet_classify, cuvet_hint, cuvet_find (cuvet/lookup.h)
// Skip or fail:     cuvet_triage, cuvet_exit_on_skip (cuvet/triage.h); <cuvet/criterion.h> is apart
//
// Options
//   -DCUVET_CALL_FREE      device asserts record and trap with no printf, for wgmma kernels
//   -DCUVET_MAX_REPORTS=8  how many device threads may print
//   -DCUVET_OPTIX          device asserts use no barrier, which OptiX forbids
//   -DCUVET_KEEP_ASSERT    leaves assert alone
//   CUVET_STRICT=1         in the environment, turns every skip into a failure
//
// SPDX-License-Identifier: MIT
#ifndef CUVET_H_
#define CUVET_H_

#define CUVET_VERSION "0.5.0"

#include "cuvet/asserts.h"
#include "cuvet/bounds.h"
#include "cuvet/guard.h"

#ifndef __CUDACC_RTC__ // NVRTC compiles no host code
#include "cuvet/check.h"
#include "cuvet/handler.h"
#include "cuvet/kernel.h"
#include "cuvet/lookup.h"
#include "cuvet/triage.h"
#endif

#endif
