// What must compile silently, and what must not compile.
#include "shell.h"

Test(compiling, each_header_stands_alone) {
  for_each(compiler, "$C -std=c11 -xc", "$CXX11 -Wundef")
    succeeds(
        "for header in include/cuvet.h include/cuvet/*.h include/cuvet/internal/*/*.h; do "
        "[[ $header == */throw.h && '%s' == *c11* ]] || echo \"#include \\\"$header\\\"\ntypedef int some_code;\" | %s -fsyntax-only - || exit; done",
        compiler, compiler);
}

Test(slow_compiling, each_device_header_stands_alone_under_nvcc) {
  for_each(header, "asserts", "guard", "kernel", "throw")
    succeeds("echo '#include <cuvet/%s.h>' >$T/a.cu && $CU -c $T/a.cu -o $T/a.o", header);
}

Test(compiling, works_inside_extern_c) {
  use_sample("compiling/in_extern_c.cpp", "a.c");
  for_each(compiler, "$CXX11", "$CU") succeeds("%s -c $T/a.c -o $T/a.o", compiler);
}

Test(compiling, a_programs_own_names_do_not_clash) {
  use_sample("compiling/own_names.c", "a.c");
  succeeds("$C -c $T/a.c -o $T/a.o");
}

// No warning is an error here: the kit itself must refuse the code, and an error must give `cause`,
// which is a regular expression. Returns the errors.
static const char *expect_refused(const char *compiler, const char *statement, const char *cause) {
  write_file("statement.h", text("#define STATEMENT %s\n", statement));
  const outcome got = run(
      "LC_ALL=C %s -Iinclude -include $T/statement.h -c tests/samples/compiling/statement.c -o $T/a.o",
      compiler);
  write_file("errors", got.err);
  cr_expect(got.status != 0 && run("grep -E \"error.*(%s)\" $T/errors", cause).status == 0,
            "%s: no error of %s for %s in:\n%s", compiler, cause, statement, got.err);
  cr_expect(count(got.err, "error") <= 3 && count(got.err, "\n") <= 60, "%s", got.err);
  return got.err;
}

Test(compiling, windows_gets_one_error_that_names_the_supported_systems) {
  const char *err =
      expect_status(run("$CXX11 -D_MSC_VER=1940 -fsyntax-only include/cuvet.h"), 1).err;
  expect_count(err, " error: ", 1);
  expect_has(err, "supports Linux, with gcc or clang");
}

static void expect_warnings_for_dropped_results(const char *compiler, const char *mark) {
  const char *const sample = "tests/samples/compiling/dropped.c";
  const char *warned =
      succeeds(
          "%s -Iinclude -DNDEBUG -c %s -o $T/a.o 2>&1 | grep -oP 'dropped.c[:(]\\K[0-9]+(?=.*(warning|expansion))' | sort -nu",
          compiler, sample)
          .out;
  const char *marked = succeeds("grep -nE '; +// %s$' %s | cut -d: -f1", mark, sample).out;
  cr_expect(!strcmp(warned, marked), "%s warns of lines\n%s", compiler, warned);
}

Test(compiling, a_dropped_result_draws_a_warning_with_no_flags) {
  expect_warnings_for_dropped_results("cc", "lost");
  for_each(compiler, "c++ -xc++ -std=c++11", "nvcc -x cu")
    expect_warnings_for_dropped_results(compiler, "lost.*");
}

Test(slow_compiling, a_dropped_result_draws_a_warning_from_clang) {
  need("clang-19 --version", "the package clang-19");
  expect_warnings_for_dropped_results("clang-19", "lost");
  for_each(compiler, "clang-19 -xc++ -std=c++11", "clang-19 -xc++", "nvcc -x cu -ccbin clang++-19")
    expect_warnings_for_dropped_results(compiler, "lost.*");
}

