// A PyTorch extension. Its operators only enqueue work, so they are safe under torch.cuda.graph.
// One call for each step raises a kernel's failure as a RuntimeError with its report:
//
//   y = torch.ops.recipe.gather(x, indices)  # or graph.replay()
//   torch.ops.recipe.check_step()            # "... '0 <= indices[k] < size' ... 9 vs 4"
//
// `gather` has a guard, so the next step works after a bad index. `clamp` has an assert, which ends
// the process's use of the GPU. All of a device's streams share one record here; give each its own
// if they serve different requests.
//
// In front of PyTorch's headers, <cuvet.h> takes over CUDA_KERNEL_ASSERT too.
#include <cuvet.h>
#include <cuvet/throw.h>

#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <cuda_fp16.h>
#include <torch/library.h>
#include <torch/types.h>

__global__ void clamp_kernel(float *x, const __half *limits, int64_t count) {
  const int64_t i = blockIdx.x * int64_t{blockDim.x} + threadIdx.x;
  if (i >= count) return;
  CUVET_REQUIRE_CMP(limits[i], >=, 0);
  x[i] = fminf(x[i], __half2float(limits[i]));
}

static void clamp(const at::Tensor &x, const at::Tensor &limits) {
  TORCH_CHECK(x.is_cuda() && x.is_contiguous(), "x must be a contiguous CUDA tensor");
  TORCH_CHECK(limits.device() == x.device() && limits.is_contiguous() &&
                  limits.numel() == x.numel(),
              "limits must be laid out as x is");
  const c10::cuda::CUDAGuard on_device(x.device());
  // On the host, this also lets the device's asserts leave their record.
  TORCH_CHECK(cuvet_device_record(), "cuvet has no record on this device");

  const auto blocks = static_cast<unsigned>(x.numel() / 256 + 1);
  const auto *halves = reinterpret_cast<const __half *>(limits.data_ptr<at::Half>());
  CUVET_THROW(CUVET_LAUNCHED(clamp_kernel<<<blocks, 256, 0, c10::cuda::getCurrentCUDAStream()>>>(
      x.data_ptr<float>(), halves, x.numel())));
}

__global__ void gather_kernel(const float *x, int64_t size, const int64_t *indices, float *y,
                              int64_t count, cuvet_record *record) {
  CUVET_GUARD(guard, record);
  const int64_t k = blockIdx.x * int64_t{blockDim.x} + threadIdx.x;
  if (k < count) y[k] = CUVET_LOAD(guard, x, indices[k], size);
}

static at::Tensor gather(const at::Tensor &x, const at::Tensor &indices) {
  TORCH_CHECK(x.is_cuda() && x.is_contiguous(), "x must be a contiguous CUDA tensor");
  TORCH_CHECK(indices.device() == x.device() && indices.is_contiguous(),
              "indices must be contiguous, and on the device of x");
  const c10::cuda::CUDAGuard on_device(x.device());
  const at::Tensor y = at::empty(indices.sizes(), x.options());
  cuvet_record *const record = cuvet_device_record();
  const auto blocks = static_cast<unsigned>(y.numel() / 256 + 1);
  CUVET_THROW(CUVET_LAUNCHED(gather_kernel<<<blocks, 256, 0, c10::cuda::getCurrentCUDAStream()>>>(
      x.data_ptr<float>(), x.numel(), indices.data_ptr<int64_t>(), y.data_ptr<float>(), y.numel(),
      record)));
  return y;
}

// Waits for the current device. The report of a failed assert comes with the sync's error.
static void check_step() {
  CUVET_THROW(cudaDeviceSynchronize());
  CUVET_THROW(cuvet_take(cuvet_device_record()));
}

TORCH_LIBRARY(recipe, library) {
  library.def("clamp(Tensor(a!) x, Tensor limits) -> ()");
  library.def("gather(Tensor x, Tensor indices) -> Tensor");
  library.def("check_step() -> ()", check_step);
}

// These have no gradient. Registered for CUDA alone, they make PyTorch warn in a backward pass.
TORCH_LIBRARY_IMPL(recipe, CUDA, library) {
  library.impl("clamp", clamp);
  library.impl("gather", gather);
}
