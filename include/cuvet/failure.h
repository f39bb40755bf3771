// What cuvet knows of a failure, as a handler or a caller gets it.
#ifndef CUVET_FAILURE_H_
#define CUVET_FAILURE_H_
#include "internal/base/compiler.h"
#if CUVET_IS_QUIET_
#pragma GCC system_header
#endif

#include "tables/libraries.h"

// What a status means for the program.
typedef enum cuvet_kind {
  CUVET_KIND_OK,
  CUVET_KIND_WARNING,    // the call did its work
  CUVET_KIND_PENDING,    // the work is still running; ask again
  CUVET_KIND_NO_DEVICE,  // no usable device or driver
  CUVET_KIND_NO_MEMORY,  // too large for the device or the host; free memory, or ask for less
  CUVET_KIND_NO_FEATURE, // the hardware lacks it
  CUVET_KIND_STICKY,     // the context is dead, and the process must restart
  CUVET_KIND_FAILED
} cuvet_kind;

// How to read one side of a failed _CMP assert. A float is kept as the bits of a double.
typedef enum cuvet_type {
  CUVET_TYPE_SIGNED,
  CUVET_TYPE_UNSIGNED,
  CUVET_TYPE_POINTER,
  CUVET_TYPE_FLOAT,
  CUVET_TYPE_DOUBLE,
  CUVET_TYPE_COUNT
} cuvet_type;

// The types of both sides as one number. 0 is left for "no values".
#define CUVET_PAIR(left, right) (1U + (unsigned)(left) * CUVET_TYPE_COUNT + (unsigned)(right))

// The same for one value alone, as CUVET_FINITE shows.
#define CUVET_SINGLE(type) CUVET_PAIR(CUVET_TYPE_COUNT, type)

// The same for the offset, the count and the size that CUVET_RANGE shows.
#define CUVET_TRIPLE(left, middle, right) \
  (CUVET_PAIR(left, right) + CUVET_MIDDLE_TYPE_ * (1U + (unsigned)(middle)))
enum { CUVET_MIDDLE_TYPE_ = 32 };

// The state of a cuvet_record. Uninitialized memory is unlikely to hold a nonzero one of these.
enum { CUVET_STATE_EMPTY_, CUVET_STATE_WRITING_ = 0x63757601, CUVET_STATE_COMPLETE_ };

// What a failed guard leaves, or a failed device assert after cuvet_watch(). A longer text is cut.
enum { CUVET_RECORD_TEXT_SIZE_ = 992, CUVET_RECORD_TEXT_COUNT_ = 5, CUVET_MOST_ARGUMENTS_ = 22 };
typedef struct cuvet_record {
  char file[CUVET_RECORD_TEXT_SIZE_];
  char expression[CUVET_RECORD_TEXT_SIZE_];
  char function[CUVET_RECORD_TEXT_SIZE_];
  char format[CUVET_RECORD_TEXT_SIZE_];           // a _MSG form's, unexpanded; else empty
  char guard_function[CUVET_RECORD_TEXT_SIZE_];   // which declared the guard, if not `function`
  const char *sources_[CUVET_RECORD_TEXT_COUNT_]; // where those texts are on the device
  unsigned line, types; // `types` is a CUVET_SINGLE, _PAIR or _TRIPLE, or 0
  unsigned block[3], thread[3];
  unsigned long long left, right, middle;               // the values
  unsigned long long arguments_[CUVET_MOST_ARGUMENTS_]; // a _MSG form's, as printf takes them
  int device;                                           // negative in a guard's record
  cuvet_bool is_reported_;                              // so it is not printed again at exit
  unsigned state_, taken_state_; // the second is what the last cuvet_take found
  // A take sets this, so that only a file which takes records has the 2 KB that format one.
  void (*append_lines_)(char *text, const struct cuvet_record *record);
} cuvet_record;
// A device's two records in pinned memory, as its kernels address them.
typedef struct cuvet_record_pointers_ {
  cuvet_record *assert_record, *guard_record;
} cuvet_record_pointers_;
enum { CUVET_SOME_DEVICE_ = -1, CUVET_THE_HOST_ = -2 };

// Where a status comes from.
typedef enum cuvet_origin {
  CUVET_FROM_CALL,          // the call or launch itself
  CUVET_FROM_PENDING_ERROR, // an earlier call, whose error kept CUVET_LAUNCHED from launching
  CUVET_FROM_GUARD,         // cuvet_take
  CUVET_FROM_WATCHED_ASSERT // cuvet_take_watched
} cuvet_origin;

// What CUVET_AS, CUVET_NAMED, CUVET_LAUNCHED and the takes yield. Every check takes one, and your
// own functions may return one. All zeros is success. Its 16 bytes travel in two registers.
typedef struct cuvet_status {
  int code;
  CUVET_EXTENSION_ cuvet_library library : 8;
  CUVET_EXTENSION_ cuvet_origin origin : 8;
  short driver_code_; // the CUresult in cuFile's struct
  union {
    struct cuvet_table_ (*table)(void); // for a library
    const char *name;                   // for CUVET_UNTYPED: what CUVET_NAMED gave, or null
    const cuvet_record *record;         // for CUVET_FROM_GUARD
  } detail_;
} cuvet_status;

// What a handler gets; valid while it runs. An assert has CUVET_UNTYPED, -1 and CUVET_KIND_FAILED.
typedef struct cuvet_failure {
  cuvet_library library;
  int code;
  cuvet_kind kind;  // the status's kind on this machine: sticky whenever the context is dead
  cuvet_bool fatal; // the kit aborts if the handler returns
  const char *file;
  int line;
  const char *function;
  const char *expression;
  const char *report;         // the whole text, with its last newline
  const cuvet_record *record; // the guard or device assert in this report, or null
  cuvet_bool may_skip_;
} cuvet_failure;

typedef void (*cuvet_handler)(const cuvet_failure *failure, void *user);

// What CUVET_TRY fills. It points to nothing, so it can be copied and kept.
typedef struct cuvet_report {
  cuvet_library library;
  int code;
  cuvet_kind kind;
  char text[4096];
} cuvet_report;

// What cuvet_read_next finds in a log. It is CUVET_UNTYPED with code 0 for words that mean a
// failure but give no status, such as "assertion".
typedef struct cuvet_mention {
  cuvet_library library;
  int code;
  cuvet_kind kind;
} cuvet_mention;

#endif
