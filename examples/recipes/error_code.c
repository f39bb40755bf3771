// A C library that prints nothing. It returns a code of its own, and offers its last error's text.
#include <cuvet/check.h>

#include <curand.h>

typedef enum { NOISE_OK, NOISE_NO_GENERATOR, NOISE_BAD_COUNT } noise_status;

static _Thread_local cuvet_report last_error;

const char *noise_last_error(void) { return last_error.text; }

noise_status noise_make(float *noise, size_t count) {
  curandGenerator_t generator;
  if (!CUVET_TRY(&last_error, curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT)))
    return NOISE_NO_GENERATOR;
  const int made = CUVET_TRY(&last_error, curandGenerateNormal(generator, noise, count, 0, 1));
  curandDestroyGenerator(generator);
  return made ? NOISE_OK : NOISE_BAD_COUNT;
}

int main(void) {
  float noise[4];
  printf("4 normals: status %d\n", (int)noise_make(noise, 4));
  printf("3 normals: status %d\n", (int)noise_make(noise, 3));
  fputs(noise_last_error(), stdout);
}
