// Guards, on the host and on a device. The scenarios check most of it themselves.
#include "back_end.h"

#define each_device_build(program) for_each(program, "guards.cu", "guards.cu.fast", "guards.cu.rdc")

// What the scenario `forms` prints. `thread` ends each function's line.
static void expect_forms(outcome got, const char *thread) {
  expect_status(got, 0);
  static const char *const failures[][3] = {
      {"4 ", "12: Assertion failed: '0 <= counted(calls, i) < counted(calls, 4)'", "  -9 vs 4\n"},
      {"14 ", "13: Assertion failed: 'isfinite(1 / (x + static_cast<float>(counted(calls, 0))))'",
       "  inf\n"},
      {"114 ", "14: Assertion failed: 'counted(calls, sign) > 0'", ""}};
  const char *rest = got.out;
  for (int i = 0; i < 3 && rest; i++) {
    expect_that(got, !strncmp(rest, failures[i][0], strlen(failures[i][0])));
    const char *end = text("cuvet_record*)%s\n%s\n", thread, failures[i][2]);
    if (*thread) end = text("cuvet_record *)%s\n%s\n", thread, failures[i][2]);
    rest = strstr(
        rest,
        text(
            "cuvet_take(record) failed in taken: a guard [Code = -1]\n  host H, pid P\n  guard.cu:%s\n  in void three_forms(",
            failures[i][1]));
    if (rest && (rest = strstr(rest, end))) rest += strlen(end);
  }
  expect_that(got, rest && !strcmp(rest, "1114 \n") && !*got.err);
}

static void expect_abort(outcome got, const char *condition, const char *values) {
  expect_that(got, got.status == ABORTED && strstr(got.err, condition) && strstr(got.err, values));
}

// ---- On the host

Test(guards, each_form_yields_its_verdict_and_the_first_failure_stays) {
  for_each(program, "guards.cxx", "guards.cxx.ndebug") expect_forms(scenario(program, "forms"), "");
}

Test(guards, in_is_right_for_every_pair_of_integer_types) {
  expect_status(scenario("guards.cxx", "all_pairs"), 0);
}

Test(guards, finite_is_right_for_every_sort_of_real) {
  for_each(program, "guards.cxx", "guards.cxx.fast") expect_status(scenario(program, "reals"), 0);
}

Test(guards, take_constants_and_volatile_operands) {
  expect_status(scenario("guards.cxx", "constants_and_volatiles"), 0);
}

Test(guards, the_handler_gets_the_record) {
  expect_text(expect_status(scenario("guards.cxx", "to_handler"), ABORTED).out,
              "guard.cu|13|7ff0000000000000|1\n");
}

Test(guards, an_unzeroed_record_fails_and_two_takes_keep_their_own_failures) {
  for_each(name, "never_zeroed", "two_takes") expect_status(scenario("guards.cxx", name), 0);
}

Test(guards, an_unfinished_record_fails_one_take_and_is_not_shown) {
  const char *err = expect_status(scenario("guards.cxx", "unfinished"), 0).err;
  expect_count(err, "synchronize before you take the record", 1);
  expect_lacks(err, "half.cu");
}

Test(guards, threads_that_share_a_guard_leave_one_whole_failure) {
  expect_status(scenario("guards.cxx", "threads_share_a_guard"), 0);
}

Test(guards, failure_with_no_record_does_not_fault) {
  expect_status(scenario("guards.cxx", "null_record"), 0);
}

Test(guards, failure_in_a_helper_names_the_function_that_declared_the_guard) {
  expect_status(scenario("guards.cxx", "failure_in_a_helper"), 0);
}

Test(guards, the_forms_take_a_bounds_scope) {
  expect_abort(scenario("guards.cxx", "in_fails_in_bounds"), "'0 <= i < 2'", "\n  2 vs 2\n");
  expect_abort(scenario("guards.cxx", "finite_fails_in_bounds"), "'isfinite(x)'", "\n  inf\n");
  expect_abort(scenario("guards.cxx", "expect_fails_in_bounds"), "'x < 2'", "\n  host H");
}

Test(guards, taking_an_empty_record_makes_no_cuda_call) {
  expect_status(on_stand_in("", "runtime.c", "empty_take_calls_nothing"), 0);
}

// ---- On a device

Test(device, guards_yield_their_verdicts_and_keep_the_first_failure) {
  each_device_build(program)
      expect_forms(on_device(1, "", program, "forms"), ", block (0,0,0), thread (0,0,0)");
}

Test(device, guards_are_right_for_every_pair_of_integer_types) {
  each_run(got, on_gpu() ? "SAMPLE=4" : "SAMPLE=60", "guards.cu", "all_pairs")
    expect_status(got, 0);
}

Test(device, guards_are_right_for_every_sort_of_real) {
  for_each(program, "guards.cu", "guards.cu.fast")
    each_run(got, "", program, "reals") expect_status(got, 0);
}

Test(device, guards_take_constants_and_volatile_halves) {
  expect_status(on_device(1, "", "guards.cu", "constants_and_volatiles"), 0);
}

Test(device, guards_hold_with_many_streams_a_shared_record_a_graph_and_a_copy) {
  each_device_build(program) for_each(name, "streams", "graph", "record_on_the_device")
      each_run(got, "", program, name) expect_status(got, 0);
}

Test(device, guards_of_a_million_threads_leave_one_whole_record) {
  expect_status(on_device(1, "BLOCKS=32768", "guards.cu", "a_crowd_fails"), 0);
  each_run(got, "BLOCKS=20", "guards.cu", "a_crowd_fails") expect_status(got, 0);
}

Test(device, guards_records_may_be_unzeroed_or_taken_two_at_a_time) {
  for_each(name, "never_zeroed", "two_takes") expect_status(on_device(1, "", "guards.cu", name), 0);
}

Test(device, guards_name_the_kernel_that_called_a_helper) {
  each_device_build(program) expect_status(on_device(1, "", program, "failure_in_a_helper"), 0);
}

Test(device, guards_keep_each_blocks_record_exact) {
  each_run(got, "", "guards.cu", "record_for_each_block") expect_status(got, 0);
}

Test(device, guards_forms_drop_a_store_in_a_bounds_scope_too) {
  expect_abort(on_device(0, "WATCH=1", "guards.cu", "in_fails_in_bounds"), "'0 <= i < 2'",
               "\n  2 vs 2\n");
  const outcome got = on_device(1, "WATCH=1", "guards.cu", "finite_fails_in_bounds");
  expect_abort(got, "'isfinite(x)'", "\n  inf\n");
  expect_that(got, strstr(got.out, "thread (0,0,0)\n  inf\n"));
  expect_abort(on_device(2, "WATCH=1", "guards.cu", "expect_fails_in_bounds"), "'x < 2'",
               "device 0\n  hint");
}
