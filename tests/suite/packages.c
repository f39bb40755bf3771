// Each method of installing the kit, from outside the checkout, with a C program and a CUDA
// program.
#include "shell.h"

#include <cuvet.h>

static void write_programs(void) {
  use_sample("packages/c_program.c", "a.c");
  use_sample("packages/cuda_program.cu", "b.cu");
}

#define OUTPUT "CUFFT_ALLOC_FAILED\n" CUVET_VERSION "\n"

static void expect_builds_with(const char *flags) {
  write_programs();
  const char *out =
      succeeds("cd $T && cc %s a.c -o a && nvcc %s b.cu -o b && ./a && ./b", flags, flags).out;
  expect_text(out, OUTPUT);
}

static void expect_cmake_builds_with(const char *lines) {
  need("cmake --version", "the package cmake");
  write_programs();
  write_file("CMakeLists.txt",
             text("cmake_minimum_required(VERSION 3.18)\nproject(user C CUDA)\n%s\n"
                  "link_libraries(cuvet::cuvet)\nadd_executable(a a.c)\nadd_executable(b b.cu)\n",
                  lines));
  const char *out =
      succeeds(
          "cd $T && cmake -B out . -DCMAKE_CUDA_ARCHITECTURES=80 -DCMAKE_PREFIX_PATH=$T/prefix >&2 && cmake --build out >log && out/a && out/b")
          .out;
  expect_text(out, OUTPUT);
  expect_text(run("grep -c 'Built target' $T/log").out, "2\n");
}

Test(packages, pkg_config) {
  need("pkg-config --version", "the package pkg-config");
  succeeds(
      "make install DESTDIR=$T/stage PREFIX=$T/prefix && test ! -e $T/prefix && mv $T/stage$T/prefix $T/prefix && diff -r include $T/prefix/include");
  expect_text(run("pkg-config --modversion $T/prefix/share/pkgconfig/cuvet.pc").out,
              CUVET_VERSION "\n");
  expect_builds_with("$(PKG_CONFIG_PATH=$T/prefix/share/pkgconfig pkg-config --cflags cuvet)");
}

Test(slow_packages, find_package) {
  succeeds("make install PREFIX=\"$T/a prefix\" && mv \"$T/a prefix\" $T/prefix");
  expect_cmake_builds_with(
      "find_package(cuvet 99 QUIET)\nif(cuvet_FOUND)\nmessage(FATAL_ERROR too-new)\nendif()\n"
      "find_package(cuvet " CUVET_VERSION " EXACT REQUIRED)");
}

// The package of `make install`, and the one that CMakeLists.txt exports.
Test(slow_packages, dropped_status_causes_a_warning_through_find_package) {
  need("cmake --version", "the package cmake");
  succeeds(
      "make install PREFIX=$T/installed && cmake -B $T/out && cmake --install $T/out --prefix $T/exported");
  write_file("a.cpp",
             "#include <cuvet.h>\nvoid launch();\nvoid f() { CUVET_LAUNCHED(launch()); }\n");
  write_file("CMakeLists.txt",
             "cmake_minimum_required(VERSION 3.18)\nproject(a CXX)\nfind_package(cuvet REQUIRED)\n"
             "add_library(a a.cpp)\ntarget_link_libraries(a cuvet::cuvet)\n");
  for_each(prefix, "installed", "exported")
    expect_has(
        succeeds("cd $T && cmake -B %s.out -DCMAKE_PREFIX_PATH=$T/%s && cmake --build %s.out",
                 prefix, prefix, prefix)
            .err,
        "-Wunused-result");
}

Test(slow_packages, fetch_content) {
  need("git --version", "the package git");
  succeeds("make dist DIST=$T && cd $T && tar xf cuvet-*.tar.gz && cd cuvet-" CUVET_VERSION
           " && git init -b main && git add . &&"
           "git -c user.name=test -c user.email=test@example.invalid commit -m test");
  expect_cmake_builds_with(
      "include(FetchContent)\nFetchContent_Declare(cuvet GIT_REPOSITORY file://${CMAKE_SOURCE_DIR}/cuvet-" CUVET_VERSION
      " GIT_TAG main)\n"
      "FetchContent_MakeAvailable(cuvet)");
}

Test(slow_packages, a_static_library_that_fetches_it_can_be_exported_and_used) {
  need("cmake --version", "the package cmake");
  use_sample("packages/noise.c", "noise.c");
  write_file(
      "CMakeLists.txt",
      "cmake_minimum_required(VERSION 3.18)\nproject(noise C)\ninclude(FetchContent)\n"
      "FetchContent_Declare(cuvet SOURCE_DIR ${CUVET})\nFetchContent_MakeAvailable(cuvet)\nadd_library(noise STATIC noise.c)\n"
      "target_link_libraries(noise PRIVATE cuvet::cuvet)\ninstall(TARGETS noise EXPORT noise)\ninstall(EXPORT noise FILE noise-config.cmake DESTINATION share/cmake/noise)\n");
  succeeds("mkdir $T/user");
  use_sample("packages/uses_noise.c", "user/a.c");
  write_file("user/CMakeLists.txt",
             "cmake_minimum_required(VERSION 3.18)\nproject(a C)\nfind_package(cuvet " CUVET_VERSION
             " REQUIRED)\nfind_package(noise REQUIRED)\n"
             "add_executable(a a.c)\ntarget_link_libraries(a noise)\n");
  succeeds(
      "cd $T && cmake -B out -DCUVET=$OLDPWD && cmake --build out && cmake --install out --prefix prefix &&"
      "cmake -S user -B used -DCMAKE_PREFIX_PATH=$T/prefix && cmake --build used && used/a");
}

Test(slow_packages, tarball) {
  succeeds("make dist DIST=$T/dist && cd $T && tar xf dist/cuvet-" CUVET_VERSION
           ".tar.gz && make -C cuvet-" CUVET_VERSION " install PREFIX=$T/prefix");
  expect_builds_with("-Iprefix/include");
}

Test(packages, single_file) {
  succeeds(
      "make dist DIST=$T/dist && grep -q 'MIT License' $T/dist/cuvet.h && ! grep '#include \"' $T/dist/cuvet.h");
  expect_builds_with("-Idist");
  succeeds(
      "cc -Iinclude tests/programs/nvrtc.c -lnvrtc -o $T/nvrtc && $T/nvrtc -I$T/dist <tests/samples/machine_code/gather.cu | grep trap");
}

Test(packages, the_version_stands_in_one_place) {
  expect_text(run("grep -rlwF " CUVET_VERSION
                  " Makefile CMakeLists.txt README.md docs examples include tests tools")
                  .out,
              "include/cuvet.h\n");
}
