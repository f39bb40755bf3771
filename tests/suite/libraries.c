// The real libraries: their types, their own names for statuses, and failures that need no GPU.
#include "shell.h"

#include <cuvet.h>

// ---- Dispatch on each real type, with cuvet included before and after the header

#define QUIET_HEADERS "-DCL_TARGET_OPENCL_VERSION=120 -Wno-deprecated-declarations"

typedef struct typed_library {
  const char *constant, *type, *success;
} typed_library;

static const char *header_of(const char *constant) {
  return succeeds("awk -F'\\t' '$1 == \"%s\" {printf $3}' tools/tables/libraries.tsv", constant)
      .out;
}

// Builds one file with those of the libraries that are installed.
static void expect_dispatch(const typed_library *libraries, size_t library_count) {
  const char *headers = "", *cases = "", *types = "";
  for (const typed_library *each = libraries; each < libraries + library_count; each++) {
    const char *header = header_of(each->constant);
    if (!has_header(header)) continue;
    headers = text("%s#include <%s>\n", headers, header);
    cases = text("%s CASE(CUVET_%s, %s, %s)", cases, each->constant, each->type, each->success);
    types = text("%s%s\n", types, each->type);
  }
  cr_assert(*types);
  write_file("headers.h", headers);
  for_each(compiler, "$C -fgnu89-inline -O1", "$CXX11")
    for_each(order, "", "-DBEFORE") {
      const char *dispatched =
          succeeds(
              "%s %s " QUIET_HEADERS
              " -I$T '-DHEADERS=<headers.h>' '-DCASES=%s' tests/samples/libraries/dispatch.c -o $T/a && $T/a",
              compiler, order, cases)
              .out;
      expect_text(dispatched, types);
    }
}

#define TYPED_LIBRARY(constant, type, success, guard) {#constant, #type, #success},
Test(dispatch, every_type_in_one_file) {
  static const typed_library all[] = { CUVET_TYPED_LIBRARIES_(TYPED_LIBRARY) };
  expect_dispatch(all, sizeof all / sizeof *all);
}

