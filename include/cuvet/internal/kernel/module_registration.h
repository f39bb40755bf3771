// Keeps each CUDA file in the process's list while it is loaded.
#ifndef CUVET_INTERNAL_KERNEL_MODULE_REGISTRATION_H_
#define CUVET_INTERNAL_KERNEL_MODULE_REGISTRATION_H_
#include "../base/compiler.h"
#if CUVET_IS_QUIET_
#pragma GCC system_header
#endif

#include "attach.h"
#include "records.h"

CUVET_BEGIN_

#ifdef __CUDACC__
static cuvet_module_ cuvet_this_module_;

static __attribute__((__constructor__)) void cuvet_add_module_() {
  cuvet_this_module_ = {
      cuvet_attach_all_,    cuvet_append_records_,     cuvet_print_unreported_records_,
      cuvet_attach_module_, &cuvet_this_module_state_, ++cuvet_last_serial_number_v5_,
      cuvet_modules_v5_};
  __atomic_store_n(&cuvet_modules_v5_, &cuvet_this_module_, __ATOMIC_RELEASE);
}

// The last file's destructor runs as the program exits. Nothing after it could show a record.
static __attribute__((__destructor__)) void cuvet_remove_module_() {
  cuvet_module_ **link = &cuvet_modules_v5_;
  while (*link && *link != &cuvet_this_module_) link = &(*link)->next;
  if (*link) *link = cuvet_this_module_.next;
  if (!cuvet_modules_v5_) cuvet_print_unreported_records_();
}
#endif

CUVET_END_

#endif
