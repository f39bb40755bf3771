// The stand-in's cudart. As with the real one, each binary that links it has its own kernels and
// its own last error. A kernel or a copy runs when something waits for it.
#include "driver.h"
#include "stand_in.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>

static __thread cudaError_t last_error;

static cudaError_t finish(int code) {
  if (!code) return cudaSuccess;
  enter_call("failed calls"), exit_call(NULL); // for stand_in_calls
  return last_error = (cudaError_t)code;
}

static int runtime_state(int injected) {
  int version;
  cuDriverGetVersion(&version);
  return injected                            ? injected
         : is_unloading                      ? cudaErrorCudartUnloading
         : version < STAND_IN_VERSION - 1000 ? cudaErrorInsufficientDriver
                                             : (int)cuInit(0);
}

// Starts a call that needs a live context, and names that `in`.
#define ENTER_CONTEXT() \
  ENTER(); \
  context *in = NULL; \
  const int state = runtime_state(injected), dead = state ? 0 : use_device(current_device(), &in); \
  if (state) return finish(state)
#define ENTER_LIVE_CONTEXT() \
  ENTER_CONTEXT(); \
  if (dead) return finish(dead)

// ---- What nvcc's own code calls

typedef struct registration {
  const void *host; // a kernel's stub, or a variable's shadow
  const char *name;
  const module *module;
  struct registration *next;
} registration;
static registration *registrations;

// Takes the entries that are PTX and not compressed. cudadevrt's are neither, and no test calls
// them.
static void parse_fat_binary(module *into, const char *binary) {
  struct {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t size;
    uint32_t compressed_size;
  } entry;
  uint64_t size;
  memcpy(&size, binary + 8, sizeof size);
  for (const char *at = binary + 16; at < binary + 16 + size;
       at += entry.header_size + entry.size) {
    memcpy(&entry, at, sizeof entry);
    if (entry.kind == 1 && !entry.compressed_size) parse_ptx(into, at + entry.header_size);
  }
}

void **__cudaRegisterFatBinary(void *image) {
  const struct {
    int magic, version;
    const char *binary, *const *parts; // with -rdc, the files that are to be linked
  } *wrapper = image;
  module *made = calloc(1, sizeof *made);
  if (wrapper->version == 1) parse_fat_binary(made, wrapper->binary);
  else
    for (const char *const *part = wrapper->parts; *part; part++) parse_fat_binary(made, *part);
  return (void **)made;
}

void __cudaRegisterFatBinaryEnd(void **handle) { (void)handle; }
void __cudaUnregisterFatBinary(void **handle) { (void)handle; }
char __cudaInitModule(void **handle) { return (void)handle, (char)1; }

// It and the next have more parameters, of no use here.
void __cudaRegisterFunction(void **handle, const void *host, char *unused, const char *name) {
  (void)unused;
  registration *added = malloc(sizeof *added);
  *added = (registration){host, name, (const module *)handle, registrations};
  registrations = added;
}
void __cudaRegisterVar(void **handle, const void *host, char *unused, const char *name) {
  __cudaRegisterFunction(handle, host, unused, name);
}

static const registration *registration_of(const void *host) {
  const registration *each = registrations;
  while (each && each->host != host) each = each->next;
  return each;
}

static __thread struct {
  dim3 blocks, threads;
  size_t shared;
  cudaStream_t stream;
} configured;

unsigned __cudaPushCallConfiguration(dim3 blocks, dim3 threads, size_t shared,
                                     cudaStream_t stream) {
  configured.blocks = blocks, configured.threads = threads, configured.shared = shared,
  configured.stream = stream;
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *blocks, dim3 *threads, size_t *shared,
                                       cudaStream_t *stream) {
  *blocks = configured.blocks, *threads = configured.threads, *shared = configured.shared,
  *stream = configured.stream;
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void **kernel, const void *host) {
  return *kernel = host, cudaSuccess;
}

// ---- Launches and graphs

