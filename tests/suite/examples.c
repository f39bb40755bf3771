// The examples and recipes do what their comments say.
#include "back_end.h"

#define EXPLAIN "$BUILD/examples/explain "
#define ILLEGAL_ADDRESS "CUDA runtime: cudaErrorIllegalAddress [Code = 700], sticky\n  hint: "

Test(examples, demo_shows_kernels_trapping_and_says_where_they_ran) {
  const char *out = succeeds("ASAN_OPTIONS=detect_leaks=0 examples/demo.sh $BUILD stand_in").out;
  for_each(part, "thread (7,0,0), device 0\n  1031 vs 1024\n", "x[1031] = nan",
           "Assertion failed: 'n % block == 0'", "CURAND_STATUS_LENGTH_NOT_MULTIPLE")
    expect_has(out, part);
  expect_count(out, "Assertion failed: 'x[i] >= 0'", 1 + 8);
  expect_count(out, "on an emulated device", 8);
}

Test(examples, explain_takes_input_as_people_write_it) {
  for_each(
      input, "700", "' 700 '", "0700", "+700", "0x2bc", "0X2BC", "cudaErrorIllegalAddress",
      "CUDAERRORILLEGALADDRESS", "'a.cu:88: copy failed: cudaErrorIllegalAddress [Code = 700]'",
      "CUDA error: an illegal memory access was encountered", "'line 12: CUDA error 700 at step 3'",
      "'CUDA error at foo.cu:3 code=700'", "'CUresult: 0, cudaError_t: 700'", "<<<$' 700\\r'",
      "$'\\e[1;31mcudaErrorIllegalAddress\\e[0m at step 3'",
      "'{\"log\": \"step 3\\ncudaErrorIllegalAddress\"}'")
    expect_has(succeeds(EXPLAIN "%s", input).out, ILLEGAL_ADDRESS);
  for_each(input, "-8", "0xfffffff8")
    expect_has(succeeds(EXPLAIN "%s", input).out, "NPP: NPP_NULL_POINTER_ERROR [Code = -8]");
  cr_expect(count(succeeds(EXPLAIN "2").out, "[Code = 2]") > 20);
}

Test(examples, explain_reads_a_launch_failure_and_compute_sanitizers_output) {
  expect_has(succeeds(EXPLAIN "'launch failed: invalid configuration argument'").out, "[Code = 9]");
  expect_has(succeeds(EXPLAIN "'launch failed: too many resources requested for launch'").out,
             "[Code = 701]");
  for_each(access, "__global__ write", "__global__ read", "__shared__ write", "__local__ read")
    expect_has(succeeds(EXPLAIN "'========= Invalid %s of size 4 bytes'", access).out,
               ILLEGAL_ADDRESS);
}

Test(examples, explain_says_each_failure_of_a_log_once) {
  const char *out =
      succeeds(
          EXPLAIN
          "'check failed: rc == cudaSuccess (700 vs. 0) an illegal memory access was encountered'")
          .out;
  cr_expect(!strncmp(out, ILLEGAL_ADDRESS, strlen(ILLEGAL_ADDRESS)) && count(out, "[Code") == 1,
            "%s", out);
  for_each(input, "NCCL error 2", "unhandled system error",
           "'nccl error: unhandled system error (code 2)'") {
    out = succeeds(EXPLAIN "%s", input).out;
    cr_expect(strstr(out, "ncclSystemError") && strstr(out, "/dev/shm") && count(out, "[Code") == 1,
              "%s", out);
  }
  for_each(input, "'CUBLAS_STATUS_ALLOC_FAILED: an illegal memory access'",
           "<<<$'CUBLAS_STATUS_ALLOC_FAILED\\rCUDA error 700\\r'",
           "$'cublas error\\xc2\\xa03, illegal\\xc2\\xa0memory access'")
    for_each(part, ILLEGAL_ADDRESS, "CUBLAS_STATUS_ALLOC_FAILED")
      expect_has(succeeds(EXPLAIN "%s", input).out, part);
  expect_count(succeeds("yes 'step 12: CUDA error: out of memory' | head -200000 >$T/log; " EXPLAIN
                        "<$T/log")
                   .out,
               "[Code = 2]", 1);
}

Test(examples, explain_gives_a_whole_jobs_one_failure) {
  const char *out = succeeds(EXPLAIN "<tests/samples/examples/job.log").out;
  cr_expect(!strncmp(out, ILLEGAL_ADDRESS, strlen(ILLEGAL_ADDRESS)) && count(out, "[Code") == 1,
            "%s", out);
  const outcome got = expect_status(run(EXPLAIN "\"Assertion \\`rc == cudaSuccess' failed\""), 1);
  expect_text(got.out, "");
  expect_has(got.err, "does not give its status");
}

Test(examples, explain_knows_each_of_the_runtimes_descriptions_by_both_routes) {
  succeeds(
      "$C tests/samples/examples/descriptions.c -o $T/a -lcudart && $T/a >$T/all && (($(wc -l <$T/all) > 120))");
  // Two statuses may share a description, so it is those that are compared.
  expect_text(
      succeeds(
          "while read -r _ words; do argued=$(" EXPLAIN
          "\"$words\") && piped=$(printf 'step 1\\nCUDA error: %%s\\nstep 2\\n' \"$words\" | " EXPLAIN
          ") &&"
          "[[ $argued == \"$piped\" && $argued =~ ^[^[]*\\[Code\\ =\\ ([0-9]+)\\][^[]*$ ]] && grep -qxF \"${BASH_REMATCH[1]} $words\" $T/all || echo \"$words: $argued\"; done <$T/all")
          .out,
      "");
}

