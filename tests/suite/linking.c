// What the kit adds to a program, and how it works across files and shared libraries.
#include "shell.h"

#define PLAIN_C "cc -Iinclude"
#define PLAIN_CXX "c++ -xc++ -Iinclude"

Test(linking, the_handler_is_one_for_the_process) {
  use_sample("linking/failing_library.c", "library.c");
  use_sample("linking/three_libraries.c", "main.c");
  const outcome got = succeeds(
      "cd $T && $C -shared -fPIC -fvisibility=hidden -DNAME=in_c library.c -o libc1.so &&"
      "$CXX11 -shared -fPIC -fvisibility=hidden -DNAME=in_cxx library.c -o libc2.so &&"
      "$CU -shared -Xcompiler=-fPIC,-fvisibility=hidden -DNAME=in_cuda library.c -o libc3.so &&"
      "$C -I$OLDPWD -fvisibility=hidden main.c ./libc[123].so && ./a.out");
  expect_text(got.err, "");
}

Test(linking, a_plugin_shares_the_handler_with_rdynamic) {
  use_sample("linking/failing_library.c", "library.c");
  use_sample("linking/loads_a_plugin.c", "main.c");
  succeeds(
      "cd $T && $CXX11 -shared -fPIC -DNAME=go library.c -o plugin.so && $C -I$OLDPWD -rdynamic main.c -ldl && ./a.out");
}

Test(linking, a_library_clears_only_its_own_runtime) {
  // As with nvcc's static cudart, each library has a hidden runtime.
  use_sample("linking/own_runtime.c", "library.c");
  use_sample("linking/two_runtimes.c", "main.c");
  for_each(compiler, "$C", "$CXX11")
    succeeds(
        "cd $T && for name in first second; do "
        "%s -shared -fPIC -DNAME=$name library.c $LINK_STAND_IN -lcudart_static -o $name.so || exit; done &&"
        "$C main.c ./first.so ./second.so && ./a.out",
        compiler);
}

Test(linking, watch_covers_the_kernels_of_a_shared_library_until_it_is_unloaded) {
  succeeds(
      "$CU -shared -Xcompiler=-fPIC tests/programs/other_kernels.cu $FOR_STAND_IN -DCUVET_CALL_FREE -o $T/kernels.so");
  use_sample("linking/watches_a_library.c", "linked.c");
  expect_has(expect_status(run("cd $T && $C linked.c ./kernels.so && ./a.out"), ABORTED).err,
             "\n  other.cu:20: Assertion failed: 'value < 0'");

  use_sample("linking/takes_a_librarys_guard.c", "takes.c");
  expect_has(expect_status(run("cd $T && $C takes.c ./kernels.so && ./a.out"), ABORTED).err,
             "\n  5 vs 0\n");

  use_sample("linking/watches_a_plugin.c", "loads.c");
  const char *err =
      succeeds("cd $T && $C -rdynamic loads.c -ldl && ASAN_OPTIONS=detect_leaks=0 ./a.out").err;
  expect_count(err, "[Code = 700]", 2);
  expect_count(err, "last launches: other.cu:23 fail_elsewhere\n", 1);
  expect_has(err, "no CUDA file that includes cuvet is loaded");
}

Test(linking, watch_covers_a_file_that_includes_one_header) {
  for_each(flags, "-DBOUNDS -DCUVET_CALL_FREE", "-rdc=true -code=sm_80")
    expect_has(
        expect_status(
            run("nvcc -Iinclude $FOR_STAND_IN %s tests/samples/linking/{only_one_header.cu,watches_another_file.c} -o $T/a && $T/a",
                flags),
            ABORTED)
            .err,
        ", device 0\n  5 vs 4\n");
}

Test(linking, each_library_keeps_its_own_policy) {
  use_sample("linking/throwing_library.cpp", "throws.cpp");
  use_sample("linking/returning_library.c", "returns.c");
  use_sample("linking/three_policies.cpp", "main.cpp");
  const outcome got = succeeds(
      "cd $T && $CXX11 -shared -fPIC -fvisibility=hidden throws.cpp -o a.so && $C -shared -fPIC returns.c -o b.so &&"
      "$CXX11 -I$OLDPWD -fvisibility=hidden main.cpp -xnone ./a.so ./b.so && ./a.out");
  expect_text(got.out, "1 600 2 throws.cpp:|1 2 4 throws.cpp:|1 700 6 throws.cpp:|4 0 5");
  expect_text(got.err, "");
}

Test(linking, the_headers_for_libraries_leave_assert_alone) {
  use_sample("linking/native_assert.cu", "a.cu");
  const char *code = succeeds("$CU -ptx $T/a.cu -o -").out;
  expect_has(code, "__assertfail");
  expect_lacks(code, "cuvet_handle_assert");
}

Test(linking, a_static_program_reports) {
  succeeds(PLAIN_C " -static tests/samples/linking/one_check.c -o $T/a");
  expect_has(expect_status(run("$T/a"), ABORTED).err, "CUFFT_ALLOC_FAILED");
}

Test(linking, a_file_without_exceptions_does_not_cost_a_throwing_handler_its_next_failure) {
  expect_text(
      succeeds(
          "file=tests/samples/linking/throwing_handler.cpp; $CXX11 -fno-exceptions -c $file -o $T/first.o && $CXX11 -xnone $T/first.o $file -o $T/a && $T/a")
          .out,
      "1 1 -1 -1 ");
}

