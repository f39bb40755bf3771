// Device asserts, as far as their PTX and SASS show. Nothing here runs on a GPU.
#include "shell.h"

#include <stdlib.h>

#define SAMPLES " tests/samples/machine_code/"

// The flags that give gather.cu these checks in place of its own.
static const char *with(const char *sites) {
  write_file("sites.h", text("#define SITES %s\n", sites));
  return "-include $T/sites.h";
}

// These two expect the kernel, since a test of what code lacks would pass on no code at all.
static const char *ptx(const char *flags) {
  const char *code = succeeds("$CU -arch=sm_80 %s -ptx" SAMPLES "gather.cu -o -", flags).out;
  expect_has(code, ".entry gather");
  return code;
}

static const char *sass(const char *sample, const char *flags) {
  const char *code =
      succeeds(
          "$CU -arch=sm_90 %s -cubin" SAMPLES
          "%s.cu -o $T/a.cubin && cuobjdump -sass -fun gather $T/a.cubin | grep -E '^ +/\\*' | grep -v NOP",
          flags, sample)
          .out;
  cr_assert(strstr(code, "STG"), "no store in:\n%.5000s", code);
  return code;
}

// Reads what `-Xptxas -v` prints.
static void expect_no_stack_and_no_spill(const char *log) {
  const int functions = count(log, "bytes stack frame");
  cr_expect(functions > 0, "%s", log);
  expect_count(log, " 0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads", functions);
}

Test(machine_code, every_form_shares_one_barrier_and_one_trap) {
  const char *code = ptx("");
  expect_count(code, "bar.sync", 1);
  expect_count(code, "trap;", 1);
  expect_lacks(code, "globaltimer"); // which PTX leaves unspecified under JIT
  expect_count(code, "__assertfail,", 1);
}

// A system-wide fence would turn the kernel's RED instructions into ATOM.
Test(machine_code, second_release_store_precedes_the_trap) {
  for_each(mode, "", "-DCUVET_CALL_FREE") {
    const char *code = ptx(mode);
    expect_count(code, "st.release.sys", 3); // the line, and the state twice
    expect_lacks(code, "membar");
  }
}

// The benchmark's comparison, on a scatter-add, loops of variable length and a loaded value's
// store.
Test(machine_code, passing_assert_has_no_more_stalls_and_no_less_unrolling_than_the_native_one) {
  expect_text(succeeds("tests/bench/parity.py sm_90 coalesced.cu").out, "10 kernels compared\n");
}

Test(slow_machine_code, passing_assert_is_no_worse_than_the_native_one_in_any_benchmark_kernel) {
  expect_text(succeeds("tests/bench/parity.py sm_90 indexing.cu serving.cu").out,
              "126 kernels compared\n");
}

#define WITH_RDC "-rdc=true -dlink" SAMPLES "helper.cu"

static void build_launch_bounds(const char *architecture, const char *flags) {
  succeeds("$CU -arch=%s %s" SAMPLES "launch_bounds.cu -o $T/a.o", architecture, flags);
}

Test(machine_code, any_launch_bounds_that_the_native_assert_takes_build) {
  for_each(flags, "-cubin", WITH_RDC) build_launch_bounds("sm_90", flags);
}

Test(slow_machine_code, launch_bounds_build_with_other_flags_and_for_sm_80) {
  for_each(flags, "-cubin", WITH_RDC) build_launch_bounds("sm_80", flags);
  for_each(architecture, "sm_80", "sm_90")
    for_each(flags, "-G -DONLY_WIDE " WITH_RDC,
             "-DCUVET_CALL_FREE -Xptxas -func-maxrregcount=32 " WITH_RDC)
      build_launch_bounds(architecture, flags);
}

// Of its 24 registers, a warp can use R0 to R21.
static void expect_24_registers(const char *architecture) {
  for_each(mode, "", "-DCUVET_CALL_FREE")
    for_each(forms, "-DONE_COMPARISON", "") {
      const char *highest =
          succeeds(
              "$CU -arch=sm_%s %s %s -cubin tests/programs/warp_specialized.cu -o $T/a.cubin &&"
              "nvdisasm -c $T/a.cubin >$T/sass && grep -q DEALLOC $T/sass && grep -oE '\\bR[0-9]+' $T/sass | tr -d R | sort -n | tail -1",
              architecture, mode, forms)
              .out;
      cr_expect(atoi(highest) > 0 && atoi(highest) <= 21, "sm_%s %s %s: R%s", architecture, mode,
                forms, highest);
    }
}

Test(machine_code, a_shrunk_warp_stays_within_its_registers) { expect_24_registers("90a"); }
Test(slow_machine_code, a_shrunk_warp_stays_within_its_registers_on_sm_100a) {
  expect_24_registers("100a");
}

