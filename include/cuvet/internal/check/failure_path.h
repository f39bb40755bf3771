// What a check does with a status that is not zero. Start at cuvet_fail_check_, at the end.
#ifndef CUVET_INTERNAL_CHECK_FAILURE_PATH_H_
#define CUVET_INTERNAL_CHECK_FAILURE_PATH_H_

#include "../base/caller.h"
#include "lines.h"
#include "machine.h"

CUVET_BEGIN_

typedef enum cuvet_response_ {
  CUVET_ABORT_,
  CUVET_CONTINUE_,
  CUVET_CONTINUE_UNLESS_EXITING_, // while the process exits, it also prints nothing
  CUVET_FILL_REPORT_              // a cuvet_report of the caller's, and print nothing
} cuvet_response_;

// What the steps share.
typedef struct cuvet_failed_check_ {
  cuvet_status status;
  cuvet_meaning_ meaning;
  cuvet_response_ response;
  cuvet_report *report;
  cuvet_failure failure;
  cuvet_handler_slot_ slot;
  const char *unprinted; // the rest of a text whose heading is on stderr already, or null
  cuvet_machine_ machine;
} cuvet_failed_check_;

// ---- Whether to report

CUVET_STEP_ cuvet_meaning_ cuvet_meaning_of_status_(const cuvet_status *status) {
  if (status->driver_code_) return cuvet_meaning_of_(cuvet_table_DRIVER_, status->driver_code_);
  return cuvet_meaning_of_(cuvet_table_of_(status), status->code);
}

// Whether a library has failed. A warning or a record needs no question to the machine.
CUVET_STEP_ cuvet_bool cuvet_is_failed_call_(const cuvet_failed_check_ *check) {
  return check->meaning.kind > CUVET_KIND_WARNING &&
         (check->status.origin == CUVET_FROM_CALL ||
          check->status.origin == CUVET_FROM_PENDING_ERROR);
}

CUVET_PER_PROCESS_ unsigned cuvet_warnings_seen_v5_[32];

// Only NPP and NCV have warnings, and each is reported once.
CUVET_STEP_ cuvet_bool cuvet_is_new_warning_(const cuvet_status *status) {
  const unsigned key = (unsigned)status->code * 2 + (status->library == CUVET_NPP);
  for (size_t each = 0; each < CUVET_COUNT_(cuvet_warnings_seen_v5_); each++) {
    unsigned seen = 0;
    if (__atomic_compare_exchange_n(&cuvet_warnings_seen_v5_[each], &seen, key, 0, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED))
      break;
    if (seen == key) return 0;
  }
  return 1;
}

CUVET_STEP_ cuvet_bool cuvet_needs_report_(cuvet_failed_check_ *check) {
  if (check->meaning.kind == CUVET_KIND_OK) return 0;
  if (check->meaning.kind == CUVET_KIND_WARNING)
    return check->response != CUVET_FILL_REPORT_ && cuvet_is_new_warning_(&check->status);
  return check->response != CUVET_CONTINUE_UNLESS_EXITING_ || !cuvet_is_failed_call_(check) ||
         !cuvet_is_exiting_(check->status.library, check->status.code, &check->machine);
}

// ---- The five steps

// 1. The first line, the caller's message, and where the process runs.
CUVET_STEP_ CUVET_PRINTF_(2, 0) void cuvet_write_heading_(const cuvet_failed_check_ *check, const char *format,
                                            va_list arguments) {
  const cuvet_failure *const failure = &check->failure;
  char *const text = check->report->text;
  *text = '\0';
  cuvet_append_path_(text, CUVET_PATH_LIMIT_, failure->file);
  cuvet_append_(text, CUVET_CODE_LIMIT_ + 10, ":%d: %s", failure->line, failure->expression);
  cuvet_append_(text, 160, " %s in %s",
                check->meaning.kind == CUVET_KIND_WARNING ? "warned" : "failed", failure->function);
  cuvet_append_status_(text, ": ", cuvet_table_of_(&check->status), check->status.code,
                       cuvet_own_name_(&check->status));
  cuvet_append_message_(text, format, arguments);
  cuvet_append_host_line_(text);
}

// 2. The heading of a fatal report goes to stderr now, because a question may never return.
CUVET_STEP_ void cuvet_print_heading_(cuvet_failed_check_ *check) {
  check->unprinted = CUVET_NULL_;
  if (check->response == CUVET_FILL_REPORT_) return;
  check->slot = cuvet_handler_for_report_();
  if (!check->failure.fatal || check->slot.handler) return;
  char *const newline = cuvet_end_text_(check->report->text);
  cuvet_lock_reports_();
  cuvet_write_stderr_(check->report->text);
  *newline = '\0'; // the next line starts with a newline of its own
  check->unprinted = newline + 1;
}

