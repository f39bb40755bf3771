// Kind, hint and verdict for each state of a machine, with no driver at all.
#include "shell.h"

#include <cuvet.h>

#define LOADED .driver = CUVET_DRIVER_LOADED_
#define WORKS LOADED, .devices = 2
#define ABSENT .driver = CUVET_DRIVER_ABSENT_
#define DEAD .context = CUVET_CONTEXT_DEAD_

enum { FAILS, SKIPS };

static const struct {
  const char *status;
  cuvet_machine_ machine;
  cuvet_kind kind;
  int verdict;
  const char *hint; // a part of it, or "" if there must be none
} cases[] = {
    {"cudaErrorMemoryAllocation", {WORKS}, CUVET_KIND_NO_MEMORY, SKIPS, "less memory"},
    {"cudaErrorMemoryAllocation", {0}, CUVET_KIND_NO_MEMORY, SKIPS, "less memory"},
    {"CUBLAS_STATUS_ARCH_MISMATCH", {WORKS}, CUVET_KIND_NO_FEATURE, SKIPS, "lacks"},
    {"cudaErrorInvalidValue", {WORKS}, CUVET_KIND_FAILED, FAILS, "each pointer"},
    // The context
    {"cudaErrorMemoryAllocation", {WORKS, DEAD}, CUVET_KIND_STICKY, FAILS, "must restart"},
    {"cudaErrorIllegalAddress", {WORKS, DEAD}, CUVET_KIND_STICKY, FAILS, "compute-sanitizer"},
    {"cudaErrorIllegalAddress", {WORKS}, CUVET_KIND_STICKY, FAILS, "compute-sanitizer"},
    {"cudaErrorMemoryAllocation",
     {WORKS, .context = CUVET_CONTEXT_UNKNOWN_},
     CUVET_KIND_NO_MEMORY,
     FAILS,
     "less memory"},
    // A watched assert
    {"CUFFT_ALLOC_FAILED",
     {WORKS, .has_failed_assert = true},
     CUVET_KIND_STICKY,
     FAILS,
     "this assert"},
    {"CUFFT_ALLOC_FAILED",
     {WORKS, DEAD, .has_failed_assert = true},
     CUVET_KIND_STICKY,
     FAILS,
     "this assert"},
    // No device, by the driver's own word
    {"cudaErrorInsufficientDriver", {ABSENT}, CUVET_KIND_NO_DEVICE, SKIPS, "install"},
    {"CUFFT_INTERNAL_ERROR", {ABSENT}, CUVET_KIND_NO_DEVICE, SKIPS, "install"},
    {"CUFFT_INTERNAL_ERROR",
     {LOADED, .start_status = 100},
     CUVET_KIND_NO_DEVICE,
     SKIPS,
     "nvidia-smi"},
    {"CUFFT_INTERNAL_ERROR", {LOADED, .start_status = 34}, CUVET_KIND_NO_DEVICE, SKIPS, "stub"},
    {"CL_DEVICE_NOT_FOUND", {WORKS}, CUVET_KIND_NO_DEVICE, SKIPS, "clinfo"},
    // A device, or a driver that does not work
    {"cudaErrorNoDevice", {WORKS}, CUVET_KIND_FAILED, FAILS, ""},
    {"CUFFT_INTERNAL_ERROR", {WORKS}, CUVET_KIND_FAILED, FAILS, "plan"},
    {"cudaErrorInsufficientDriver", {WORKS}, CUVET_KIND_NO_DEVICE, FAILS, "update"},
    {"cudaErrorInsufficientDriver",
     {.driver = CUVET_DRIVER_UNREACHABLE_, .load_error = "too many open files"},
     CUVET_KIND_NO_DEVICE,
     FAILS,
     ""},
    {"cudaErrorInsufficientDriver",
     {.driver = CUVET_DRIVER_UNREACHABLE_},
     CUVET_KIND_NO_DEVICE,
     FAILS,
     "compare nvidia-smi"},
    {"cudaErrorNoDevice",
     {LOADED, .start_status = 803},
     CUVET_KIND_NO_DEVICE,
     FAILS,
     "kernel module"},
    {"CUFFT_INTERNAL_ERROR",
     {LOADED, .start_status = 802},
     CUVET_KIND_FAILED,
     FAILS,
     "fabricmanager"},
};

Test(diagnosis, goes_by_the_row_and_the_machine) {
  for (size_t i = 0; i < CUVET_COUNT_(cases); i++) {
    cuvet_library library;
    int code;
    cr_assert(cuvet_find(cases[i].status, &library, &code));
    const cuvet_diagnosis_ found =
        cuvet_diagnose_(cuvet_look_up_(library, code), &cases[i].machine);
    const bool hint_fits = *cases[i].hint ? !!strstr(found.hint, cases[i].hint) : !*found.hint;
    cr_expect(found.kind == cases[i].kind && found.may_skip == cases[i].verdict && hint_fits,
              "case %zu: kind %d, may skip %d, %s", i, found.kind, found.may_skip, found.hint);
  }
}

Test(diagnosis, a_context_is_dead_only_for_an_answer_that_is_known_to_mean_it) {
  static const int answers[][7] = {[CUVET_CONTEXT_ALIVE_] = {0, 2, 3, 201, 600, 709, 900},
                                   [CUVET_CONTEXT_UNKNOWN_] = {1, 4, 46, 304, 500, 800, 12345},
                                   [CUVET_CONTEXT_DEAD_] = {214, 220, 700, 710, 715, 719, 999}};
  for (unsigned state = 0; state < CUVET_COUNT_(answers); state++)
    for (size_t i = 0; i < CUVET_COUNT_(*answers); i++)
      cr_expect_eq(cuvet_context_state_for_(answers[state][i]), state, "%d", answers[state][i]);
}
