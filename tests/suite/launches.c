// CUVET_LAUNCH and cuvet_watch. The tests that inject nothing run on a GPU too.
#include "back_end.h"

#define STEP "train.cu:82 update, train.cu:81 gather<1, 2>"
#define FAILS "train.cu:85: Assertion failed: 'n < 0'"

static outcome ends_with(int status, const char *environment, const char *name) {
  return expect_status(on_device(1, environment, "launches.cu", name), status);
}

Test(launch, a_passing_launch_only_asks_for_the_last_error) {
  expect_text(ends_with(0, "", "passing_launch_only_queries").err, "");
}

Test(launch, a_bad_launch_aborts) {
  const char *err = ends_with(ABORTED, "", "bad_launch").err;
  expect_has(
      err,
      "train.cu:81: gather<1, 2><<<1, 32>>>(nullptr) failed in step: cudaErrorInvalidConfiguration [Code = 9]\n");
  expect_lacks(err, "last launches");
}

Test(device, launch_status_is_checked) {
  expect_has(
      ends_with(ABORTED, "", "launch_with_a_status").err,
      "driver_launch(701) failed in scenario_launch_with_a_status: CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES");
  // The status depends on the runtime's release.
  expect_has(ends_with(ABORTED, "", "launch_of_a_host_function").err,
             "failed in scenario_launch_of_a_host_function: cudaErrorInvalid");
}

#define PENDING_ERROR "\n  an earlier call or kernel left this error, so the launch did not run\n"

Test(device, launch_with_a_pending_error_is_fatal_and_never_skips) {
  for_each(name, "pending_error", "unchecked_bad_launch", "pending_error_is_the_expected_one") {
    const char *err = ends_with(ABORTED, "", name).err;
    for_each(part, PENDING_ERROR, "clear it there with cudaGetLastError()\n") expect_has(err, part);
  }
  const char *err = ends_with(ABORTED, "", "pending_sticky_error").err;
  for_each(part, "failed in launch_elsewhere: cudaErrorIllegalAddress", PENDING_ERROR,
           "the process must restart")
    expect_has(err, part);
  expect_has(err, "\n  last launches: " STEP "\n");
}

Test(launch, a_runtime_that_cannot_start_is_no_earlier_calls_fault) {
  const char *err = ends_with(ABORTED, "", "runtime_cannot_start").err;
  expect_has(err, "hint: the driver's library and kernel module differ");
  expect_lacks(err, "earlier");
  // With the real runtime.
  const outcome got =
      succeeds("$CU tests/samples/launches/first_call.cu -o $T/a && CUDA_VISIBLE_DEVICES= $T/a");
  expect_has(got.out, "CUVET_LAUNCHED(nothing<<<1, 1>>>()) failed in main: ");
  expect_lacks(got.out, "earlier");
}

Test(launch, a_launch_through_the_driver_needs_no_nvcc_and_no_runtime) {
  for_each(compiler, "$C", "$CXX11") {
    const char *err =
        expect_status(
            run("%s -I. tests/samples/launches/driver.c -o $T/a $LINK_STAND_IN && ASAN_OPTIONS=detect_leaks=0 $T/a",
                compiler),
            ABORTED)
            .err;
    for_each(part, "launch(kernel, 2048)) failed in main: CUDA_ERROR_INVALID_VALUE",
             "CUDA_ERROR_LAUNCH_FAILED", "\n  last launches: tests/samples/launches/driver.c:")
      expect_has(err, part);
  }
}

Test(device, launched_prints_nothing_and_fits_any_check) {
  const outcome got = ends_with(0, "STAND_IN=", "launched"); // with no trace on stderr
  expect_text(got.err, "");
  expect_has(got.out,
             "CUVET_LAUNCHED(update<<<0, 1>>>(x)) failed in scenario_launched: cudaErrorInvalid");
  expect_count(got.out, PENDING_ERROR, 2);
  // The launch that met the dead context is no suspect.
  expect_count(strstr(got.out, "last launches"), " update, ", 2);
}

