// What a scope's forms test. No function here has a branch.
#ifndef CUVET_INTERNAL_GUARD_VERDICTS_H_
#define CUVET_INTERNAL_GUARD_VERDICTS_H_

#include "../assert/compare.h"
#include "operands.h"

#ifdef __cplusplus
CUVET_BEGIN_

// Whether 0 <= index < size, in one unsigned comparison. A test of the size by itself would make
// the compiler write the whole kernel twice.
template <class Index, class Size>
CUVET_HOST_DEVICE_INLINE_ bool cuvet_is_in_(Index index, Size size) {
  typedef typename cuvet_unsigned_<sizeof(+index)>::type Bits;
  typedef typename cuvet_unsigned_<sizeof(+index + +size)>::type Wide;
  const Wide count = +size > 0 ? Wide(size) : 0;
  const bool is_unsigned = decltype(+index)(-1) > 0;
  if (is_unsigned) return Wide(index) < count;
  const Bits first_negative = ~Bits() / 2 + 1; // as a signed index reads when it is made unsigned
  return Bits(index) < (count < first_negative ? Bits(count) : first_negative);
}

// Whether 0 <= offset <= offset + count <= size. The subtraction counts only where it cannot wrap.
template <class Offset, class Count, class Size>
CUVET_HOST_DEVICE_INLINE_ bool cuvet_is_range_(Offset offset, Count count, Size size) {
  typedef typename cuvet_unsigned_<sizeof(+offset + +count + +size)>::type Wide;
  const int negatives =
      cuvet_is_negative_(+offset) | cuvet_is_negative_(+count) | cuvet_is_negative_(+size);
  const int overruns =
      int{Wide(offset) > Wide(size)} | int{Wide(count) > Wide(size) - Wide(offset)};
  return !(negatives | overruns);
}

// ---- Finite reals, by their bits

template <class Bits> CUVET_HOST_DEVICE_INLINE_ bool cuvet_is_finite_(Bits bits) {
  const Bits exponent = Bits(sizeof bits == 8 ? 0x7ff0000000000000 : 0x7f800000);
  return (bits & exponent) != exponent;
}

// The bits of the first of these reals that is not finite, or else of the last.
template <class Real>
CUVET_HOST_DEVICE_INLINE_ auto cuvet_first_bad_(Real last) -> decltype(cuvet_raw_bits_(last)) {
  return cuvet_raw_bits_(last);
}
template <class Real, class... Rest>
CUVET_HOST_DEVICE_INLINE_ auto cuvet_first_bad_(Real first, Real second, Rest... rest)
    -> decltype(cuvet_raw_bits_(first)) {
  const auto bits = cuvet_raw_bits_(first), later = cuvet_first_bad_(second, rest...);
  return cuvet_is_finite_(bits) ? later : bits;
}

#define CUVET_FIRST_BAD_LANE_(count, ...) \
  template <class Value> \
  CUVET_HOST_DEVICE_INLINE_ auto cuvet_first_bad_lane_(const Value &v, cuvet_lanes_<count>) \
      -> decltype(cuvet_first_bad_(__VA_ARGS__)) { \
    static_assert(sizeof v == count * sizeof(CUVET_FIRST_(__VA_ARGS__, ~)), \
                  "cuvet: CUVET_FINITE takes a struct of only x, y, z and w; check each member"); \
    return cuvet_first_bad_(__VA_ARGS__); \
  }
CUVET_FIRST_BAD_LANE_(1, v)
CUVET_FIRST_BAD_LANE_(2, v.x, v.y)
CUVET_FIRST_BAD_LANE_(3, v.x, v.y, v.z)
CUVET_FIRST_BAD_LANE_(4, v.x, v.y, v.z, v.w)

// ---- Comparisons. An expression cannot pass an operator on, so it passes its CUVET_RELATION_.

template <int Relation> struct cuvet_operator_ {
  static_assert(Relation >= 1 && Relation <= 6, CUVET_NO_COMPARISON_);
  template <class Left, class Right> static CUVET_METHOD_ bool holds(Left, Right) { return false; }
};
#define CUVET_OPERATOR_(op) \
  template <> struct cuvet_operator_<CUVET_RELATION_(op)> { \
    template <class Left, class Right> static CUVET_METHOD_ bool holds(Left left, Right right) { \
      return cuvet_side_of_(left, right) op cuvet_side_of_(right, left); \
    } \
  }
CUVET_OPERATOR_(==);
CUVET_OPERATOR_(!=);
CUVET_OPERATOR_(<);
CUVET_OPERATOR_(<=);
CUVET_OPERATOR_(>);
CUVET_OPERATOR_(>=);

CUVET_END_
#endif

#endif
