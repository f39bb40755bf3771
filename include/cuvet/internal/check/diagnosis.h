// What a status means on a machine: its kind, its hint, and whether it may skip a test. These
// functions are pure. They use only the status's row and the facts that machine.h has gathered.
#ifndef CUVET_INTERNAL_CHECK_DIAGNOSIS_H_
#define CUVET_INTERNAL_CHECK_DIAGNOSIS_H_

#include "table.h"
#include "../base/module_registry.h"

CUVET_BEGIN_

// Statuses of the driver, which the runtime shares.
enum {
  CUVET_CU_UNLOADING_ = 4,
  CUVET_CU_STUB_ = 34,
  CUVET_CU_NO_DEVICE_ = 100,
  CUVET_CU_NOT_FOUND_ = 500
};

typedef enum cuvet_driver_state_ {
  CUVET_DRIVER_NOT_LOADED_,  // the program has not loaded it, and the question does not need it
  CUVET_DRIVER_ABSENT_,      // it has no file
  CUVET_DRIVER_UNREACHABLE_, // it does not load, or the program lacks dlopen
  CUVET_DRIVER_LOADED_
} cuvet_driver_state_;

// From best to worst. Where there is no context, none has died, so that counts as alive.
typedef enum cuvet_context_state_ {
  CUVET_CONTEXT_ALIVE_,
  CUVET_CONTEXT_UNKNOWN_,
  CUVET_CONTEXT_DEAD_
} cuvet_context_state_;

// What the driver's log has on a failed call. A field is empty if the log does not give it.
typedef struct cuvet_logged_failure_ {
  char reason[256], function[48];
  cuvet_bool has_status; // false for an entry of the runtime, which any call may have logged
} cuvet_logged_failure_;

// A field is 0, null or empty where it was not asked, or could not be had.
typedef struct cuvet_machine_ {
  cuvet_driver_state_ driver;
  int start_status; // cuInit's, or "no device" if the driver starts and counts none
  int devices;
  cuvet_context_state_ context;
  int context_error;            // the driver's answer that showed this state
  cuvet_bool has_failed_assert; // in a record of cuvet_watch

  // The rest only goes into a report's text.
  int device; // the current one, or -1
  int driver_version, runtime_version;
  int major, minor; // the device's architecture
  size_t free_memory, total_memory;
  const char *description;  // the vendor's, of the status
  const char *last_message; // cuDNN's or NCCL's
  cuvet_logged_failure_ log;
  const char *visible_devices;
  char gpu[96], load_error[256], message_buffer[1024];
} cuvet_machine_;

typedef struct cuvet_diagnosis_ {
  cuvet_kind kind;
  const char *hint;
  cuvet_bool may_skip; // if the machine then proves healthy; see ../triage/skip.h
} cuvet_diagnosis_;

CUVET_HELPER_ cuvet_bool cuvet_is_about_devices_(cuvet_question_ question) {
  return question == CUVET_ASK_DEVICES_ || question == CUVET_ASK_VERSION_;
}

CUVET_HELPER_ cuvet_bool cuvet_means_no_device_(int status) {
  return status == CUVET_CU_STUB_ || status == CUVET_CU_NO_DEVICE_;
}

CUVET_HELPER_ cuvet_bool cuvet_means_no_context_(int status) {
  enum { not_initialized = 3, invalid_context = 201, destroyed = 709 };
  return cuvet_means_no_device_(status) || status == not_initialized || status == invalid_context ||
         status == destroyed;
}

// What the driver's answer to a question about a context says of that context.
CUVET_COLD_ cuvet_context_state_ cuvet_context_state_for_(int answer) {
  enum { no_memory = 2, not_ready = 600, first_of_capture = 900, last_of_capture = 908 };
  enum { ecc_fault = 214, nvlink_fault = 220, unknown_fault = 999 }; // not documented as sticky
  if (!answer || answer == no_memory || answer == not_ready ||
      (answer >= first_of_capture && answer <= last_of_capture))
    return CUVET_CONTEXT_ALIVE_;
  if (answer == ecc_fault || answer == nvlink_fault || answer == unknown_fault ||
      cuvet_meaning_of_(cuvet_table_DRIVER_, answer).kind == CUVET_KIND_STICKY)
    return CUVET_CONTEXT_DEAD_;
  return cuvet_means_no_context_(answer) ? CUVET_CONTEXT_ALIVE_ : CUVET_CONTEXT_UNKNOWN_;
}

