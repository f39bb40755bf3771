// Steps the threads of a context's kernels one instruction at a time, on a virtual clock. The seed
// decides how long each step takes, and so their order.
#include "device.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RESIDENT_BLOCKS = 8, MILLISECOND = 1000000, HANG_MILLISECONDS = 5000 };

context *running;
uint64_t now;
static block *resident[RESIDENT_BLOCKS];
static thread *heap[RESIDENT_BLOCKS * 1024]; // the threads that can run, the earliest first
static size_t heap_size;
static uint64_t progress; // when a thread last ended
static bool barrier_was_met;

static unsigned long seed(void) {
  const char *value = getenv("STAND_IN_SEED");
  return value ? strtoul(value, NULL, 0) : 1;
}

void give_up(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("stand-in device: ", stderr);
  vfprintf(stderr, format, arguments);
  fprintf(stderr, "; STAND_IN_SEED=%lu replays this\n", seed());
  va_end(arguments);
  _exit(70);
}

bool has_switch(const char *word) {
  const char *words = getenv("STAND_IN");
  return words && strstr(words, word);
}

uint64_t draw(uint64_t bound) {
  static unsigned short state[3];
  static bool is_seeded;
  if (!is_seeded)
    is_seeded = true, state[1] = (unsigned short)(seed() * 40503),
    state[2] = (unsigned short)seed();
  return (uint64_t)nrand48(state) * bound >> 31;
}

// ---- The threads that can run

