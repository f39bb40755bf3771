// Compares the kit's names with the library's own. NAME_OF(code) gives a text that starts with
// PREFIX only for a status that it knows.
#include <cuvet.h>

#include HEADER
#include <string.h>

int main(void) {
  int known = 0;
  for (int code = 0; code <= 10000; code++) {
    const char *name = NAME_OF((TYPE)code);
    if (!name || strncmp(name, PREFIX, strlen(PREFIX)) != 0 || strstr(name, "UNKNOWN_STATUS") ||
        strchr(name, ' '))
      continue;
    if (strcmp(name, cuvet_name(LIBRARY, code)) != 0)
      return fprintf(stderr, "%d is %s", code, name);
    known++;
  }
  if (known > 8) fputs("compared", stderr);
}