cudaError_t cudaLaunchKernel(const void *host, dim3 blocks, dim3 threads, void **arguments,
                             size_t shared, cudaStream_t stream) {
  ENTER_LIVE_CONTEXT();
  const registration *kernel = registration_of(host);
  if (!kernel) return finish(cudaErrorInvalidDeviceFunction);
  loaded_kernel loaded = {kernel->module, find_function(kernel->module, kernel->name)};
  return finish((int)cuLaunchKernel((CUfunction)&loaded, blocks.x, blocks.y, blocks.z, threads.x,
                                    threads.y, threads.z, (unsigned)shared, stream, arguments,
                                    NULL));
}

cudaError_t __cudaLaunchKernel(const void *host, dim3 blocks, dim3 threads, void **arguments,
                               size_t shared, cudaStream_t stream) {
  return cudaLaunchKernel(host, blocks, threads, arguments, shared, stream);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  ENTER_LIVE_CONTEXT();
  *stream = (cudaStream_t)add_region(in, malloc(1), 0)->start;
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  ENTER_LIVE_CONTEXT();
  region *created = add_region(in, malloc(1), 0);
  created->is_non_blocking = flags & cudaStreamNonBlocking;
  *stream = (cudaStream_t)created->start;
  return cudaSuccess;
}

// Its work still runs, and the context frees it.
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  ENTER_LIVE_CONTEXT();
  return finish(region_of(in, (uintptr_t)stream, 0) ? 0 : cudaErrorInvalidResourceHandle);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
  ENTER_LIVE_CONTEXT();
  (void)mode, capturing_stream = stream, capture_is_broken = false, captured = NULL;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  ENTER_LIVE_CONTEXT();
  (void)stream, capturing_stream = NULL, *graph = (cudaGraph_t)captured;
  return finish(capture_is_broken ? cudaErrorStreamCaptureInvalidated : 0);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  ENTER();
  grid *own = NULL; // it may outlive the graph
  for (const grid *each = (grid *)graph; each; each = each->next) enqueue(&own, each);
  return (void)flags, *executable = (cudaGraphExec_t)own, cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  grid *work = (grid *)graph;
  return free_queue(&work), cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return cudaGraphDestroy((cudaGraph_t)executable);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  ENTER_LIVE_CONTEXT();
  for (grid *each = (grid *)executable; each; each = each->next)
    each->stream = stream, submit(in, each);
  return cudaSuccess;
}

// ---- Waiting

cudaError_t cudaDeviceSynchronize(void) {
  ENTER_CONTEXT();
  return (void)dead, finish(synchronize(in));
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  ENTER_CONTEXT();
  const bool is_unrelated_to_capture =
      !is_capturing(stream) && !conflicts_with_capture(stream) && !refuse_in_capture();
  return (void)dead, finish(is_unrelated_to_capture ? finish_work(in) : synchronize(in));
}

// The kernels run after it has answered, so that the host does not see how they end.
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  ENTER_LIVE_CONTEXT();
  const CUresult code = cuStreamQuery(stream);
  run_queue(in);
  return code == CUDA_ERROR_NOT_READY ? cudaErrorNotReady : finish((int)code);
}

// An event stands for all the work before it, in any stream, and takes no time.
struct CUevent_st {
  bool has_timing, is_recorded, follows_work;
  unsigned run_count; // the context's, when the event was recorded
};

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  ENTER_LIVE_CONTEXT();
  *event = (cudaEvent_t)add_region(in, malloc(sizeof **event), 0)->start;
  **event = (struct CUevent_st){.has_timing = !(flags & cudaEventDisableTiming)};
  return cudaSuccess;
}
cudaError_t cudaEventCreate(cudaEvent_t *event) { return cudaEventCreateWithFlags(event, 0); }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return (void)event, cudaSuccess; }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  ENTER_LIVE_CONTEXT();
  event->is_recorded = true, event->follows_work = in->queue, event->run_count = in->run_count;
  return (void)stream, cudaSuccess;
}

