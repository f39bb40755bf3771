// The device variable through which a file's kernels find the device's records.
#ifndef CUVET_INTERNAL_GPU_MODULE_STATE_H_
#define CUVET_INTERNAL_GPU_MODULE_STATE_H_

#include "../../failure.h"

#ifdef __CUDACC__
CUVET_BEGIN_

struct cuvet_module_state_ {
  cuvet_record_pointers_ attached; // null until the host sets them; see ../kernel/attach.h
  cuvet_record fallback_record;    // for a guard that fails before that
};
static __device__ __attribute__((__unused__)) cuvet_module_state_ cuvet_this_module_state_;

CUVET_END_
#endif

#endif
