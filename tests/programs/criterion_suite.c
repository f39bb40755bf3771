// A user's Criterion suite, with tests that should pass, skip and fail where there is no GPU.
#include <cuvet/criterion.h>

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <pthread.h>

static void use_device(void) { CUVET_CHECK(cudaFree(NULL)); }

static cublasStatus_t bad_call(void) {
  int value;
  return cublasGetProperty((libraryPropertyType)3, &value);
}
static void bug(void) { CUVET_CHECK(bad_call()); }

static void *call(void *function) { return ((void (*)(void))function)(), function; }
static void on_a_thread(void (*function)(void)) {
  pthread_t thread;
  cr_assert(pthread_create(&thread, NULL, call, (void *)function) == 0);
  pthread_join(thread, NULL);
}

TestSuite(gpu, .init = cuvet_criterion_init);

Test(gpu, passes) { cr_assert(!CUVET_OK(bad_call())); }

Test(gpu, no_device) { use_device(); }
Test(gpu, needs_device) { cuvet_criterion_need_device(); }
Test(gpu, no_device_on_a_thread) { on_a_thread(use_device); }
Test(gpu, no_device_and_a_destructor) {
  atexit(use_device);
  use_device();
}

Test(gpu, has_a_bug) { bug(); }
Test(gpu, fails_an_assert) { CUVET_REQUIRE(1 > 2); }
Test(gpu, runs_out_after_a_trap) {
  CUVET_CLEANUP(CUVET_AS(CUVET_CUDART, 719));
  CUVET_CHECK(CUVET_AS(CUVET_CUDART, 2));
}
Test(gpu, bug_in_init, .init = bug) {}
Test(gpu, bug_in_fini, .fini = bug) {}
Test(gpu, bug_on_a_thread) { on_a_thread(bug); }
Test(gpu, bug_and_no_device_in_fini, .fini = use_device) { bug(); }

TestSuite(suite_fini, .init = cuvet_criterion_init, .fini = bug);
Test(suite_fini, has_a_bug) {}
