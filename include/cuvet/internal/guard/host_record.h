// How a host thread finds the device's record, and begins and ends the record of a failed guard.
// ../gpu/guard.h has the same for a device thread.
#ifndef CUVET_INTERNAL_GUARD_HOST_RECORD_H_
#define CUVET_INTERNAL_GUARD_HOST_RECORD_H_

#include "../check/site.h"

CUVET_BEGIN_

// Attaches the files that are new to the current device, or with `is_repeated` all files.
CUVET_FUNCTION_ cuvet_attach_result_ cuvet_attach_and_report_(const cuvet_module_ *module,
                                                              cuvet_bool is_repeated,
                                                              CUVET_SITE_PARAMETERS_) {
  const cuvet_attach_result_ result = module->attach_all(is_repeated);
  if (result.overwritten_error)
    cuvet_fail_check_(cuvet_as_CUDART_(result.overwritten_error, 0), "an earlier call or kernel",
                      file, line, function, CUVET_CONTINUE_, CUVET_NULL_,
                      "the error was left over before %s", expression);
  return result;
}

CUVET_FUNCTION_ cuvet_record *cuvet_get_device_record_(void) {
  const cuvet_module_ *const module = cuvet_first_module_();
  if (!module) return CUVET_NULL_;
  return cuvet_attach_and_report_(module, 0, CUVET_CHECK_SITE_("cuvet_device_record()"))
      .guard_record;
}

#if defined __cplusplus && !CUVET_DEVICE_PASS_

// With no device record, cuvet_take(cuvet_device_record()) fails in any case.
CUVET_COLD_ cuvet_record *cuvet_begin_guard_record_(cuvet_record *record) {
  if (!record) record = cuvet_get_device_record_();
  return record && cuvet_claim_on_host_(record) ? record : nullptr;
}

CUVET_COLD_ void cuvet_end_guard_record_(cuvet_record *record) {
  char *const copies[CUVET_RECORD_TEXT_COUNT_] = {
      record->file, record->expression, record->function, record->format, record->guard_function};
  for (unsigned index = 0; index < CUVET_RECORD_TEXT_COUNT_; index++)
    __builtin_strncpy(copies[index], record->sources_[index], CUVET_RECORD_TEXT_SIZE_ - 1);
  for (int axis = 0; axis < 3; axis++) record->block[axis] = record->thread[axis] = 0;
  record->device = CUVET_THE_HOST_;
  __atomic_store_n(&record->state_, CUVET_STATE_COMPLETE_, __ATOMIC_RELEASE);
}

#endif

CUVET_END_

#endif