Test(examples, explain_refuses_what_it_does_not_know) {
  for_each(input, "", "nonsense", "123456", "4294967996", "99999999999999999999999", "%s%n", "7.5")
    expect_has(expect_status(run(EXPLAIN "%s", input), 1).err, "found no name");
}

static const char *recipe(const char *compiler, const char *file) {
  return succeeds("%s examples/recipes/%s -o $T/a -lcublas -lcurand && $T/a", compiler, file).out;
}

Test(examples, throw) {
  expect_has(recipe("$CXX11", "throw.cpp"),
             "cuBLAS gave 7, and the caller must fix its input:\nexamples/recipes/throw.cpp:");
}

Test(examples, error_code) {
  const outcome got = succeeds("$C examples/recipes/error_code.c -o $T/a -lcurand && $T/a");
  for_each(part, "4 normals: status 0\n3 normals: status 2\nexamples/recipes/error_code.c:",
           "CURAND_STATUS_LENGTH_NOT_MULTIPLE")
    expect_has(got.out, part);
  expect_text(got.err, "");
}

Test(slow_examples, python_gets_an_exception_and_goes_on) {
  if (!has_header("pybind11/pybind11.h")) cr_skip_test("needs the package pybind11-dev");
  use_sample("examples/use_noise.py", "use.py");
  const outcome got = succeeds(
      "nvcc -Iinclude -I$(python3 -c 'import sysconfig; print(sysconfig.get_path(\"include\"))') -shared -Xcompiler=-fPIC,-fvisibility=hidden -w "
      "examples/recipes/python_module.cu $FOR_STAND_IN -o $T/noise.so -lcurand && python3 $T/use.py");
  for_each(part, "caught examples/recipes/python_module.cu:",
           "CURAND_STATUS_LENGTH_NOT_MULTIPLE [Code = 105]\n  host H, pid P\n  hint: ",
           "\n4 normals\n", "thread (0,0,0)\n  7 vs 2\n", "\npicked [2.5, 1.5]\n")
    expect_has(got.out, part);
  expect_text(got.err, "");
}

// NVRTC would ask the driver for its cache, which the stand-in lacks.
Test(examples, a_kernel_from_nvrtc_has_a_guard) {
  const outcome got = succeeds(
      "$C examples/recipes/nvrtc_guard.c -o $T/a -lnvrtc $LINK_STAND_IN && ASAN_OPTIONS=detect_leaks=0 $T/a -Iinclude -arch=compute_80 --no-cache");
  for_each(part, "mark.cu:4: Assertion failed: '0 <= i < 4'", "\n  4 vs 4\n")
    expect_has(got.err, part);
  expect_text(got.out, "marks[3] is 1\n");
}

Test(device, the_server_rejects_each_bad_request_for_its_own_reason_and_serves_the_rest) {
  for (int seed = 1; seed <= seeds(); seed++) {
    const outcome got = succeeds("STAND_IN_SEED=%d $BUILD/%s/examples/server", seed,
                                 setting("BACK_END", "stand_in"));
    for_each(
        part,
        "request 1 is rejected at embedding of token 2: needs 0 <= token < vocabulary, has 77\n",
        "request 4 is rejected at layer 1: needs 0 <= page < pages, has 9\n",
        "graph:\n  request 0 is rejected at embedding of token 3: needs 0 <= token < vocabulary, has -1\n",
        "request 2 is rejected at layer 1: needs 0 <= first <= first + pages_read <= table_size\n",
        "request 5 is rejected at layer 1: needs temperature > 0\nbatch 3")
      expect_has(got.out, part);
    expect_count(got.out, "agrees with the CPU", 3 * 6 - 5);
    for_each(part, "\n  10 + 3 vs 12\n  layer 1\n", "\n  nan vs 0\n  layer 1\n")
      expect_has(got.err, part);
  }
}

Test(device, pytorch_recipe_raises_once_for_each_replay_of_a_graph) {
  if (!on_gpu()) cr_skip_test("needs a GPU and PyTorch, and `make test-gpu`");
  need("python3 -c 'import ninja, torch; assert torch.cuda.is_available()'", "PyTorch and ninja");
  const char *out = succeeds("python3 tests/samples/examples/use_torch_recipe.py").out;
  for_each(part, "\n  9 vs 4\n", "\nserved [0.0, 2.0]\n", "cudaErrorAssert", "\n  -1 vs 0\n")
    expect_has(out, part);
  expect_count(out, "raised", 2);
}

Test(examples, logger) {
  expect_has(recipe("$C", "logger.c"),
             "CUBLAS_STATUS_INVALID_VALUE [Code = 7]\n[ERROR]   host H, pid P\n[ERROR]   hint: ");
}

Test(examples, criterion) {
  const char *out =
      succeeds(
          "$C $CRITERION examples/recipes/criterion.c -o $T/a -lcriterion -lcudart -ldl && CUDA_VISIBLE_DEVICES= $T/a --verbose 2>&1")
          .out;
  cr_expect_eq(count(out, "there is no usable device"), 2, "%s", out);
}

Test(examples, one_rank_ends_an_mpi_job) {
  need("mpirun --version | grep 'Open MPI' && mpicc --version",
       "the packages openmpi-bin and libopenmpi-dev");
  const outcome got = run(
      "mpicc -Iinclude examples/mpi.c -o $T/a -lcurand && timeout 60 mpirun -n 4 --allow-run-as-root --oversubscribe "
      "--mca btl self,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo $T/a");
  expect_status(got, 3);
  expect_has(got.err, "CURAND_STATUS_LENGTH_NOT_MULTIPLE");
  cr_expect(count(got.err, "host H, pid P") == 1 && strstr(got.err, "host H, pid P, rank 2\n"),
            "%s", got.err);
  expect_text(got.out, "");
}
