// Limits the number of failed threads that report. A thread needs one of a few slots to report.
#ifndef CUVET_INTERNAL_GPU_REPORT_SLOTS_H_
#define CUVET_INTERNAL_GPU_REPORT_SLOTS_H_

#include "../base/compiler.h"

#if CUVET_DEVICE_PASS_
CUVET_BEGIN_

#ifndef CUVET_MAX_REPORTS
#define CUVET_MAX_REPORTS 8
#endif
static_assert(CUVET_MAX_REPORTS >= 1, "cuvet: CUVET_MAX_REPORTS must be at least 1");

// The record needs only one slot. Before sm_70 a waiting thread blocks its warp, so only a single
// report is sure to finish. The printf buffer holds no more than 4096 reports.
#if defined CUVET_CALL_FREE || CUVET_DEVICE_PASS_ < 700
enum : unsigned { CUVET_REPORT_SLOT_COUNT_ = 1 };
#else
enum : unsigned { CUVET_REPORT_SLOT_COUNT_ = CUVET_MAX_REPORTS < 4096 ? CUVET_MAX_REPORTS : 4096 };
#endif

// The compiler would expand atomicAdd to a dozen instructions. The counter never exceeds
// `max_value`; one limit for all counters would occupy a register throughout the handler.
CUVET_DEVICE_INLINE_ unsigned cuvet_increment_counter_(unsigned *counter, unsigned max_value) {
  return atomicInc(counter, max_value);
}

// A function's static variable is one for the module, even with -rdc. The counters are never reset,
// because a failed assert ends the context.
struct alignas(8) cuvet_report_counters_ {
  unsigned finished_count, started_count;
};
CUVET_DEVICE_INLINE_ cuvet_report_counters_ &cuvet_get_report_counters_() {
  static cuvet_report_counters_ counters;
  return counters;
}

// Returns 0 to the first failed thread. Only an index below CUVET_REPORT_SLOT_COUNT_ is a slot.
CUVET_DEVICE_INLINE_ unsigned cuvet_acquire_report_slot_() {
  return cuvet_increment_counter_(&cuvet_get_report_counters_().started_count, ~1U);
}

CUVET_DEVICE_INLINE_ void cuvet_finish_report_() {
  cuvet_increment_counter_(&cuvet_get_report_counters_().finished_count, CUVET_REPORT_SLOT_COUNT_);
}

CUVET_DEVICE_INLINE_ bool cuvet_are_reports_finished_() {
  const unsigned long long both = *(volatile unsigned long long *)&cuvet_get_report_counters_();
  const unsigned finished_count = (unsigned)both, started_count = (unsigned)(both >> 32);
  return finished_count == started_count || finished_count == CUVET_REPORT_SLOT_COUNT_;
}

CUVET_END_
#endif

#endif
