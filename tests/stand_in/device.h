// A context, and the threads that run in it. Device addresses are the host's own.
#pragma once

#include "ptx.h"

#include <stdio.h>

enum { WARP = 32, ILLEGAL_ADDRESS = 700, MISALIGNED_ADDRESS = 716 };

typedef struct region {
  unsigned char *start;
  size_t size;
  unsigned char *hosts_own; // if it is registered: what the host held there before the kernels ran
  const module *owner;      // if these are a module's globals
  bool is_host_memory;      // pinned or registered
  bool is_non_blocking;     // if it stands for a stream: that the null stream does not order it
  struct region *next;
} region;

// A copy, or with no source a memset.
typedef struct copy {
  void *to;
  const void *from;
  size_t size;
  int byte;
  void *staged; // the source, if the copy owns it
} copy;

// A stream's work: a kernel, or else a copy, which counts as one block.
typedef struct grid {
  copy copy;
  const module *module;
  const function *kernel;
  unsigned shape[3], block_shape[3];
  void *stream;
  unsigned char arguments[4096]; // one after another, with no padding
  uint64_t id, blocks_begun, blocks_done;
  unsigned char *globals;
  struct grid *next;
} grid;

typedef struct context {
  bool is_active;
  int error;           // sticky
  bool is_error_seen;  // a call has returned it
  bool is_unavailable; // it was reset with a sticky error
  region *regions;
  grid *queue;
  unsigned run_count;       // how often the queue has run
  char output[1 << 16];     // of finished printfs, until a sync
  char assert_output[8192]; // the same for the native assert, which goes to stderr
} context;

typedef struct frame {
  const function *function;
  const instruction *next;
  struct frame *caller;
  _Alignas(MOST_ALIGNMENT) uint64_t slots[];
} frame;

// A store to host memory that nothing has ordered yet, and what it replaced.
typedef struct loose_store {
  unsigned char *address, before[8];
  size_t size;
  struct loose_store *older;
} loose_store;

typedef struct thread {
  struct block *block;
  unsigned index[3], rank;
  frame *frame; // null once it has exited
  uint64_t wake, pace, spins;
  enum { RUNS, AT_BARRIER, AT_SHUFFLE } state;
  char *printing; // the text of the printf that it is in
  loose_store *loose;
} thread;

typedef struct block {
  grid *grid;
  unsigned index[3], size, live, at_barrier;
  const instruction *barrier;
  const thread *warp_holders[1024 / WARP]; // before sm_70: the thread that spins on the clock
  thread threads[];
} block;

// schedule.c
extern context *running;
extern int host_access_count; // of atomics and volatile loads on host memory
extern uint64_t now;          // virtual nanoseconds
bool has_switch(const char *word);
uint64_t draw(uint64_t bound);
void run_queue(context *in); // until it is empty or the context dies
bool must_wait(const context *in, const grid *later);
void free_queue(grid **queue);
void die(int error);
void resume(thread *waiting);
void arrive_at_barrier(thread *self, const instruction *barrier);

// execute.c
frame *new_frame(const function *of, frame *caller);
void step(thread *self);
void leave(thread *self);

// memory.c
void *allocate_aligned(size_t size);
region *add_region(context *in, void *start, size_t size);
region *region_of(const context *in, uint64_t address, size_t size);
unsigned char *globals_of(context *in, const module *of);
void *reach(const thread *self, uint64_t address,
            size_t size); // null, and the context dies, if it may not
void store(thread *self, uint64_t address, uint64_t value, size_t size);
void settle_stores(thread *self, bool may_lose);
const char *reach_text(const thread *self, uint64_t address);
char *format_device_text(const thread *self, uint64_t format, uint64_t arguments);
