#include <cuvet.h>

#include <curand.h>

int main(void) {
  curandGenerator_t g;
  float x[3];
  CUVET_CHECK(curandCreateGeneratorHost(&g, CURAND_RNG_PSEUDO_DEFAULT));
  CUVET_CLEANUP(curandGenerateNormal(g, x, 3, 0, 1));
}
