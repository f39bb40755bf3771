// The driver's error log, with NVIDIA's own driver library and under ASan.
#include "shell.h"

#include <unistd.h>

#define OLDEST_DRIVER "575.57.08"
#define NEWEST_DRIVER "595.45.04"

// The hidden GPUs give the same statuses on every machine.
static outcome run_with_driver(const char *version, const char *environment, const char *name) {
  if (access(text(".deps/drivers/%s/libcuda.so.1", version), R_OK) != 0)
    cr_skip_test("needs the driver library %s, from `tools/fetch.sh drivers`", version);
  return expect_status(
      run("LD_LIBRARY_PATH=.deps/drivers/%s:$LD_LIBRARY_PATH CUDA_VISIBLE_DEVICES= "
          "ASAN_OPTIONS=detect_leaks=0 %s $BUILD/programs/driver_log.c %s",
          version, environment, name),
      0);
}

Test(driver_log, log_of_any_length_overflows_no_buffer) {
  for_each(version, OLDEST_DRIVER, NEWEST_DRIVER)
    for_each(failure_count, "0", "2", "3", "6", "11", "12", "49", "50", "99", "100", "1000") {
      const char *err =
          run_with_driver(version, text("FAILURE_COUNT=%s", failure_count), "unchecked_failures")
              .err;
      expect_has(err, "cuInit(1) failed in scenario_unchecked_failures: CUDA_ERROR_INVALID_VALUE "
                      "[Code = 1]\n  host H, pid P\n");
      expect_has(err, "cuInit(0) failed in scenario_unchecked_failures: ");
      if (!strcmp(version, NEWEST_DRIVER)) expect_count(err, "Invalid flags", 1);
    }
}

// The oldest driver logs no reason for this call.
Test(driver_log, each_thread_gets_its_own_reason) {
  run_with_driver(NEWEST_DRIVER, "", "another_thread_fails_before_the_check");
}

Test(driver_log, truncated_reason_is_shown_without_the_next_entry) {
  const char *err = run_with_driver(NEWEST_DRIVER, "CUDA_DEVICE_MODALITY=[1]$(printf %0400d 0)",
                                    "first_driver_call")
                        .err;
  expect_has(err, "\n  the driver's log says: Invalid CUDA_DEVICE_MODALITY value \"[1]000");
  expect_has(err, "0000\n");
  expect_lacks(err, "Returning");
}

Test(driver_log, reason_is_shown_for_a_runtime_that_is_newer_than_the_driver) {
  need("echo '#include <cuda_runtime_api.h>\nCUDART_VERSION' | cc -E - | tail -1 | grep -v ^12",
       "a runtime of CUDA 13 or later");
  const char *err = run_with_driver(OLDEST_DRIVER, "", "first_runtime_call").err;
  for_each(part, "cudaErrorInsufficientDriver", "\n  cudart's last message", ": 12090 < 1")
    expect_has(err, part);
}

Test(driver_log, emulator_dumps_as_the_driver_does) {
  const char *emulated =
      succeeds("LD_LIBRARY_PATH=$STAND_IN_LIB:$LD_LIBRARY_PATH ASAN_OPTIONS=detect_leaks=0 "
               "$BUILD/programs/driver_log.c dump_properties")
          .out;
  expect_has(emulated, "truncated: status 0, written 1, overflow 1, notice 1, own thread 1");
  for_each(version, OLDEST_DRIVER, NEWEST_DRIVER) {
    const char *expected = run_with_driver(version, "", "dump_properties").out;
    expect_text(emulated, expected);
  }
}
