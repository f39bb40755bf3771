// Runs a scenario that launches kernels: once on a GPU, or on the stand-in under each of many
// seeds.
#pragma once

#include "shell.h"

#include <stdlib.h>

static inline const char *setting(const char *name, const char *otherwise) {
  const char *value = getenv(name);
  return value ? value : otherwise;
}

static inline bool on_gpu(void) { return !strcmp(setting("BACK_END", ""), "gpu"); }
static inline int seeds(void) {
  const int wanted = on_gpu() ? 1 : atoi(setting("SEEDS", "20"));
  cr_assert(wanted > 0, "SEEDS must be a positive number, or no scenario runs");
  return wanted;
}

// The matrix names another build.
static inline const char *device_programs(void) {
  return setting("DEVICE_PROGRAMS", on_gpu() ? "$BUILD/gpu/programs" : "$BUILD/stand_in/programs");
}

// For a test that runs nvcc itself.
static inline const char *get_backend_flags(void) {
  return on_gpu() ? "-arch=native" : "$FOR_STAND_IN";
}

// A failed expectation shows the command, and so the seed.
static inline outcome on_device(int seed, const char *environment, const char *program,
                                const char *name) {
  const char *stand_in =
      on_gpu() ? "" : text("STAND_IN=trace%s STAND_IN_SEED=%d", seed % 2 ? "" : ",trap_715", seed);
  const outcome got = run_within(
      60, text("%s %s exec %s/%s %s", stand_in, environment, device_programs(), program, name));
  if (got.status == SKIPPED) cr_skip_test("%s%s", got.out, got.err);
  return expect_started(got);
}

#define each_run(got, ...) \
  for (int seed = 1; seed <= seeds(); seed++) \
    for (outcome got = on_device(seed, __VA_ARGS__); got.command; got.command = NULL)

#define expect_that(got, condition) \
  cr_expect(condition, "%s\nbroke `%s`:\n%.3000s%.3000s", (got).command, #condition, (got).out, \
            (got).err)

// A failed assert gives cudaErrorAssert. With -DCUVET_CALL_FREE, it gives a trap's status.
static inline void expect_trap(outcome got) {
  expect_status(got, ABORTED);
  if (strstr(got.command, "call_free") || strstr(got.command, "wgmma"))
    expect_that(got, strstr(got.err, "[Code = 719]") || strstr(got.err, "[Code = 715]"));
  else expect_that(got, strstr(got.err, "[Code = 710]"));
}
