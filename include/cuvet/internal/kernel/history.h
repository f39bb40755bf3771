// The last launches, which the report of a sticky error lists.
#ifndef CUVET_INTERNAL_KERNEL_HISTORY_H_
#define CUVET_INTERNAL_KERNEL_HISTORY_H_

#include "../base/module_registry.h"
#include "../base/text.h"

CUVET_BEGIN_

enum { CUVET_LANES_ = 32, CUVET_LANE_DEPTH_ = 4, CUVET_LAUNCHES_SHOWN_ = 8 };

// Threads take lanes in turn. In one shared list, a busy thread would crowd out the others'
// launches, and every launch would contend for it.
typedef struct cuvet_lane_ {
  const char *sites[CUVET_LANE_DEPTH_]; // "FILE:LINE\0kernel<<<...", newest first
} __attribute__((__aligned__(64))) cuvet_lane_;

CUVET_PER_PROCESS_ cuvet_lane_ cuvet_lanes_v5_[CUVET_LANES_];
CUVET_PER_PROCESS_ unsigned cuvet_lanes_taken_v5_;
CUVET_PER_PROCESS_ __thread cuvet_lane_ *cuvet_own_lane_v5_;

CUVET_COLD_ void cuvet_append_launch_(char *text, const char *site) {
  const char *const kernel = site + __builtin_strlen(site) + 1;
  const char *end = __builtin_strstr(kernel, "<<<");
  while (end && end[-1] == ' ') end--;
  cuvet_append_path_(text, 60, site);
  cuvet_append_(text, 60, " %.*s", end ? (int)(end - kernel) : -1, kernel);
}

// Lists this thread's launches, then those of the other threads. Each line of code appears once.
CUVET_COLD_ void cuvet_append_launches_(char *text) {
  const cuvet_lane_ *const own = cuvet_own_lane_v5_;
  const unsigned taken = __atomic_load_n(&cuvet_lanes_taken_v5_, __ATOMIC_RELAXED);
  const char *shown[CUVET_LAUNCHES_SHOWN_];
  int count = 0;
  for (unsigned back = 0; back <= CUVET_LANES_; back++) {
    const cuvet_lane_ *lane = back == 0 ? own : &cuvet_lanes_v5_[(taken - back) % CUVET_LANES_];
    for (int each = 0; lane && each < CUVET_LANE_DEPTH_ && count < CUVET_LAUNCHES_SHOWN_; each++) {
      const char *const site = __atomic_load_n(&lane->sites[each], __ATOMIC_RELAXED);
      if (!site) break;
      int earlier = 0;
      while (earlier < count && shown[earlier] != site) earlier++;
      if (earlier < count) continue;
      cuvet_append_(text, 20, count ? ", " : "\n  last launches: ");
      cuvet_append_launch_(text, shown[count++] = site);
      if (lane != own) cuvet_append_(text, 20, " (another thread)");
    }
  }
}

CUVET_COLD_ void cuvet_forget_launches_(void) {
  __atomic_store_n(&cuvet_launch_lister_v5_, CUVET_NULL_, __ATOMIC_RELAXED);
  for (int each = 0; each < CUVET_LANES_ * CUVET_LANE_DEPTH_; each++)
    __atomic_store_n(&cuvet_lanes_v5_[each / CUVET_LANE_DEPTH_].sites[each % CUVET_LANE_DEPTH_],
                     CUVET_NULL_, __ATOMIC_RELAXED);
}

CUVET_FUNCTION_ void cuvet_remember_launch_(const char *site) {
  // The history points into this binary, and dlclose runs a library's atexit functions.
  static char has_cleanup;
  if (!__atomic_load_n(&has_cleanup, __ATOMIC_RELAXED)) {
    __atomic_store_n(&has_cleanup, 1, __ATOMIC_RELAXED);
    cuvet_atexit_(cuvet_forget_launches_);
  }
  if (!__atomic_load_n(&cuvet_launch_lister_v5_, __ATOMIC_RELAXED))
    __atomic_store_n(&cuvet_launch_lister_v5_, &cuvet_append_launches_, __ATOMIC_RELAXED);
  cuvet_lane_ *lane = cuvet_own_lane_v5_;
  if (!lane)
    lane = cuvet_own_lane_v5_ =
        &cuvet_lanes_v5_[__atomic_fetch_add(&cuvet_lanes_taken_v5_, 1, __ATOMIC_RELAXED) %
                         CUVET_LANES_];

  // A repeat moves to the front, and pushes no other launch out.
  const char *moved = site;
  for (int each = 0; each < CUVET_LANE_DEPTH_; each++) {
    const char *const older = __atomic_load_n(&lane->sites[each], __ATOMIC_RELAXED);
    __atomic_store_n(&lane->sites[each], moved, __ATOMIC_RELAXED);
    if (older == site) break;
    moved = older;
  }
}

CUVET_END_

#endif