// Each header alone, where no other header can supply what the kit needs.
#define DISPATCH_TEST(constant, type, success, guard) \
  Test(slow_dispatch, type) { \
    need_header(header_of(#constant)); \
    expect_dispatch(&(typed_library){#constant, #type, #success}, 1); \
  }
CUVET_TYPED_LIBRARIES_(DISPATCH_TEST)

// Builds the sample as C and as C++, and looks for each expected part in its stderr.
#define expect_reports(sample, header, flags, ...) \
  check_reports(sample, header, flags, (const char *const[]){__VA_ARGS__, NULL})

static const char *check_reports(const char *sample, const char *header, const char *flags,
                                 const char *const *parts) {
  need_header(header);
  const char *err = "";
  for_each(compiler, "$C -fgnu89-inline", "$CXX11") {
    // Leaks inside the vendors' libraries are not ours to find.
    err = succeeds("%s " QUIET_HEADERS
                   " tests/samples/libraries/%s.c -o $T/a %s && ASAN_OPTIONS=detect_leaks=0 $T/a",
                   compiler, sample, flags)
              .err;
    for (const char *const *part = parts; *part; part++) expect_has(err, *part);
  }
  return err;
}

Test(dispatch, cufile_struct) {
  expect_reports(
      "cufile_struct", "cufile.h", "",
      "CU_FILE_CUDA_DRIVER_ERROR [Code = 5011]\n  host H, pid P\n  the driver said: CUDA_ERROR_OUT_OF_MEMORY [Code = 2]\n  hint: check the size");
}

// ---- The vendors' own name functions

static void expect_same_names(const char *library, const char *header, const char *link,
                              const char *function, const char *type, const char *prefix) {
  expect_reports(
      "names", header,
      text("'-DHEADER=<%s>' -DLIBRARY=CUVET_%s -DNAME_OF=%s -DTYPE=%s '-DPREFIX=\"%s\"' %s", header,
           library, function, type, prefix, link),
      "compared");
}

Test(tables, cudart_names) {
  expect_same_names("CUDART", "cuda_runtime_api.h", "-lcudart", "cudaGetErrorName", "cudaError_t",
                    "cuda");
}
Test(tables, cublas_names) {
  expect_same_names("CUBLAS", "cublas_v2.h", "-lcublas", "cublasGetStatusName", "cublasStatus_t",
                    "CUBLAS");
}
Test(tables, cusparse_names) {
  expect_same_names("CUSPARSE", "cusparse.h", "-lcusparse", "cusparseGetErrorName",
                    "cusparseStatus_t", "CUSPARSE");
}
Test(tables, nvrtc_names) {
  expect_same_names("NVRTC", "nvrtc.h", "-lnvrtc", "nvrtcGetErrorString", "nvrtcResult", "NVRTC_");
}
Test(tables, cudnn_names) {
  expect_same_names("CUDNN", "cudnn.h", "-lcudnn", "cudnnGetErrorString", "cudnnStatus_t",
                    "CUDNN_STATUS");
}

// One run shows that the tables lack nothing from the installed headers, and what a new one does.
Test(slow_tables, match_the_headers_and_take_in_a_new_release) {
  write_file(
      "cufft.h",
      "typedef enum { CUFFT_SUCCESS, CUFFT_NEWER __attribute__((deprecated(\"a, b\"))) = 0x20, CUFFT_FORCE_INT } cufftResult;\n");
  succeeds(
      "mkdir $T/tools && cp -r include $T && cp -r tools/tables $T/tools && $T/tools/tables/generate.py && diff -r include $T/include");
  succeeds(
      "$T/tools/tables/generate.py -I$T && grep -q '\"CUFFT_NEWER\"' $T/include/cuvet/tables/statuses.h");
  expect_text(run("diff {.,$T}/tools/tables/statuses.tsv | grep '^[<>]'").out,
              "> CUFFT\t32\tCUFFT_NEWER\n");
}

// The matrix runs this with the headers of NPP 13.2 too, which has other numbers.
Test(dispatch, npp_names_are_those_of_the_programs_own_header) {
  expect_reports("npp_names", "nppdefs.h", "", "failed in main: NPP_STEP_ERROR [Code = -1",
                 "NPP_FFT_ORDER_ERROR NPP_DATA_TYPE_ERROR");
}

// ---- Real failures

Test(libraries, cudart) {
  expect_reports("cudart", "cuda_runtime_api.h", "-lcudart",
                 "cudaErrorInvalidValue [Code = 1]\n  host H, pid P\n  invalid argument\n");
}

Test(libraries, driver_stub) {
  need("test -f $CUDA_LIB/stubs/libcuda.so && ln -s $CUDA_LIB/stubs/libcuda.so $T/libcuda.so.1",
       "the toolkit's stub of libcuda");
  expect_reports("driver_stub", "cuda.h",
                 "-xnone $CUDA_LIB/stubs/libcuda.so -Wl,--disable-new-dtags,-rpath,$T",
                 "failed in main: CUDA_ERROR_STUB_LIBRARY [Code = 34]\n",
                 "\n  hint: the loader found");
}

Test(libraries, cublas) {
  expect_reports("cublas", "cublas_v2.h", "-lcublas", "CUBLAS_STATUS_INVALID_VALUE [Code = 7]");
}

Test(libraries, curand) {
  expect_reports(
      "curand", "curand.h", "-lcurand",
      "CURAND_STATUS_LENGTH_NOT_MULTIPLE [Code = 105]\n  host H, pid P\n  hint: ask for an even");
}

Test(libraries, nvrtc) {
  expect_reports(
      "nvrtc", "nvrtc.h", "-lnvrtc",
      "NVRTC_ERROR_COMPILATION [Code = 6]\n  host H, pid P\n  hint: print nvrtcGetProgramLog");
}

Test(libraries, nvjitlink) {
  expect_reports("nvjitlink", "nvJitLink.h", "-lnvJitLink", "failed in main: NVJITLINK_ERROR_");
}

Test(libraries, npp) {
  expect_reports("npp", "npp.h", "-lnppidei -lnppc", "NPP_NULL_POINTER_ERROR [Code = -8]",
                 "[Code = -14]\n  host H, pid P\n  other releases of NPP call this code NPP_");
}

Test(libraries, cudnn_says_why_and_only_once) {
  const char *err = expect_reports(
      "cudnn", "cudnn.h", "-lcudnn",
      "CUDNN_STATUS_BAD_PARAM [Code = 2000]\n  host H, pid P\n  cuDNN's last message");
  cr_expect(count(err, "n <= 0") == 1 && count(err, " failed in ") == 2, "%s", err);
}

Test(large, cutlass_names_its_statuses_and_its_numbers_compare) {
  need_header("cutlass/cutlass.h");
  const char *err =
      expect_status(run("$CU -std=c++17 examples/recipes/cutlass.cpp -o $T/a && $T/a"), ABORTED)
          .err;
  expect_has(err, "failed in main: Error Misaligned Operand [Code = 1]\n");
  use_sample("libraries/cutlass_numbers.cu", "a.cu");
  expect_has(expect_status(run("$CU -std=c++17 $T/a.cu -o $T/a && $T/a"), ABORTED).err,
             "16777216 vs 16777217");
}

Test(libraries, nccl_text_is_not_shown_when_stale) {
  const char *err =
      expect_reports("nccl", "nccl.h", "-lnccl",
                     "ncclInvalidUsage [Code = 5]\n  host H, pid P\n  NCCL's last message",
                     "ncclInvalidArgument [Code = 4]\n  host H, pid P\n");
  cr_expect_eq(count(err, "not in a group"), 2, "%s", err);
}

Test(large, the_pytorch_recipe_compiles_with_pytorchs_own_flags) {
  need("test -d .deps/torch", "PyTorch's headers, which `make test-large` fetches");
  const char *flags =
      succeeds(
          "sed -n '/^COMMON_NVCC_FLAGS/,/^]/p' .deps/torch/cpp_extension.py | grep -oE -e '-[-D][-A-Za-z0-9_]+' | xargs printf '%%s '")
          .out;
  expect_has(flags, "-D__CUDA_NO_HALF_CONVERSIONS__");
  const outcome got = succeeds(
      "nvcc %s -std=c++20 -Xcompiler=-fPIC -arch=sm_80 -Iinclude -isystem .deps/torch/include -isystem .deps/torch/include/torch/csrc/api/include "
      "-c examples/recipes/torch_extension.cu -o $T/a.o && cuobjdump -ptx $T/a.o",
      flags);
  for_each(routine, "cuvet_handle_assert", "cuvet_write_guard") expect_has(got.out, routine);
  expect_has(succeeds("nm $T/a.o").out, "TORCH_LIBRARY_IMPL_init_recipe_CUDA");
  // A stream capture allows no sync.
  const char *operators =
      succeeds("objdump -drC $T/a.o | sed -nE '/^[0-9a-f]+ <(clamp|gather)\\(at::/,/^$/p' |"
               "grep -oE '(cuda|cuvet_)[A-Za-z_]+' | sort -u")
          .out;
  expect_has(operators, "cuvet_end_launch_");
  expect_lacks(operators, "Synchronize");
  expect_text(got.err, "");
}
