// A C++ library that throws, and a caller that decides what to do by the error's kind.
#include <cuvet/lookup.h>
#include <cuvet/throw.h>

#include <cublas_v2.h>

static int property(int which) {
  int value = 0;
  CUVET_THROW(cublasGetProperty(static_cast<libraryPropertyType>(which), &value));
  return value;
}

int main() {
  try {
    return property(3);
  } catch (const cuvet_error &error) {
    const char *remedy = error.kind == CUVET_KIND_PENDING     ? "ask again"
                         : error.kind == CUVET_KIND_NO_MEMORY ? "free some memory"
                         : error.kind == CUVET_KIND_STICKY    ? "restart the process"
                                                              : "fix its input";
    printf("%s gave %d, and the caller must %s:\n%s", cuvet_library_name(error.library), error.code,
           remedy, error.what());
  }
}