Test(linking, a_check_brings_only_its_own_librarys_names_and_no_pointers) {
  use_sample("linking/two_libraries.c", "a.c");
  for_each(compiler, PLAIN_C, PLAIN_CXX) {
    const char *out = succeeds("%s -O2 -fPIC -c $T/a.c -o $T/a.o && strings $T/a.o", compiler).out;
    for_each(name, "CUFFT_INVALID_PLAN", "ncclSystemError") expect_has(out, name);
    for_each(name, "cudaErrorInvalidValue", "CUBLAS_STATUS_SUCCESS", ".data.rel.ro")
      expect_lacks(out, name);
  }
}

Test(linking, needs_no_cuda_and_no_library) {
  use_sample("linking/no_cuda.c", "bare.c");
  for_each(compiler, PLAIN_C, PLAIN_CXX) {
    const char *err =
        expect_status(
            run("unset C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_LIBRARY_PATH; %s $T/bare.c -o $T/a && $T/a",
                compiler),
            ABORTED)
            .err;
    expect_has(err, "no CUDA file that includes cuvet is loaded");
    expect_has(err, "CUDNN_STATUS_BAD_PARAM");
  }
}

Test(linking, a_header_without_its_library_links) {
  use_sample("linking/header_without_library.c", "a.c");
  for_each(compiler, "$C", "$CXX11") succeeds("%s $T/a.c -o $T/a && $T/a", compiler);
}

Test(linking, the_programs_own_calls_stay_strong) {
  use_sample("linking/last_error.c", "a.c");
  for_each(compiler, "$C", "$CXX11") {
    succeeds("%s $T/a.c -o $T/a -lcudart_static -ldl -lrt -pthread && $T/a", compiler);
    expect_has(run("%s $T/a.c -o $T/a", compiler).err, "undefined reference");
  }
}

Test(linking, a_file_that_uses_nothing_gains_no_code) {
  use_sample("linking/only_include.c", "a.c");
  for_each(compiler, PLAIN_C, PLAIN_CXX)
    for_each(level, "-O0", "-O2") {
      const char *sections =
          succeeds(
              "%s %s -c $T/a.c -o $T/a.o && size -A $T/a.o | awk '/^.(text|rodata|data)/ {n += $2} END {print n}'",
              compiler, level)
              .out;
      cr_expect(!strcmp(sections, "0\n"), "%s %s: %s", compiler, level, sections);
    }
  // A CUDA file brings what cuvet_watch needs, but no check's failure path, which loads the driver.
  const char *names = succeeds("nvcc -O2 -x cu -Iinclude -c $T/a.c -o $T/a.o && nm -C $T/a.o").out;
  expect_has(names, "cuvet_");
  expect_lacks(names, "dlopen");
}

static const char *own_code(const char *compiler) {
  return succeeds(
             "%s -c tests/samples/linking/only_own_code.c -o $T/a.o && objdump -dr $T/a.o && size -A $T/a.o | grep rodata",
             compiler)
      .out;
}

Test(linking, the_files_own_code_and_constants_stay_as_they_were) {
  for_each(compiler, PLAIN_C " -O3", PLAIN_CXX " -O3", PLAIN_CXX " -Os -ffast-math") {
    const char *bare = own_code(compiler);
    expect_has(bare, "Disassembly of section .text");
    for_each(header, "cuvet.h", "cuvet/check.h") {
      const char *with_kit = own_code(text("%s -include %s", compiler, header));
      expect_text(with_kit, bare);
    }
  }
}

Test(linking, cxx_files_share_one_reporter) {
  use_sample("linking/failing_library.c", "a.c");
  const char *copies =
      succeeds(
          "cd $T && for name in a b c; do c++ -I$OLDPWD/include -O2 -fPIC -c -DNAME=$name a.c -o $name.o; done && "
          "c++ -shared [abc].o && nm -C a.out | grep -cE ' cuvet_fail_check_.*\\)$|cuvet_rows_CUFFT_.*::rows'")
          .out;
  expect_text(copies, "2\n");
}

Test(linking, shared_data_carries_its_version_in_its_symbol) {
  use_sample("linking/only_include.c", "a.c");
  const char *names = succeeds(PLAIN_C " -c $T/a.c -o $T/a.o && nm -g --defined-only $T/a.o").out;
  cr_expect(count(names, "\n") > 0 && count(names, "\n") == count(names, "_v5_\n"), "%s", names);
}

Test(linking, every_name_is_documented_or_marked_as_internal) {
  const char *names =
      succeeds(
          "cat include/cuvet.h include/cuvet/*.h include/cuvet/internal/*/*.h | sed 's|//.*||; s/cuvet_local//' | grep -oiE '\\bcuvet_\\w*[a-z0-9]\\b' | sort -u | tee $T/names")
          .out;
  for_each(name, "\nCUVET_CHECK\n", "\ncuvet_take\n") expect_has(names, name);
  const char *undocumented =
      succeeds(
          "while read -r name; do short=${name#CUVET_}; grep -qwE -e \"(-D)?$name\" -e ${short#KIND_} README.md docs/*.md || echo $name; done <$T/names")
          .out;
  expect_text(undocumented, "");
}

Test(linking, every_name_has_the_prefix_and_no_function_is_exported) {
  const char *macros =
      succeeds("grep -rhoE '^#define \\w+' include | grep -viE ' cuvet_' | sort -u").out;
  expect_text(macros, "#define __assert_fail\n#define assert\n");
  use_sample("linking/failing_library.c", "a.c");
  const char *exported =
      succeeds(
          PLAIN_CXX
          " -shared -fPIC -DNAME=go $T/a.c -o $T/a.so && readelf -W --dyn-syms $T/a.so | awk '$7 ~ /^[0-9]/ && ($4 == \"FUNC\" || $8 !~ /^cuvet_/) {print $8}'")
          .out;
  expect_text(exported, "go\n");
}
