// The check macros, in C, C++ and CUDA.
#include "shell.h"

#define each_build(program) \
  for_each(program, "checks.c", "checks.cxx", "checks.cu", "checks.c.ndebug", "checks.cxx.ndebug")
#define each_runtime(program) for_each(program, "runtime.c", "runtime.cxx")
#define NO_MEMORY "cudaErrorMemoryAllocation [Code = 2]\n"

Test(checks, the_call_runs_once_in_every_build) {
  each_build(program) {
    expect_text(expect_status(scenario(program, "call_runs_once"), 0).err, "");
    cr_expect_eq(
        count(expect_status(scenario(program, "failing_call_runs_once"), 0).err, " failed in "), 2);
  }
}

Test(checks, failures_abort_in_every_build) {
  each_build(program)
    for_each(name, "check", "check_msg", "check_except")
      expect_has(
          expect_status(scenario(program, name), ABORTED).err,
          text(": yields(cudaErrorMemoryAllocation) failed in scenario_%s: " NO_MEMORY, name));
}

Test(checks, NDEBUG_strips_only_CUVET_DEBUG_CHECK) {
  each_build(program)
    expect_status(scenario(program, "debug_check"), strstr(program, "ndebug") ? 0 : ABORTED);
}

Test(checks, pending_work_fails_with_a_hint) {
  each_build(program)
    expect_has(expect_status(scenario(program, "pending"), ABORTED).err, "use CUVET_CHECK_EXCEPT");
}

Test(checks, no_name_is_captured) {
  each_build(program)
    expect_has(scenario(program, "callers_names").err,
               "status failed in scenario_callers_names: " NO_MEMORY "  1 2 3\n");
}

Test(checks, take_templates_and_never_call_a_member_abort) {
  for_each(program, "checks.cxx", "checks.cu") {
    const outcome got = expect_status(scenario(program, "cxx"), ABORTED);
    expect_has(got.err, "sum<1, 1>() failed in run: " NO_MEMORY);
    expect_text(got.out, "");
  }
}

Test(checks, fit_any_context) {
  each_build(program) expect_status(scenario(program, "syntax"), 0);
}
Test(checks, leave_errno_unchanged) {
  each_build(program) expect_status(scenario(program, "errno_is_unchanged"), 0);
}

Test(checks, user_text_is_never_a_format) {
  each_build(program)
    expect_has(scenario(program, "percent_in_call").err,
               "(a %d %n)) failed in scenario_percent_in_call: " NO_MEMORY "  %s%n\n");
}

Test(checks, no_output_is_lost) {
  each_build(program) {
    expect_text(scenario(program, "output_is_flushed").out, "the last line");
    expect_has(scenario(program, "closed_pipe").err, "cudaErrorUnknown [Code = 999]");
  }
}

Test(checks, cleanup_is_silent_at_exit) {
  each_build(program) expect_text(expect_status(scenario(program, "cleanup_at_exit"), 0).err, "");
  each_runtime(program)
    expect_text(expect_status(on_stand_in("", program, "library_cleanup_while_unloading"), 0).err,
                "");
}

Test(checks, unknown_types_fail_by_number) {
  each_build(program) {
    const char *err = expect_status(scenario(program, "untyped"), 0).err;
    expect_has(err, ": Unknown error code [Code = 7]\n");
    expect_has(err, ": Unknown error code [Code = 2]\n");
  }
}

Test(checks, a_warning_passes_and_is_reported_once) {
  each_build(program) {
    const char *err = expect_status(scenario(program, "warnings"), ABORTED).err;
    cr_expect_eq(count(err, " warned in "), 4, "%s", err);
    cr_expect_eq(count(err, " failed in "), 1, "%s", err);
    expect_has(err, "NPP_NULL_POINTER_ERROR [Code = -8]");
  }
}

static void expect_another_librarys(const char *program, const char *name) {
  expect_has(expect_status(scenario(program, name), ABORTED).err,
             "[Code = 2]\n  the expected status has this number, but is another library's\n");
}

Test(checks, another_librarys_status_is_not_the_expected_one) {
  each_build(program) {
    for_each(name, "cudart_is_not_nccl", "cudart_is_not_opencl", "cudart_is_not_an_enum",
             "an_enum_is_not_cudart", "an_enum_is_not_as_cudart")
      expect_another_librarys(program, name);
    expect_text(expect_status(scenario(program, "except_of_its_own"), 0).err, "");
  }
  for_each(program, "checks.cxx", "checks.cu", "checks.cxx.ndebug")
    for_each(name, "an_enum_class_is_not_cudart", "an_enum_class_is_not_an_enum",
             "cudart_is_not_the_driver")
      expect_another_librarys(program, name);
}

