// Skips a GoogleTest test that this machine cannot run, and fails it for anything else.
#include <cuvet.h>

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

static void record_skip(const cuvet_failure *failure) {
  GTEST_SKIP() << cuvet_skip_reason(failure->library, failure->code) << "\n" << failure->report;
}

static void end_test(const cuvet_failure *failure, void *) {
  if (!failure->fatal) return cuvet_print(failure);
  if (cuvet_triage(failure->library, failure->code) == CUVET_SKIP) record_skip(failure);
  else ADD_FAILURE_AT(failure->file, failure->line) << failure->report;
  // GoogleTest takes this exception to mean that the result is already recorded.
  throw testing::AssertionException(
      {testing::TestPartResult::kSkip, failure->file, failure->line, ""});
}

TEST(gpu, allocates_an_exabyte) {
  void *memory;
  CUVET_CHECK(cudaMalloc(&memory, size_t{1} << 60));
}

TEST(gpu, has_a_bug) { CUVET_REQUIRE_CMP(2 + 2, ==, 5); }

int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  cuvet_set_handler(end_test, nullptr);
  return RUN_ALL_TESTS();
}
