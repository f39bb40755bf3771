// A pybind11 module whose failed check or guard becomes the Python exception noise.CudaError, with
// the report as its text. The interpreter goes on, and so does the GPU.
//
//   includes=$(python3 -m pybind11 --includes)
//   nvcc -shared -Xcompiler=-fPIC $includes python_module.cu -lcurand -o noise.so
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cuvet/guard.h>
#include <cuvet/kernel.h>
#include <cuvet/throw.h>

#include <algorithm>
#include <curand.h>
#include <memory>
#include <vector>

static std::vector<float> normals(size_t count) {
  curandGenerator_t generator;
  CUVET_THROW(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  const std::shared_ptr<curandGenerator_st> owner(generator, curandDestroyGenerator);
  std::vector<float> values(count);
  CUVET_THROW(curandGenerateNormal(generator, values.data(), count, 0, 1));
  return values;
}

__global__ void pick_kernel(const float *values, int count, const int *at, float *picked,
                            cuvet_record *record) {
  CUVET_GUARD(guard, record);
  const int i = at[blockIdx.x];
  if (CUVET_IN(guard, i, count)) picked[blockIdx.x] = values[i];
}

// A copy in pinned memory, with room for at least one element.
template <class Element> static std::shared_ptr<Element> pinned(const std::vector<Element> &from) {
  Element *memory = nullptr;
  CUVET_THROW(cudaMallocHost(&memory, (from.size() + 1) * sizeof *memory));
  std::copy(from.begin(), from.end(), memory);
  return {memory, cudaFreeHost};
}

static std::vector<float> pick(const std::vector<float> &values, const std::vector<int> &at) {
  if (at.empty()) return {};
  const auto from = pinned(values), picked = pinned(std::vector<float>(at.size()));
  const auto indices = pinned(at);
  const auto record = pinned(std::vector<cuvet_record>(1));
  CUVET_THROW(CUVET_LAUNCHED(pick_kernel<<<static_cast<unsigned>(at.size()), 1>>>(
      from.get(), static_cast<int>(values.size()), indices.get(), picked.get(), record.get())));
  CUVET_THROW(cudaDeviceSynchronize());
  CUVET_THROW(cuvet_take(record.get()));
  return {picked.get(), picked.get() + at.size()};
}

PYBIND11_MODULE(noise, module) {
  // Local, so that another module's cuvet_error stays its own.
  pybind11::register_local_exception<cuvet_error>(module, "CudaError", PyExc_RuntimeError);
  module.def("normals", normals);
  module.def("pick", pick);
}
