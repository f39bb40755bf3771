// The stand-in's libcuda.so.1: the contexts, and the calls that cuvet and the tests make.
#include "driver.h"
#include "stand_in.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static context contexts[DEVICES];
static pid_t starter; // the process that called cuInit
static __thread context *current, *pushed_over;
static __thread CUstreamCaptureMode capture_mode;
bool is_unloading, capture_is_broken;
void *capturing_stream;
grid *captured;

// ---- Calls and switches

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct function_state {
  char name[48];
  int calls, code, passes, delay;
} functions[96];

static struct function_state *state_of(const char *name) {
  struct function_state *each = functions + (*name != '\0');
  while (*each->name && strcmp(each->name, name) != 0) each++;
  snprintf(each->name, sizeof each->name, "%s", name);
  return each;
}

int enter_call(const char *api) {
  const char *const hanging = getenv("STAND_IN_HANG");
  if (hanging && *api && strstr(hanging, api)) sleep(100); // longer than any test waits
  pthread_mutex_lock(&lock);
  struct function_state *state = state_of(api);
  functions->calls++, state->calls++;
  if (state->delay) usleep((unsigned)state->delay * 1000);
  const int code = functions->code ? functions->code : state->passes <= 0 ? state->code : 0;
  if (state->passes == 0) state->code = 0;
  state->passes -= state->passes > 0;
  return code;
}

void exit_call(const int *unused) { (void)unused, pthread_mutex_unlock(&lock); }

int stand_in_calls(const char *api) { return state_of(api)->calls; }
int emulator_count_host_accesses(void) { return host_access_count; }
void stand_in_fail(const char *api, int code, int passes) {
  state_of(api)->code = code, state_of(api)->passes = passes;
}
void stand_in_delay(const char *api, int milliseconds) { state_of(api)->delay = milliseconds; }
void stand_in_unload(void) { is_unloading = true; }

void stand_in_kill(int code) {
  context *killed;
  if (!use_device(current_device(), &killed))
    killed->error = code, strcpy(killed->output, "the device's output\n");
}

// ---- The error log

enum { LOG_CAPACITY = 100, MAX_ENTRY_LENGTH = 255 };
static char log_entries[LOG_CAPACITY][MAX_ENTRY_LENGTH + 1];
static unsigned log_count;

// A longer entry is truncated, and loses its newline.
void stand_in_log(const char *message) {
  pthread_mutex_lock(&lock);
  snprintf(log_entries[log_count++ % LOG_CAPACITY], sizeof *log_entries,
           "[12:00:00.000][%lu][CUDA][E] %s\n", (unsigned long)pthread_self(), message);
  pthread_mutex_unlock(&lock);
}

int log_failure(int code, const char *api, const char *reason) {
  char last[100];
  snprintf(last, sizeof last, "Returning %d (...) from %s", code, api);
  if (code && reason) stand_in_log(reason);
  if (code) stand_in_log(last);
  return code;
}

CUresult cuLogsDumpToMemory(unsigned *iterator, char *buffer, size_t *size, unsigned flags) {
  ENTER();
  if (flags || has_switch("driver_without_log"))
    give_up("cuLogsDumpToMemory is not there to be called");
  unsigned start = 0;
  if (!iterator) iterator = &start;
  const unsigned oldest = log_count > LOG_CAPACITY ? log_count - LOG_CAPACITY : 0;
  const unsigned first_available = *iterator > oldest ? *iterator : oldest;
  // The real driver counts neither the notices nor all of an entry's header, and so writes past
  // the given size.
  enum { uncounted_length = 12 };
  unsigned first = log_count;
  for (size_t length = 0; first > first_available; first--) {
    length += strlen(log_entries[(first - 1) % LOG_CAPACITY]) - uncounted_length;
    if (length > *size) break;
  }
  *size = 0;
  if (*iterator == log_count) return CUDA_SUCCESS;
  if (first == log_count) return log_failure(CUDA_ERROR_INVALID_VALUE, __func__, "no entry fits");

  char *end = buffer;
  if (first > first_available)
    end = end + sprintf(end, "%-91s\n", "Notice: some entries do not fit");
  else if (first > *iterator) end = stpcpy(end, "Notice: the log has rolled over\n");
  for (; first < log_count; first++) end = stpcpy(end, log_entries[first % LOG_CAPACITY]);
  *size = (size_t)(end - buffer), *iterator = log_count;
  return CUDA_SUCCESS;
}

// ---- Contexts

static CUresult driver_state(void) {
  if (functions->code) return (CUresult)functions->code;
  return starter == getpid() ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED;
}

