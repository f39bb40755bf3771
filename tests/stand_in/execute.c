// Runs one instruction of one thread.
#include "arithmetic.h"
#include "device.h"

#include <stdlib.h>
#include <string.h>

// A loop that polls takes ever longer steps, so that half a virtual second is soon over.
static void spin(thread *self) {
  self->spins += self->spins < 1000;
  self->wake += draw(self->spins * self->spins);
}

static uint64_t special(thread *self, unsigned index) {
  block *const in = self->block;
  const unsigned axis = index % 4;
  switch (index / 4) {
  case SPECIAL_tid:
    return self->index[axis];
  case SPECIAL_ctaid:
    return in->index[axis];
  case SPECIAL_ntid:
    return in->grid->block_shape[axis];
  case SPECIAL_nctaid:
    return in->grid->shape[axis];
  case SPECIAL_dynamic_smem_size:
    return 0;
  case SPECIAL_gridid:
    return in->grid->id;
  default:
    // The tests' own delays read the wide clock, and must let the failing thread run.
    if (in->grid->module->target < 70 && index / 4 == SPECIAL_clock)
      in->warp_holders[self->rank / WARP] = self;
    spin(self);
    return index / 4 == SPECIAL_clock ? (uint32_t)(2 * now) : 2 * now; // at 2 GHz
  }
}

static uint64_t value_of(thread *self, const operand *from) {
  switch (from->base) {
  case REGISTER:
    return self->frame->slots[from->index] + from->offset;
  case FRAME_ADDRESS:
    return (uintptr_t)&self->frame->slots[from->index] + from->offset;
  case GLOBAL_ADDRESS:
    return (uintptr_t)self->block->grid->globals + from->offset;
  case SPECIAL:
    return special(self, from->index);
  case NAME:
    give_up("the address of %s is not implemented", from->name);
  default:
    return from->offset;
  }
}

static void set(thread *self, const operand *target, uint64_t value) {
  if (target->base == REGISTER) self->frame->slots[target->index] = value; // else it is the sink, _
}

static void calculate(thread *self, const instruction *at) {
  uint64_t in[MOST_VALUES] = {0}, out[MOST_VALUES] = {0};
  if (at->results > MOST_VALUES || at->count - at->results > MOST_VALUES)
    give_up("%s with %u operands is not implemented", at->name, at->count);
  for (unsigned i = at->results; i < at->count; i++)
    in[i - at->results] = value_of(self, &at->operands[i]);
  compute(at, in, out);
  for (unsigned i = 0; i < at->results; i++) set(self, &at->operands[i], out[i]);
}

// ---- Memory

int host_access_count;

// A round trip to the host takes far longer than any other instruction.
static void delay_host_access(thread *self, uint64_t address) {
  const region *in = region_of(running, address, 1);
  if (in && in->is_host_memory) self->wake += 100000, host_access_count++;
}

static void transfer(thread *self, const instruction *at) {
  const size_t size = at->type.bits / 8, count = at->count - 1;
  const bool is_load = at->opcode == OP_ld;
  const uint64_t address = value_of(self, &at->operands[is_load ? count : 0]);
  const unsigned char *source = reach(self, address, size * count);
  if (!source) return;
  if (HAS(at, volatile) && is_load) spin(self), delay_host_access(self, address);
  // A flag that nothing orders may reach the host before the stores that it announces.
  if (!is_load && (HAS(at, volatile) || HAS(at, release))) settle_stores(self, !HAS(at, sys));
  for (size_t i = 0; i < count; i++) {
    uint64_t value = 0;
    if (is_load)
      memcpy(&value, source + i * size, size), set(self, &at->operands[i], extend(value, at->type));
    else store(self, address + i * size, value_of(self, &at->operands[1 + i]), size);
  }
}

static void update(thread *self, const instruction *at) {
  const size_t size = at->type.bits / 8;
  void *target = reach(self, value_of(self, &at->operands[1]), size);
  if (!target) return;
  delay_host_access(self, (uintptr_t)target);
  const uint64_t given = extend(value_of(self, &at->operands[2]), at->type);
  uint64_t before = 0;
  memcpy(&before, target, size);
  const uint64_t after = HAS(at, add)      ? sum_of(at, before, given)
                         : HAS(at, inc)    ? (before >= given ? 0 : before + 1)
                         : before == given ? value_of(self, &at->operands[3])
                                           : before;
  if (after != before) memcpy(target, &after, size); // a host thread may be writing there too
  set(self, at->operands, before);
}