static void push(thread *added) {
  size_t at = heap_size++;
  for (; at && heap[(at - 1) / 2]->wake > added->wake; at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = added;
}

static thread *pop(void) {
  thread *const first = heap[0], *const last = heap[--heap_size];
  size_t at = 0;
  for (size_t child; (child = 2 * at + 1) < heap_size; heap[at] = heap[child], at = child) {
    child += child + 1 < heap_size && heap[child + 1]->wake < heap[child]->wake;
    if (last->wake <= heap[child]->wake) break;
  }
  heap[at] = last;
  return first;
}

static thread *stepping;

void resume(thread *waiting) {
  waiting->state = RUNS;
  if (waiting != stepping) waiting->wake = now + draw(1000), push(waiting);
}

// ---- Blocks

static uint64_t volume(const unsigned shape[3]) { return (uint64_t)shape[0] * shape[1] * shape[2]; }

static void place(unsigned index[3], uint64_t rank, const unsigned shape[3]) {
  for (int axis = 0; axis < 3; rank /= shape[axis++]) index[axis] = (unsigned)(rank % shape[axis]);
}

static void pass_arguments(const grid *of, frame *to) {
  const unsigned char *next = of->arguments;
  for (unsigned i = 0; i < of->kernel->parameter_count; i++) {
    const operand *parameter = &of->kernel->parameters[i];
    memcpy(&to->slots[parameter->index], next, parameter->size);
    next += parameter->size;
  }
}

static block *begin_block(grid *of) {
  const unsigned size = (unsigned)volume(of->block_shape);
  block *made = calloc(1, sizeof *made + size * sizeof *made->threads);
  made->grid = of, made->size = made->live = size;
  place(made->index, of->blocks_begun++, of->shape);
  for (unsigned rank = 0; rank < size; rank++) {
    thread *each = &made->threads[rank];
    each->block = made, each->rank = rank, each->frame = new_frame(of->kernel, NULL);
    each->pace = 2ULL << draw(12);
    place(each->index, rank, of->block_shape);
    pass_arguments(of, each->frame);
    resume(each);
  }
  return made;
}

static void end_block(block **slot, bool may_lose) {
  for (thread *each = (*slot)->threads; each < (*slot)->threads + (*slot)->size; each++)
    leave(each), settle_stores(each, may_lose), free(each->printing);
  (*slot)->grid->blocks_done++;
  free(*slot);
  *slot = NULL;
}

static bool is_null_stream(const void *stream) {
  return (uintptr_t)stream <= 1;
} // or cudaStreamLegacy

static bool are_ordered(const context *in, const void *stream, const void *other) {
  if (!is_null_stream(stream) && !is_null_stream(other)) return stream == other;
  const region *created = region_of(in, (uintptr_t)(is_null_stream(stream) ? other : stream), 0);
  return !created || !created->is_non_blocking;
}

// Whether earlier work must finish first. Work that is not in the queue counts as its last.
bool must_wait(const context *in, const grid *later) {
  for (const grid *each = in->queue; each && each != later; each = each->next)
    if (each->blocks_done < volume(each->shape) && are_ordered(in, each->stream, later->stream))
      return true;
  return false;
}

static void run_copy(grid *work) {
  const copy *of = &work->copy;
  if (of->from) memmove(of->to, of->from, of->size);
  else memset(of->to, of->byte, of->size);
  work->blocks_begun = work->blocks_done = 1;
}

// Finds the next kernel that may begin a block, and runs the copies that are due before it.
static grid *advance_to_kernel(grid *next) {
  for (; next; next = next->next) {
    if (next->blocks_begun == volume(next->shape) || must_wait(running, next)) continue;
    if (next->kernel) break;
    run_copy(next);
  }
  return next;
}

void free_queue(grid **queue) {
  for (grid *each; (each = *queue); free(each)) *queue = each->next, free(each->copy.staged);
}

// Retires the blocks that have ended, and gives their places to those that may begin.
static void refill(void) {
  for (block **slot = resident; slot < resident + RESIDENT_BLOCKS; slot++)
    if (*slot && !(*slot)->live) end_block(slot, false);
  grid *next = running->queue;
  for (block **slot = resident; slot < resident + RESIDENT_BLOCKS; slot++) {
    next = advance_to_kernel(next);
    if (next && !*slot) *slot = begin_block(next);
  }
}

static void refuse_partial_barrier(const block *in) {
  give_up("%u of %u threads of block (%u,%u,%u) wait at a barrier that the rest do not reach",
          in->at_barrier, in->size, in->index[0], in->index[1], in->index[2]);
}

void arrive_at_barrier(thread *self, const instruction *barrier) {
  block *const in = self->block;
  if (in->live < in->size || (in->at_barrier && in->barrier != barrier)) refuse_partial_barrier(in);
  in->barrier = barrier, self->state = AT_BARRIER;
  if (++in->at_barrier < in->size) return;
  in->at_barrier = 0, barrier_was_met = true;
  for (unsigned rank = 0; rank < in->size; rank++) resume(&in->threads[rank]);
}

// ---- A run

void die(int error) {
  if (!running->error) running->error = error;
}

static bool all_are_in(const block *of, const function *routine) {
  for (const thread *each = of->threads; each < of->threads + of->size; each++)
    if (!each->frame || each->frame->function != routine) return false;
  return true;
}

static void stop_every_thread(uint64_t began) {
  unsigned unfinished = 0;
  for (block **slot = resident; slot < resident + RESIDENT_BLOCKS; slot++) {
    if (!*slot) continue;
    for (const thread *each = (*slot)->threads; each < (*slot)->threads + (*slot)->size; each++) {
      unfinished += each->printing != NULL;
      // A kernel's own barrier may wait for a thread that has failed. The failure routine's may
      // wait only for threads that are in that routine.
      if (each->state == AT_BARRIER && each->frame->caller &&
          !all_are_in(*slot, each->frame->function))
        refuse_partial_barrier(*slot);
    }
    end_block(slot, true);
  }
  for (const region *each = running->regions; each; each = each->next)
    if (each->hosts_own && has_switch("lost_records"))
      memcpy(each->start, each->hosts_own, each->size);
  heap_size = 0;
  if (has_switch("trace"))
    fprintf(stderr, "stand-in device: %u unfinished, barrier %s, died after %u ms\n", unfinished,
            barrier_was_met ? "met" : "unused", (unsigned)((now - began) / MILLISECOND));
}

static void run_thread(thread *self) {
  block *const in = self->block;
  const thread *holder = in->warp_holders[self->rank / WARP];
  if (holder && holder != self && holder->frame) {
    self->wake += 10 * MILLISECOND;
  } else {
    if (self->printing)
      strncat(running->output, self->printing,
              sizeof running->output - 1 - strlen(running->output));
    free(self->printing), self->printing = NULL;
    self->wake += 1 + draw(self->pace) +
                  (draw(20000) ? 0 : draw(12 * MILLISECOND)); // now and then, a long stall
    stepping = self, step(self), stepping = NULL;
  }
  if (self->frame && self->state == RUNS) push(self);
  if (self->frame || running->error) return;
  if (in->at_barrier) refuse_partial_barrier(in);
  progress = now;
  if (!--in->live) refill();
}

void run_queue(context *in) {
  if (!in->queue) return;
  running = in, in->run_count++;
  progress = now += draw(1U << 31) * 2; // the clock's 32 bits wrap at any time
  const uint64_t began = now;
  for (const region *each = in->regions; each; each = each->next)
    if (each->hosts_own) memcpy(each->hosts_own, each->start, each->size);
  for (refill(); heap_size && !in->error;) {
    thread *const next = pop();
    now = next->wake;
    if (now - progress > (uint64_t)HANG_MILLISECONDS * MILLISECOND)
      give_up("a hang: no thread has ended in %d virtual ms", HANG_MILLISECONDS);
    run_thread(next);
  }
  if (in->error) stop_every_thread(began);
  for (int slot = 0; slot < RESIDENT_BLOCKS; slot++)
    if (resident[slot]) give_up("a hang: every thread waits for another");
  free_queue(&in->queue);
}