Test(compiling, what_is_no_status_is_refused) {
  for_each(compiler, "cc", "c++ -xc++")
    for_each(statement, "CUVET_CHECK(n)", "CUVET_CHECK((unsigned)n)", "CUVET_CHECK((long)n)",
             "CUVET_CHECK(cudaFree(p) == cudaSuccess)", "CUVET_CHECK((cuvet_bool)n)",
             "CUVET_CHECK(p)", "CUVET_CHECK(1.5)", "CUVET_CHECK(s)", "CUVET_OK(n)",
             "CUVET_CLEANUP(n)", "CUVET_CHECK_MSG(n, \"m\")", "CUVET_CHECK_EXCEPT(1, n)",
             "CUVET_NAME(n)")
      expect_refused(compiler, statement, "use CUVET_AS");
  for_each(compiler, "cc -DNDEBUG", "c++ -xc++ -DNDEBUG", "nvcc -x cu")
    expect_refused(compiler, "CUVET_DEBUG_CHECK(n)", "use CUVET_AS");
}

Test(compiling, what_is_no_code_is_refused) {
  for_each(compiler, "cc", "c++ -xc++")
    for_each(operand, "cudaFree(p) == cudaSuccess", "n != 0", "n && n", "(cuvet_bool)n", "1.5f")
      for_each(form, "CUVET_AS(CUVET_CUDART", "CUVET_NAMED(name_of")
        expect_refused(compiler, text("CUVET_CHECK(%s, %s))", form, operand),
                       "no comparison or bool");
  for_each(operand, "!n", "(n == 0)", "p")
    expect_refused("c++ -xc++", text("CUVET_CHECK(CUVET_AS(CUVET_CUDART, %s))", operand),
                   "no comparison or bool");
}

Test(compiling, a_second_argument_never_passes_silently) {
  for_each(mode, "", "-DNDEBUG") {
    for_each(statement, "CUVET_ASSERT(n, \"text\")", "CUVET_CHECK(cudaFree(p), cudaFree(p))")
      expect_refused(text("cc %s", mode), statement, "wrong number of arguments");
    expect_refused(text("c++ -xc++ %s", mode), "CUVET_ASSERT(n, \"text\")", "expression list");
    expect_refused(text("c++ -xc++ %s", mode), "CUVET_CHECK(cudaFree(p), cudaFree(p))",
                   "no matching function for call to 'cuvet_status_of_");
  }
  expect_refused("nvcc -x cu", "assert(n, \"text\")", "expected a ...");
}

Test(compiling, a_typo_gives_a_short_error) {
  for_each(compiler, "cc", "c++ -xc++")
    for_each(statement, "CUVET_CHECK(cudaFree(typo))", "CUVET_CHECK(typo)",
             "CUVET_ASSERT_CMP(typo, <, n)")
      expect_refused(compiler, statement, "typo");
}

Test(compiling, stripped_asserts_are_still_checked) {
  for_each(compiler, "cc -DNDEBUG", "c++ -xc++ -DNDEBUG")
    for_each(statement, "CUVET_ASSERT(typo)", "CUVET_ASSERT_MSG(n, \"%d\", typo)",
             "CUVET_ASSERT_CMP(n, <, typo)")
      expect_refused(compiler, statement, "typo");
}

Test(compiling, formats_are_checked) {
  for_each(compiler, "cc -Werror=format", "c++ -xc++ -Werror=format", "cc -DNDEBUG -Werror=format",
           "nvcc -x cu -Xcompiler=-Werror=format")
    for_each(statement, "CUVET_ASSERT_MSG(n, \"%s\", n)", "CUVET_CHECK_MSG(cudaFree(p), \"%s\", n)")
      expect_refused(compiler, statement, "format");
}

Test(compiling, a_comparison_that_the_language_rejects_is_refused) {
  for_each(mode, "", "-DNDEBUG") {
    const char *const c = text("cc %s", mode), *const cxx = text("c++ -xc++ %s", mode);
    for_each(sides, "p, >=, 0.0f", "p, ==, n", "1, ==, p")
      expect_refused(c, text("CUVET_ASSERT_CMP(%s)", sides), "or two pointers");
    expect_refused(cxx, "CUVET_ASSERT_CMP(p, >=, 0.0f)", "invalid operands");
    for_each(sides, "p, ==, n", "1, ==, p")
      expect_refused(cxx, text("CUVET_ASSERT_CMP(%s)", sides),
                     "cast from type 'int' to type .*nullptr");
    expect_refused(c, "CUVET_ASSERT_CMP(n, <, 1, 2)", "wrong number of arguments");
    expect_refused(cxx, "CUVET_ASSERT_CMP(n, <, 1, 2)", "expression list");
    for_each(compiler, c, cxx)
      for_each(op, "&", "-", "/", "%", ">>", "||")
        expect_refused(compiler, text("CUVET_ASSERT_CMP(n, %s, 2)", op),
                       "takes one of == != < <= > >=");
  }
  for_each(statement, "enum class e { a }; CUVET_REQUIRE_CMP(e::a, ==, 0)",
           "CUVET_REQUIRE_CMP(s, ==, s)")
    expect_refused("c++ -xc++", statement, "no match for 'operator=='");
  expect_refused("c++ -xc++", "CUVET_REQUIRE_CMP(&n, ==, (float *)p)", "distinct pointer types");
}

