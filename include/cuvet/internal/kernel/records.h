// How the host reports what the devices' records hold.
#ifndef CUVET_INTERNAL_KERNEL_RECORDS_H_
#define CUVET_INTERNAL_KERNEL_RECORDS_H_

#include "../base/delivery.h"
#include "../base/record_text.h"

#ifdef __CUDACC__
CUVET_BEGIN_

// The kernel has ended while a thread was writing the record. The line and the values come first.
CUVET_STEP_ void cuvet_append_incomplete_assert_(char *text, const cuvet_record *record) {
  const unsigned line = __atomic_load_n(&record->line, __ATOMIC_ACQUIRE);
  CUVET_LINE_(text, "an assert failed on device %d", record->device);
  if (line) cuvet_append_(text, 30, ", at line %u", line);
  cuvet_append_(text, 80, ", but the kernel ended before its record was complete");
  if (line) cuvet_append_values_(text, record->types, record->left, 0, record->right);
}

CUVET_COLD_ const cuvet_record *cuvet_append_records_(char *text) {
  const cuvet_record *complete_record = nullptr;
  for (auto *records = cuvet_get_first_records_(); records; records = records->next) {
    cuvet_record *const record = &records->assert_record;
    const unsigned state = cuvet_get_state_(record);
    if (state == CUVET_STATE_EMPTY_) continue;
    __atomic_store_n(&record->is_reported_, true, __ATOMIC_RELAXED);
    if (state == CUVET_STATE_WRITING_) {
      cuvet_append_incomplete_assert_(text, record);
      continue;
    }
    CUVET_LINE_(text, "");
    cuvet_append_record_(text, record);
    complete_record = record;
  }
  // The bad input that a guard has found often causes a later kernel's fault.
  for (auto *records = cuvet_get_first_records_(); records; records = records->next) {
    cuvet_record *const record = &records->guard_record;
    if (cuvet_get_state_(record) != CUVET_STATE_COMPLETE_) continue;
    __atomic_store_n(&record->is_reported_, true, __ATOMIC_RELAXED);
    CUVET_LINE_(text, "a guard had failed on device %d, and nothing has taken its record:",
                records->assert_record.device);
    CUVET_LINE_(text, "");
    cuvet_append_record_(text, record);
    if (!complete_record) complete_record = record;
  }
  return complete_record;
}

CUVET_HELPER_ bool cuvet_is_unreported_(const cuvet_record *record) {
  return cuvet_get_state_(record) != CUVET_STATE_EMPTY_ &&
         !__atomic_load_n(&record->is_reported_, __ATOMIC_RELAXED);
}

// Prints the failures that no check has shown. It runs at exit, and before an abort.
CUVET_COLD_ void cuvet_print_unreported_records_() {
  for (const auto *records = cuvet_get_first_records_(); records; records = records->next) {
    const bool has_assert = cuvet_is_unreported_(&records->assert_record);
    if (!has_assert && !cuvet_is_unreported_(&records->guard_record)) continue;
    char text[CUVET_TEXT_SIZE_] = "";
    cuvet_append_(text, CUVET_LINE_LIMIT_, "cuvet: a %s failed, and no check has reported it",
                  has_assert ? "device assert" : "guard");
    cuvet_append_host_line_(text);
    cuvet_append_records_(text);
    cuvet_end_text_(text);
    cuvet_print_(text);
    return;
  }
}

CUVET_END_
#endif

#endif
