// A status, and how each library's is made.
#ifndef CUVET_INTERNAL_CHECK_STATUS_H_
#define CUVET_INTERNAL_CHECK_STATUS_H_

#include "table.h"

CUVET_BEGIN_

// A macro that yields a status ends in this, so that dropping the status draws a warning.
CUVET_MUST_USE_ CUVET_FUNCTION_ cuvet_status cuvet_must_check_(cuvet_status status) {
  return status;
}

// A code too wide for an int must not be cut to success.
CUVET_FUNCTION_ int cuvet_narrow_code_(long long code) {
  return code && !(int)code ? -1 : (int)code;
}

// For a guard or a watched assert.
CUVET_FUNCTION_ cuvet_status cuvet_record_status_(cuvet_origin origin, cuvet_bool has_failed) {
  const cuvet_status status = {has_failed ? -1 : 0, CUVET_UNTYPED, origin, 0, {CUVET_NULL_}};
  return status;
}

// Each library has a constructor, cuvet_as_LIBRARY_. A site picks one before the optimizer runs,
// which would be too late to leave the other libraries' tables out.
#define CUVET_DEFINE_CONSTRUCTOR_(constant, title, prefix, count) \
  CUVET_FUNCTION_ cuvet_status cuvet_as_##constant##_(int code, cuvet_bool npp_is_new) { \
    const cuvet_get_table_ table = +CUVET_##constant == CUVET_UNTYPED ? CUVET_NULL_ \
                                   : +CUVET_##constant == CUVET_NPP && npp_is_new \
                                       ? cuvet_table_NEW_NPP_ \
                                       : cuvet_table_##constant##_; \
    const cuvet_status status = {code, CUVET_##constant, CUVET_FROM_CALL, 0, {table}}; \
    return status; \
  }
CUVET_LIBRARIES_(CUVET_DEFINE_CONSTRUCTOR_)
typedef cuvet_status (*cuvet_constructor_)(int code, cuvet_bool npp_is_new);

// The program's own header tells which numbers its NPP has.
#define CUVET_NPP_IS_NEW_ CUVET_IF_INCLUDED_(NV_NPPIDEFS_H, NPP_STEP_ERROR != -14, 0)

CUVET_FUNCTION_ cuvet_constructor_ cuvet_constructor_for_(cuvet_library library) {
  return CUVET_CONSTRUCTOR_OF_(library);
}

#define CUVET_AS_(library, ...) \
  (__builtin_constant_p(library) \
       ? CUVET_CONSTRUCTOR_OF_(library) \
       : cuvet_constructor_for_(library))(CUVET_CODE_(__VA_ARGS__), CUVET_NPP_IS_NEW_)

CUVET_FUNCTION_ cuvet_status cuvet_as_cufile_(int code, int driver_code) {
  enum { driver_error = 5011 }; // with any other code, the CUresult means nothing
  cuvet_status status = cuvet_as_CUFILE_(code, 0);
  if (code == driver_error && driver_code > 0) status.driver_code_ = (short)driver_code;
  return status;
}

CUVET_FUNCTION_ cuvet_status cuvet_as_named_(int code, const char *name) {
  cuvet_status status = cuvet_as_UNTYPED_(code, 0);
  status.detail_.name = name;
  return status;
}

CUVET_HELPER_ cuvet_get_table_ cuvet_table_of_(const cuvet_status *status) {
  return status->library == CUVET_UNTYPED ? cuvet_table_UNTYPED_ : status->detail_.table;
}

// The name of a failure that has no row in a table, or null.
CUVET_HELPER_ const char *cuvet_own_name_(const cuvet_status *status) {
  if (!status->code || status->library != CUVET_UNTYPED) return CUVET_NULL_;
  if (status->origin != CUVET_FROM_GUARD) return status->detail_.name;
  if (!status->detail_.record) return "a null record";
  const unsigned state = status->detail_.record->taken_state_;
  return state == CUVET_STATE_COMPLETE_  ? "a guard"
         : state == CUVET_STATE_WRITING_ ? "an unfinished record"
                                         : "a record that was never zeroed";
}

CUVET_FUNCTION_ const char *cuvet_status_name_(cuvet_status status) {
  cuvet_table_ table = cuvet_lookup_table_(status.library);
  table.is_renumbered = cuvet_table_of_(&status)().is_renumbered;
  return cuvet_name_in_(table, status.code, cuvet_own_name_(&status));
}

CUVET_END_

#endif
