// Kernels whose asserts fail. `make test` runs these on the stand-in, and `make test-gpu` on a GPU.
#include "back_end.h"

#include <cuvet/criterion.h>

static void need_back_end(void) {
  if (on_gpu()) cuvet_criterion_init(), cuvet_criterion_need_device();
}
TestSuite(device, .init = need_back_end);

#define each_build(program) \
  for_each(program, "kernels.cu", "kernels.cu.call_free", "kernels.cu.rdc")

// The matrix sets this, for programs built for sm_60.
static bool has_one_reporter(void) { return getenv("BEFORE_SM_70"); }

// Each report is whole if `ending` stands once for each. Returns how many there are.
static int expect_printed(outcome got, const char *ending) {
  expect_trap(got);
  const int reports = count(got.out, "Assertion failed: '");
  expect_that(got, reports >= 1 && reports <= (has_one_reporter() ? 1 : 8) &&
                       count(got.out, ending) == reports);
  return reports;
}

static bool met_at_the_barrier(outcome got) { return strstr(got.err, "barrier met"); }

// ---- Which threads print

#define ONE_THREAD \
  "kernel.cu:11: Assertion failed: 'threadIdx.x + 1024 * blockIdx.x != 1031'\n" \
  "  in void one_fails(others, volatile int *), block (1,0,0), thread (7,0,0)"

static void expect_one_thread(const char *name) {
  each_run(got, "", "kernels.cu", name) {
    expect_trap(got);
    expect_that(got, !strcmp(got.out, ONE_THREAD "\n  1031 vs 1031\n"));
    expect_that(got, strstr(got.err, "kernel.cu:11: void one_fails(others, volatile int *): "
                                     "block: [1,0,0], thread: [7,0,0] Assertion "
                                     "`threadIdx.x + 1024 * blockIdx.x != 1031` failed.\n"));
  }
}

Test(device, one_fails_and_the_rest_exit) { expect_one_thread("rest_exit"); }
Test(device, one_fails_and_the_rest_spin) { expect_one_thread("rest_spin"); }
Test(device, one_fails_and_the_rest_shuffle) { expect_one_thread("rest_shuffle"); }
Test(device, one_fails_and_the_rest_wait_at_a_barrier) { expect_one_thread("rest_at_barrier"); }

Test(device, a_whole_block_fails_in_every_form_and_meets_at_the_barrier) {
  int met = 0, full = 0; // a stall may rightly cost a run its barrier, or some of its reports
  each_run(got, "", "kernels.cu", "whole_block") {
    full += expect_printed(got, "), thread (") == 8;
    met += met_at_the_barrier(got);
  }
  if (has_one_reporter()) cr_expect_eq(met, 0);
  else
    cr_expect(full > seeds() / 2 && (on_gpu() || met > seeds() / 2), "%d full, %d met", full, met);
}

Test(device, many_blocks_print_at_most_eight_reports) {
  each_run(got, "", "kernels.cu", "many_blocks") {
    expect_printed(got, ",0,0)\n");
    expect_that(got, count(got.err, "` failed.\n") == 1);
  }
}

Test(device, a_block_that_fails_in_two_files_shares_the_count) {
  each_run(got, "", "kernels.cu.rdc", "two_files") expect_printed(got, ",0,0)\n");
}

Test(device, parts_of_different_blocks_do_not_make_a_whole) {
  for_each(name, "halves_of_two_blocks_along_x", "halves_of_two_blocks_along_y",
           "halves_of_two_blocks_along_z", "halves_of_two_grids")
    each_run(got, "", "kernels.cu", name) {
      expect_printed(got, ",0,0)\n");
      expect_that(got, !met_at_the_barrier(got));
    }
}

Test(device, a_straggler_never_splits_the_block) {
  each_run(got, "", "kernels.cu", "straggler") expect_printed(got, "x|end\n");
}

Test(device, slow_printers_are_waited_for) {
  for_each(name, "slow_printers", "late_slow_printer")
    each_run(got, "", "kernels.cu", name) {
      expect_printed(got, "x|end\n");
      if (!on_gpu()) expect_that(got, strstr(got.err, ": 0 unfinished, "));
    }
}

Test(device, a_record_that_another_file_has_begun_is_finished) {
  for_each(program, "kernels.cu", "kernels.cu.call_free")
    each_run(got, "WATCH=1", program, "slow_writer_in_another_file") {
      expect_trap(got);
      expect_that(got, count(got.err, "Assertion failed") == 1 &&
                           !strstr(got.err, "before its record was complete"));
    }
}

