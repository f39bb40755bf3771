// cuvet_device_record(), which needs no earlier call.
#include "back_end.h"

Test(device, device_record_works_in_any_file_graph_device_and_context) {
  for_each(program, "device_record.cu", "device_record.cu.rdc")
    for_each(name, "first_call", "null_record", "graph", "each_device", "reset")
      for_each(environment, "", "WATCH=1") {
        const outcome got = on_device(1, environment, program, name);
        expect_that(got, got.status == 0 && !*got.err);
      }
}

Test(device, device_record_may_first_be_used_while_a_kernel_runs_or_by_many_threads) {
  for_each(name, "first_call_while_the_kernel_runs", "concurrent_first_calls")
    each_run(got, "", "device_record.cu", name) expect_that(got, got.status == 0 && !*got.err);
}

Test(device, device_record_works_in_a_library_that_is_loaded_later) {
  const char *const flags = get_backend_flags();
  succeeds("$CU -shared -Xcompiler=-fPIC tests/programs/other_kernels.cu %s -o $T/kernels.so",
           flags);
  const outcome got = succeeds(
      "$CU -Xlinker --export-dynamic tests/samples/linking/guard_in_a_plugin.cu %s -ldl -o $T/a &&"
      "$T/a $T/kernels.so",
      flags);
  expect_count(got.err, "\n  5 vs 0\n", 2);
}

Test(device, device_record_that_is_not_taken_is_reported_at_exit) {
  const outcome got = on_device(1, "", "device_record.cu", "failure_is_not_taken");
  for_each(part, "cuvet: a guard failed, and no check has reported it\n", "\n  5 vs 0\n")
    expect_that(got, got.status == 0 && count(got.err, part) == 1);
}

Test(device, device_record_is_shown_once_in_the_report_of_a_sticky_error) {
  each_run(got, "WATCH=1", "device_record.cu", "failure_precedes_a_fault")
    for_each(part, "cudaErrorIllegalAddress", "\n  a guard had failed on device 0",
             "\n  5 vs 0\n  hint: ")
      expect_that(got, got.status == ABORTED && count(got.err, part) == 1);
}

Test(device_record, failure_during_attachment_is_in_exactly_one_record) {
  each_run(got, "", "device_record.cu", "attachment_races_with_a_failure") expect_status(got, 0);
}

Test(device_record, few_of_2048_failing_threads_access_host_memory) {
  for (int seed = 1; seed <= 3; seed++) {
    const outcome got = on_device(seed, "", "device_record.cu", "many_threads_fail");
    expect_that(got, got.status == 0 && atoi(got.out) > 0 && atoi(got.out) < 32);
  }
}

Test(device_record, does_not_compile_with_nvrtc) {
  write_file("a.cu", "#include <cuvet.h>\n"
                     "__global__ void f() { CUVET_GUARD(guard, cuvet_device_record()); }\n");
  const outcome got = run("$C tests/programs/nvrtc.c -lnvrtc -o $T/nvrtc &&"
                          "ASAN_OPTIONS=detect_leaks=0 $T/nvrtc -Iinclude <$T/a.cu 2>&1");
  expect_that(got, got.status != 0 && strstr(got.out, "NVRTC code has no cuvet_device_record()"));
}
