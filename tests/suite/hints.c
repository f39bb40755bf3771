// A hint is true for its call, and advises nothing that is already done.
#include "back_end.h"

#include <cuvet.h>

static const char *get_report(const char *environment, const char *name) {
  return expect_status(on_device(1, environment, "hints.cu", name), 0).err;
}

Test(device, hint_for_a_pinned_allocation_is_about_host_memory) {
  const char *err = get_report("", "pinned_allocation");
  expect_count(err, "hint: pinned host memory ran out", 2);
  for_each(part, "MiB", "nvidia-smi") expect_lacks(err, part);
}

// Only a driver with a log names the call.
Test(hints, pinned_allocation_is_recognized_by_the_drivers_log) {
  expect_has(get_report("", "pinned_allocation_in_a_variable"), "hint: pinned host memory ran out");
}

Test(device, hints_for_an_elapsed_time_name_the_events_states) {
  expect_text(get_report("", "event_is_complete"), "");
  for_each(part, "[Code = 600]", "hint: an event has not completed; call cudaEventSynchronize")
    expect_has(get_report("", "event_is_incomplete"), part);
  for_each(name, "event_is_not_recorded", "event_has_no_timing") {
    const char *err = get_report("", name);
    for_each(part, "[Code = 400]", "must have been recorded", "cudaEventDisableTiming")
      expect_has(err, part);
  }
}

Test(device, hints_for_a_sticky_error_advise_nothing_that_is_done) {
  const char *err = get_report("CUDA_LAUNCH_BLOCKING=1", "illegal_address");
  for_each(part, "-lineinfo", "compute-sanitizer") expect_has(err, part);
  expect_lacks(err, "CUDA_LAUNCH_BLOCKING");
  err = get_report("WATCH=1", "bare_trap");
  for_each(part, "-lineinfo", "CUDA_ENABLE_COREDUMP_ON_EXCEPTION=1") expect_has(err, part);
  expect_lacks(err, "cuvet_watch");
  expect_has(get_report("", "bare_trap"), "only after cuvet_watch()");
}

Test(device, grid_limits_memory_types_captures_and_events_are_as_documented) {
  expect_status(on_device(1, "", "hints.cu", "documented_behavior"), 0);
}

Test(hints, no_hint_advises_a_setting_that_is_in_effect) {
  const char *const scenario = "STATUS=ncclSystemError ROUTE=survived";
  for_each(value, "INFO", "info")
    expect_has(on_stand_in(text("NCCL_DEBUG=%s %s", value, scenario), "runtime.c", "route").err,
               "--shm-size=1g; else read the output that NCCL_DEBUG enables\n");
  expect_has(on_stand_in(text("NCCL_DEBUG=WARN %s", scenario), "runtime.c", "route").err,
             "else rerun with NCCL_DEBUG=INFO\n");
}

static void expect_hint(cuvet_library library, int code, const char *substring) {
  expect_has(cuvet_hint(library, code), substring);
}

Test(hints, common_launch_capture_and_library_statuses_have_hints) {
  static const struct {
    int code;
    const char *substring;
  } cases[] = {{218, "ptxas"},           {720, "resident"},       {800, "callback"},
               {902, "another capture"}, {903, "that began"},     {904, "forked"},
               {905, "from outside"},    {906, "default stream"}, {907, "recorded during"},
               {908, "on the thread"},   {912, "multiple of"}};
  for (size_t index = 0; index < CUVET_COUNT_(cases); index++) {
    expect_hint(CUVET_CUDART, cases[index].code, cases[index].substring);
    expect_hint(CUVET_DRIVER, cases[index].code, cases[index].substring);
  }
  expect_hint(CUVET_CUBLAS, 15, "compute types");
  expect_hint(CUVET_CUFFT, 1, "destroyed");
  expect_hint(CUVET_CUFFT, 4, "aligned");
  expect_hint(CUVET_CUFFT, 8, "at least 1");
}