Test(checks, try_fills_a_report_and_prints_nothing) {
  each_build(program) expect_text(expect_status(scenario(program, "try"), 0).err, "");
}

Test(checks, a_status_of_the_programs_own_is_named) {
  each_build(program) {
    const char *err = expect_status(scenario(program, "named"), ABORTED).err;
    for_each(part, ": my %s failure [Code = 7]\n", ": Unknown error code [Code = -3]\n",
             "xxx... [Code = 2]\n")
      expect_has(err, part);
  }
}

Test(checks, a_programs_function_may_return_a_status) {
  each_build(program) expect_status(scenario(program, "status_as_a_value"), 0);
}

// ---- With the stand-in's runtime and driver

Test(checks, touch_the_runtime_only_as_promised) {
  each_runtime(program)
    for_each(name, "passing_checks_call_nothing", "handled_errors_are_cleared",
             "other_errors_stay_pending", "asking_creates_no_context")
      expect_status(on_stand_in("", program, name), 0);
}

Test(checks, a_sticky_error_flushes_the_devices_printf_buffer) {
  each_runtime(program) {
    const outcome got = expect_status(on_stand_in("", program, "sticky"), ABORTED);
    expect_text(
        got.err,
        "train.cu:88: cudaFree(NULL) failed in scenario_sticky: cudaErrorIllegalAddress [Code = 700]\n"
        "  host H, pid P\n"
        "  an illegal memory access was encountered\n"
        "  hint: a kernel did this, and the process must restart; to find the line, build with -lineinfo and run compute-sanitizer\n"
        "  device 1 of pid P\n");
    expect_text(got.out, "the device's output\n");
  }
}

Test(checks, only_a_dead_context_is_synchronized) {
  each_runtime(program) expect_status(on_stand_in("", program, "sticky_on_another_device"), 0);
}

Test(checks, any_failure_on_a_dead_context_reports_the_dead_context) {
  each_runtime(program)
    for_each(answer, "", "STAND_IN=blind_probe") {
      const outcome got = expect_status(on_stand_in(answer, program, "library_meets_the_trap"), 0);
      expect_count(
          got.err,
          "\n  the context had died of CUDA_ERROR_LAUNCH_FAILED [Code = 719]\n  hint: a kernel trapped or crashed",
          2);
      expect_lacks(got.err, "less memory");
      expect_text(got.out, "the device's output\n");
    }
}

Test(checks, a_context_that_cannot_be_asked_is_not_called_dead) {
  each_runtime(program) {
    const char *err = expect_status(on_stand_in("", program, "in_a_stream_callback"), 0).err;
    expect_has(err, "CUBLAS_STATUS_NOT_INITIALIZED [Code = 1]\n");
    for_each(claim, "died", "restart") expect_lacks(err, claim);
  }
}

Test(checks, a_thread_with_no_context_learns_of_a_dead_one) {
  each_runtime(program)
    expect_text(expect_status(on_stand_in("", program, "fresh_thread"), 0).out,
                "the device's output\n");
}

Test(checks, a_message_may_be_the_loaders_last_error) {
  each_runtime(program)
    expect_has(expect_status(on_stand_in("", program, "loader_error"), ABORTED).err,
               "]\n  ./no_such_plugin.so: cannot open");
}

Test(checks, no_report_comes_between_the_pieces_of_a_fatal_one) {
  each_runtime(program)
    expect_has(expect_status(on_stand_in("", program, "fatal_among_others"), ABORTED).err,
               "[Code = 700]\n  host H, pid P\n  an illegal memory access was encountered\n");
}

Test(checks, a_reason_in_the_log_is_shown_only_for_its_own_status) {
  const char *err = expect_status(on_stand_in("", "runtime.c", "reason_with_no_status"), 0).err;
  expect_has(err, "cudaErrorInvalidValue");
  expect_lacks(err, "log says");
  expect_has(err, "which an unchecked call may have left: a reason that no status follows\n");
}

Test(checks, a_context_that_has_died_of_no_memory_is_sticky) {
  each_runtime(program) {
    const char *err =
        expect_status(on_stand_in("", program, "context_dies_of_no_memory"), ABORTED).err;
    for_each(part, "\n  the context had died of CUDA_ERROR_OUT_OF_MEMORY", "must restart")
      expect_has(err, part);
  }
}
