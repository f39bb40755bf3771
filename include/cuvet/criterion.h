// Makes a fatal check skip or fail a Criterion test. Besides the two functions at the end, this
// file is the adapter's machinery, so that it can be copied alone beside the single-file cuvet.h.
#ifndef CUVET_CRITERION_H_
#define CUVET_CRITERION_H_

#include "../cuvet.h"
#if CUVET_IS_QUIET_
#pragma GCC system_header
#endif

#include <criterion/criterion.h>
#include <stdlib.h>

CUVET_BEGIN_

// Criterion ends a failed test with a longjmp. That breaks on another thread, and in .fini the
// test still passes.
typedef void (*cuvet_criterion_step_)(void);
CUVET_PER_PROCESS_ __thread char cuvet_criterion_can_jump_v5_;
CUVET_PER_PROCESS_ cuvet_criterion_step_ cuvet_criterion_users_fini_v5_;

CUVET_FUNCTION_ void cuvet_criterion_fini_(void) {
  cuvet_criterion_can_jump_v5_ = 0;
  if (cuvet_criterion_users_fini_v5_) cuvet_criterion_users_fini_v5_();
}

CUVET_FUNCTION_ void cuvet_criterion_leave_(void) { cuvet_exit_at_once_(0); }

CUVET_FUNCTION_ void cuvet_criterion_skip_(const char *reason, const char *report) {
  atexit(cuvet_criterion_leave_); // Criterion skips by calling exit
  cr_skip_test("%s%s%s", reason, *report ? "\n" : "", report);
}

CUVET_FUNCTION_ void cuvet_criterion_handler_(const cuvet_failure *failure, void *user) {
  const char *const reason = cuvet_reason_to_skip_(failure);
  if (!failure->fatal) {
    cuvet_print(failure);
  } else if (reason) {
    cuvet_criterion_skip_(reason, failure->report);
  } else if (cuvet_criterion_can_jump_v5_) {
    cuvet_set_handler(cuvet_criterion_handler_, user); // for .fini, after the jump
    cr_assert_fail("%s", failure->report);
  } else {
    cr_expect_fail("%s", failure->report); // the abort that follows fails the run
  }
}

// Make it the suite's .init: TestSuite(gpu, .init = cuvet_criterion_init);
CUVET_FUNCTION_ void cuvet_criterion_init(void) {
  // The test's own .fini runs before the suite's. Criterion keeps it at a misaligned address.
  char *fini = (char *)criterion_current_test->data +
               __builtin_offsetof(struct criterion_test_extra_data, fini);
  cuvet_criterion_step_ ours = cuvet_criterion_fini_, theirs;
  __builtin_memcpy(&theirs, fini, sizeof theirs);
  __builtin_memcpy(fini, &ours, sizeof ours);
  if (theirs != ours) cuvet_criterion_users_fini_v5_ = theirs;
  cuvet_criterion_can_jump_v5_ = 1;
  cuvet_set_handler(cuvet_criterion_handler_, CUVET_NULL_);
}

// Skips the test, before it does any work, if there is no device.
CUVET_FUNCTION_ void cuvet_criterion_need_device(void) {
  if (cuvet_has_device()) return;
  cuvet_report why;
  if (cuvet_triage(CUVET_DRIVER, CUVET_CU_NO_DEVICE_) == CUVET_SKIP)
    cuvet_criterion_skip_(cuvet_skip_reason_text_(CUVET_KIND_NO_DEVICE), "");
  if (!CUVET_TRY(&why, CUVET_AS(CUVET_DRIVER, CUVET_CU_NO_DEVICE_)))
    cr_assert_fail(
        "there is no usable device, but CUVET_STRICT or the machine rules out a skip\n%s",
        why.text);
}

CUVET_END_

#endif
