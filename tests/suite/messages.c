// cuvet_triage_text, on a machine with no device. The messages have the libraries' shapes, cut
// short where the table does not read them, and with our own details.
#include "random_line.h"
#include "shell.h"

#include <cuvet.h>

static void hide_gpus(void) { setenv("CUDA_VISIBLE_DEVICES", "", 1); }
TestSuite(messages, .init = hide_gpus);

static const char *const skipping[] = {
    "out of memory", "cudaErrorMemoryAllocation", " Problem  too large\nfor device. ",
    "std::bad_alloc", "cudaMalloc failed: out of memory",
    "CUDA\302\240error:\302\240OUT OF MEMORY\r\n",
    // PyTorch
    "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 96.00 MiB. GPU 0 has a total capacity of 7.6 GiB of which 9 MiB is free. Process 77 has 1.1 GiB memory in use. Of the allocated memory 6 GiB is ..., and 2 MiB is reserved by PyTorch but unallocated. If reserved ... to avoid fragmentation.  See documentation for Memory Management  (https://example.invalid/a.html#b)",
    "CUDA out of memory. Tried to allocate 2.00 GiB (GPU 0; 8 GiB total capacity; 6 GiB reserved in total by PyTorch)",
    "RuntimeError: CUDA error: out of memory\nSearch for `cudaErrorMemoryAllocation' in https://example.invalid for more information.\nCUDA kernel errors might be ... incorrect.\nFor debugging consider passing CUDA_LAUNCH_BLOCKING=1\nCompile with `TORCH_USE_CUDA_DSA` to enable device-side assertions.\n\nException raised from f at a.cpp:43 (most recent call first):\nframe #0: c10::Error::Error() + 0x96\nframe #1: main + 0x10",
    "cuda runtime error (2) : out of memory at storage.cu:41",
    "RuntimeError: No CUDA GPUs are available",
    "Found no NVIDIA driver on your system. Please check that ... from http://example.invalid/index.aspx",
    "CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`",
    "torch.AcceleratorError: CUDA error: out of memory\nFor more detailed ... CUDA_LOG_FILE=stderr\nThe CUDA driver logged ... details:\nReturning 2 (CUDA_ERROR_OUT_OF_MEMORY) from cuMemAlloc_v2\n\nDevice-side assertions were explicitly omitted ... handlers.",
    "CUDA error: invalid device ordinal\nGPU device may be out of range, ... GPUs?\nThe CUDA driver logged ... details:\nInvalid device number 3 provided, ... 0 to 1\n",
    "RuntimeError: CUDA driver error: out of memory",
    "cusolver error: CUSOLVER_STATUS_ALLOC_FAILED, when calling `cusolverDnCreate(&solver)`. If you keep seeing ... backends. See https://example.invalid/a.html",
    // TensorFlow and JAX
    "{{function_node __wrapped__Mul_device_/job:localhost/device:GPU:0}} failed to allocate memory [Op:Mul] name: ",
    "ResourceExhaustedError: 2 root error(s) found.\n  (0) Resource exhausted: OOM when allocating tensor with shape[8,512,3] and type float on /device:GPU:0 by allocator GPU_0_bfc\n\t [[{{node a/b}}]]\nHint: If you want ... allocation info.\n\n  (1) Resource exhausted: OOM when allocating tensor with shape[8,512,3]\n0 successful operations.\n0 derived errors ignored.",
    "jaxlib.xla_extension.XlaRuntimeError: RESOURCE_EXHAUSTED: Out \nof memory while trying to allocate 4096000 bytes.",
    "RESOURCE_EXHAUSTED: Failed to allocate request for 32.00MiB (33554432B) on device ordinal 0",
    "Unable to initialize backend 'cuda': FAILED_PRECONDITION: No visible GPU devices.",
    "RuntimeError: Unknown backend: 'gpu' requested, but no ... are present. Platforms present are: cpu",
    "failed call to cuInit: CUDA_ERROR_NO_DEVICE: no CUDA-capable device is detected",
    "jax.errors.JaxRuntimeError: RESOURCE_EXHAUSTED: Out of memory while trying to allocate 3.50GiB with allocator GPU_0_bfc on device 0. [executable_name='jit_step'] [tf-allocator-allocation-error='']",
    "Unable to initialize backend 'cuda': FAILED_PRECONDITION: No visible GPU devices. (you may need to uninstall ... backend.)",
    "failed call to cuInit: INTERNAL: CUDA error: Failed call to cuInit: CUDA_ERROR_NO_DEVICE: no CUDA-capable device is detected", "ResourceExhaustedError: Graph execution error:\n\nDetected at node a/b defined ... last):\n  File \"<frozen runpy>\", line 8, in run\n\n  File \"/my work/train.py\", line 31, in <module>\n\nOOM when allocating tensor with shape[8,512] and type float on /device:GPU:0 by allocator GPU_0_bfc\n\t [[{{node a/b}}]]\nHint: If you want ... allocation info. This isn't available ... Eager mode.\n [Op:__inference_step_7]", "Graph execution error:\n\nDetected at node a defined ... last):\n<stack traces unavailable>\n2 root error(s) found.\n  (0) RESOURCE_EXHAUSTED:  failed to allocate memory\n\t [[{{node a}}]]\n  (1) RESOURCE_EXHAUSTED:  failed to allocate memory\n0 successful operations.",
    // CuPy, Numba and Thrust
    "cupy.cuda.memory.OutOfMemoryError: Out of memory allocating 8,000,000 bytes (allocated so far: 512 bytes).",
    "CUDARuntimeError: cudaErrorInsufficientDriver: CUDA driver version is insufficient for CUDA runtime version",
    "[2] Call to cuMemAlloc results in CUDA_ERROR_OUT_OF_MEMORY",
    "[CUresult.CUDA_ERROR_OUT_OF_MEMORY] Call to cuMemAlloc results in CUDA_ERROR_OUT_OF_MEMORY",
    "CudaSupportError: Error at driver init: Call to cuInit results in CUDA_ERROR_NO_DEVICE (100)",
    "Error at driver init: \nCall to cuInit results in CUDA_ERROR_NO_DEVICE (100):",
    "Error at driver init: \n\nCUDA driver library cannot be found.\nEnsure that ... system path.\n:",
    "Error at driver init: \n\nCUDA driver library cannot be found.\nIf you are sure ... installed,\ntry ... NUMBA_CUDA_DRIVER\nwith ... library.\n:",
    "std::bad_alloc: cudaErrorMemoryAllocation: out of memory",
    "radix_sort: failed on 1st step: cudaErrorInvalidDevice: invalid device ordinal",
    "std::bad_alloc: temporary_buffer::allocate: get_temporary_buffer failed",
    "parallel_for failed: cudaErrorNoDevice: no CUDA-capable device is detected",
    "device free failed: cudaErrorNoDevice: no CUDA-capable device is detected",
    "__copy:: D->H: failed: cudaErrorNoDevice: no CUDA-capable device is detected",
    "reduce failed on 2nd alias_storage: cudaErrorNoDevice: no CUDA-capable device is detected",
    "merge: failed to synchronize: cudaErrorNoDevice: no CUDA-capable device is detected",
    "transform: failed inside CUB: cudaErrorNoDevice: no CUDA-capable device is detected",
    "after determining tmp storage ... for exclusive_scan: cudaErrorNoDevice: no CUDA-capable device is detected",
    "No GPU is available\n: cudaErrorNoDevice: no CUDA-capable device is detected",
    // Caffe, the samples, ggml and NCCL
    "F0104 10:11:12.5 77 memory.cpp:70] Check failed: error == cudaSuccess (2 vs. 0)  out of memory",
    "CUDA error at main.cu:31 code=2(cudaErrorMemoryAllocation) \"cudaMalloc(&x, bytes)\" ",
    "CUDA error 2 at backend.cu:5509: out of memory\ncurrent device: 1",
    "CUDA error: the resource allocation failed\n  current device: 0, in function handle at common.cuh:644\n  cublasCreate_v2(&handles[device])",
    "ggml_backend_cuda_buffer_type_alloc_buffer: allocating 812.00 MiB on device 0: cudaMalloc failed: out of memory\nreserve: failed to allocate CUDA0 buffer of size 851443712",
    "\n[2027-01-04 10:11:12] node3:77:78 [0] include/alloc.h:31 NCCL WARN Cuda failure 2 'out of memory'\n",
    "CUDA error: out of memory\n  current device: 0, in function run at ggml-cuda.cu:90\n  err\n/build/ggml-cuda.cu:88: CUDA error\n",
    "Check failed: cudaMalloc(&x, bytes) == cudaSuccess (2 vs. 0) ",
    // clFFT and OpenCV
    "OPENCL_V_THROWERROR< CLFFT_MEM_OBJECT_ALLOCATION_FAILURE > (412): create the buffer",
    "OPENCL_V_THROWERROR< CLFFT_DEVICE_NO_DOUBLE > (97): bake the plan\n",
    "OpenCV(4.9.0) /build/gpu_mat.cu:116: error: (-217:Gpu API call) no CUDA-capable device is detected in function 'allocate'\n",
    "terminate called after throwing an instance of 'cv::Exception'\n  what():  OpenCV(4.9.0-dev) /my build/dft.cpp:80: error: (-217:Gpu API call) CUFFT_ALLOC_FAILED [Code = 2] in function 'plan'\n",
    "cv2.error: OpenCV(5.1.0) /build/alloc.cpp:73: error: (-4:Insufficient memory) Failed to allocate 8000000000 bytes in function 'grow'\n",
    // cuvet
    "a.cu:3: alloc(timeout) failed in main: cudaErrorMemoryAllocation [Code = 2]\n  no assertion, 5% left\n  host a, pid 7, rank 1, local rank 0\n  out of memory\n  the device has 3 MiB free, of 80 MiB\n  hint: use less\n  device 0 of pid 7\n"};

