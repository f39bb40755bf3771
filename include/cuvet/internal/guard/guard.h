// The scope of CUVET_GUARD, whose failure goes to a record.
#ifndef CUVET_INTERNAL_GUARD_GUARD_H_
#define CUVET_INTERNAL_GUARD_GUARD_H_
#include "../base/compiler.h"
#if CUVET_IS_QUIET_
#pragma GCC system_header
#endif

#include "../gpu/guard.h"
#include "bounds.h"
#include "message.h"
#ifndef __CUDACC_RTC__ // NVRTC compiles no host code
#include "host_record.h"
#endif

#ifdef __cplusplus
CUVET_BEGIN_

#if CUVET_DEVICE_PASS_
#define CUVET_GUARD_WRITER_ __host__ CUVET_GUARD_STEP_
#else
#define CUVET_GUARD_WRITER_ CUVET_HOST_DEVICE_ CUVET_COLD_
#endif

// Fills and publishes a record that this thread has claimed.
CUVET_GUARD_WRITER_ void cuvet_write_guard_(cuvet_record *record, CUVET_SITE_PARAMETERS_,
                                            unsigned types, unsigned long long left,
                                            unsigned long long middle, unsigned long long right) {
  record->sources_[0] = file, record->sources_[1] = expression, record->sources_[2] = function;
  record->line = line;
  record->types = types;
  record->left = left, record->middle = middle, record->right = right;
  cuvet_end_guard_record_(record);
}

class cuvet_guard : public cuvet_scope_<cuvet_guard> {
public:
  CUVET_METHOD_ cuvet_guard(const char *function, cuvet_record *record,
                            cuvet_message_ message = {"", 0, {}})
      // NOLINTNEXTLINE(clang-analyzer-optin.cplusplus.UninitializedObject)
      : function_(function), record_(record), message_(message) {}
  CUVET_METHOD_ ~cuvet_guard() {
    if (CUVET_DEVICE_PASS_ != 0 && __builtin_expect(has_failed_, 0)) fail_(first_);
  }

  template <class Index, class Size>
  CUVET_METHOD_ Index index_(CUVET_SITE_PARAMETERS_, Index index, Size) {
    static_assert(
        !sizeof index,
        "cuvet: CUVET_INDEX would overwrite element 0 in a program that lives on; with a guard, use CUVET_IN or CUVET_LOAD");
    return (void)expression, (void)file, (void)line, (void)function, index;
  }

  // Leaves the failure in the record, unless another is there. The message is stored here, because
  // as more parameters it would make a kernel of 32 registers spill.
  CUVET_METHOD_ void fail_(const cuvet_note_ &note) {
    cuvet_record *const record = cuvet_begin_guard_record_(record_);
    if (!record) return;
    record->sources_[3] = message_.format;
    record->sources_[4] = function_ == note.function ? "" : function_;
    for (unsigned index = 0; index < CUVET_MOST_GUARD_NUMBERS_; index++)
      if (index < message_.words) record->arguments_[index] = message_.numbers[index];
    cuvet_write_guard_(record, note.expression, note.file, note.line(), note.function, note.types(),
                       note.value(CUVET_LEFT_), note.value(CUVET_MIDDLE_),
                       note.value(CUVET_RIGHT_));
  }

private:
  const char *function_; // which declares the guard
  cuvet_record *record_;
  cuvet_message_ message_;
};

CUVET_END_
#endif

#endif
