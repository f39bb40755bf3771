// What the stand-in's runtime needs of its driver, beside the driver's own API.
#pragma once

#include "device.h"

#include <cuda.h>

enum { DEVICES = 3, MEMORY = 1 << 30, STAND_IN_VERSION = 13000 };

// Counts the call and takes the one lock, until the scope ends.
#define ENTER() __attribute__((cleanup(exit_call))) const int injected = enter_call(__func__)
int enter_call(const char *api); // returns what stand_in_fail asked for, or 0
void exit_call(const int *unused);

extern bool is_unloading;
extern void *capturing_stream;
extern bool capture_is_broken;
extern grid *captured;

// What a CUfunction points to.
typedef struct loaded_kernel {
  const module *module;
  const function *function;
} loaded_kernel;
void enqueue(grid **queue, const grid *launch);
bool is_capturing(const void *stream);
void submit(context *in, const grid *work); // to its stream, or to the graph that captures it

int current_device(void); // or -1
int use_device(int device,
               context **used); // makes its context current, and returns its sticky error
void reset_context(context *reset);
size_t free_memory(const context *in);
int finish_work(context *in); // runs the queue, and writes the kernels' output
int synchronize(context *in); // the same, but it is an error during a capture
bool conflicts_with_capture(const void *stream);
int refuse_in_capture(void); // for a call that is unsafe during a capture
int log_failure(int code, const char *api, const char *reason);
const char *describe_error(int code);