static CUresult context_state(const char *api, bool meets_sticky_error) {
  if (driver_state()) return driver_state();
  if (!current || !current->is_active)
    return log_failure(CUDA_ERROR_INVALID_CONTEXT, api, "this thread has no context");
  if (!meets_sticky_error) return CUDA_SUCCESS;
  current->is_error_seen = current->error != 0;
  return log_failure(current->error, api, "Sticky error detected");
}

int current_device(void) { return current ? (int)(current - contexts) : -1; }

int use_device(int device, context **used) {
  const CUresult code = cuInit(0);
  if (code) return (int)code;
  *used = current = &contexts[device < 0 ? 0 : device];
  if (current->is_unavailable) return CUDA_ERROR_DEVICE_UNAVAILABLE;
  current->is_active = true;
  return current->error;
}

void reset_context(context *reset) {
  for (region *each; (each = reset->regions); free(each)) {
    reset->regions = each->next;
    free(each->hosts_own ? each->hosts_own : each->start);
  }
  free_queue(&reset->queue);
  const int error = reset->error; // a reset does not recover from it
  memset(reset, 0, sizeof *reset);
  reset->error = error, reset->is_unavailable = error != 0;
}

size_t free_memory(const context *in) {
  size_t left = MEMORY;
  for (const region *each = in->regions; each; each = each->next) left -= each->size;
  return left;
}

int refuse_in_capture(void) {
  if (!capturing_stream || capture_mode == CU_STREAM_CAPTURE_MODE_RELAXED) return 0;
  capture_is_broken = true;
  return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
}

int finish_work(context *in) {
  if (in->error && has_switch("silent_dead_sync")) return in->error;
  run_queue(in);
  if (*in->output) fputs(in->output, stdout), *in->output = '\0';
  fputs(in->assert_output, stderr), *in->assert_output = '\0';
  in->is_error_seen = in->error != 0;
  if (in->error && !has_switch("unflushed_stdout")) fflush(stdout);
  return in->error;
}

int synchronize(context *in) {
  if (capturing_stream) return capture_is_broken = true, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
  return finish_work(in);
}

// ---- The driver's API

CUresult cuInit(unsigned flags) {
  ENTER();
  if (injected) return (CUresult)injected;
  if (flags) return log_failure(CUDA_ERROR_INVALID_VALUE, __func__, "flags is not 0");
  if (has_switch("no_device")) return CUDA_ERROR_NO_DEVICE;
  if (has_switch("broken_driver")) return CUDA_ERROR_SYSTEM_DRIVER_MISMATCH;
  if (!starter) starter = getpid();
  return driver_state();
}

CUresult cuDriverGetVersion(int *version) {
  *version = has_switch("old_driver")           ? 11040
             : has_switch("driver_without_log") ? 12080
                                                : STAND_IN_VERSION;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
  return driver_state() ? driver_state() : (*count = DEVICES, CUDA_SUCCESS);
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
  snprintf(name, (size_t)size, "Stand-in %d", device);
  return driver_state();
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  const int architecture = has_switch("sm_70") ? 70 : has_switch("sm_90") ? 90 : 89;
  *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? architecture / 10
           : attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? architecture % 10
                                                                       : -1;
  return device < DEVICES ? driver_state() : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *is_active) {
  ENTER();
  *flags = 0, *is_active = contexts[device].is_active;
  return driver_state();
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *retained, CUdevice device) {
  ENTER();
  if (contexts[device].is_unavailable) return (CUresult)contexts[device].error;
  contexts[device].is_active = true, *retained = (CUcontext)&contexts[device];
  return driver_state();
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return device < DEVICES ? driver_state() : CUDA_ERROR_INVALID_DEVICE;
}
CUresult cuCtxPushCurrent(CUcontext pushed) {
  return pushed_over = current, current = (context *)pushed, driver_state();
}
CUresult cuCtxPopCurrent(CUcontext *popped) {
  return *popped = (CUcontext)current, current = pushed_over, driver_state();
}

CUresult cuCtxGetDevice(CUdevice *device) {
  ENTER();
  const CUresult code = context_state(__func__, false);
  if (!code) *device = current_device();
  return code;
}

CUresult cuCtxSynchronize(void) {
  ENTER();
  const CUresult code = context_state(__func__, false);
  return code ? code : (CUresult)synchronize(current);
}

CUresult cuMemGetInfo(size_t *left, size_t *total) {
  ENTER();
  CUresult code = context_state(__func__, true);
  if (!code && !(code = (CUresult)refuse_in_capture()))
    *left = free_memory(current), *total = MEMORY;
  return code;
}

