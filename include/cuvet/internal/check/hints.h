// The hints that depend on more than the status: on the call, or on what the user has already done.
#ifndef CUVET_INTERNAL_CHECK_HINTS_H_
#define CUVET_INTERNAL_CHECK_HINTS_H_

#include "../base/text.h"
#include "diagnosis.h"

CUVET_BEGIN_

// The checked expression may be only a variable, and a driver may have no log, so both are
// searched.
CUVET_COLD_ cuvet_bool cuvet_is_call_of_(const char *name, const char *expression,
                                         const cuvet_machine_ *machine) {
  return __builtin_strstr(expression, name) || __builtin_strstr(machine->log.function, name);
}

// Replaces the hint for a status of the runtime or the driver, where the call gives its cause.
CUVET_STEP_ void cuvet_diagnose_call_(int code, const char *expression, cuvet_machine_ *machine,
                                      cuvet_diagnosis_ *diagnosis) {
  enum { out_of_memory = 2, invalid_handle = 400, not_ready = 600 };
  if (diagnosis->kind == CUVET_KIND_STICKY) return;
  if (code == out_of_memory && (cuvet_is_call_of_("MallocHost", expression, machine) ||
                                cuvet_is_call_of_("AllocHost", expression, machine) ||
                                cuvet_is_call_of_("HostAlloc", expression, machine) ||
                                cuvet_is_call_of_("HostRegister", expression, machine))) {
    machine->total_memory = 0; // the device's is irrelevant
    diagnosis->hint =
        "pinned host memory ran out; check the size for overflow, then the host's free memory and the job's memory limit";
  }
  if (!cuvet_is_call_of_("EventElapsedTime", expression, machine)) return;
  if (code == not_ready)
    diagnosis->hint =
        "an event has not completed; call cudaEventSynchronize on the end event first";
  if (code == invalid_handle)
    diagnosis->hint =
        "both events must have been recorded, and neither created with cudaEventDisableTiming";
}

// Appends the hint, but does not advise to "rerun with NAME=VALUE" if that setting is in effect.
CUVET_STEP_ void cuvet_append_hint_(char *text, const char *hint) {
  char name[48], value[16];
  const char *const advice = __builtin_strstr(hint, "rerun with ");
  const cuvet_bool has_setting =
      advice && sscanf(advice, "rerun with %47[A-Z_]=%15[^, ]", name, value) == 2;
  const char *const current_value = has_setting ? cuvet_getenv_(name) : CUVET_NULL_;
  if (current_value && !__builtin_strcasecmp(current_value, value))
    CUVET_LINE_(text, "hint: %.*sread the output that %s enables", (int)(advice - hint), hint,
                name);
  else if (*hint) CUVET_LINE_(text, "hint: %s", hint);
}

// Whether this status may come from a call-free assert that had no record to write.
CUVET_STEP_ cuvet_bool cuvet_may_be_unwatched_assert_(int code) {
  enum { illegal_instruction = 715, launch_failure = 719 };
  return (code == illegal_instruction || code == launch_failure) && cuvet_first_module_() &&
         !cuvet_is_watching_();
}

CUVET_END_

#endif
