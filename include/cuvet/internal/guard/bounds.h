// The scope of CUVET_BOUNDS, whose failure is a failed assert.
#ifndef CUVET_INTERNAL_GUARD_BOUNDS_H_
#define CUVET_INTERNAL_GUARD_BOUNDS_H_
#include "../base/compiler.h"
#if CUVET_IS_QUIET_
#pragma GCC system_header
#endif

#include "../assert/site.h"
#include "scope.h"

#ifdef __cplusplus
CUVET_BEGIN_

// An assert has room for two values, so a range's three become its message.
CUVET_HOST_DEVICE_INLINE_ CUVET_HOST_NORETURN_ void cuvet_fail_range_(const cuvet_note_ &note) {
  const unsigned long long offset = note.value(CUVET_LEFT_), count = note.value(CUVET_MIDDLE_),
                           size = note.value(CUVET_RIGHT_);
#if CUVET_DEVICE_PASS_
#define CUVET_EACH_SIZE_(range) \
  CUVET_DEVICE_FORMAT_ "  " range " vs %lld\n", CUVET_DEVICE_FORMAT_ "  " range " vs %llu\n"
  static const char formats[][sizeof CUVET_DEVICE_FORMAT_ + 24] = {
      CUVET_EACH_SIZE_("%lld + %lld"), CUVET_EACH_SIZE_("%lld + %llu"),
      CUVET_EACH_SIZE_("%llu + %lld"), CUVET_EACH_SIZE_("%llu + %llu")};
  const unsigned signs =
      4 * note.type(CUVET_LEFT_) + 2 * note.type(CUVET_MIDDLE_) + note.type(CUVET_RIGHT_);
  cuvet_device_fail_msg_(note.expression, note.file, note.line(), note.function, formats[signs],
                         offset, count, size);
#else
  char line[CUVET_TEXT_SIZE_] = "";
  cuvet_append_values_(line, note.types(), offset, count, size);
  cuvet_report_assert_(note.expression, note.file, note.line(), note.function, 0, 0, 0, "%s",
                       line + __builtin_strlen("\n  "));
#endif
}

class cuvet_bounds : public cuvet_scope_<cuvet_bounds> {
public:
  // NOLINTNEXTLINE(clang-analyzer-optin.cplusplus.UninitializedObject)
  CUVET_METHOD_ cuvet_bounds() {}
  CUVET_METHOD_ ~cuvet_bounds() {
    if (CUVET_DEVICE_PASS_ != 0 && __builtin_expect(has_failed_, 0)) fail_(first_);
  }

  template <class Index, class Size>
  CUVET_METHOD_ typename cuvet_index_<Index>::type index_(CUVET_SITE_PARAMETERS_, Index index,
                                                          Size size) {
    const bool holds = in_(CUVET_SITE_, index, size);
    if (CUVET_DEVICE_PASS_ != 0 && __builtin_expect(+cuvet_as_index_(size) < 1, 0))
      fail_(first_); // not even 0 is safe
    return holds ? cuvet_as_index_(index) : typename cuvet_index_<Index>::type();
  }

  // Unlike an assert, this is noreturn, so that the compiler tests a size only once.
  CUVET_METHOD_ CUVET_NORETURN_ void fail_(const cuvet_note_ &note) {
    if (note.raw_type(CUVET_MIDDLE_)) cuvet_fail_range_(note);
    else
      cuvet_fail_with_(note.expression, note.file, note.line(), note.function, note.types(),
                       note.value(CUVET_LEFT_), note.value(CUVET_RIGHT_));
    __builtin_unreachable();
  }
};

CUVET_END_
#endif

#endif