Test(compiling, an_index_that_is_no_integer_is_refused) {
  for_each(operands, "1.5f, n", "p, n", "n > 0, 2", "n, 1.5", "n, p", "n, true")
    expect_refused("c++ -xc++", text("CUVET_BOUNDS(b); CUVET_INDEX(b, %s)", operands),
                   "an index and its size are integers");
  expect_refused("c++ -xc++", "CUVET_BOUNDS(b); cuvet_bounds copy = b", "deleted");
}

Test(compiling, a_guard_refuses_what_it_cannot_check_safely) {
  expect_refused("c++ -xc++", "CUVET_GUARD(g, nullptr); CUVET_INDEX(g, n, 4)",
                 "with a guard, use CUVET_IN");
  expect_refused("c++ -xc++", "CUVET_GUARD(g, nullptr); CUVET_IN(g, 1.5, n)",
                 "an index and its size are integers");
  for_each(operand, "n", "1.5L")
    expect_refused("c++ -xc++", text("CUVET_GUARD(g, nullptr); CUVET_FINITE(g, %s)", operand),
                   "takes a float, a double or a half");
}

Test(compiling, a_forms_wrong_operand_gives_one_clear_error) {
  static const char *const cases[][2] = {
      {"(void)CUVET_LOAD(g, n, 0, 1)", "takes a pointer to elements"},
      {"(void)CUVET_LOAD(g, p, 0, 1)", "takes a pointer to elements"},
      {"(void)CUVET_LOAD(g, &n, 0.5, 1)", "are integers"},
      {"(void)CUVET_RANGE(g, 0, 0.5, 1)", "are integers"},
      {"CUVET_EXPECT_CMP(g, p, ==, p)", "takes two numbers"},
      {"CUVET_EXPECT_CMP(g, n, +, 1)", "takes one of"},
      {"struct body { float x, y, z, mass; }; CUVET_FINITE(g, body())", "check each member"},
      {"struct body { float x, y; double mass; }; CUVET_FINITE(g, body())", "check each member"},
      {"CUVET_FINITE(g, int2())", "or a vector of them"},
      {"CUVET_GUARD_MSG(m, nullptr, (const char *)p, n)", "must be a string literal"},
      {"CUVET_GUARD_MSG(m, nullptr, \"%s\", \"text\")", "takes only numbers"},
      {"CUVET_GUARD_MSG(m, nullptr, \"%d%d%d%d%d\", 1, 2, 3, 4, 5)", "at most four numbers"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    const char *errors =
        expect_refused("c++ -xc++", text("CUVET_GUARD(g, nullptr); %s", cases[i][0]), cases[i][1]);
    expect_count(errors, " error: ", 1);
  }
  expect_refused("c++ -xc++ -Werror=format", "CUVET_GUARD_MSG(g, nullptr, \"%g\", n)", "format");
}

Test(compiling, a_half_in_a_message_gives_one_short_error) {
  expect_refused("nvcc -x cu -include cuda_fp16.h -DIN_A_KERNEL",
                 "CUVET_REQUIRE_MSG(n, \"%f\", *(__half *)p)", "convert a half with __half2float");
}

Test(compiling, a_launch_that_returns_no_known_status_is_refused) {
  expect_refused("nvcc -x cu", "CUVET_LAUNCH(n)", "use CUVET_AS");
}

Test(compiling, a_comparison_that_would_lose_bits_is_refused) {
  for_each(compiler, "cc", "c++ -xc++")
    expect_refused(compiler, "CUVET_REQUIRE_CMP((__int128)n, <, 1)", "64 bits");
}
