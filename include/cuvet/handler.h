// The handler, which takes the place of printing a report.
#ifndef CUVET_HANDLER_H_
#define CUVET_HANDLER_H_
#include "internal/base/compiler.h"
#if CUVET_IS_QUIET_
#pragma GCC system_header
#endif

#include "internal/base/delivery.h"

CUVET_BEGIN_

// Sends every report in the process to `handler`, on the failing thread. Null restores the default.
// It is for a program; a library should use CUVET_TRY or CUVET_THROW. A handler may exit, longjmp,
// or throw from a fatal check. After a longjmp, or a throw through C, call this again.
CUVET_FUNCTION_ void cuvet_set_handler(cuvet_handler handler, void *user) {
  cuvet_flockfile_(stderr);
  __atomic_store_n(&cuvet_handler_v5_.handler, handler, __ATOMIC_RELEASE);
  __atomic_store_n(&cuvet_handler_v5_.user, user, __ATOMIC_RELEASE);
  cuvet_funlockfile_(stderr);
  cuvet_is_in_handler_v5_ = 0;
}

// The current handler or null, to chain to it or to restore it later. `user` may be null.
CUVET_FUNCTION_ cuvet_handler cuvet_get_handler(void **user) {
  const cuvet_handler_slot_ slot = cuvet_read_handler_();
  if (user) *user = slot.user;
  return slot.handler;
}

// Writes the report to stderr, as the default does. For use in a handler.
CUVET_FUNCTION_ void cuvet_print(const cuvet_failure *failure) {
  cuvet_print_(failure->report);
}

CUVET_END_

#endif
