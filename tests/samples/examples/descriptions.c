// Prints each status that the runtime has words for, and those words.
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  for (int code = 1; code < 1000; code++) {
    const char *words = cudaGetErrorString((cudaError_t)code);
    if (strcmp(words, cudaGetErrorString((cudaError_t)12345)) != 0) printf("%d %s\n", code, words);
  }
}
