// The lines of a check's report.
#ifndef CUVET_INTERNAL_CHECK_LINES_H_
#define CUVET_INTERNAL_CHECK_LINES_H_

#include "../base/text.h"
#include "hints.h"
#include "status.h"

CUVET_BEGIN_

// "NAME [Code = N]". `name` is for a code that has no row, and may be null.
CUVET_COLD_ void cuvet_append_status_(char *text, const char *before, cuvet_get_table_ get_table,
                                      int code, const char *name) {
  const cuvet_table_ table = get_table();
  const cuvet_row_ *const row = cuvet_row_of_(&table, code);
  if (row)
    cuvet_append_(text, 200, "%s%.*s", before, cuvet_name_length_(row), table.names + row->name);
  else cuvet_append_(text, 200, "%s%s", before, name && *name ? name : CUVET_UNKNOWN_NAME_);
  cuvet_append_(text, 30, " [Code = %d]", code);
}

// A line of text from a vendor or the environment. Control characters become spaces, so that the
// text cannot add lines or steer a terminal.
CUVET_COLD_ void cuvet_append_foreign_text_(char *text, const char *label, const char *words) {
  if (!words || !*words) return;
  char *const line = CUVET_LINE_(text, "%s%s", label, words);
  for (char *at = *line ? line + 1 : line; *at; at++)
    if ((unsigned char)*at < ' ') *at = ' ';
}

// The lines for a take. Returns the record if it holds a whole failure, or null.
CUVET_STEP_ const cuvet_record *cuvet_append_guard_(char *text, const cuvet_record *record) {
  if (record) record->append_lines_(text, record);
  else
    CUVET_LINE_(
        text,
        "hint: if this is cuvet_device_record(), cuvet_watch() reports why the device has no record");
  return record && record->taken_state_ == CUVET_STATE_COMPLETE_ ? record : CUVET_NULL_;
}

// The lines on where a status comes from. Returns the guard's record if it is shown, or null.
CUVET_STEP_ const cuvet_record *cuvet_append_origin_(char *text, const cuvet_status *status) {
  switch (status->origin) {
  case CUVET_FROM_GUARD:
    return cuvet_append_guard_(text, status->detail_.record);
  case CUVET_FROM_PENDING_ERROR:
    CUVET_LINE_(text, "an earlier call or kernel left this error, so the launch did not run");
    break;
  case CUVET_FROM_WATCHED_ASSERT: // the report of any sticky error shows a failed assert's record
    if (!cuvet_has_failed_assert_())
      CUVET_LINE_(text, "hint: a failed assert leaves no record until cuvet_watch() has succeeded");
    break;
  case CUVET_FROM_CALL:
    break;
  }
  return CUVET_NULL_;
}

// Vendors rename and renumber, so a code may go by another name in other people's logs.
CUVET_STEP_ void cuvet_append_aliases_(char *text, const cuvet_status *status) {
  const cuvet_table_ table = cuvet_table_of_(status)();
  const cuvet_row_ *const shown = cuvet_row_of_(&table, status->code);
  for (const cuvet_row_ *row = table.rows; row < table.rows + table.count; row++)
    if (row->code == status->code && row != shown)
      CUVET_LINE_(text, "other releases of %s call this code %.*s", table.title,
                  cuvet_name_length_(row), table.names + row->name);
}

CUVET_STEP_ void cuvet_append_vendor_text_(char *text, const cuvet_status *status,
                                           const cuvet_machine_ *machine) {
  const char *const label = status->library == CUVET_CUDNN
                                ? "cuDNN's last message, which an unchecked call may have left: "
                                : "NCCL's last message, which an unchecked call may have left: ";
  cuvet_append_foreign_text_(text, "", machine->description);
  cuvet_append_foreign_text_(text, label, machine->last_message);
  if (machine->log.has_status)
    cuvet_append_foreign_text_(text, "the driver's log says: ", machine->log.reason);
  else if (status->library == CUVET_CUDART)
    cuvet_append_foreign_text_(
        text,
        "cudart's last message, which an unchecked call may have left: ", machine->log.reason);
  if (status->driver_code_)
    cuvet_append_status_(text, "\n  the driver said: ", cuvet_table_DRIVER_, status->driver_code_,
                         CUVET_NULL_);
}

