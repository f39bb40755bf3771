// Sends reports to a logger, here one that takes a level and a line at a time.
#include <cuvet.h>

#include <cublas_v2.h>
#include <string.h>

static void log_failure(const cuvet_failure *failure, void *log) {
  const char *level = failure->fatal                        ? "FATAL"
                      : failure->kind == CUVET_KIND_WARNING ? "WARN"
                                                            : "ERROR";
  for (const char *line = failure->report; *line; line = strchr(line, '\n') + 1)
    fprintf(log, "[%s] %.*s\n", level, (int)strcspn(line, "\n"), line); // never as the format
  fflush(log); // after a fatal failure, the kit aborts next
}

int main(void) {
  cuvet_set_handler(log_failure, stdout);
  int version;
  CUVET_CLEANUP(cublasGetProperty((libraryPropertyType)3, &version));
}
