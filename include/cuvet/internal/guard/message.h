// The message of CUVET_GUARD_MSG. A guard keeps it in registers, and only a failure writes it.
#ifndef CUVET_INTERNAL_GUARD_MESSAGE_H_
#define CUVET_INTERNAL_GUARD_MESSAGE_H_

#include "../assert/message.h"
#include "../assert/value.h"

#ifdef __cplusplus
CUVET_BEGIN_

enum { CUVET_MOST_GUARD_NUMBERS_ = 4 };

struct cuvet_message_ {
  const char *format;
  unsigned words; // how many of these hold its numbers
  unsigned long long numbers[CUVET_MOST_GUARD_NUMBERS_];
};

template <class... Values> struct cuvet_are_numbers_ {
  static constexpr bool value = true;
};
template <class First, class... Rest> struct cuvet_are_numbers_<First, Rest...> {
  static constexpr cuvet_category_ category = cuvet_category_of_<First>::value;
  static constexpr bool value =
      (category == CUVET_INTEGER_ || category == CUVET_ENUM_ || category == CUVET_REAL_) &&
      cuvet_are_numbers_<Rest...>::value;
};

template <class... Values>
CUVET_HOST_DEVICE_INLINE_ CUVET_ONLY_IF_(cuvet_message_, cuvet_are_numbers_<Values...>::value)
    cuvet_pack_message_(const char *format, Values... values) {
  typedef cuvet_packed_<0, Values...> Packed;
  cuvet_message_ message = {format, (Packed::end + 7) / 8, {}};
  Packed::write(message.numbers, values...);
  return message;
}
template <class... Values>
CUVET_HOST_DEVICE_INLINE_ CUVET_ONLY_IF_(cuvet_message_, !cuvet_are_numbers_<Values...>::value)
    cuvet_pack_message_(const char *, Values...) {
  static_assert(cuvet_are_numbers_<Values...>::value,
                "cuvet: a guard's message takes only numbers; convert a half with __half2float");
  return {};
}

template <bool IsLiteral, class... Values>
CUVET_HOST_DEVICE_INLINE_ cuvet_message_ cuvet_message_of_(const char *format, Values... values) {
  static_assert(IsLiteral, "cuvet: a guard's format must be a string literal");
  static_assert(sizeof...(values) <= CUVET_MOST_GUARD_NUMBERS_,
                "cuvet: a guard's message takes at most four numbers");
  return cuvet_pack_message_(format, values...);
}

// A literal's text starts with its quote.
#define CUVET_IS_LITERAL_(format) (CUVET_QUOTE_(format)[0] == '"')
#define CUVET_MESSAGE_OF_(...) \
  (CUVET_UNEVALUATED_(cuvet_check_format_(__VA_ARGS__)), \
   cuvet_message_of_<CUVET_IS_LITERAL_(CUVET_FIRST_(__VA_ARGS__, ~))>(__VA_ARGS__))

CUVET_END_
#endif

#endif
