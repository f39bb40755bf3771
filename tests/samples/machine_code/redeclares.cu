// Declares libc's function again and calls it, as PyTorch does under NDEBUG.
#include <cuvet.h>

extern "C" {
#ifdef __CUDA_ARCH__
__host__ __device__
#endif
    void
    __assert_fail(const char *, const char *, unsigned, const char *) throw()
        __attribute__((__noreturn__));
}
#include <cuda/std/array>

__global__ void kernel(const cuda::std::array<float, 9> *x, float *y, int n) {
  if (n < 0) __assert_fail("text", __FILE__, __LINE__, __func__);
  *y = (*x)[(unsigned)n];
}