// ---- What is shown. These have one thread, so their seeds differ little.

Test(device, each_pair_of_types_is_shown) {
  static const struct {
    const char *name, *value;
  } types[] = {{"signed", "-5000000000"},
               {"unsigned", "18446744073709551615"},
               {"pointer", "0x1f0"},
               {"float", "0.100000001"},
               {"double", "0.10000000000000001"}};
  const int type_count = sizeof types / sizeof *types;
  for (int left = 0; left < type_count; left++)
    for (int right = 0; right < type_count; right++) {
      const char *environment =
          text("WATCH=1 LEFT=%s RIGHT=%s", types[left].name, types[right].name);
      const outcome got = on_device(left * type_count + right, environment, "kernels.cu", "pair");
      const char *line = text("\n  %s vs %s\n", types[left].value, types[right].value);
      expect_that(got, strstr(got.out, line) && strstr(got.err, line));
    }
}

static void expect_message(const char *name, const char *printed, const char *recorded) {
  each_build(program) {
    const outcome got = on_device(1, "WATCH=1", program, name);
    if (strstr(program, "call_free")) expect_that(got, !*got.out);
    else expect_that(got, strstr(got.out, text("thread (0,0,0)\n  %s\n", printed)));
    expect_that(got, strstr(got.err, text("device 0\n  %s\n  hint", recorded)));
  }
}

Test(device, messages_have_their_values_on_the_device_and_in_the_record) {
  expect_message("message_with_no_values", "100% bare", "100% bare");
  expect_message("message_with_narrow_values", "-7 q", "-7 q");
  expect_message("message_with_one_float", "2.5", "2.5");
  // The host does not follow a device's pointer.
  expect_message("message_with_seven_values", "-7 1099511627776 1 3 text -7 0.5",
                 "-7 1099511627776 1 3 %s -7 0.5");
}

Test(device, message_accepts_size_modifiers_that_device_printf_lacks) {
  const char *const expected = "1099511627776 of 0x10000000000, -7  -7|%zu jazz";
  expect_message("message_with_size_modifiers", expected, expected);
}

Test(device, a_template_shows_its_instantiation) {
  each_run(got, "WATCH=1", "kernels.cu", "instantiation")
    for_each(part, "Gemm<", "float", "64")
      expect_that(got, strstr(got.out, part) && strstr(got.err, part));
}

Test(device, comparisons_agree_with_the_plain_operators) {
  for_each(name, "all_pairs", "halves") expect_status(on_device(1, "", "compare.cu", name), 0);
}

// ---- The record

static void expect_recorded(const char *name, const char *record) {
  each_build(program)
    each_run(got, "WATCH=1", program, name) {
      expect_trap(got);
      expect_that(got, strstr(got.err, record) && count(got.err, "Assertion failed") == 1);
    }
}

Test(device, the_record_is_readable_after_the_trap) {
  expect_recorded("rest_exit",
                  ONE_THREAD ", device 0\n  1031 vs 1031\n  hint: a kernel failed this assert");
}
Test(device, the_record_names_the_thread) {
  expect_recorded("corner", ", block (1,2,3), thread (2,0,1), device 0\n  hint");
}
Test(device, another_file_records) {
  expect_recorded("another_file", "other.cu:20: Assertion failed: 'value < 0'");
}
Test(device, the_record_works_after_a_reset) { expect_recorded("after_reset", ONE_THREAD); }
Test(device, the_last_device_records) { expect_recorded("last_device", ONE_THREAD); }

Test(device, many_writers_leave_one_whole_record) {
  for_each(program, "kernels.cu", "kernels.cu.call_free")
    each_run(got, "WATCH=1", program, "many_blocks") {
      const char *at = strstr(got.err, "), thread (");
      const int rank = at ? atoi(at + strlen("), thread (")) : 0;
      const char *detail = rank % 3 == 0   ? ""
                           : rank % 3 == 1 ? text("  %d vs 0\n", rank)
                                           : text("  rank %d of 2.5\n", rank);
      expect_that(got, strstr(got.err, rank % 3 == 1 ? "'rank < 0'" : "'limit < 0'") &&
                           strstr(got.err, text("device 0\n%s  hint", detail)));
    }
}

