// Asks the driver about the machine and its contexts. The driver sees the same contexts as every
// copy of the runtime, and keeps no last error. No question creates a context. Only the proof for a
// skip waits for the device or ends a stream capture.
#ifndef CUVET_INTERNAL_CHECK_MACHINE_H_
#define CUVET_INTERNAL_CHECK_MACHINE_H_

#include "last_error.h"

CUVET_BEGIN_

// ---- Contexts

// Returns the state that the answer shows. The machine keeps the worst one.
CUVET_COLD_ cuvet_context_state_ cuvet_note_context_(const cuvet_driver_ *driver,
                                                     cuvet_machine_ *machine, int answer) {
  cuvet_logged_failure_ log;
  if (answer) cuvet_read_log_(driver, answer, &log);
  const cuvet_context_state_ state = answer && cuvet_contains_sticky_error_(&log)
                                         ? CUVET_CONTEXT_DEAD_
                                         : cuvet_context_state_for_(answer);
  if (state > machine->context) machine->context = state, machine->context_error = answer;
  return state;
}

// Asks whether the current context is alive. With `waits`, it also waits for the work in flight.
CUVET_COLD_ void cuvet_ask_context_(const cuvet_driver_ *driver, cuvet_bool waits,
                                    cuvet_machine_ *machine) {
  void *const per_thread_stream = (void *)2;
  int is_capturing = 0;
  // No vendor document says that cuStreamIsCapturing returns a sticky error, so a query follows.
  int answer = driver->is_capturing(per_thread_stream, &is_capturing);
  if (!answer && !is_capturing) answer = driver->query_stream(per_thread_stream);
  const cuvet_context_state_ state = cuvet_note_context_(driver, machine, answer);

  // A dead context cannot block a sync, which brings its kernels' printf output to stdout.
  if (state == CUVET_CONTEXT_DEAD_) driver->synchronize();
  if (state != CUVET_CONTEXT_ALIVE_ || !waits) return;
  answer = driver->synchronize();
  cuvet_note_context_(driver, machine, answer);
  if (answer && machine->context == CUVET_CONTEXT_ALIVE_) machine->context = CUVET_CONTEXT_UNKNOWN_;
}

// Asks the same of each device's primary context, which other threads may be using.
CUVET_STEP_ void cuvet_ask_primary_contexts_(const cuvet_driver_ *driver, cuvet_bool waits,
                                             cuvet_machine_ *machine) {
  int count = 0;
  driver->count_devices(&count);
  for (int device = 0; device < count; device++) {
    unsigned flags;
    int is_active = 0;
    void *context = CUVET_NULL_;
    int answer = driver->get_primary_state(device, &flags, &is_active);
    if (is_active && !(answer = driver->retain_primary(&context, device))) {
      if (!(answer = driver->push_context(context))) {
        cuvet_ask_context_(driver, waits, machine);
        driver->pop_context(&context);
      }
      driver->release_primary(device);
    }
    cuvet_note_context_(driver, machine, answer);
  }
}

CUVET_STEP_ void cuvet_ask_contexts_(const cuvet_driver_ *driver, cuvet_bool wants_proof,
                                     cuvet_machine_ *machine) {
  int device = -1;
  const int answer = driver->get_device(&device);
  const cuvet_bool has_context = !cuvet_means_no_context_(answer);
  if (!answer) machine->device = device;
  if (has_context) cuvet_ask_context_(driver, wants_proof, machine);
  if (!has_context || wants_proof) cuvet_ask_primary_contexts_(driver, wants_proof, machine);
}

// ---- The whole machine

// Starts the driver, and counts its devices.
CUVET_STEP_ void cuvet_start_driver_(const cuvet_driver_ *driver, cuvet_machine_ *machine) {
  int status = driver->init(0);
  if (!status) status = driver->count_devices(&machine->devices);
  machine->start_status = status || machine->devices ? status : CUVET_CU_NO_DEVICE_;
}