Test(machine_code, a_gather_with_bounds_has_no_branch_between_its_loads) {
  for_each(flags, "", "-DCUVET_CALL_FREE -DNDEBUG") {
    const char *code = sass("unrolled", flags);
    const char *before_store = text("%.*s", (int)(strstr(code, "STG") - code), code);
    cr_expect(count(before_store, "LDG") >= 16 && count(before_store, "BRA") <= 1 &&
                  strstr(code, "TRAP"),
              "%.5000s", code);
  }
}

Test(machine_code, with_CUVET_OPTIX_there_is_no_barrier) {
  const char *code = ptx("-DCUVET_OPTIX -rdc=true");
  for_each(part, "bar.", "barrier", "__assertfail", ".shared", "shfl", "vote")
    expect_lacks(code, part);
  for_each(part, "vprintf", "trap;") expect_has(code, part);
}

Test(machine_code, each_file_keeps_the_variable_that_watch_sets) {
  for_each(flags, "", "-rdc=true") {
    const char *symbols = succeeds("$CU -arch=sm_80 %s" SAMPLES
                                   "{gather,watches}.cu -o $T/a && cuobjdump -symbols $T/a",
                                   flags)
                              .out;
    cr_expect_eq(count(symbols, "cuvet_this_module_state_"), 2, "%s", symbols);
  }
}

Test(machine_code, NDEBUG_leaves_the_same_code_as_no_asserts) {
  const char *bare = sass("gather", "-DWITHOUT_KIT -DSITES=");
  for_each(flags, "-DNDEBUG", "-DNDEBUG -DCUVET_CALL_FREE") {
    const char *stripped = sass("gather", flags);
    expect_text(stripped, bare);
  }
  expect_has(sass("gather", text("-DNDEBUG %s", with("CUVET_REQUIRE(i < n)"))), "TRAP");
}

Test(machine_code, assert_stays_ours_after_other_headers) {
  const char *const sites = with("assert(i < n)");
  const char *code = ptx(text("%s -DLATER_HEADERS -Xcompiler=-w", sites));
  expect_has(code, "cuvet_handle_assert");
  expect_count(code, "__assertfail,", 1); // the handler's own call
  expect_lacks(ptx(text("%s -DLATER_HEADERS -DNDEBUG", sites)), "trap;");
  expect_has(ptx(text("%s -DASSERTS_AGAIN -DNDEBUG", sites)), "cuvet_handle_assert");
}

static void expect_libcs_function_is_replaced(const char *flags) {
  const char *code =
      succeeds("nvcc -Iinclude %s -c" SAMPLES "redeclares.cu -o $T/a.o && cuobjdump -ptx $T/a.o",
               flags)
          .out;
  expect_has(code, "cuvet_handle_assert");
  expect_count(code, "__assertfail,", 1);
}

Test(machine_code, headers_may_redeclare_and_call_libcs_function) {
  expect_libcs_function_is_replaced("-DNDEBUG");
}
Test(slow_machine_code, cccls_own_assertions_may_call_libcs_function) {
  expect_libcs_function_is_replaced("-DCCCL_ENABLE_ASSERTIONS");
}

Test(machine_code, with_CUVET_KEEP_ASSERT_assert_stays_native) {
  const char *code = ptx(text("%s -DCUVET_KEEP_ASSERT", with("assert(i < n)")));
  expect_has(code, "__assertfail");
  expect_lacks(code, "cuvet_handle_assert");
}

Test(machine_code, asserts_fit_constexpr_and_host_device_functions) {
  succeeds("$CU -c" SAMPLES "constexpr.cu -o $T/a.o");
}

Test(machine_code, halves_compare_under_pytorchs_flags) {
  succeeds(
      "$CU -D__CUDA_NO_{HALF_OPERATORS,HALF_CONVERSIONS,BFLOAT16_CONVERSIONS,HALF2_OPERATORS}__ --expt-relaxed-constexpr -c" SAMPLES
      "halves.cu -o $T/a.o");
}

Test(machine_code, with_CUVET_CALL_FREE_there_is_no_call_and_no_stack) {
  for_each(flags, "", "-rdc=true") {
    const outcome got = succeeds("$CU -arch=sm_90 -DCUVET_CALL_FREE %s -Xptxas -v -cubin" SAMPLES
                                 "gather.cu -o $T/a.cubin && cuobjdump -sass $T/a.cubin",
                                 flags);
    expect_no_stack_and_no_spill(got.err);
    for_each(part, "CALL.ABS", "STL", " BAR.")
      cr_expect(!strstr(got.out, part), "%s with '%s'", part, flags);
    expect_has(got.out, "TRAP");
  }
}

