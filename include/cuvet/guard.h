// Guards: device checks that fail one request, and leave the context alive. A guard never prints,
// waits or traps. -DNDEBUG keeps it. This header may be included alone, and leaves `assert`
// untouched.
//
//   __global__ void gather(const float *x, const int *at, float *y, int n, cuvet_record *record) {
//     CUVET_GUARD(guard, record);
//     y[threadIdx.x] = CUVET_LOAD(guard, x, at[threadIdx.x], n);
//   }
//
//   CUVET_THROW(cudaStreamSynchronize(stream));
//   CUVET_THROW(cuvet_take(record)); // "'0 <= at[threadIdx.x] < n' ... -9 vs 4"
#ifndef CUVET_GUARD_H_
#define CUVET_GUARD_H_

#include "internal/guard/guard.h"
#ifndef __CUDACC_RTC__ // NVRTC compiles no host code
#include "check.h"
#include "internal/guard/host_take.h"
#include "internal/kernel/module_registration.h"
#endif

#ifdef __cplusplus

// Declares a cuvet_guard, which other functions take by reference. When it leaves scope, its first
// failure is written to `record`, unless that holds one already. The record is yours: a zeroed
// cuvet_record that the kernel can write, in pinned memory or on the device. Null stands for
// cuvet_device_record().
#define CUVET_GUARD(name, ...) \
  cuvet_guard name { __PRETTY_FUNCTION__, __VA_ARGS__ }

// The same, with a literal printf format and up to four numbers, which say what the kernel was
// working on: CUVET_GUARD_MSG(guard, &records[row], "layer %d, row %d", layer, row). The numbers
// are evaluated here, once. Only a failure writes them.
#define CUVET_GUARD_MSG(name, record, ...) \
  cuvet_guard name { __PRETTY_FUNCTION__, record, CUVET_MESSAGE_OF_(__VA_ARGS__) }

// The forms. Each notes a failure in the scope, with no branch of its own, and evaluates each of
// its arguments once. The scope is a guard, or one of CUVET_BOUNDS.

// Yields p[i] if 0 <= i < n. Otherwise it reads nothing, and yields zero. One load may stand in
// another's index, and the loads of a loop still stay in flight together.
#define CUVET_LOAD(scope, p, i, ...) \
  cuvet_must_test_( \
      (scope).load_(CUVET_ASSERT_SITE_("0 <= " #i " < " #__VA_ARGS__), p, i, __VA_ARGS__))

// The others yield whether they hold.

// 0 <= i < n, by value, for any two integer types.
#define CUVET_IN(scope, i, ...) \
  cuvet_must_test_((scope).in_(CUVET_ASSERT_SITE_("0 <= " #i " < " #__VA_ARGS__), i, __VA_ARGS__))

// `count` elements from `offset` on lie within `n`, by value and with no overflow.
#define CUVET_RANGE(scope, offset, count, ...) \
  cuvet_must_test_((scope).range_( \
      CUVET_ASSERT_SITE_("0 <= " #offset " <= " #offset " + " #count " <= " #__VA_ARGS__), offset, \
      count, __VA_ARGS__))

// A float, a double, a half or each lane of a vector is finite. This holds under fast math too.
#define CUVET_FINITE(scope, ...) \
  (scope).finite_(CUVET_ASSERT_SITE_("isfinite(" #__VA_ARGS__ ")"), cuvet_read_(__VA_ARGS__))

// A comparison of two numbers, by the rules of CUVET_REQUIRE_CMP. A failure shows both.
#define CUVET_EXPECT_CMP(scope, a, op, ...) \
  (scope).compare_(CUVET_ASSERT_SITE_(#a " " #op " " #__VA_ARGS__), cuvet_read_(a), \
                   cuvet_operator_<CUVET_RELATION_(op)>(), cuvet_read_(__VA_ARGS__))

// Any condition.
#define CUVET_EXPECT(scope, ...) \
  (scope).expect_(CUVET_ASSERT_SITE_(#__VA_ARGS__), CUVET_TRUTH_(__VA_ARGS__))

#endif

#if CUVET_IS_QUIET_
#pragma GCC system_header
#endif
CUVET_BEGIN_

// The current device's record for guards, so that a kernel needs no new parameter:
// CUVET_GUARD(guard, cuvet_device_record()). It needs no earlier call, and all the device's streams
// share it. Device code gets a handle, which only a guard can use. On the host, call it for each
// take, since it collects the failures of new files and contexts. It is null if that fails.
#if defined __CUDACC_RTC__
template <bool HasHost = false> __device__ cuvet_record *cuvet_device_record() {
  static_assert(HasHost, "cuvet: NVRTC code has no cuvet_device_record(); pass a record to it");
  return nullptr;
}
#else
CUVET_HOST_DEVICE_INLINE_ cuvet_record *cuvet_device_record(void) {
#if CUVET_DEVICE_PASS_
  return (cuvet_record *)CUVET_DEVICE_RECORD_HANDLE_;
#else
  return cuvet_get_device_record_();
#endif
}
#endif

#ifndef __CUDACC_RTC__

// These take a record that the host can read, or a copy of one, after its kernels have ended. They
// make no CUDA call.

// Whether cuvet_take would fail. The record stays as it is, and its fields can then be read.
CUVET_FUNCTION_ cuvet_bool cuvet_has_failed(const cuvet_record *record) {
  return !record || cuvet_get_state_(record) != CUVET_STATE_EMPTY_;
}

// Empties the record, and gives what it held as a status for any check. The status points to the
// record, so check it before another kernel uses that record.
CUVET_MUST_USE_ CUVET_FUNCTION_ cuvet_status cuvet_take(cuvet_record *record) {
  return cuvet_has_failed(record) ? cuvet_take_failure_(record)
                                  : cuvet_record_status_(CUVET_FROM_GUARD, 0);
}

// Writes a failed record's message with its numbers, as snprintf would, and returns its length.
CUVET_FUNCTION_ int cuvet_format_message(char *buffer, size_t size, const cuvet_record *record) {
  char message[CUVET_TEXT_SIZE_] = "";
  cuvet_expand_message_(message, record);
  const volatile size_t room = size; // a cut is no mistake here, so the compiler must not see one
  return __builtin_snprintf(buffer, room, "%s", message);
}

#endif

CUVET_END_

#endif