// The output of a kernel that has trapped arrives here too.
cudaError_t cudaEventQuery(cudaEvent_t event) {
  ENTER_CONTEXT();
  return (void)event, dead ? finish(finish_work(in)) : cudaStreamQuery(NULL);
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return (void)event, cudaDeviceSynchronize(); }

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  ENTER_LIVE_CONTEXT();
  const cudaEvent_t events[] = {start, end};
  for (int index = 0; index < 2; index++)
    if (!events[index]->is_recorded || !events[index]->has_timing)
      return finish(log_failure(cudaErrorInvalidResourceHandle, "cuEventElapsedTime", NULL));
  for (int index = 0; index < 2; index++)
    if (events[index]->follows_work && events[index]->run_count == in->run_count)
      return cudaErrorNotReady;
  return *milliseconds = 0, cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode) {
  return (cudaError_t)cuThreadExchangeStreamCaptureMode((CUstreamCaptureMode *)mode);
}

// Every call in it gives 800, as cuda.h says.
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t work, void *data) {
  ENTER_LIVE_CONTEXT();
  const cudaError_t code = cudaStreamSynchronize(stream);
  stand_in_fail("", cudaErrorNotPermitted, -1), work(data), stand_in_fail("", 0, 0);
  return code;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t work, void *data,
                                  unsigned flags) {
  const cudaError_t code = cudaStreamSynchronize(stream);
  stand_in_fail("", cudaErrorNotPermitted, -1), work(stream, code, data), stand_in_fail("", 0, 0);
  return (void)flags, code;
}

// ---- Memory

cudaError_t cudaMalloc(void **allocated, size_t size) {
  ENTER_LIVE_CONTEXT();
  return finish((int)cuMemAlloc((CUdeviceptr *)allocated, size));
}

// Only registered memory can lose a store; this keeps them all.
cudaError_t cudaHostAlloc(void **allocated, size_t size, unsigned flags) {
  ENTER_LIVE_CONTEXT();
  return (void)flags, finish((int)cuMemAllocHost(allocated, size));
}
cudaError_t cudaMallocHost(void **allocated, size_t size) {
  return cudaHostAlloc(allocated, size, 0);
}
cudaError_t cudaFreeHost(void *allocated) { return cudaFree(allocated); }

cudaError_t cudaFree(void *allocated) {
  ENTER_LIVE_CONTEXT();
  region *freed = region_of(in, (uintptr_t)allocated, 1);
  if (!freed)
    return finish(allocated ? log_failure(cudaErrorInvalidValue, "cuMemFree",
                                          "no allocation has this address")
                            : 0);
  const int code = synchronize(in);
  freed->size = 0;
  return finish(code);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind) {
  ENTER_CONTEXT();
  const int code = synchronize(in);
  if (!code) memcpy(to, from, size);
  return (void)dead, (void)kind, finish(code);
}

static grid work_of(copy what, cudaStream_t stream) {
  return (grid){.copy = what, .shape = {1, 1, 1}, .stream = stream};
}

// The caller may reuse a pageable source at once. A graph reads its source at each launch.
static void submit_copy(context *in, grid *work) {
  copy *const what = &work->copy;
  if (!is_capturing(work->stream) && !region_of(in, (uintptr_t)what->from, what->size))
    what->from = what->staged = memcpy(malloc(what->size), what->from, what->size);
  submit(in, work);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
  ENTER_LIVE_CONTEXT();
  if (!size) return cudaSuccess;
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice,
             from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  if (!to || !from || (to_device && !region_of(in, (uintptr_t)to, size)) ||
      (from_device && !region_of(in, (uintptr_t)from, size)))
    return finish(cudaErrorInvalidValue);
  grid work = work_of((copy){.to = to, .from = from, .size = size}, stream);
  submit_copy(in, &work);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, cudaStream_t stream) {
  ENTER_LIVE_CONTEXT();
  if (!size) return cudaSuccess;
  if (!region_of(in, (uintptr_t)to, size)) return finish(cudaErrorInvalidValue);
  const grid work = work_of((copy){.to = to, .size = size, .byte = byte}, stream);
  submit(in, &work);
  return cudaSuccess;
}

cudaError_t cudaMemset(void *to, int byte, size_t size) {
  return cudaMemsetAsync(to, byte, size, NULL);
}

static cudaError_t find_symbol(context *in, const void *host, size_t size, size_t offset,
                               void **address) {
  const registration *variable = registration_of(host);
  const operand *global = variable ? find_global(variable->module, variable->name) : NULL;
  if (!global) return cudaErrorInvalidSymbol;
  if (offset > global->size || size > global->size - offset) return cudaErrorInvalidValue;
  *address = globals_of(in, variable->module) + global->offset + offset;
  return cudaSuccess;
}