// 3. The facts about the machine.
CUVET_STEP_ void cuvet_gather_facts_(cuvet_failed_check_ *check) {
  if (cuvet_is_failed_call_(check))
    cuvet_ask_machine_(check->meaning.question, check->status.library, check->status.code,
                       &check->machine);
  else cuvet_ask_nothing_(&check->machine);
  if (check->status.origin == CUVET_FROM_WATCHED_ASSERT)
    check->machine.has_failed_assert = cuvet_has_failed_assert_();
}

// 4. The diagnosis, and the rest of the text. The last line tells one rank's report from another's.
CUVET_STEP_ void cuvet_explain_(cuvet_failed_check_ *check) {
  const cuvet_status *const status = &check->status;
  cuvet_machine_ *const machine = &check->machine;
  cuvet_diagnosis_ found = cuvet_diagnose_(check->meaning, machine);
  if (status->library == CUVET_CUDART || status->library == CUVET_DRIVER)
    cuvet_diagnose_call_(status->code, check->failure.expression, machine, &found);
  if (status->origin == CUVET_FROM_PENDING_ERROR) cuvet_diagnose_pending_(&found);

  char *const text = check->report->text;
  const cuvet_record *const guards = cuvet_append_origin_(text, status);
  cuvet_append_aliases_(text, status);
  cuvet_append_vendor_text_(text, status, machine);
  cuvet_append_machine_(text, machine, check->meaning, status->code);
  const cuvet_record *const asserts = cuvet_append_advice_(text, found, machine);
  if (machine->device >= 0)
    CUVET_LINE_(text, "device %d of pid %d", machine->device, cuvet_getpid_());
  cuvet_end_text_(text);

  check->report->library = status->library;
  check->report->code = status->code;
  check->report->kind = check->failure.kind = found.kind;
  check->failure.record = guards ? guards : asserts;
  check->failure.may_skip_ = found.may_skip;
}

// The sync that met the error has put the device's reports into stdout's buffer, where an uncaught
// exception would lose them.
CUVET_COLD_ void cuvet_note_sticky_error_(void) {
  __atomic_store_n(&cuvet_sticky_seen_v5_, 1, __ATOMIC_RELAXED);
  cuvet_flush_stdout_();
}

// 5. The report goes to stderr or to the handler, unless the caller has asked for it.
CUVET_STEP_ void cuvet_deliver_check_(const cuvet_failed_check_ *check) {
  if (check->unprinted) {
    cuvet_write_stderr_(check->unprinted);
    cuvet_unlock_reports_();
  }
  if (check->failure.kind == CUVET_KIND_STICKY) cuvet_note_sticky_error_();
  if (!check->unprinted && check->response != CUVET_FILL_REPORT_)
    cuvet_deliver_(&check->failure, check->slot);
  if (check->failure.fatal) cuvet_abort_();
}

// Takes any status but zero, and returns whether it passes all the same, as a warning does.
// `report` and the message's `format` may be null.
CUVET_COLD_ CUVET_PRINTF_(8, 9) cuvet_bool cuvet_fail_check_(cuvet_status status, CUVET_SITE_PARAMETERS_,
                                               cuvet_response_ response, cuvet_report *report,
                                               const char *format, ...) {
  CUVET_SAVE_CALLER_STATE_;
  cuvet_report own;
  cuvet_failed_check_ check;
  check.status = status;
  check.meaning = cuvet_meaning_of_status_(&status);
  check.response = response;
  check.report = report ? report : &own;
  const cuvet_bool passes = check.meaning.kind <= CUVET_KIND_WARNING;
  const cuvet_failure failure = {status.library,
                                 status.code,
                                 check.meaning.kind,
                                 response == CUVET_ABORT_ && !passes,
                                 file,
                                 (int)line,
                                 function,
                                 expression,
                                 check.report->text,
                                 CUVET_NULL_,
                                 0};
  check.failure = failure;
  if (!cuvet_needs_report_(&check)) return passes;

  va_list arguments;
  va_start(arguments, format);
  cuvet_write_heading_(&check, format, arguments);
  va_end(arguments);
  cuvet_print_heading_(&check);
  cuvet_gather_facts_(&check);
  cuvet_explain_(&check);
  cuvet_deliver_check_(&check);
  return passes;
}

CUVET_END_

#endif