Test(messages, what_libraries_throw_skips) {
  for (size_t i = 0; i < CUVET_COUNT_(skipping); i++)
    cr_expect_eq(cuvet_triage_text(skipping[i]), CUVET_SKIP, "%s", skipping[i]);
}

Test(messages, known_words_inside_another_text_do_not_skip) {
  for_each(
      message, "", "kernel wrote out of memory bounds", "out of memory bounds",
      "did not throw std::bad_alloc", "DID NOT RAISE <class 'torch.OutOfMemoryError'>",
      "expected status cudaErrorMemoryAllocation but got cudaSuccess",
      "CUDA: result 2, reference 3", "make: *** [cuda] Error 2", "cudaSuccess",
      "RESOURCE_EXHAUSTED: too many open files", "std::bad_alloc: cudaErrorIllegalAddress",
      "Check failed: e == cudaSuccess (719 vs. 0) out of memory",
      "CUDA error: device-side assert triggered",
      "a.cu:3: f() failed in g: CUFFT_ALLOC_FAILED [Code = 2]\n  host a, pid 7\n  the context had died of CUDA_ERROR_LAUNCH_FAILED [Code = 719]\n  hint: restart\n")
    cr_expect_eq(cuvet_triage_text(message), CUVET_FAIL, "%s", message);
  cr_expect_eq(cuvet_triage_text(NULL), CUVET_FAIL);
}