// It does not wait for the kernels, and so runs none. In an idle stream, it copies at once.
cudaError_t cudaMemcpyToSymbolAsync(const void *host, const void *from, size_t size, size_t offset,
                                    enum cudaMemcpyKind kind, cudaStream_t stream) {
  ENTER_LIVE_CONTEXT();
  void *to;
  const cudaError_t code = find_symbol(in, host, size, offset, &to);
  if (code) return finish(code);
  grid work = work_of((copy){.to = to, .from = from, .size = size}, stream);
  if (is_capturing(stream) || must_wait(in, &work)) submit_copy(in, &work);
  else memcpy(to, from, size);
  return (void)kind, cudaSuccess;
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *host, size_t size, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream) {
  ENTER_LIVE_CONTEXT();
  void *from;
  const cudaError_t code = find_symbol(in, host, size, offset, &from);
  return code ? finish(code) : cudaMemcpyAsync(to, from, size, kind, stream);
}

cudaError_t cudaHostRegister(void *memory, size_t size, unsigned flags) {
  ENTER_LIVE_CONTEXT();
  if (!(flags & cudaHostRegisterMapped)) return finish(cudaErrorInvalidValue);
  if (refuse_in_capture()) return finish(cudaErrorStreamCaptureUnsupported);
  if (region_of(in, (uintptr_t)memory, 1)) return finish(cudaErrorHostMemoryAlreadyRegistered);
  region *registered = add_region(in, memory, size);
  registered->hosts_own = malloc(size), registered->is_host_memory = true;
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *memory) {
  ENTER_LIVE_CONTEXT();
  const region *found = region_of(in, (uintptr_t)memory, 1);
  attributes->type = !found                  ? cudaMemoryTypeUnregistered
                     : found->is_host_memory ? cudaMemoryTypeHost
                                             : cudaMemoryTypeDevice;
  attributes->devicePointer = found ? (void *)memory : NULL;
  return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **mapped, void *memory, unsigned flags) {
  ENTER_LIVE_CONTEXT();
  *mapped = memory;
  return finish(flags || !region_of(in, (uintptr_t)memory, 1) ? cudaErrorInvalidValue : 0);
}

// ---- Devices and errors

cudaError_t cudaGetDeviceCount(int *count) {
  ENTER();
  return *count = DEVICES, finish(runtime_state(injected));
}

cudaError_t cudaGetDevice(int *device) {
  ENTER();
  return *device = current_device() < 0 ? 0 : current_device(), finish(runtime_state(injected));
}

cudaError_t cudaSetDevice(int device) {
  ENTER();
  context *in;
  const int state = runtime_state(injected);
  return finish(state                             ? state
                : device < 0 || device >= DEVICES ? cudaErrorInvalidDevice
                                                  : use_device(device, &in));
}

cudaError_t cudaDeviceReset(void) {
  ENTER_CONTEXT();
  (void)dead, reset_context(in);
  return last_error = cudaSuccess;
}

cudaError_t cudaPeekAtLastError(void) {
  ENTER();
  return injected ? (cudaError_t)injected : last_error;
}

cudaError_t cudaGetLastError(void) {
  ENTER();
  const cudaError_t code = injected ? (cudaError_t)injected : last_error;
  last_error = cudaSuccess;
  return code;
}

cudaError_t cudaRuntimeGetVersion(int *version) {
  return *version = STAND_IN_VERSION + 20, cudaSuccess;
}
const char *cudaGetErrorString(cudaError_t code) { return describe_error((int)code); }

// ---- cuBLAS, as a library that blames something else for a dead context

int cublasCreate_v2(void **handle) { return *handle = NULL, cudaFree(NULL) != cudaSuccess; }

int cublasSasum_v2(void *handle, int count, const float *x, int stride, float *sum) {
  enum { alloc_failed = 3 };
  for ((void)handle, *sum = 0; count-- > 0; x += stride) *sum += *x < 0 ? -*x : *x;
  return cuStreamQuery(CU_STREAM_PER_THREAD) ? alloc_failed : 0;
}
