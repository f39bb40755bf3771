#include <assert.h>
#include <cuvet/check.h>
#include <cuvet/guard.h>
#include <cuvet/throw.h>
#ifdef __assert_fail
#error
#endif
__global__ void k(int n) { assert(n); }