Test(machine_code, with_CUVET_CALL_FREE_a_wgmma_pipeline_stays_whole) {
  const char *const build =
      "nvcc -Iinclude -arch=sm_90a -Xptxas -v -cubin examples/wgmma.cu -o $T/a.cubin";
  expect_has(succeeds("%s", build).err, "C7510");
  for_each(flags, "", "-rdc=true") {
    const outcome got =
        succeeds("%s -DCUVET_CALL_FREE %s && cuobjdump -sass $T/a.cubin", build, flags);
    for_each(part, "HGMMA", "TRAP") expect_has(got.out, part);
    expect_lacks(got.err, "C7510");
  }
}

Test(machine_code, a_guard_keeps_a_wgmma_pipeline_whole_and_never_prints_waits_or_traps) {
  for_each(flags, "", "-rdc=true") {
    const outcome got = succeeds("$CU -arch=sm_90a %s -Xptxas -v -cubin" SAMPLES
                                 "guarded_wgmma.cu -o $T/a.cubin && cuobjdump -sass $T/a.cubin",
                                 flags);
    expect_lacks(got.err, "C75");
    expect_no_stack_and_no_spill(got.err);
    for_each(part, "HGMMA", "ATOM") expect_has(got.out, part);
    for_each(part, "CALL.ABS", "NANOSLEEP", "TRAP", " BAR.")
      cr_expect(!strstr(got.out, part), "%s with '%s'", part, flags);
  }
}

Test(machine_code, a_comparison_keeps_its_operands_types) {
  const char *code = sass(
      "gather",
      with(
          "CUVET_ASSERT_CMP(i, <, n); CUVET_ASSERT_CMP(*x, <=, 1); CUVET_ASSERT_CMP(threadIdx.x, <, n)"));
  for_each(part, "ISETP", "FSETP", "TRAP") expect_has(code, part);
  for_each(part, "DSETP", "I2F") expect_lacks(code, part);
}

Test(machine_code, no_form_needs_a_stack) {
  const char *const sites = with(
      "assert(i >= 0); CUVET_ASSERT_CMP(i, <, n); CUVET_ASSERT_MSG(i != 5, \"%d %d %g\", i, n, *x)");
  for_each(flags, "", "-DCUVET_CALL_FREE") {
    const char *log =
        succeeds("$CU -arch=sm_90 %s %s -Xptxas -v -cubin" SAMPLES "gather.cu -o $T/a.cubin", sites,
                 flags)
            .err;
    expect_no_stack_and_no_spill(log);
  }
}

// The benchmark's cross-entropy has launch bounds of 32 registers, and two forms.
Test(machine_code, a_guard_makes_no_kernel_of_a_server_spill) {
  const char *log =
      succeeds(
          "nvcc -Iinclude -arch=sm_90 -DFORM_guard -Xptxas -v -cubin tests/bench/serving.cu -o $T/a.cubin")
          .err;
  expect_has(log, "cross_entropy");
  expect_count(log, " 0 bytes spill stores", count(log, "bytes spill stores"));
}

Test(machine_code, a_passing_thread_neither_loads_the_devices_record_nor_stores_a_message) {
  const char *code =
      succeeds(
          "$CU -arch=sm_90 -cubin examples/guard.cu -o $T/a.cubin && cuobjdump -sass $T/a.cubin")
          .out;
  const char *passing = text("%.*s", (int)(strstr(code, "EXIT") - code), code);
  expect_count(passing, " LDG", 2); // the index and the element
  expect_count(passing, " ST", 1);
  expect_lacks(passing, " LD.");
}

// Whatever ptxas does with larger kernels, only the failure's own function may refer to the record.
Test(machine_code, no_kernel_refers_to_the_devices_record) {
  const char *kernels =
      succeeds("nvcc -Iinclude -arch=sm_90 -DFORM_message -ptx tests/bench/coalesced.cu -o - |"
               "sed -n '/\\.entry/,/^}/p'")
          .out;
  expect_has(kernels, "cuvet_begin_guard_record_");
  expect_lacks(kernels, "cuvet_this_module_state_");
}

Test(machine_code, nvrtc_needs_only_the_include_path) {
  use_sample("machine_code/gather.cu", "a.cu");
  succeeds("$C tests/programs/nvrtc.c -lnvrtc -o $T/nvrtc");
  const char *code =
      succeeds("ASAN_OPTIONS=detect_leaks=0 $T/nvrtc -Iinclude -arch=compute_80 <$T/a.cu").out;
  for_each(part, "cuvet_handle_assert", "vprintf", "bar.sync", "trap;") expect_has(code, part);
  expect_count(code, "__assertfail,", 1);
  code =
      succeeds("ASAN_OPTIONS=detect_leaks=0 $T/nvrtc -Iinclude -arch=compute_80 -DNDEBUG <$T/a.cu")
          .out;
  expect_has(code, ".entry gather");
  expect_lacks(code, "trap;");
}