// Whether nothing is wrong with the machine, though it may lack a driver or a device.
CUVET_HELPER_ cuvet_bool cuvet_is_healthy_(const cuvet_machine_ *machine) {
  return machine->driver != CUVET_DRIVER_UNREACHABLE_ &&
         (!machine->start_status || cuvet_means_no_device_(machine->start_status)) &&
         machine->context == CUVET_CONTEXT_ALIVE_ && !machine->has_failed_assert;
}

// For a status that may mean "no device". Many libraries give the same status for other faults, so
// only the driver's own answer counts.
CUVET_STEP_ void cuvet_diagnose_devices_(cuvet_meaning_ meaning, const cuvet_machine_ *machine,
                                         cuvet_diagnosis_ *found) {
  found->may_skip =
      machine->driver == CUVET_DRIVER_ABSENT_ || cuvet_means_no_device_(machine->start_status);
  if (found->may_skip) found->kind = CUVET_KIND_NO_DEVICE;

  if (machine->driver == CUVET_DRIVER_ABSENT_) {
    found->hint = "install the driver, or start the container with --gpus all";
  } else if (machine->start_status) {
    found->hint =
        cuvet_hint_text_(cuvet_meaning_of_(cuvet_table_DRIVER_, machine->start_status).advice);
  } else if (*machine->load_error) {
    found->hint = "";
  } else if (machine->devices && meaning.question == CUVET_ASK_VERSION_) {
    found->hint = "update the driver, or build with an older toolkit";
  } else if (machine->devices && meaning.kind == CUVET_KIND_NO_DEVICE) {
    found->kind = CUVET_KIND_FAILED;
    found->hint = "";
  }
}

CUVET_COLD_ cuvet_diagnosis_ cuvet_diagnose_(cuvet_meaning_ meaning,
                                             const cuvet_machine_ *machine) {
  cuvet_diagnosis_ found = {meaning.kind, cuvet_hint_text_(meaning.advice),
                            meaning.kind == CUVET_KIND_NO_DEVICE ||
                                meaning.kind == CUVET_KIND_NO_MEMORY ||
                                meaning.kind == CUVET_KIND_NO_FEATURE};
  if (cuvet_is_about_devices_(meaning.question)) cuvet_diagnose_devices_(meaning, machine, &found);

  // The first call that meets a dead context may give an unrelated status.
  if (machine->context == CUVET_CONTEXT_DEAD_ && found.kind != CUVET_KIND_STICKY) {
    found.kind = CUVET_KIND_STICKY;
    const cuvet_meaning_ cause = cuvet_meaning_of_(cuvet_table_DRIVER_, machine->context_error);
    found.hint = cause.kind == CUVET_KIND_STICKY
                     ? cuvet_hint_text_(cause.advice)
                     : "an earlier kernel or the GPU failed, and the process must restart";
  }
  if (machine->has_failed_assert) {
    found.kind = CUVET_KIND_STICKY;
    found.hint = "a kernel failed this assert, and the process must restart";
  }

  if (!cuvet_is_healthy_(machine)) found.may_skip = 0;
  return found;
}

// For an error that an earlier call has left pending. Another call's unchecked error is no reason
// to retry or to skip.
CUVET_STEP_ void cuvet_diagnose_pending_(cuvet_diagnosis_ *found) {
  if (found->kind == CUVET_KIND_STICKY || found->kind == CUVET_KIND_NO_DEVICE) return;
  found->kind = CUVET_KIND_FAILED;
  found->may_skip = 0;
  found->hint =
      "check the calls and launches before this one to find it; if it is expected, clear it there with cudaGetLastError()";
}

CUVET_END_

#endif
