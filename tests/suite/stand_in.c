// The stand-in device's own rules, and cuvet under each answer that a GPU might give.
#include "back_end.h"

enum { BROKE_A_RULE = 70 };

Test(stand_in, a_partial_barrier_or_a_hang_fails_with_its_seed) {
  const char *err =
      expect_status(on_stand_in("STAND_IN_SEED=41", "launches.cu", "partial_barrier"), BROKE_A_RULE)
          .err;
  for_each(part, "a barrier that the rest do not reach", "STAND_IN_SEED=41") expect_has(err, part);
  expect_has(expect_status(on_stand_in("", "launches.cu", "hang"), BROKE_A_RULE).err, "a hang");
}

Test(stand_in, a_trap_loses_the_printf_that_it_cuts) {
  int lost = 0;
  each_run(got, "", "launches.cu", "cut_printf")
    lost += !*got.out && strstr(got.err, "1 unfinished");
  cr_expect_gt(lost, seeds() / 2);
}

Test(stand_in, a_seed_replays_its_schedule) {
  const char *first = on_device(3, "", "kernels.cu", "whole_block").out;
  expect_text(on_device(3, "", "kernels.cu", "whole_block").out, first);
  cr_expect_str_neq(on_device(5, "", "kernels.cu", "whole_block").out, first);
}

Test(stand_in, names_an_instruction_that_it_lacks) {
  use_sample("stand_in/rare_instruction.cu", "a.cu");
  expect_has(expect_status(run("nvcc $T/a.cu $FOR_STAND_IN -o $T/a && $T/a"), BROKE_A_RULE).err,
             "the instruction popc.b32 is not implemented");
}

Test(stand_in, computes_what_the_cpu_does) {
  for_each(name, "structs", "many_parameters", "division", "bits", "rounding", "predicates",
           "small_floats", "exponentials", "globals", "paged_read", "expert_gather",
           "cross_entropy")
    expect_status(on_stand_in("", "instructions.cu", name), 0);
}

Test(stand_in, a_division_by_zero_breaks_a_rule) {
  expect_has(
      expect_status(on_stand_in("", "instructions.cu", "division_by_zero"), BROKE_A_RULE).err,
      "a division by zero");
}

Test(stand_in, copies_and_memsets_wait_their_turn_in_a_stream_or_graph) {
  for_each(name, "copies", "graph") expect_status(on_stand_in("", "instructions.cu", name), 0);
}

// The stand-in runs every thread of a warp in turn, so only the machine code can show this.
Test(stand_in, the_tests_delay_lets_the_rest_of_its_warp_run) {
  write_file("a.cu", "#include <cuvet.h>\n#include \"device_scenario.h\"\n"
                     "__global__ void waits() { delay(for_long); }\n");
  expect_has(
      succeeds(
          "nvcc -Iinclude -Itests/programs -arch=sm_75 -cubin $T/a.cu -o $T/a.cubin && cuobjdump -sass -fun _Z5waitsv $T/a.cubin")
          .out,
      "NANOSLEEP");
}

Test(stand_in, the_trap_comes_as_soon_as_the_report_is_whole) {
  for_each(program, "kernels.cu", "kernels.cu.call_free", "kernels.cu.rdc") {
    int prompt = 0;
    each_run(got, "WATCH=1", program, "rest_spin")
      prompt += atoi(strstr(got.err, "died after ") + 11) < 50;
    cr_expect_gt(prompt, seeds() * 3 / 4, "%s", program);
  }
}

Test(stand_in, the_trap_does_not_wait_for_a_stuck_printer) {
  for (int seed = 1; seed <= seeds(); seed++) {
    const outcome got = on_stand_in(text("STAND_IN=trace,stuck_printer STAND_IN_SEED=%d", seed),
                                    "kernels.cu", "whole_block");
    const char *trace = strstr(got.err, ": 1 unfinished, barrier unused, died after ");
    expect_that(got, trace && atoi(strstr(trace, "after ") + 6) < 1530);
  }
}

Test(stand_in, reports_survive_an_uncaught_exception_if_the_driver_does_not_flush) {
  const outcome got =
      on_stand_in("STAND_IN=unflushed_stdout", "kernels.cu", "exception_is_not_caught");
  expect_has(got.out, "Assertion failed");
}

Test(stand_in, the_number_of_reports_is_an_option) {
  succeeds("$CU -DCUVET_MAX_REPORTS=2 -DCUVET_OPTIX examples/trap.cu $FOR_STAND_IN -o $T/a");
  const outcome got = run("STAND_IN=trace $T/a all");
  expect_that(got, count(got.out, "Assertion failed") == 2 && strstr(got.err, "barrier unused") &&
                       strstr(got.err, "[Code = 719]"));
}

Test(stand_in, files_that_differ_in_mode_keep_their_own_room_for_arguments) {
  const char *names =
      succeeds(
          "for mode in '' -DCUVET_CALL_FREE; do $CU -arch=sm_80 -rdc=true $mode -cubin tests/samples/machine_code/gather.cu -o $T/a.cubin && "
          "cuobjdump -symbols $T/a.cubin || exit; done | awk '$NF ~ /^_ZZ.*cuvet_get_arguments_/ {print $NF}' | sort -u")
          .out;
  expect_count(names, "\n", 2);
}

Test(stand_in, the_report_is_useful_whatever_a_gpu_answers) {
  for (int answers = 0; answers < 8; answers++)
    for_each(name, "malloc_sees_it_first", "cublas_sees_it_first") {
      const bool is_silent = answers & 1, is_lost = answers & 2;
      const outcome got =
          on_stand_in(text("WATCH=1 STAND_IN=%s,%s,%s", is_silent ? "silent_dead_sync" : "",
                           is_lost ? "lost_records" : "", answers & 4 ? "blind_probe" : ""),
                      "kernels.cu", name);
      expect_that(got, got.status == ABORTED && strstr(got.err, "[Code = 710]") &&
                           strstr(got.err, "the process must restart"));
      expect_that(got, !strstr(got.out, "kernel.cu:20: ") == is_silent &&
                           !strstr(got.err, "  kernel.cu:20: ") == is_lost);
    }
}
