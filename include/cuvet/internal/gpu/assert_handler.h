// What a thread does when a device assert fails. One out-of-line handler serves every macro, so an
// assert costs a branch and the kernel keeps its registers.
#ifndef CUVET_INTERNAL_GPU_ASSERT_HANDLER_H_
#define CUVET_INTERNAL_GPU_ASSERT_HANDLER_H_

#include "barrier.h"
#include "module_state.h"
#include "printf.h"
#include "record.h"
#include "trap.h"
#include "wait.h"

#if CUVET_DEVICE_PASS_
CUVET_BEGIN_

// The handler takes two values, `left` and `right`. `payload_type` says what they are: nothing for
// 0, the operands of a comparison for a CUVET_PAIR, or a message for the two types below. Then
// `right` is the caller's format, which is the suffix of a string that starts with
// CUVET_DEVICE_FORMAT_.
enum : unsigned {
  CUVET_INLINE_ARGUMENTS_ = 32,   // `left` holds all the message's arguments
  CUVET_BUFFERED_ARGUMENTS_ = 64, // they do not fit, so the call site has acquired the slot `left`
                                  // and stored them in that slot's cuvet_arguments_
};
constexpr unsigned cuvet_message_offset_ = sizeof(CUVET_DEVICE_FORMAT_ "  ") - 1;

#define CUVET_HANDLER_PARAMETERS_ \
  const char *expression, const char *file, const char *function, unsigned line, \
      unsigned payload_type, unsigned long long left, unsigned long long right
#define CUVET_HANDLER_ARGUMENTS_ expression, file, function, line, payload_type, left, right

// ---- The steps that both modes share

CUVET_DEVICE_INLINE_ unsigned cuvet_get_slot_(unsigned payload_type, unsigned long long left) {
  return payload_type == CUVET_BUFFERED_ARGUMENTS_ ? (unsigned)left : cuvet_acquire_report_slot_();
}

CUVET_DEVICE_INLINE_ void cuvet_exit_thread_() { asm volatile("exit;"); }

// Before sm_70, a waiting thread would block the thread that reports.
CUVET_DEVICE_INLINE_ void cuvet_exit_before_sm_70_() {
  if (CUVET_DEVICE_PASS_ < 700) cuvet_exit_thread_();
}

CUVET_DEVICE_INLINE_ void cuvet_write_assert_record_(cuvet_record *record, unsigned slot,
                                                     CUVET_HANDLER_PARAMETERS_) {
  const bool is_message = payload_type >= CUVET_INLINE_ARGUMENTS_;
  record->sources_[0] = file, record->sources_[1] = expression, record->sources_[2] = function;
  record->types = is_message ? 0 : payload_type;
  if (is_message) {
    record->sources_[3] = (const char *)right;
    record->arguments_[0] = left;
  } else if (payload_type) {
    record->left = left;
    record->right = right;
  }
  // Another thread's fault may end the kernel at any time. The host shows the line and the values
  // of an incomplete record if `line` is set.
  cuvet_store_release_(&record->line, line);

  if (payload_type == CUVET_BUFFERED_ARGUMENTS_) {
#pragma unroll 1
    for (unsigned index = 0; index < CUVET_MOST_ARGUMENTS_; index++)
      record->arguments_[index] = cuvet_get_arguments_(slot)->values[index];
  }
  cuvet_copy_texts_(record, is_message ? 4 : 3);
  cuvet_write_thread_index_(record); // any earlier, this would exceed R21; see setmaxnreg below
  cuvet_store_release_(&record->state_, CUVET_STATE_COMPLETE_);
  // A trap need not wait for that store, but another release does. With __threadfence_system(),
  // ptxas would compile each atomicAdd in the kernel to ATOM in place of the faster RED.
  cuvet_store_release_(&record->state_, CUVET_STATE_COMPLETE_);
}

// ---- The handler

// clang-format off
#if defined CUVET_CALL_FREE && !defined CUVET_RDC_
// A handler that returns makes ptxas fail with C7600 after setmaxnreg.
#define CUVET_HANDLER_ static __device__ inline __attribute__((noinline, __unused__)) CUVET_NORETURN_
#elif defined CUVET_CALL_FREE // with -rdc, every call goes through the ABI
#define CUVET_HANDLER_ static CUVET_DEVICE_INLINE_
#elif defined CUVET_RDC_ && defined __local_maxnreg__ && !defined __CUDA__ && __CUDACC_VER_MAJOR__ >= 13
// One for all files, with no more registers than the native assert, so that it fits any bounds.
#define CUVET_HANDLER_ __device__ inline __attribute__((noinline)) __local_maxnreg__(24)
#else // static, so that ptxas can fit it to the kernels that call it
#define CUVET_HANDLER_ static __device__ inline __attribute__((noinline, __unused__))
#endif
// clang-format on

