// Finding the kernel behind a sticky error, which shows only at some later call. This header may
// be included alone, and leaves `assert` untouched.
#ifndef CUVET_KERNEL_H_
#define CUVET_KERNEL_H_

#include "check.h"
#include "internal/kernel/launch.h"
#include "internal/kernel/watch.h"

// A launch as a status, for any check: CUVET_THROW(CUVET_LAUNCHED(kernel<<<grid, block>>>(x, y)));
// A launch that yields a failure has not run. If an earlier call has left an error pending, this
// clears and yields that error, and does not launch. It also takes a call such as cuLaunchKernel or
// cudaGraphLaunch, in C and C++ too. The report of a later sticky error lists the last launches.
#define CUVET_LAUNCHED(...) (CUVET_MUST_CHECK_)(CUVET_LAUNCHED_(#__VA_ARGS__, __VA_ARGS__))

// CUVET_CHECK of that status.
#define CUVET_LAUNCH(...) CUVET_CHECK_(#__VA_ARGS__, CUVET_LAUNCHED_(#__VA_ARGS__, __VA_ARGS__))

// Makes a failed device assert part of the host's report, in every loaded CUDA file that includes
// cuvet. Call it once for each device while that device is current, and again after a
// cudaDeviceReset or a dlopen. If it fails, it reports that and yields false; asserts still work.
#define cuvet_watch() cuvet_watch_(CUVET_CHECK_SITE_("cuvet_watch()"))

#if CUVET_IS_QUIET_
#pragma GCC system_header
#endif
CUVET_BEGIN_

// The assert that cuvet_watch has recorded, as a status for any check, with no CUDA call. It is for
// a program whose framework gets the error first: CUVET_THROW(cuvet_take_watched()); Its kind is
// sticky. It also fails if nothing is watched. A record that no check has shown goes to stderr when
// the program exits.
CUVET_MUST_USE_ CUVET_FUNCTION_ cuvet_status cuvet_take_watched(void) {
  const cuvet_bool has_failed = cuvet_has_failed_assert_();
  cuvet_status status =
      cuvet_record_status_(CUVET_FROM_WATCHED_ASSERT, has_failed || !cuvet_is_watching_());
  status.detail_.name = has_failed ? "a device assert" : "nothing is watched";
  return status;
}

CUVET_END_

#endif
