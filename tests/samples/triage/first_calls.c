// The first call that a program makes to the library that -DUSES_name picks.
#include <cuvet.h>

#include HEADER

int main(void) {
  cuvet_set_handler(cuvet_exit_on_skip, NULL);
#if defined USES_cudart
  CUVET_CHECK(cudaFree(NULL));
#elif defined USES_cublas
  cublasHandle_t handle;
  CUVET_CHECK(cublasCreate(&handle));
#elif defined USES_cufft
  cufftHandle plan;
  CUVET_CHECK(cufftPlan1d(&plan, 64, CUFFT_C2C, 1));
#elif defined USES_curand
  curandGenerator_t generator;
  CUVET_CHECK(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  CUVET_CHECK(curandGenerateSeeds(generator));
#elif defined USES_cusolver
  cusolverDnHandle_t handle;
  CUVET_CHECK(cusolverDnCreate(&handle));
#elif defined USES_cusparse
  cusparseHandle_t handle;
  CUVET_CHECK(cusparseCreate(&handle));
#elif defined USES_nvjpeg
  nvjpegHandle_t handle;
  CUVET_CHECK(nvjpegCreateSimple(&handle));
#elif defined USES_cudnn
  cudnnHandle_t handle;
  CUVET_CHECK(cudnnCreate(&handle));
#elif defined USES_nccl
  ncclComm_t communicator;
  CUVET_CHECK(ncclCommInitAll(&communicator, 1, NULL));
#elif defined USES_npp
  static NppStreamContext context;
  static Npp8u pixel;
  NppiSize size = {1, 1};
  CUVET_CHECK(nppiSet_8u_C1R_Ctx(0, &pixel, 1, size, context));
#elif defined USES_cutensor
  cutensorHandle_t handle;
  CUVET_CHECK(cutensorCreate(&handle));
#elif defined USES_cudss
  cudssHandle_t handle;
  CUVET_CHECK(cudssCreate(&handle));
#elif defined USES_custatevec
  custatevecHandle_t handle;
  CUVET_CHECK(custatevecCreate(&handle));
#endif
}
