// Every host form, and under nvcc the device's too. ATTRIBUTE is for the function that holds them.
#include <cuvet.h>

#ifndef ATTRIBUTE
#define ATTRIBUTE
#endif

const char *name_of(int status);
const char *name_of(int status) { return status ? "mine" : ""; }

ATTRIBUTE void use(int n, float x, const int *p);
ATTRIBUTE void use(int n, float x, const int *p) {
  static cuvet_report kept;
  static cuvet_record record;
  cuvet_mention mention;
  CUVET_CLEANUP(CUVET_AS(CUVET_CUDART, n));
  CUVET_CLEANUP(CUVET_AS(CUVET_DRIVER, n));
  CUVET_CLEANUP(CUVET_AS(CUVET_CUDNN, n));
  CUVET_CLEANUP(CUVET_NAMED(name_of, n));
  if (CUVET_TRY(&kept, CUVET_AS(CUVET_NCCL, n)) || CUVET_CHECK_EXCEPT(2, CUVET_AS(CUVET_CUDART, n)))
    CUVET_CHECK_MSG(CUVET_AS(CUVET_NPP, n), "%d", n);
  if (cuvet_read_next(kept.text, &mention) &&
      cuvet_triage_text(kept.text) == cuvet_triage(CUVET_CUFFT, 5) && cuvet_has_device())
    cuvet_set_handler(cuvet_exit_on_skip, &kept);
  CUVET_CLEANUP(CUVET_AS(CUVET_CUDART, 35));
  assert(p);
  CUVET_ASSERT(p);
  CUVET_ASSERT_MSG(n, "%d", n);
  CUVET_ASSERT_CMP(x, <, 2);
  CUVET_ASSERT_CMP(n, !=, 7U);
#ifdef __cplusplus
  CUVET_BOUNDS(bounds);
  n = CUVET_INDEX(bounds, n, 3U);
  CUVET_GUARD(guard, &record);
  if (CUVET_IN(guard, n, 3U) && CUVET_FINITE(guard, x)) CUVET_EXPECT(guard, p);
  CUVET_GUARD_MSG(with_message, &record, "%d %g", n, double(x));
  if (CUVET_RANGE(with_message, n, 1U, 3L))
    CUVET_EXPECT_CMP(with_message, CUVET_LOAD(bounds, p, 0, 1), >, x);
#endif
  if (cuvet_has_failed(&record)) cuvet_format_message(kept.text, 9, &record);
  CUVET_CHECK(cuvet_take(n ? &record : cuvet_device_record()));
  CUVET_CLEANUP(cuvet_take_watched());
  CUVET_REQUIRE_CMP(n, ==, 0);
}

#ifdef __CUDACC__
__global__ void kernel(int n) {
  CUVET_BOUNDS(bounds);
  assert(CUVET_INDEX(bounds, n, 4U));
  CUVET_ASSERT_MSG(n, "%d", n);
  CUVET_ASSERT_CMP(n, <, 2);
}
#endif

int main(void) {
  const int n = 2;
  use(n, 1, &n);
}
