// Saves the caller's state while a failure is reported.
#ifndef CUVET_INTERNAL_BASE_CALLER_H_
#define CUVET_INTERNAL_BASE_CALLER_H_

#include "delivery.h"

CUVET_BEGIN_

typedef struct cuvet_caller_ {
  int error_number, cancel_state;
  char is_in_handler;
} cuvet_caller_;

CUVET_HELPER_ cuvet_caller_ cuvet_save_caller_(void) {
  cuvet_caller_ caller = {errno, 0, cuvet_is_in_handler_v5_};
  cuvet_pthread_setcancelstate_(CUVET_PTHREAD_CANCEL_DISABLE_, &caller.cancel_state);
  return caller;
}

CUVET_COLD_ void cuvet_restore_caller_(const cuvet_caller_ *caller) {
  int ours;
  cuvet_pthread_setcancelstate_(caller->cancel_state, &ours);
  cuvet_is_in_handler_v5_ = caller->is_in_handler;
  errno = caller->error_number;
}

// Every failure path starts with this. Until the scope ends, a pending pthread_cancel cannot end
// the thread and lose the report. The caller then gets its state back, even if a handler throws.
#define CUVET_SAVE_CALLER_STATE_ \
  __attribute__((__cleanup__(cuvet_restore_caller_), __unused__)) const cuvet_caller_ caller = \
      cuvet_save_caller_()

CUVET_END_

#endif
