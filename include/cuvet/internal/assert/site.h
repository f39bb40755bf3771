// From an assert's site to the host's report, or to the device's handler.
#ifndef CUVET_INTERNAL_ASSERT_SITE_H_
#define CUVET_INTERNAL_ASSERT_SITE_H_

#include "compare.h"
#include "../gpu/assert_handler.h"
#include "message.h"
#ifndef __CUDACC_RTC__ // NVRTC compiles no host code, and has no standard headers
#include "host_report.h"
#endif

CUVET_BEGIN_

// Device code must appear to continue after a failure; see cuvet_device_fail_.
#if CUVET_DEVICE_PASS_
#define CUVET_HOST_NORETURN_
#else
#define CUVET_HOST_NORETURN_ CUVET_NORETURN_
#endif

#define CUVET_TEST_(text, ...) \
  (CUVET_TRUTH_(__VA_ARGS__) ? (void)0 : cuvet_fail_(CUVET_ASSERT_SITE_(text)))

#define CUVET_TEST_MSG_(text, condition, ...) \
  (CUVET_TRUTH_(condition) ? (void)0 : CUVET_FAIL_MSG_(text, __VA_ARGS__))

#define CUVET_TEST_CMP_(...) \
  CUVET_TEST_CMP_IN_(CUVET_PASTE_(CUVET_FRESH_NAME_, left_), \
                     CUVET_PASTE_(CUVET_FRESH_NAME_, right_), __VA_ARGS__)
#define CUVET_TEST_CMP_IN_(left, right, is_on, text, a, op, ...) \
  do { \
    if (!is_on) break; \
    { \
      CUVET_DECLARE_SIDES_(left, right, op, a, __VA_ARGS__); \
      (CUVET_EVALUATE_SIDES_(left, right, a, __VA_ARGS__), \
       CUVET_SIDE_(left, right) op CUVET_SIDE_(right, left)) \
          ? (void)0 \
          : cuvet_fail_cmp_(CUVET_ASSERT_SITE_(text), CUVET_SHOW_SIDE_(left), \
                            CUVET_SHOW_SIDE_(right)); \
    } \
  } while (0)

CUVET_HOST_DEVICE_INLINE_ CUVET_HOST_NORETURN_ void cuvet_fail_(CUVET_SITE_PARAMETERS_) {
#if CUVET_DEVICE_PASS_
  unsigned long long unread; // any value will do, and this one costs no instruction
  asm("" : "=l"(unread));
  cuvet_device_fail_(expression, file, function, line, 0U, unread, unread);
#else
  cuvet_report_assert_(CUVET_SITE_, 0, 0, 0, CUVET_NULL_);
#endif
}

CUVET_HOST_DEVICE_INLINE_ CUVET_HOST_NORETURN_ void cuvet_fail_with_(CUVET_SITE_PARAMETERS_,
                                                                     unsigned types,
                                                                     unsigned long long left,
                                                                     unsigned long long right) {
#if CUVET_DEVICE_PASS_
  cuvet_device_fail_(expression, file, function, line, types, left, right);
#else
  cuvet_report_assert_(CUVET_SITE_, types, left, right, CUVET_NULL_);
#endif
}

CUVET_HOST_DEVICE_INLINE_ CUVET_HOST_NORETURN_ void
cuvet_fail_cmp_(CUVET_SITE_PARAMETERS_, cuvet_value_ left, cuvet_value_ right) {
  const cuvet_bool can_show = left.type < CUVET_TYPE_COUNT && right.type < CUVET_TYPE_COUNT;
  cuvet_fail_with_(CUVET_SITE_, can_show ? CUVET_PAIR(left.type, right.type) : 0, left.bits,
                   right.bits);
}

#if CUVET_DEVICE_PASS_
template <class... Values>
CUVET_DEVICE_INLINE_ void cuvet_device_fail_msg_(CUVET_SITE_PARAMETERS_, const char *whole_format,
                                                 Values... values) {
  static_assert(sizeof...(values) <= CUVET_MOST_ARGUMENTS_,
                "cuvet: a device message takes at most 22 arguments");
  typedef cuvet_packed_<0, Values...> Packed;
  unsigned long long left = 0;
  const bool is_inline = Packed::end <= sizeof left;
  if (is_inline) Packed::write(&left, values...);
  else if ((left = cuvet_acquire_report_slot_()) < CUVET_REPORT_SLOT_COUNT_)
    Packed::write(cuvet_get_arguments_((unsigned)left)->values, values...);
  cuvet_device_fail_(expression, file, function, line,
                     is_inline ? CUVET_INLINE_ARGUMENTS_ : CUVET_BUFFERED_ARGUMENTS_, left,
                     (unsigned long long)(whole_format + cuvet_message_offset_));
}
#endif

#ifndef __CUDACC__
#define CUVET_FAIL_MSG_(text, ...) \
  cuvet_report_assert_(CUVET_ASSERT_SITE_(text), 0, 0, 0, __VA_ARGS__)
#else
template <class... Values>
CUVET_HOST_DEVICE_INLINE_ CUVET_HOST_NORETURN_ void
cuvet_fail_msg_(CUVET_SITE_PARAMETERS_, const char *device_format, const char *format,
                Values... values) {
#if CUVET_DEVICE_PASS_
  (void)format;
  cuvet_device_fail_msg_(CUVET_SITE_, device_format, values...);
#else
  (void)device_format;
  // The site has checked the format. This pointer keeps the compiler from trying to do so here.
  void (*const volatile report)(CUVET_SITE_PARAMETERS_, unsigned, unsigned long long,
                                unsigned long long, const char *, ...) = cuvet_report_assert_;
  report(CUVET_SITE_, 0, 0, 0, format, values...);
  __builtin_unreachable();
#endif
}

#define CUVET_FAIL_MSG_(text, ...) \
  (CUVET_UNEVALUATED_(cuvet_check_format_(__VA_ARGS__)), \
   cuvet_fail_msg_(CUVET_ASSERT_SITE_(text), \
                   CUVET_DEVICE_FORMAT_ "  " CUVET_FIRST_(__VA_ARGS__, ~) "\n", __VA_ARGS__))
#endif

CUVET_END_

#endif