Test(device, launch_history_is_listed_for_a_sticky_error) {
  expect_has(ends_with(ABORTED, "", "history").err,
             "compute-sanitizer\n  last launches: " STEP "\n  device 0 of pid P\n");
  expect_has(ends_with(ABORTED, "", "history_of_threads").err,
             "\n  last launches: " STEP ", other.cu:23 fail_elsewhere (another thread)\n");
  expect_count(ends_with(ABORTED, "", "more_threads_than_lanes").err, "(another thread)", 2);
}

Test(device, launch_history_lists_a_repeat_once_and_a_graph_too) {
  const char *err = ends_with(ABORTED, "", "history_with_a_graph").err;
  expect_count(err, "gather<3, 4>", 1);
  for_each(part, " cudaGraphLaunch(executable, stream), ", ", " STEP "\n") expect_has(err, part);
}

Test(watch, passes_over_a_file_with_no_image_and_covers_the_rest) {
  for_each(name, "first_file_refuses", "second_file_refuses")
    for_each(code, "13", "209", "500", "2") {
      const outcome got = ends_with(ABORTED, text("CODE=%s", code), name);
      const bool is_a_failure = !strcmp(code, "2");
      cr_expect(!strncmp(got.out, is_a_failure ? "00" : "11", 2), "%s", got.out);
      expect_count(got.err, "cuvet_watch() failed", 2 * is_a_failure);
      expect_count(strstr(got.err, "cudaStreamQuery"), "Assertion failed", 1);
    }
}

Test(watch, says_when_it_fails) {
  expect_has(
      ends_with(0, "", "cannot_register").err,
      "cuvet_watch() failed in scenario_cannot_register: cudaErrorNotSupported [Code = 801]\n"
      "  device asserts will still trap, but may leave no record\n");
}

Test(watch, makes_no_call_that_fails_and_registers_once) {
  expect_text(ends_with(0, "", "watch_does_no_harm").err, "");
}

Test(watch, reports_a_pending_error_that_watch_has_to_clear) {
  expect_has(ends_with(0, "", "watch_displaces_an_error").err,
             "cudaErrorInvalidValue [Code = 1]\n  the error was left over before cuvet_watch()\n");
}

Test(device, watched_record_is_taken_with_no_cuda_call) {
  expect_lacks(ends_with(0, "", "unchecked_trap_then_take").err, "no check has reported");
}

Test(device, watched_record_that_is_not_taken_goes_to_stderr_once) {
  const char *const report = "no check has reported it\n  host H, pid P\n  " FAILS;
  for_each(name, "unchecked_trap_then_exit", "unchecked_trap_then_fork") {
    const char *err = ends_with(0, "", name).err;
    expect_count(err, report, 1);
  }
  const char *err = ends_with(ABORTED, "", "unchecked_trap_then_abort").err;
  expect_count(err, report, 1);
}

Test(device, watched_record_survives_a_second_watch) {
  expect_has(ends_with(ABORTED, "", "second_watch_keeps_the_record").err, FAILS);
}

Test(watch, each_device_has_its_own_record) {
  const char *err = ends_with(ABORTED, "", "each_device_has_a_record").err;
  for_each(part, "thread (0,0,0), device 0\n", "thread (0,0,0), device 2\n") expect_has(err, part);
}

Test(device, reset_does_not_recover_from_a_failed_assert) {
  const char *err = ends_with(ABORTED, "", "reset_after_a_trap").err;
  for_each(part, "cudaErrorDevicesUnavailable [Code = 46]", FAILS, "the process must restart")
    expect_has(err, part);
}

Test(device, take_fails_if_nothing_is_watched) {
  const char *err = ends_with(ABORTED, "", "take_without_watch").err;
  for_each(part, "failed in scenario_take_without_watch: nothing is watched", "until cuvet_watch()")
    expect_has(err, part);
}

Test(watch, incomplete_record_shows_its_line_and_values_but_no_partial_text) {
  for_each(name, "incomplete_record_is_checked", "incomplete_record_is_unchecked") {
    const char *err = ends_with(strstr(name, "unchecked") ? 0 : ABORTED, "", name).err;
    expect_count(err,
                 "an assert failed on device 0, at line 31, but the kernel ended before its record "
                 "was complete\n  5 vs 4\n",
                 1);
    expect_lacks(err, "half.cu");
  }
}
