// Reads the reason for a failure from the driver's error log.
#ifndef CUVET_INTERNAL_CHECK_DRIVER_LOG_H_
#define CUVET_INTERNAL_CHECK_DRIVER_LOG_H_

#include "driver.h"

CUVET_BEGIN_

// The log is one for the process, and each thread reads its own entries.
CUVET_PER_PROCESS_ __thread unsigned cuvet_log_iterator_v5_;

// The length of an entry's message. A truncated entry has no newline, so the next entry's header
// may follow it directly.
CUVET_STEP_ int cuvet_get_message_length_(const char *message) {
  int length = 0;
  for (int header_length = 0; message[length] && message[length] != '\n'; length++) {
    if (message[length] != '[') continue;
    sscanf(message + length, "[%*[0-9:.]][%*[0-9]][CUDA]%n", &header_length);
    if (header_length) break;
  }
  return length;
}

// Finds this thread's newest failure in `entries`. An entry is "[time][thread][CUDA][E] message".
// The driver logs a reason and then "Returning CODE"; the runtime logs only a reason.
CUVET_STEP_ void cuvet_parse_log_(const char *entries, int code, cuvet_logged_failure_ *failure) {
  enum { invalid_value = 1, invalid_configuration = 9 };
  char header[48];
  const int header_length = __builtin_sprintf(header, "[%lu][CUDA][E] ", cuvet_pthread_self_());
  for (const char *message = __builtin_strstr(entries, header); message;
       message = __builtin_strstr(message, header)) {
    message += header_length;
    int returned = 0;
    sscanf(message, "Returning %9d (%*[^)]) from %47s", &returned, failure->function);
    // The runtime has its own status for a launch that the driver calls an invalid value.
    const cuvet_bool is_same_status =
        returned == code || (returned == invalid_value && code == invalid_configuration);
    if (!returned)
      __builtin_snprintf(failure->reason, sizeof failure->reason, "%.*s",
                         cuvet_get_message_length_(message), message);
    else if (failure->has_status || !is_same_status) *failure->reason = '\0';
    if (!returned || !is_same_status) *failure->function = '\0';
    failure->has_status = returned != 0;
  }
}

// Reads the entries that are new to this thread. `failure` stays empty unless the thread's newest
// failure can be the one that returned `code`.
CUVET_COLD_ void cuvet_read_log_(const cuvet_driver_ *driver, int code,
                                 cuvet_logged_failure_ *failure) {
  enum { first_version_with_log = 12090 };
  // If the log does not fit, cuLogsDumpToMemory writes past the given size. So the buffer has the
  // log's documented maximum size, and a margin for the driver's notices.
  enum { max_log_size = 25600, margin = 512 };
  char entries[max_log_size + margin];
  size_t size = max_log_size;
  int version = 0;
  __builtin_memset(failure, 0, sizeof *failure);
  driver->get_version(&version);
  if (version < first_version_with_log) return;
  if (driver->dump_log(&cuvet_log_iterator_v5_, entries, &size, 0)) return;
  if (size) cuvet_parse_log_(entries, code, failure); // an empty dump writes no terminator
}

// A sticky error can have a status that is otherwise harmless, such as "out of memory". Only the
// reason in the log distinguishes the two.
CUVET_HELPER_ cuvet_bool cuvet_contains_sticky_error_(const cuvet_logged_failure_ *failure) {
  return failure->has_status && __builtin_strstr(failure->reason, "Sticky error") != CUVET_NULL_;
}

CUVET_END_

#endif
