// The host fills in a device message's numbers, and obeys nothing else in its format.
#include "random_line.h"
#include "shell.h"

#include <cuvet.h>

static const char *message_of(const char *format, const void *values, size_t size) {
  static cuvet_record record;
  char report[CUVET_TEXT_SIZE_] = "";
  snprintf(record.format, sizeof record.format, "%s", format);
  memcpy(record.arguments_, values, size);
  cuvet_append_record_(report, &record);
  const char *message = strstr(report, "device 0") + strlen("device 0");
  return text("%s", *message ? message + strlen("\n  ") : "");
}

#define expect_message(wanted, format, fields, ...) \
  do { \
    const struct fields values = {__VA_ARGS__}; \
    const char *got = message_of(format, &values, sizeof values); \
    expect_text(got, wanted); \
  } while (0)

Test(record_text, numbers_are_filled_in_as_printf_would) {
  // clang-format off
  expect_message("step 7: 0.5", "step %d: %g", {int a; double b;}, 7, 0.5);
  expect_message("0x1f|  -3|a|5%", "%#x|%4hd|%c|%u%%", {int a; int b; int c; int d;}, 31, -3, 'a', 5);
  expect_message("1 1099511627776 0x1f0", "%i %zu %p", {int a; size_t b; size_t c;}, 1, 1ULL << 40, 0x1f0);
  expect_message("[  2.50]\nnext", "[%*.*f]\nnext\n", {int a; int b; double c;}, 6, 2, 2.5);
  // clang-format on
}

Test(record_text, a_pointer_is_never_followed) {
  // clang-format off
  expect_message("%s %.3s %n %ls 7", "%s %.3s %n %ls %d", {size_t a[4]; int b;}, {16, 16, 16, 16}, 7);
  expect_message("%2000000000d %Lf %", "%2000000000d %Lf %", {int a;}, 1);
  // clang-format on
}

Test(record_text, takes_any_format) {
  static const char *const pieces[] = {"%", "%", "%", "*", ".", "999", "l", "h",
                                       "s", "n", "d", "g", "c", "$",   "1", "-"};
  unsigned char values[sizeof(((cuvet_record *)0)->arguments_)];
  int too_long = 0;
  srand(7);
  for (int i = 0; i < 20000; i++) {
    char *format = random_line(pieces, CUVET_COUNT_(pieces));
    for (size_t at = 0; at < 32; at++) values[at] = (unsigned char)rand();
    too_long += strlen(message_of(format, values, 32)) > CUVET_MESSAGE_LIMIT_;
    free(format);
  }
  cr_expect_eq(too_long, 0);
}