Test(messages, any_exceptions_class_may_stand_first) {
  for_each(message, "MemoryError: std::bad_alloc", "mylib.GpuError: CUDA error: out of memory",
           "Exception: out of memory", "ai.engine.EngineException: CUDA out of memory.")
    cr_expect_eq(cuvet_triage_text(message), CUVET_SKIP, "%s", message);
}

Test(messages, a_failure_is_not_taken_for_a_class) {
  for_each(message, "AssertionError: CUDA out of memory",
           "RuntimeError: AssertionError: CUDA out of memory",
           "harness.ExpectationError: cudaErrorMemoryAllocation",
           "TestFailedException: out of memory", "Failed: out of memory",
           "Assertion failed: out of memory", "Check failed: cudaErrorMemoryAllocation",
           "Wanted: cudaErrorMemoryAllocation", "cudaErrorHardwareStackError: out of memory",
           "ncclSystemError: out of memory", "CUDNN_STATUS_INTERNAL_ERROR: out of memory")
    cr_expect_eq(cuvet_triage_text(message), CUVET_FAIL, "%s", message);
}

Test(messages, a_known_message_with_another_status_fails) {
  for_each(
      message, "OPENCL_V_THROWERROR< CLFFT_INVALID_PLAN > (412): create the buffer",
      "OPENCL_V_THROWERROR< CLFFT_INVALID_PLAN > (412): out of memory",
      "OpenCV(4.9.0) /build/gpu_mat.cu:116: error: (-217:Gpu API call) invalid argument in function 'allocate'",
      "OpenCV(4.9.0) /build/dft.cpp:80: error: (-217:Gpu API call) CUFFT_EXEC_FAILED [Code = 6] in function 'plan'",
      "OpenCV(4.9.0) /build/pool.cpp:9: error: (-215:Assertion failed) out of memory in function 'take'",
      "CUDA error: out of memory\nThe CUDA driver logged ... details:\nSticky error detected\nReturning 2 (CUDA_ERROR_OUT_OF_MEMORY) from cuMemFree_v2",
      "CUDA error: out of memory\nThe CUDA driver logged ... details:\nReturning 719 (CUDA_ERROR_LAUNCH_FAILED) from cuMemFree_v2",
      "Graph execution error:\n\nDetected at node a defined ... last):\n  File \"train.py\", line 31, in step\n\nthe shapes differ\nfailed to allocate memory",
      "Error at driver init: Call to cuInit results in CUDA_ERROR_UNKNOWN (999)")
    cr_expect_eq(cuvet_triage_text(message), CUVET_FAIL, "%s", message);
}