Test(device, long_texts_are_cut_visibly) {
  each_run(got, "WATCH=1", "kernels.cu.call_free", "long_texts")
    for_each(part, "long.cu:12: Assertion failed: 'xxx", "xxx...'\n  in xxx",
             "xxx..., block (0,0,0)")
      expect_that(got, strstr(got.err, part));
}

Test(device, the_handler_gets_the_record) {
  each_run(got, "WATCH=1", "kernels.cu", "record_to_handler")
    expect_that(
        got,
        strstr(got.err, "kernel.cu|11|threadIdx.x + 1024 * blockIdx.x != 1031|1|7|1031|1031|0\n"));
}

Test(device, every_thread_that_fails_after_the_trap_shows_the_record) {
  each_run(got, "WATCH=1", "kernels.cu.call_free", "eight_threads_see_it")
    expect_that(got, count(got.err, ONE_THREAD) == 8);
}

Test(device, with_CUVET_CALL_FREE_an_assert_traps_without_a_record) {
  each_run(got, "", "kernels.cu.call_free", "rest_exit") {
    expect_trap(got);
    expect_that(got, strstr(got.err, "cuvet_watch") && !*got.out);
  }
}

// ---- Which call fails first after the trap

Test(device, a_call_that_does_not_synchronize_still_flushes_the_reports) {
  for_each(name, "malloc_sees_it_first", "cublas_sees_it_first")
    each_run(got, "", "kernels.cu", name) expect_printed(got, ",0,0)\n");
}

Test(device, the_reports_come_out_before_the_handler_runs) {
  each_run(got, "", "kernels.cu", "handler_leaves_at_once")
    expect_that(got, got.status == 0 && strstr(got.out, "Assertion failed"));
}

Test(device, the_reports_survive_an_uncaught_exception) {
  each_run(got, "", "kernels.cu", "exception_is_not_caught") expect_printed(got, ",0,0)\n");
}

// ---- Failures that are no assert

Test(device, an_illegal_address_lists_its_launch) {
  each_run(got, "", "kernels.cu", "illegal_address")
    for_each(part, "cudaErrorIllegalAddress", " writes, ", " passes\n")
      expect_that(got, got.status == ABORTED && strstr(got.err, part));
}

Test(device, checks_leave_a_capture_valid) {
  each_run(got, "WATCH=1", "kernels.cu", "capture_of_a_new_stream") expect_status(got, 0);
  each_run(got, "", "kernels.cu", "capture_of_the_per_thread_stream") expect_status(got, 0);
}

Test(device, a_handled_error_is_not_blamed_on_a_launch) {
  each_run(got, "", "kernels.cu", "out_of_memory_is_not_blamed")
    expect_that(got, got.status == 0 && !*got.err);
}

Test(device, a_skip_waits_for_the_work_in_flight) {
  expect_status(on_device(1, "", "kernels.cu", "out_of_memory_before_a_kernel_fails"), ABORTED);
  expect_status(run("%s/kernels.cu out_of_memory_while_a_kernel_passes", device_programs()),
                SKIPPED);
}

Test(device, reports_state_the_machines_facts) {
  const outcome got = on_device(1, "CUDA_VISIBLE_DEVICES=0", "kernels.cu", "facts");
  for_each(fact, " MiB free, of ", "\n  the driver sees ", "\n  CUDA_VISIBLE_DEVICES is 0\n",
           "\n  build for it with -arch=sm_", "\n  the driver supports CUDA 1")
    expect_that(got, strstr(got.err, fact));
  int major = 0, minor = 0;
  const char *version = strstr(got.err, "supports CUDA");
  if (version && sscanf(version, "supports CUDA %d.%d", &major, &minor) == 2 &&
      major * 100 + minor >= 1209)
    expect_that(got, strstr(strstr(got.err, "2048>>>"), "\n  the driver's log says: "));
}

Test(device, wgmma_multiplies_and_then_records) {
  if (!on_gpu()) cr_skip_test("needs a Hopper GPU, and `make test-gpu`");
  const outcome got = run("exec timeout 60 $BUILD/gpu/examples/wgmma");
  if (got.status == SKIPPED) cr_skip_test("%s", got.out);
  expect_trap(got);
  expect_that(got, !strcmp(got.out, "each sum is 64\n") && strstr(got.err, "640000 vs 65504"));
}