static CUresult allocate(const char *api, void **allocated, size_t size, bool is_host_memory) {
  CUresult code = context_state(api, true);
  if (code || (code = (CUresult)refuse_in_capture())) return code;
  if (size > free_memory(current))
    return log_failure(CUDA_ERROR_OUT_OF_MEMORY, api, "the stand-in has no such room");
  region *added = add_region(current, malloc(size), size);
  added->is_host_memory = is_host_memory, *allocated = added->start;
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *allocated, size_t size) {
  ENTER();
  return allocate(__func__, (void **)allocated, size, false);
}

CUresult cuMemAllocHost(void **allocated, size_t size) {
  ENTER();
  return allocate(__func__, allocated, size, true);
}

CUresult cuModuleLoadData(CUmodule *loaded, const void *ptx) {
  module *made = calloc(1, sizeof *made);
  parse_ptx(made, ptx);
  *loaded = (CUmodule)made;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *found, CUmodule in, const char *name) {
  loaded_kernel *kernel = malloc(sizeof *kernel);
  *kernel = (loaded_kernel){(module *)in, find_function((module *)in, name)};
  *found = (CUfunction)kernel;
  return CUDA_SUCCESS;
}

void enqueue(grid **queue, const grid *launch) {
  static uint64_t launches;
  while (*queue) queue = &(*queue)->next;
  *(*queue = malloc(sizeof **queue)) = *launch;
  (*queue)->id = launches++ << 32, (*queue)->next = NULL; // all 64 bits of an id count
}

bool is_capturing(const void *stream) { return stream && stream == capturing_stream; }

void submit(context *in, const grid *work) {
  enqueue(is_capturing(work->stream) ? &captured : &in->queue, work);
}

CUresult cuLaunchKernel(CUfunction handle, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                        unsigned x, unsigned y, unsigned z, unsigned shared, CUstream stream,
                        void **arguments, void **extra) {
  const loaded_kernel *kernel = (const loaded_kernel *)handle;
  const uint64_t size = (uint64_t)x * y * z;
  if (!size || size > 1024 || z > 64 || shared || extra)
    return log_failure(CUDA_ERROR_INVALID_VALUE, "cuLaunchKernel",
                       "a block has from 1 to 1024 threads, and at most 64 in z");
  if (!blocks_x || !blocks_y || !blocks_z || blocks_x > INT32_MAX || blocks_y > UINT16_MAX ||
      blocks_z > UINT16_MAX)
    return log_failure(CUDA_ERROR_INVALID_VALUE, "cuLaunchKernel",
                       "the grid is empty or too large");
  grid launch = {.module = kernel->module,
                 .kernel = kernel->function,
                 .shape = {blocks_x, blocks_y, blocks_z},
                 .block_shape = {x, y, z},
                 .stream = stream,
                 .globals = globals_of(current, kernel->module)};
  for (size_t i = 0, used = 0; i < launch.kernel->parameter_count; i++) {
    const size_t bytes = launch.kernel->parameters[i].size;
    if (used + bytes > sizeof launch.arguments)
      give_up("kernel parameters of more than %zu bytes are not implemented",
              sizeof launch.arguments);
    memcpy(launch.arguments + used, arguments[i], bytes);
    used += bytes;
  }
  submit(current, &launch);
  return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
  const CUstreamCaptureMode before = capture_mode;
  capture_mode = *mode, *mode = before;
  return CUDA_SUCCESS;
}

// The null stream would wait for a capturing stream, unless that is non-blocking.
bool conflicts_with_capture(const void *stream) {
  if (!capturing_stream || (stream && stream != CU_STREAM_LEGACY)) return false;
  const region *created = region_of(current, (uintptr_t)capturing_stream, 0);
  return !created || !created->is_non_blocking;
}

// It returns a sticky error only after another call has.
CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
  ENTER();
  const CUresult code =
      context_state(__func__, current && current->is_error_seen && !has_switch("blind_probe"));
  *status = is_capturing(stream) ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
  return !code && conflicts_with_capture(stream) ? CUDA_ERROR_STREAM_CAPTURE_IMPLICIT : code;
}

CUresult cuStreamQuery(CUstream stream) {
  ENTER();
  CUresult code = context_state(__func__, true);
  if (code) return code;
  if (conflicts_with_capture(stream))
    return capture_is_broken = true, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
  if ((code = (CUresult)refuse_in_capture())) return code;
  if (is_capturing(stream)) return capture_is_broken = true, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
  return current->queue ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

// The real runtime has the words.
const char *describe_error(int code) {
  const char *(*real)(int) = __extension__(const char *(*)(int))
      dlsym(dlopen(REAL_RUNTIME, RTLD_LAZY), "cudaGetErrorString");
  return real(code);
}

CUresult cuGetErrorString(CUresult code, const char **text) {
  return *text = describe_error((int)code), CUDA_SUCCESS;
}