#ifdef CUVET_CALL_FREE

// Record, and trap. The record is the only report, so other threads leave the trap to its writer.
CUVET_HANDLER_ void cuvet_handle_assert_v5_(CUVET_HANDLER_PARAMETERS_) {
  const unsigned slot = cuvet_get_slot_(payload_type, left);
  unsigned state = CUVET_STATE_WRITING_;
  if (slot < CUVET_REPORT_SLOT_COUNT_) {
    cuvet_record *const record = cuvet_this_module_state_.attached.assert_record;
    state = record ? cuvet_claim_record_(record) : +CUVET_STATE_COMPLETE_;
    if (state == CUVET_STATE_EMPTY_)
      cuvet_write_assert_record_(record, slot, CUVET_HANDLER_ARGUMENTS_);
  } else {
    cuvet_exit_before_sm_70_();
  }
  if (state == CUVET_STATE_WRITING_) cuvet_sleep_cycles_(CUVET_REPORT_TIMEOUT_CYCLES_);
  cuvet_trap_();
}

#else

// Returns whether this thread is to write the record. If another thread is writing, this one waits
// for it, because a printf that faults would leave the record incomplete.
CUVET_DEVICE_INLINE_ bool cuvet_claim_before_printing_(cuvet_record *record) {
  unsigned state = CUVET_STATE_COMPLETE_;
  unsigned attempt_count = 500000; // each goes to the host, and takes about a microsecond
  if (record) {
#pragma unroll 1
    do state = cuvet_claim_record_(record);
    while (--attempt_count != 0 && state == CUVET_STATE_WRITING_);
  }
  return state == CUVET_STATE_EMPTY_;
}

// The record comes first, because printf can fault in a warp after setmaxnreg.dec 24. Such a warp
// may use the registers up to R21.
CUVET_DEVICE_INLINE_ void cuvet_report_failure_(unsigned slot, CUVET_HANDLER_PARAMETERS_) {
  cuvet_arguments_ *const arguments = cuvet_get_arguments_(slot);
  if (payload_type && payload_type != CUVET_BUFFERED_ARGUMENTS_)
    arguments->values[0] = left, arguments->values[1] = right;
  arguments->file = file, arguments->line = line;
  arguments->expression = expression, arguments->function = function;
  cuvet_record *const record = cuvet_this_module_state_.attached.assert_record;
  if (cuvet_claim_before_printing_(record))
    cuvet_write_assert_record_(record, slot, CUVET_HANDLER_ARGUMENTS_);
  cuvet_write_thread_index_(arguments);
  const char *const format =
      payload_type >= CUVET_INLINE_ARGUMENTS_
          ? cuvet_replace_size_modifiers_((const char *)right - cuvet_message_offset_, slot)
          : cuvet_format_for_(payload_type);
  cuvet_vprintf_(format, (const char *)arguments);
}

// Record, printf, barrier, trap. The trap is CUDA's own assert, which the first failed thread
// calls. The others wait for that, since a trap of theirs would change the status.
CUVET_HANDLER_ void cuvet_handle_assert_v5_(CUVET_HANDLER_PARAMETERS_) {
  const unsigned slot = cuvet_get_slot_(payload_type, left);
  if (slot < CUVET_REPORT_SLOT_COUNT_) cuvet_report_failure_(slot, CUVET_HANDLER_ARGUMENTS_);
  else cuvet_exit_before_sm_70_();
  const bool is_elected_block = cuvet_arrive_at_barrier_();
  if (slot < CUVET_REPORT_SLOT_COUNT_) cuvet_finish_report_();
  cuvet_wait_for_reports_();
  if (is_elected_block) cuvet_sync_if_block_arrived_();
#ifndef CUVET_OPTIX
  const cuvet_arguments_ *const first = cuvet_get_arguments_(0);
  if (slot == 0)
    cuvet_call_native_assert_(first->expression, first->file, first->line, first->function);
  cuvet_sleep_cycles_(CUVET_TRAP_TIMEOUT_CYCLES_);
#endif
  __trap();
}

#endif

// The compilers assume that CUDA's own assert returns. If they know that a failure path ends, they
// move earlier loads below the condition, and they do not unroll a loop whose trip count is a
// variable. So the call is not marked noreturn, and a test that is always true hides it from ptxas.
// The exit tells ptxas that no register is live across the call.
template <class... Arguments> CUVET_DEVICE_INLINE_ void cuvet_device_fail_(Arguments... arguments) {
  unsigned shared_memory_size;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(shared_memory_size));
  if (shared_memory_size != ~0U) {
    cuvet_handle_assert_v5_(arguments...);
    cuvet_exit_thread_();
  }
}

CUVET_END_
#endif

#endif
