// Input for the property tests of what reads text.
#pragma once

#include <stdlib.h>
#include <string.h>

// Joins up to 11 pieces, drawn with rand. Its memory fits it exactly, so that ASan sees an overrun.
static inline char *random_line(const char *const *pieces, size_t count) {
  char line[200] = "";
  for (int n = rand() % 12; n > 0; n--) strcat(line, pieces[(size_t)rand() % count]);
  return strdup(line);
}