Test(messages, the_report_of_a_pending_error_fails) {
  for_each(
      message,
      "a.cu:3: k<<<1, 1>>>() failed in main: cudaErrorMemoryAllocation [Code = 2]\n  host a, pid 7\n  an earlier call or kernel left this error, before the launch\n",
      "a.cu:3: k<<<1, 1>>>() failed in main: cudaErrorMemoryAllocation [Code = 2]\n  step 3\n  host a, pid 7, rank 1\n  an earlier call or kernel left this error, before the launch\n  out of memory\n  hint: use less\n  device 0 of pid 7\n")
    cr_expect_eq(cuvet_triage_text(message), CUVET_FAIL, "%s", message);
}

Test(messages, each_reason_of_the_runtime_skips_and_no_other_failure_hides_beside_one) {
  char *all = (char *)succeeds("$C tests/samples/examples/descriptions.c -o $T/a -lcudart && $T/a")
                  .out,
       *words;
  int tried = 0, skipped = 0;
  for (char *line = strtok(all, "\n"); line; line = strtok(NULL, "\n")) {
    if (cuvet_triage(CUVET_CUDART, (int)strtol(line, &words, 10)) == CUVET_SKIP) {
      cr_expect_eq(cuvet_triage_text(words), CUVET_SKIP, "%s", line);
      continue;
    }
    for (size_t i = 0; i < CUVET_COUNT_(skipping); i++, tried++)
      for_each(joined, text("%s\n%s", skipping[i], words), text("%s: %s", words, skipping[i]),
               text("out of memory;%s", words))
        if (cuvet_triage_text(joined) == CUVET_SKIP && skipped++ < 5) cr_expect_fail("%s", joined);
  }
  cr_expect_gt(tried, 3000);
}

Test(messages, each_report_of_its_own_has_the_verdict_of_its_status) {
  for (cuvet_library library = CUVET_CUDART; library < CUVET_LIBRARY_COUNT; library++) {
    const cuvet_table_ table = cuvet_lookup_table_(library);
    for (const cuvet_row_ *row = table.rows; row < table.rows + table.count; row++) {
      cuvet_report report;
      const cuvet_status status = CUVET_AS(library, row->code);
      if (cuvet_classify(library, row->code) == CUVET_KIND_STICKY || CUVET_TRY(&report, status))
        continue;
      if (cuvet_triage_text(report.text) != cuvet_triage(library, row->code))
        cr_expect_fail("%s", report.text);
    }
  }
}

Test(messages, only_a_text_with_a_reason_skips) {
  static const char *const pieces[] = {
      " ",      ":",    "\n", ".",    "2", "CUDA error", "out of memory",
      "failed", "hint", "[[", "\xc2", "@", "*"};
  srand(6);
  int skips = 0, wrong = 0;
  for (int i = 0; i < 20000; i++) {
    char *line = random_line(pieces, CUVET_COUNT_(pieces));
    const bool is_skip = cuvet_triage_text(line) == CUVET_SKIP;
    skips += is_skip, wrong += is_skip && !strstr(line, "out of memory");
    free(line);
  }
  cr_expect(wrong == 0 && skips > 50, "%d wrong, %d skips", wrong, skips);
}
