// cuvet_watch, as any file calls it. A CUDA file does the work; see attach.h.
#ifndef CUVET_INTERNAL_KERNEL_WATCH_H_
#define CUVET_INTERNAL_KERNEL_WATCH_H_
#include "../base/compiler.h"
#if CUVET_IS_QUIET_
#pragma GCC system_header
#endif

#include "../guard/host_record.h"
#include "module_registration.h"

CUVET_BEGIN_

CUVET_COLD_ cuvet_bool cuvet_watch_(CUVET_SITE_PARAMETERS_) {
  const cuvet_module_ *const module = cuvet_first_module_();
  if (!module)
    return cuvet_fail_check_(cuvet_as_named_(-1, "nothing to watch"), CUVET_SITE_, CUVET_CONTINUE_,
                             CUVET_NULL_, "no CUDA file that includes cuvet is loaded");
  const int status = cuvet_attach_and_report_(module, 1, CUVET_SITE_).status;
  return !status ||
         cuvet_fail_check_(cuvet_as_CUDART_(status, 0), CUVET_SITE_, CUVET_CONTINUE_, CUVET_NULL_,
                           "device asserts will still trap, but may leave no record");
}

CUVET_END_

#endif
