// What a thread may read and write, which of its stores the host sees, and printf's arguments.
#include "device.h"

#include <stdlib.h>
#include <string.h>

// The compiler counts on a variable's alignment: it may add an offset with `or`.
void *allocate_aligned(size_t size) {
  void *memory;
  if (posix_memalign(&memory, MOST_ALIGNMENT, size)) give_up("out of memory");
  return memory;
}

region *add_region(context *in, void *start, size_t size) {
  region *added = malloc(sizeof *added);
  *added = (region){.start = start, .size = size, .next = in->regions};
  return in->regions = added;
}

static bool holds(const void *start, size_t room, uint64_t address, size_t size) {
  return size <= room && address - (uintptr_t)start <= room - size;
}

region *region_of(const context *in, uint64_t address, size_t size) {
  region *each = in->regions;
  while (each && !holds(each->start, each->size, address, size)) each = each->next;
  return each;
}

// Each context loads a module afresh.
unsigned char *globals_of(context *in, const module *of) {
  for (const region *each = in->regions; each; each = each->next)
    if (each->owner == of) return each->start;
  region *loaded = add_region(in, allocate_aligned(of->size + 1), of->size);
  loaded->owner = of;
  if (of->size) memcpy(loaded->start, of->image, of->size);
  for (const relocation *each = of->relocations; each; each = each->next) {
    const uint64_t address = ((uintptr_t)loaded->start + each->target) >> each->shift;
    memcpy(loaded->start + each->at, &address, each->size);
  }
  return loaded->start;
}

void *reach(const thread *self, uint64_t address, size_t size) {
  const frame *own = self->frame;
  while (own && !holds(own->slots, own->function->slots * sizeof *own->slots, address, size))
    own = own->caller;
  if (!own && !region_of(running, address, size)) return die(ILLEGAL_ADDRESS), NULL;
  return address % size ? (die(MISALIGNED_ADDRESS), NULL) : (void *)(uintptr_t)address;
}

void store(thread *self, uint64_t address, uint64_t value, size_t size) {
  unsigned char *target = reach(self, address, size);
  if (!target) return;
  const region *in = region_of(running, address, size);
  if (in && in->hosts_own) {
    loose_store *loose = malloc(sizeof *loose);
    *loose = (loose_store){target, {0}, size, self->loose};
    memcpy(loose->before, target, size);
    self->loose = loose;
  }
  memcpy(target, &value, size);
}

void settle_stores(thread *self, bool may_lose) {
  for (loose_store *each; (each = self->loose); self->loose = each->older, free(each))
    if (may_lose && draw(2)) memcpy(each->address, each->before, each->size);
}

// ---- printf

const char *reach_text(const thread *self, uint64_t address) {
  const char *at;
  for (uint64_t end = address; (at = reach(self, end, 1)) && *at;) end++;
  return at ? (const char *)(uintptr_t)address : "";
}

char *format_device_text(const thread *self, uint64_t format, uint64_t arguments) {
  char *text, conversion[32];
  size_t text_size;
  FILE *out = open_memstream(&text, &text_size);
  for (const char *at = reach_text(self, format); *at;) {
    const bool is_percent = *at == '%';
    at += is_percent;
    if (!is_percent || *at == '%') {
      fputc(*at++, out);
      continue;
    }
    const int length = (int)strspn(at, "-+ #.0123456789hl") + 1;
    const char letter = at[length - 1];
    snprintf(conversion, sizeof conversion, "%%%.*s", length, at);
    if (!letter || !strchr("cdiuxXspfeg", letter)) // a GPU has no size modifier z, j or t either
      give_up("printf's %s is not implemented", conversion);
    at += length;

    const size_t size = strpbrk(conversion, "lspfeg") ? 8 : 4;
    union {
      unsigned long long bits;
      double number;
    } value = {0};
    arguments = (arguments + size - 1) / size * size;
    const void *source = reach(self, arguments, size);
    if (source) memcpy(&value, source, size);
    arguments += size;
    if (letter == 's') fprintf(out, conversion, reach_text(self, value.bits));
    else if (strchr("feg", letter)) fprintf(out, conversion, value.number);
    else if (size == 8) fprintf(out, conversion, value.bits);
    else fprintf(out, conversion, (unsigned)value.bits);
  }
  fclose(out);
  return text;
}
