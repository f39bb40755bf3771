// Kernels whose accesses are coalesced, so that no cache miss hides the cost of a check.
#include "scopes.h"

namespace {

// The compiler chooses how far to unroll these loops, and the checks affect its choice.
#define PLAIN_KERNEL(name) \
  template <class Index> \
  __global__ void name(const float *x, const Index *at, const Index *starts, float *y, Index n, \
                       int trip_count, void *record)

PLAIN_KERNEL(scatter_add) {
  SCOPE;
  const float value = x[THREAD];
  WITH(j, at[THREAD], n) atomicAdd(&y[j], value);
}

PLAIN_KERNEL(store_loaded) { // the value is loaded before the check, and stored after it
  SCOPE;
  const Index index = at[THREAD];
  const float value = x[THREAD];
  if (IN(index, n)) y[index] = value;
}

PLAIN_KERNEL(column_sum) { // the trip count is known only at run time
  SCOPE;
  float sum = 0;
  for (int row = 0; row < trip_count; row++) sum += AT(x, at[THREAD + row * rows], n);
  y[THREAD] = sum;
}

PLAIN_KERNEL(sparse_row) { // the trip count is loaded
  SCOPE;
  float sum = 0;
  const Index end = starts[THREAD + 1];
  for (Index entry = starts[THREAD]; entry < end; entry++) sum += x[entry] * AT(x, at[entry], n);
  y[THREAD] = sum;
}

PLAIN_KERNEL(axpy) { // a grid-stride loop
  SCOPE;
  const Index stride = gridDim.x * blockDim.x;
  for (Index i = THREAD; i < stride * trip_count; i += stride)
    WITH(j, i, n) y[j] += 0.5f * x[j];
}

#define KERNELS(X) \
  X(scatter_add, true) X(store_loaded, true) X(column_sum, true) X(sparse_row, true) X(axpy, false)

#ifdef FOR_THE_MODEL
#define USE_PLAIN(name, looks_up) \
  reinterpret_cast<void *>(name<int>), reinterpret_cast<void *>(name<long>),
[[maybe_unused]] void *volatile all[] = {KERNELS(USE_PLAIN)};
#else
#define TIME_PLAIN(name, looks_up) \
  TIMED("Bounds checks", #name, looks_up, \
        name<int> \
        <<<w.blocks, w.threads, 0, w.stream>>>(w.x, w.at, w.starts, w.y, w.n, steps, w.record)),
[[maybe_unused]] const bool are_added[] = {KERNELS(TIME_PLAIN)};
#endif

} // namespace