// ---- Calls

frame *new_frame(const function *of, frame *caller) {
  frame *made = allocate_aligned(sizeof *made + of->slots * sizeof *made->slots);
  *made = (frame){of, of->code, caller};
  memset(made->slots, 0xa5, of->slots * sizeof *made->slots); // nothing starts as 0
  return made;
}

static void call(thread *self, const instruction *at) {
  const operand *name = at->operands + (at->operands->base != NAME), *arguments = name + 1;
  if (strcmp(name->name, "__assertfail") == 0) { // the native assert
    const uint64_t *const slots = self->frame->slots;
    const char *const condition = reach_text(self, slots[arguments[0].index]);
    const char *const file = reach_text(self, slots[arguments[1].index]);
    const char *const caller = reach_text(self, slots[arguments[3].index]);
    const unsigned *const block_index = self->block->index;
    snprintf(running->assert_output, sizeof running->assert_output,
             "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file,
             (unsigned)slots[arguments[2].index], caller, block_index[0], block_index[1],
             block_index[2], self->index[0], self->index[1], self->index[2], condition);
    die(710);
    return;
  }
  if (strcmp(name->name, "vprintf") == 0) {
    static bool has_printed;
    self->printing = format_device_text(self, self->frame->slots[arguments[0].index],
                                        self->frame->slots[arguments[1].index]);
    self->wake += !has_printed && has_switch("stuck_printer")
                      ? 1ULL << 40
                      : draw(strlen(self->printing) * 50000 + 1);
    has_printed = true;
    return;
  }
  frame *callee = new_frame(find_function(self->block->grid->module, name->name), self->frame);
  for (unsigned i = 0; i < callee->function->parameter_count; i++)
    memcpy(&callee->slots[callee->function->parameters[i].index],
           &self->frame->slots[arguments[i].index], arguments[i].size);
  self->frame = callee;
}

static void return_to_caller(thread *self) {
  frame *callee = self->frame;
  const operand *result = &callee->function->result;
  if ((self->frame = callee->caller) && result->size)
    memcpy(&self->frame->slots[self->frame->next[-1].operands->index],
           &callee->slots[result->index], result->size);
  free(callee);
}

void leave(thread *self) {
  for (frame *each; (each = self->frame); free(each)) self->frame = each->caller;
}

// "shfl.sync.bfly result|valid, value, lanes, clamp, mask", by a whole warp.
static void shuffle(thread *self, const instruction *at) {
  thread *const warp = self - self->rank % WARP;
  if (self->rank - self->rank % WARP + WARP > self->block->size)
    give_up("a shuffle in part of a warp");
  self->state = AT_SHUFFLE;
  uint64_t values[WARP];
  for (int lane = 0; lane < WARP; lane++)
    if (warp[lane].state != AT_SHUFFLE) return;
    else values[lane] = value_of(&warp[lane], &at->operands[at->results]);
  for (unsigned lane = 0; lane < WARP; lane++) {
    set(&warp[lane], at->operands,
        values[(lane ^ value_of(&warp[lane], &at->operands[at->results + 1])) % WARP]);
    resume(&warp[lane]);
  }
}

void step(thread *self) {
  const instruction *const at = self->frame->next++;
  if (at == self->frame->function->code + self->frame->function->length)
    give_up("a thread ran past the end of %s", self->frame->function->name);
  if (at->is_guarded && (value_of(self, &at->guard) & 1) != at->runs_if) return;
  switch (at->opcode) {
  case OP_ld:
  case OP_st:
    transfer(self, at);
    break;
  case OP_atom:
    update(self, at);
    break;
  case OP_membar:
    if (HAS(at, sys)) settle_stores(self, false);
    break;
  case OP_bra:
    self->frame->next = self->frame->function->code + value_of(self, at->operands);
    break;
  case OP_call:
    call(self, at);
    break;
  case OP_ret:
    return_to_caller(self);
    break;
  case OP_exit:
    leave(self);
    break;
  case OP_trap:
    die(has_switch("trap_715") ? 715 : 719);
    break;
  case OP_bar:
    arrive_at_barrier(self, at);
    break;
  case OP_shfl:
    shuffle(self, at);
    break;
  case OP_nanosleep:
    self->wake += draw(2 * value_of(self, at->operands) + 1);
    break;
  default:
    calculate(self, at);
  }
}
