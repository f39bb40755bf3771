// The host's text for a cuvet_record.
#ifndef CUVET_INTERNAL_BASE_RECORD_TEXT_H_
#define CUVET_INTERNAL_BASE_RECORD_TEXT_H_

#include "text.h"

CUVET_BEGIN_

// A message's values, packed as a device's printf takes them: each at its own alignment.
typedef struct cuvet_unpacker_ {
  const cuvet_record *record;
  size_t at;
} cuvet_unpacker_;

CUVET_COLD_ unsigned long long cuvet_unpack_(cuvet_unpacker_ *values, size_t size) {
  unsigned long long bits = 0;
  const size_t at = (values->at + size - 1) / size * size;
  if (at + size <= sizeof values->record->arguments_)
    __builtin_memcpy(&bits, (const char *)values->record->arguments_ + at, size);
  values->at = at + size;
  return bits;
}

// Appends the conversion that `format` starts with, and returns the format's rest. An unsafe one
// stays as it is written: %s would follow a device's pointer, and %n would write.
CUVET_STEP_ const char *cuvet_append_conversion_(char *text, size_t limit, const char *format,
                                                 cuvet_unpacker_ *values) {
  enum { most_digits = 4 };
  char spec[48] = "%"; // flags, width and precision, with each * replaced by its number
  const char *end = format + 1;
  for (size_t length = 1; *end && __builtin_strchr("-+ #.*0123456789", *end) && length < 24; end++)
    if (*end == '*')
      length +=
          (size_t)__builtin_sprintf(spec + length, "%d", (int)cuvet_unpack_(values, 4) % 1000);
    else spec[length++] = *end;
  const size_t modifiers = __builtin_strspn(end, "hlzjt");
  const char letter = end[modifiers];
  const cuvet_bool is_real = letter && __builtin_strchr("aAeEfFgG", letter);
  const cuvet_bool is_integer = letter && __builtin_strchr("cdiouxX", letter);
  const cuvet_bool is_wide = !is_integer || (modifiers && *end != 'h' && letter != 'c');
  const unsigned long long bits = cuvet_unpack_(values, is_wide ? 8 : 4);
  double number;
  __builtin_memcpy(&number, &bits, sizeof number);

  cuvet_bool is_sane = modifiers <= 2;
  for (const char *at = spec; *at; at++)
    if (__builtin_strspn(at, "0123456789") > most_digits) is_sane = 0;
  if (is_sane)
    __builtin_sprintf(spec + __builtin_strlen(spec), "%.*s%c", letter == 'c' ? 0 : (int)modifiers,
                      end, letter);
  end += modifiers + (letter != '\0');

  // Through a pointer, since no compiler can check this format.
  char *(*const volatile append)(char *, size_t, const char *, ...) = cuvet_append_;
  if (is_sane && is_real) append(text, limit, spec, number);
  else if (is_sane && (letter == 'p' || (is_integer && is_wide))) append(text, limit, spec, bits);
  else if (is_sane && is_integer) append(text, limit, spec, (unsigned)bits);
  else cuvet_append_(text, limit, "%.*s", (int)(end - format), format);
  return end;
}

// Writes a _MSG form's message, with its numbers filled in, to an empty text.
CUVET_COLD_ void cuvet_expand_message_(char *message, const cuvet_record *record) {
  cuvet_unpacker_ values = {record, 0};
  for (const char *format = record->format; *format;) {
    const size_t length = __builtin_strlen(message);
    if (length > CUVET_MESSAGE_LIMIT_) break;
    if (format[0] == '%' && format[1] != '%') {
      format = cuvet_append_conversion_(message, CUVET_MESSAGE_LIMIT_, format, &values);
    } else {
      message[length] = *format;
      message[length + 1] = '\0';
      format += *format == '%' ? 2 : 1;
    }
  }
}

// Appends a complete record, starting on the current line.
CUVET_COLD_ void cuvet_append_record_(char *text, const cuvet_record *record) {
  cuvet_append_assert_(text, record->expression, record->file, record->line, record->function);
  if (record->device != CUVET_THE_HOST_)
    cuvet_append_(text, CUVET_LINE_LIMIT_, ", block (%u,%u,%u), thread (%u,%u,%u)",
                  record->block[0], record->block[1], record->block[2], record->thread[0],
                  record->thread[1], record->thread[2]);
  if (record->device >= 0) cuvet_append_(text, CUVET_LINE_LIMIT_, ", device %d", record->device);
  cuvet_append_values_(text, record->types, record->left, record->middle, record->right);
  char message[CUVET_TEXT_SIZE_] = "";
  cuvet_expand_message_(message, record);
  if (*message) cuvet_append_(text, CUVET_MESSAGE_LIMIT_, "\n  %s", message);
  if (*record->guard_function) CUVET_LINE_(text, "guard declared in %s", record->guard_function);
}

CUVET_END_

#endif
