// Delivers a report to stderr or to the handler, and aborts.
#ifndef CUVET_INTERNAL_BASE_DELIVERY_H_
#define CUVET_INTERNAL_BASE_DELIVERY_H_

#include "module_registry.h"

CUVET_BEGIN_

// ---- stderr

CUVET_PER_PROCESS_ char cuvet_report_lock_v5_;

// This lock keeps other reports from coming between the two pieces of a fatal one. The wait is
// limited, because the holder may be stuck in the driver, or be the code that a signal has
// interrupted. stderr's own lock will not do, because the loader or the driver may be waiting to
// print.
CUVET_COLD_ void cuvet_lock_reports_(void) {
  for (int milliseconds = 0; milliseconds < 2000; milliseconds++) {
    if (!__atomic_test_and_set(&cuvet_report_lock_v5_, __ATOMIC_ACQUIRE)) return;
    cuvet_usleep_(1000);
  }
}

CUVET_HELPER_ void cuvet_unlock_reports_(void) {
  __atomic_clear(&cuvet_report_lock_v5_, __ATOMIC_RELEASE);
}

// One write keeps the ranks of a job from mixing. fputs fails once std::wcerr has been used.
CUVET_COLD_ void cuvet_write_stderr_(const char *text) {
  if (fputs(text, stderr) < 0) cuvet_fwprintf_(stderr, L"%s", text);
  fflush(stderr);
}

CUVET_HELPER_ void cuvet_print_(const char *text) {
  cuvet_lock_reports_();
  cuvet_write_stderr_(text);
  cuvet_unlock_reports_();
}

// Flushes stdout as exit would, unless another thread holds it and might never let go.
CUVET_HELPER_ void cuvet_flush_stdout_(void) {
  if (cuvet_ftrylockfile_(stdout)) return;
  fflush(stdout);
  cuvet_funlockfile_(stdout);
}

// ---- The handler

typedef struct cuvet_handler_slot_ {
  cuvet_handler handler; // or null, for stderr
  void *user;
} cuvet_handler_slot_;

// stderr's lock keeps a handler and its user data together. It is recursive, and a fork resets it.
CUVET_PER_PROCESS_ cuvet_handler_slot_ cuvet_handler_v5_;
CUVET_PER_PROCESS_ __thread char cuvet_is_in_handler_v5_;

CUVET_HELPER_ cuvet_handler_slot_ cuvet_read_handler_(void) {
  cuvet_flockfile_(stderr);
  const cuvet_handler_slot_ slot = {__atomic_load_n(&cuvet_handler_v5_.handler, __ATOMIC_ACQUIRE),
                                    __atomic_load_n(&cuvet_handler_v5_.user, __ATOMIC_ACQUIRE)};
  cuvet_funlockfile_(stderr);
  return slot;
}

// Where this thread's next report goes. A failure inside the handler goes to stderr.
CUVET_HELPER_ cuvet_handler_slot_ cuvet_handler_for_report_(void) {
  cuvet_handler_slot_ slot = cuvet_read_handler_();
  if (cuvet_is_in_handler_v5_) slot.handler = CUVET_NULL_;
  return slot;
}

CUVET_HELPER_ void cuvet_deliver_(const cuvet_failure *failure, cuvet_handler_slot_ slot) {
  if (!slot.handler) {
    cuvet_print_(failure->report);
    return;
  }
  cuvet_is_in_handler_v5_ = 1; // until CUVET_SAVE_CALLER_STATE_'s scope ends
  slot.handler(failure, slot.user);
}

CUVET_HELPER_ CUVET_NORETURN_ void cuvet_abort_(void) {
  const cuvet_module_ *const kernels = cuvet_first_module_();
  if (kernels)
    kernels->print_unreported_records(); // an abort runs no destructor, which would do this
  cuvet_flush_stdout_();
  __builtin_abort();
}

CUVET_END_

#endif
