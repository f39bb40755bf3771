// How the host takes a failure out of a guard's record.
#ifndef CUVET_INTERNAL_GUARD_HOST_TAKE_H_
#define CUVET_INTERNAL_GUARD_HOST_TAKE_H_
#include "../base/compiler.h"
#if CUVET_IS_QUIET_
#pragma GCC system_header
#endif

#include "../base/module_registry.h"
#include "../base/record_text.h"
#include "../check/status.h"

CUVET_BEGIN_

CUVET_COLD_ void cuvet_append_taken_(char *text, const cuvet_record *taken) {
  if (taken->taken_state_ == CUVET_STATE_COMPLETE_) {
    CUVET_LINE_(text, "");
    cuvet_append_record_(text, taken);
  } else if (taken->taken_state_ == CUVET_STATE_WRITING_) {
    CUVET_LINE_(
        text,
        "hint: a guard has failed, but its kernel has died or is still running; synchronize before you take the record");
  } else {
    CUVET_LINE_(
        text,
        "hint: no guard could write to it, so a failure may be missing; zero each record before its first use");
  }
}

// Marks the record empty. Its fields stay, for the report, until the next failure overwrites them.
CUVET_COLD_ cuvet_status cuvet_take_failure_(cuvet_record *record) {
  cuvet_status status = cuvet_record_status_(CUVET_FROM_GUARD, 1);
  status.detail_.record = record;
  if (!record) return status;

  record->taken_state_ = cuvet_get_state_(record);
  record->append_lines_ = cuvet_append_taken_;
  // A guard writes none of these bytes, and memory that was never zeroed may look empty by chance.
  const size_t last = CUVET_RECORD_TEXT_SIZE_ - 1;
  record->file[last] = record->expression[last] = record->function[last] = '\0';
  record->format[last] = record->guard_function[last] = '\0';
  __atomic_store_n(&record->is_reported_, 0, __ATOMIC_RELAXED);
  __atomic_store_n(&record->state_, CUVET_STATE_EMPTY_, __ATOMIC_RELEASE);
  return status;
}

CUVET_END_

#endif
