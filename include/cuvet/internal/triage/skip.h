// Whether a failure may really skip a test. Every skip is decided here.
#ifndef CUVET_INTERNAL_TRIAGE_SKIP_H_
#define CUVET_INTERNAL_TRIAGE_SKIP_H_

#include "../check/failure_path.h"
#include "words.h"

// Unlike the checks, verdicts need dlopen. Before glibc 2.34, a program that lacks -ldl must fail
// to link, and not run on as if it had no device.
CUVET_IMPORT_(int, dlclose, (void *library));

CUVET_BEGIN_

CUVET_FUNCTION_ void cuvet_ask_for_verdict_(cuvet_question_ question, cuvet_machine_ *machine) {
  int (*const volatile needs_libdl)(void *) = cuvet_dlclose_;
  (void)needs_libdl;
  cuvet_ask_machine_(question, CUVET_UNTYPED, 0, machine);
}

CUVET_FUNCTION_ cuvet_diagnosis_ cuvet_diagnosis_of_(cuvet_library library, int code) {
  const cuvet_meaning_ meaning = cuvet_look_up_(library, code);
  cuvet_machine_ machine;
  if (meaning.kind <= CUVET_KIND_WARNING) cuvet_ask_nothing_(&machine);
  else cuvet_ask_for_verdict_(meaning.question, &machine);
  return cuvet_diagnose_(meaning, &machine);
}

CUVET_FUNCTION_ const char *cuvet_skip_reason_text_(cuvet_kind kind) {
  return kind == CUVET_KIND_NO_MEMORY    ? "the problem is too large for the device or the host"
         : kind == CUVET_KIND_NO_FEATURE ? "the hardware lacks a feature"
                                         : "there is no usable device";
}

// CUVET_STRICT is on unless it is blank or a plain no: a typo must not bring the skips back.
CUVET_FUNCTION_ cuvet_bool cuvet_is_strict_(void) {
  static const char noes[][6] = {"", "0", "no", "off", "false"};
  const char *const value = cuvet_getenv_("CUVET_STRICT");
  for (size_t each = 0; value && each < CUVET_COUNT_(noes); each++) {
    const char *const rest = cuvet_after_(cuvet_skip_space_(value), noes[each]);
    if (rest && !*cuvet_skip_space_(rest)) return 0;
  }
  return value != CUVET_NULL_;
}

// Whether the driver is absent or works, and the work in every context has ended well. An
// allocation may fail while a kernel is on its way to an assert.
CUVET_FUNCTION_ cuvet_bool cuvet_can_skip_now_(void) {
  if (cuvet_is_strict_() || __atomic_load_n(&cuvet_sticky_seen_v5_, __ATOMIC_RELAXED)) return 0;
  cuvet_machine_ machine;
  cuvet_ask_for_verdict_(CUVET_ASK_FOR_PROOF_, &machine);
  return cuvet_is_healthy_(&machine);
}

// The reason to skip the test that has met this fatal failure, or null.
CUVET_FUNCTION_ const char *cuvet_reason_to_skip_(const cuvet_failure *failure) {
  return failure->fatal && failure->may_skip_ && cuvet_can_skip_now_()
             ? cuvet_skip_reason_text_(failure->kind)
             : CUVET_NULL_;
}

// Runs no destructors, whose checks would meet the same failure and turn a skip into a crash.
CUVET_FUNCTION_ void cuvet_exit_at_once_(int status) {
  fflush(stderr);
  cuvet_flush_stdout_();
  cuvet__Exit_(status);
}

CUVET_END_

#endif
