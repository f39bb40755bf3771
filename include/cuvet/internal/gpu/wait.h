// How a failed thread waits. Every wait has a timeout.
#ifndef CUVET_INTERNAL_GPU_WAIT_H_
#define CUVET_INTERNAL_GPU_WAIT_H_

#include "report_slots.h"

#if CUVET_DEVICE_PASS_
CUVET_BEGIN_

// In cycles, since PTX leaves %globaltimer unspecified. The times are for 2 GHz.
enum : unsigned {
  CUVET_BARRIER_TIMEOUT_CYCLES_ = 400000,    // 0.2 ms, for the rest of the block to fail
  CUVET_REPORT_TIMEOUT_CYCLES_ = 1000000000, // 0.5 s, for other threads' reports
  CUVET_TRAP_TIMEOUT_CYCLES_ = 2000000000    // 1 s, for the first failed thread to end the kernel
};

CUVET_DEVICE_INLINE_ unsigned cuvet_read_clock_() {
  unsigned now;
  asm volatile("mov.u32 %0, %%clock;" : "=r"(now));
  return now;
}

// Lets the other threads of the warp run, and returns the cycles since `start`.
CUVET_DEVICE_INLINE_ unsigned cuvet_yield_(unsigned start) {
#if CUVET_DEVICE_PASS_ >= 700
  asm volatile("nanosleep.u32 50000;" ::: "memory");
#endif
  return cuvet_read_clock_() - start;
}

CUVET_DEVICE_INLINE_ void cuvet_sleep_cycles_(unsigned cycle_count) {
  const unsigned start = cuvet_read_clock_();
  while (cuvet_yield_(start) < cycle_count) continue;
}

// Waits for the barrier's timeout, and then until no report is in progress.
CUVET_DEVICE_INLINE_ void cuvet_wait_for_reports_() {
  const unsigned start = cuvet_read_clock_();
  unsigned elapsed;
  do elapsed = cuvet_yield_(start);
  while (elapsed < (cuvet_are_reports_finished_() ? CUVET_BARRIER_TIMEOUT_CYCLES_
                                                  : CUVET_REPORT_TIMEOUT_CYCLES_));
}

CUVET_END_
#endif

#endif
