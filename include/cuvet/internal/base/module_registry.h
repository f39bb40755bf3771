// The list of the process's CUDA files, and of the devices' records. The code that fills them is in
// kernel/, so a file that only has checks does not contain it.
#ifndef CUVET_INTERNAL_BASE_MODULE_REGISTRY_H_
#define CUVET_INTERNAL_BASE_MODULE_REGISTRY_H_

#include "../../failure.h"
#include "libc.h"

CUVET_BEGIN_

typedef struct cuvet_attach_result_ {
  int status;                 // the runtime's
  int overwritten_error;      // an error that was pending, and that a failing call has overwritten
  cuvet_record *guard_record; // the current device's, or null unless every file is attached
} cuvet_attach_result_;

// Each CUDA file adds one to the list while it is loaded.
typedef struct cuvet_module_ {
  // These functions act on the whole process, so any file's copy will do.
  cuvet_attach_result_ (*attach_all)(cuvet_bool is_repeated);
  const cuvet_record *(*append_records)(char *text); // returns the last complete one, or null
  void (*print_unreported_records)(void);
  // Only the runtime of the file's own executable or shared library knows its variable.
  int (*attach)(const void *variable, cuvet_record_pointers_ pointers, cuvet_record *guard_record,
                int *overwritten_error);
  const void *variable;   // its cuvet_this_module_state_
  unsigned serial_number; // from 1, in the order of loading
  struct cuvet_module_ *next;
} cuvet_module_;
// The newest comes first. These two change only while the loader runs.
CUVET_PER_PROCESS_ cuvet_module_ *cuvet_modules_v5_;
CUVET_PER_PROCESS_ unsigned cuvet_last_serial_number_v5_;

CUVET_HELPER_ const cuvet_module_ *cuvet_first_module_(void) {
  return __atomic_load_n(&cuvet_modules_v5_, __ATOMIC_ACQUIRE);
}

// A device's records, in pinned memory. They are never freed.
typedef struct cuvet_device_records_ {
  cuvet_record assert_record, guard_record;
  unsigned attached_serial_number; // of the newest file that is attached in this context, or 0
  struct cuvet_device_records_ *next;
} cuvet_device_records_;
CUVET_PER_PROCESS_ cuvet_device_records_ *cuvet_records_v5_;
CUVET_PER_PROCESS_ int cuvet_watching_pid_v5_; // the process that has pinned them

// A child of fork has no records. They are its parent's, and may not be mapped in the child.
CUVET_HELPER_ cuvet_device_records_ *cuvet_get_first_records_(void) {
  cuvet_device_records_ *const first = __atomic_load_n(&cuvet_records_v5_, __ATOMIC_ACQUIRE);
  return first && __atomic_load_n(&cuvet_watching_pid_v5_, __ATOMIC_RELAXED) == cuvet_getpid_()
             ? first
             : CUVET_NULL_;
}

CUVET_HELPER_ unsigned cuvet_get_state_(const cuvet_record *record) {
  return __atomic_load_n(&record->state_, __ATOMIC_ACQUIRE);
}

// Returns whether the record was empty, and so is now this thread's to write.
CUVET_HELPER_ cuvet_bool cuvet_claim_on_host_(cuvet_record *record) {
  unsigned expected = CUVET_STATE_EMPTY_;
  return __atomic_compare_exchange_n(&record->state_, &expected, CUVET_STATE_WRITING_, 0,
                                     __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

// Whether some device's failed asserts would leave a record.
CUVET_COLD_ cuvet_bool cuvet_is_watching_(void) {
  const cuvet_device_records_ *records = cuvet_get_first_records_();
  while (records && !__atomic_load_n(&records->attached_serial_number, __ATOMIC_RELAXED))
    records = records->next;
  return records != CUVET_NULL_;
}

// Whether a watched assert has failed. Not even cudaDeviceReset recovers from that.
CUVET_COLD_ cuvet_bool cuvet_has_failed_assert_(void) {
  const cuvet_device_records_ *records = cuvet_get_first_records_();
  while (records && cuvet_get_state_(&records->assert_record) == CUVET_STATE_EMPTY_)
    records = records->next;
  return records != CUVET_NULL_;
}

CUVET_PER_PROCESS_ char cuvet_sticky_seen_v5_; // a check has met a dead context, so no test skips

// Reports call cuvet_append_launches_ through this, so a file that launches nothing has no copy.
typedef void (*cuvet_launch_lister_)(char *text);
CUVET_PER_PROCESS_ cuvet_launch_lister_ cuvet_launch_lister_v5_;

CUVET_END_

#endif