CUVET_STEP_ void cuvet_append_architecture_(char *text, const cuvet_machine_ *machine) {
  enum { oldest_for_cuda_13 = 75, first_with_own_features = 90 };
  const int architecture = machine->major * 10 + machine->minor;
  cuvet_append_foreign_text_(text, "the device is ", machine->gpu);
  CUVET_LINE_(text, "build for it with -arch=sm_%d", architecture);
  if (architecture < oldest_for_cuda_13)
    cuvet_append_(text, 80, " and an older toolkit; CUDA 13 is too new for it");
  if (architecture >= first_with_own_features)
    cuvet_append_(text, 80, ", or sm_%da for code that needs this GPU's own features",
                  architecture);
}

CUVET_STEP_ void cuvet_append_machine_(char *text, const cuvet_machine_ *machine,
                                       cuvet_meaning_ meaning, int code) {
  if (machine->context == CUVET_CONTEXT_DEAD_ &&
      (machine->context_error != code || meaning.kind != CUVET_KIND_STICKY))
    cuvet_append_status_(text, "\n  the context had died of ", cuvet_table_DRIVER_,
                         machine->context_error, CUVET_NULL_);
  if (machine->driver == CUVET_DRIVER_ABSENT_)
    CUVET_LINE_(text, "there is no NVIDIA driver: the loader finds no libcuda.so.1");
  cuvet_append_foreign_text_(text, "the driver does not load: ", machine->load_error);
  if (machine->start_status && machine->start_status != CUVET_CU_NO_DEVICE_)
    cuvet_append_status_(text, "\n  cuInit gives ", cuvet_table_DRIVER_, machine->start_status,
                         CUVET_NULL_);
  else if (machine->driver == CUVET_DRIVER_LOADED_ && meaning.question == CUVET_ASK_DEVICES_)
    CUVET_LINE_(text, "the driver sees %d device%s", machine->devices,
                machine->devices == 1 ? "" : "s");

  if (machine->visible_devices)
    cuvet_append_foreign_text_(text, "CUDA_VISIBLE_DEVICES is ",
                               *machine->visible_devices ? machine->visible_devices : "empty");
  if (machine->driver_version)
    CUVET_LINE_(text, "the driver supports CUDA %d.%d", machine->driver_version / 1000,
                machine->driver_version % 1000 / 10);
  // Any driver of a major version runs all the runtimes of that version.
  if (machine->runtime_version / 1000 > machine->driver_version / 1000)
    cuvet_append_(text, 40, ", and this program needs %d.0", machine->runtime_version / 1000);
  if (machine->total_memory)
    CUVET_LINE_(text, "the device has %zu MiB free, of %zu MiB", machine->free_memory >> 20,
                machine->total_memory >> 20);
  if (machine->major) cuvet_append_architecture_(text, machine);
}

// The hint, and the suspects for a dead context. Returns the record that it shows, or null.
CUVET_STEP_ const cuvet_record *cuvet_append_advice_(char *text, cuvet_diagnosis_ found,
                                                     const cuvet_machine_ *machine) {
  const cuvet_module_ *const kernels =
      found.kind == CUVET_KIND_STICKY ? cuvet_first_module_() : CUVET_NULL_;
  const cuvet_record *const record = kernels ? kernels->append_records(text) : CUVET_NULL_;
  cuvet_append_hint_(text, found.hint);
  if (cuvet_may_be_unwatched_assert_(machine->context_error))
    CUVET_LINE_(text, "hint: with -DCUVET_CALL_FREE, an assert is shown only after cuvet_watch()");
  const cuvet_launch_lister_ append_launches =
      __atomic_load_n(&cuvet_launch_lister_v5_, __ATOMIC_RELAXED);
  if (found.kind == CUVET_KIND_STICKY && append_launches) append_launches(text);
  return record;
}

CUVET_END_

#endif
