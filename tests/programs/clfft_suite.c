// A user's Criterion suite of real clFFT transforms.
#define CL_TARGET_OPENCL_VERSION 120
#include <cuvet/criterion.h>

#include <clFFT.h>

#define CHECK_CL(call) CUVET_CHECK(CUVET_AS(CUVET_OPENCL, call))

// The buffer holds one transform: clFFT must refuse a huge batch before it reads any.
static void transform(size_t length, size_t batch) {
  cl_platform_id platform;
  cl_device_id device;
  cl_int status;
  CHECK_CL(clGetPlatformIDs(1, &platform, NULL));
  CHECK_CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  CHECK_CL(status);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  CHECK_CL(status);
  cl_mem buffer =
      clCreateBuffer(context, CL_MEM_READ_WRITE, length * 2 * sizeof(float), NULL, &status);
  CHECK_CL(status);

  clfftSetupData setup;
  clfftPlanHandle plan;
  CUVET_CHECK(clfftInitSetupData(&setup));
  CUVET_CHECK(clfftSetup(&setup));
  CUVET_CHECK(clfftCreateDefaultPlan(&plan, context, CLFFT_1D, &length));
  CUVET_CHECK(clfftSetPlanBatchSize(plan, batch));
  CUVET_CHECK(
      clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &buffer, NULL, NULL));
  CHECK_CL(clFinish(queue));
  CUVET_CHECK(clfftDestroyPlan(&plan));
  CUVET_CHECK(clfftTeardown());
}

TestSuite(gpu, .init = cuvet_criterion_init);
Test(gpu, fits) { transform(16, 1); }
Test(gpu, too_large) { transform(1 << 20, 1 << 18); }
Test(gpu, bad_plan) { transform(17, 1); }