CUVET_STEP_ void cuvet_ask_driver_(const cuvet_driver_ *driver, cuvet_question_ question,
                                   cuvet_machine_ *machine) {
  enum { relaxed = 2, major_attribute = 75, minor_attribute = 76 };
  int mode = relaxed; // in the other modes, a query can end any thread's capture
  if (cuvet_is_about_devices_(question) || question == CUVET_ASK_FOR_PROOF_)
    cuvet_start_driver_(driver, machine);
  const cuvet_bool is_relaxed = !driver->exchange_capture_mode(&mode);
  cuvet_ask_contexts_(driver, question == CUVET_ASK_FOR_PROOF_, machine);

  const int device = machine->device;
  if (question == CUVET_ASK_DEVICES_)
    machine->visible_devices = cuvet_getenv_("CUDA_VISIBLE_DEVICES");
  if (question == CUVET_ASK_VERSION_ && machine->devices)
    driver->get_version(&machine->driver_version);
  if (question == CUVET_ASK_MEMORY_ && device >= 0)
    driver->get_memory(&machine->free_memory, &machine->total_memory);
  if (question == CUVET_ASK_ARCHITECTURE_ && device >= 0) {
    driver->get_attribute(&machine->major, major_attribute, device);
    driver->get_attribute(&machine->minor, minor_attribute, device);
    driver->get_name(machine->gpu, sizeof machine->gpu - 1, device);
  }
  if (is_relaxed) driver->exchange_capture_mode(&mode);

  cuvet_logged_failure_ discarded; // no later report may show what these queries have logged
  cuvet_read_log_(driver, 0, &discarded);
}

CUVET_STEP_ void cuvet_ask_nothing_(cuvet_machine_ *machine) {
  __builtin_memset(machine, 0, sizeof *machine);
  machine->device = -1;
}

// Asks all that a failure needs. `library` and `code` are those of a call that has just failed, or
// CUVET_UNTYPED where none has.
CUVET_COLD_ void cuvet_ask_machine_(cuvet_question_ question, cuvet_library library, int code,
                                    cuvet_machine_ *machine) {
  cuvet_driver_ driver;
  cuvet_ask_nothing_(machine);
  machine->driver = cuvet_find_driver_(&driver, cuvet_is_about_devices_(question), machine);
  const cuvet_bool is_loaded = machine->driver == CUVET_DRIVER_LOADED_;
  // This comes first, because the questions add to the driver's log.
  cuvet_take_last_error_(is_loaded ? &driver : CUVET_NULL_, library, code, machine);
  if (is_loaded) cuvet_ask_driver_(&driver, question, machine);
  machine->has_failed_assert = cuvet_has_failed_assert_();

  if (is_loaded && library == CUVET_DRIVER) driver.describe_error(code, &machine->description);
  if (library != CUVET_CUDART) return;
  if (cuvet_cudaGetErrorString_) machine->description = cuvet_cudaGetErrorString_(code);
  if (cuvet_cudaRuntimeGetVersion_ && machine->driver_version)
    cuvet_cudaRuntimeGetVersion_(&machine->runtime_version);
}

// Whether this status only means that the runtime or the driver is unloading, as the process exits.
CUVET_STEP_ cuvet_bool cuvet_is_exiting_(cuvet_library library, int code, cuvet_machine_ *scratch) {
  if (library == CUVET_CUDART || library == CUVET_DRIVER) return code == CUVET_CU_UNLOADING_;
  cuvet_driver_ driver;
  int number;
  if (cuvet_find_driver_(&driver, 0, scratch) != CUVET_DRIVER_LOADED_) return 0;
  int answer = driver.count_devices(&number);
  if (!answer && cuvet_cudaGetDevice_) answer = cuvet_cudaGetDevice_(&number);
  return answer == CUVET_CU_UNLOADING_;
}

CUVET_END_

#endif
