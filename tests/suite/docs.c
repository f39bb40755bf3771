// Every code block in the README and the docs compiles, and every link has a target.
#include "back_end.h"

// Writes each block of the language to $T/N.EXTENSION, and returns how many there are.
static int extract(const char *language, const char *extension) {
  return count(
      succeeds(
          "awk '/^```/ {file = \"\"} file {print >file} $0 == \"```%s\" {file = ENVIRON[\"T\"] \"/\" ++n \".%s\"; print}' "
          "README.md docs/*.md",
          language, extension)
          .out,
      "\n");
}

// The headers that a block may leave out. A library's is slow to compile, so a block gets it only
// if it names the library.
static const char *prelude_for(const char *files) {
  const char *code = succeeds("cat %s", files).out;
  return text("-include cuvet.h -include cuda_runtime_api.h %s %s",
              strcasestr(code, "cublas") ? "-include cublas_v2.h" : "",
              strcasestr(code, "cusparse") ? "-include cusparse.h" : "");
}

Test(docs, c_blocks_compile_as_c_and_cxx) {
  const int blocks = extract("c", "c");
  cr_assert(blocks > 0);
  for (int i = 1; i <= blocks; i++) {
    const char *file = text("$T/%d.c", i), *prelude = prelude_for(file);
    for_each(compiler, "$C", "$CXX11")
      succeeds("%s -Wno-pedantic %s -S %s -o $T/a.s", compiler, prelude, file);
  }
}

// nvcc is slow to start, so one file has all the blocks, each in a namespace after their headers.
Test(docs, cuda_blocks_compile) {
  const int blocks = extract("cuda", "cu");
  cr_assert(blocks > 0);
  const char *all = run("grep -h '^#include' $T/*.cu").out;
  for (int i = 1; i <= blocks; i++)
    all = text("%snamespace block_%d {\n#include \"%d.cu\"\n}\n", all, i, i);
  write_file("all.cu", all);
  succeeds("$CU %s -c $T/all.cu -o $T/a.o", prelude_for("$T/*.cu"));
}

Test(device, readme_example_is_right_on_several_streams) {
  cr_assert(extract("cuda", "cu") > 0);
  const outcome got = succeeds(
      "$CU -I$T '-DREADME_EXAMPLE=<1.cu>' tests/samples/docs/readme_streams.cu %s -o $T/a && $T/a",
      get_backend_flags());
  expect_count(got.err, "\n  256 vs 256\n", 20);
}

Test(slow_docs, cmake_blocks_build) {
  need("cmake --version && git --version", "the packages cmake and git");
  const int blocks = extract("cmake", "cmake");
  cr_assert(blocks > 0);
  succeeds(
      "make install PREFIX=$T/prefix && mkdir $T/git && cp -r include tools CMakeLists.txt $T/git && cd $T/git && git init -b main && git add . &&"
      "git -c user.name=test -c user.email=test@example.invalid commit -m test");
  use_sample("packages/c_program.c", "app.c");
  write_file(
      "CMakeLists.txt",
      "cmake_minimum_required(VERSION 3.14)\nproject(app C)\nadd_executable(app app.c)\ninclude(${BLOCK})\n");
  for (int i = 1; i <= blocks; i++)
    succeeds(
        "cd $T && cmake -B out%d -DBLOCK=%d.cmake -DCMAKE_PREFIX_PATH=$T/prefix -DCUVET_GIT_URL=file://$T/git && cmake --build out%d",
        i, i, i);
}

Test(docs, every_other_block_is_output_or_a_make_target) {
  const char *languages =
      succeeds("awk '/^```/ && (open = !open)' README.md docs/*.md | LC_ALL=C sort -u").out;
  expect_text(languages, "```c\n```cmake\n```cuda\n```sh\n```text\n");
  cr_assert(extract("sh", "sh") > 0);
  succeeds(
      "cat $T/*.sh | while read -r make target _; do [ $make = make ] && grep -q \"^$target:\" Makefile || exit; done");
}

Test(docs, each_report_is_what_its_example_prints) {
  const int blocks = extract("text", "txt");
  cr_assert(blocks > 0);
  for (int i = 1; i <= blocks; i++) {
    const outcome got = run("$BUILD/stand_in/examples/$(sed -n '1s/^\\$ //p' $T/%d.txt)", i);
    const char *shown =
        succeeds("sed '1d; s/host node17/host H/; s/pid 4242/pid P/' $T/%d.txt", i).out;
    cr_expect(!strcmp(shown, got.out) || !strcmp(shown, got.err),
              "the docs show:\n%s\nbut it prints:\n%s%s", shown, got.out, got.err);
  }
}

#define RECIPE_CALL " cudaDriverGetVersion(0) failed in main: cudaErrorInvalidValue [Code = 1]\n"

static void expect_recipe(const char *name, int status, const char *report_start) {
  const char *err = expect_status(run("$T/a %s", name), status).err;
  expect_has(err, text("%s  host H, pid P\n", report_start));
}

Test(docs, each_migration_recipe_reports_its_call_and_fits_an_unbraced_if) {
  succeeds("grep '^#define' docs/migration.md >$T/recipes.h");
  for_each(compiler, "$C", "$CXX11") {
    succeeds("%s -I$T '-DRECIPES=<recipes.h>' tests/samples/docs/migration.c -o $T/a -lcudart",
             compiler);
    for_each(name, "checkCudaErrors", "CUDA_CHECK", "CUBLAS_CHECK", "gpuErrchk", "CHECK_CUSPARSE",
             "checkCuda")
      expect_recipe(name, ABORTED, RECIPE_CALL);
    expect_recipe("CUDA_CALL", ABORTED, RECIPE_CALL "  100%s\n");
    expect_recipe("CHECK_OR_RETURN", 5, RECIPE_CALL);
    expect_recipe("CUDA_TRY", 1, RECIPE_CALL);
    expect_recipe("gpuAssert", ABORTED, RECIPE_CALL "  for caller.c:7\n");
    // With no driver the last error is another one, so its name is left open.
    const char *err = expect_status(run("$T/a getLastCudaError"), ABORTED).err;
    for_each(part, ": cudaGetLastError() failed in main: ", "]\n  late\n") expect_has(err, part);
  }
}

Test(docs, links_have_targets) {
  const char *targets =
      succeeds(
          "grep -oH ']([^)#][^)#]*' README.md docs/*.md | while IFS=: read -r page link; do ls $(dirname $page)/${link:2} || exit; done")
          .out;
  expect_has(targets, "docs/reference.md\n");
}
