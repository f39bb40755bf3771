#include <cuvet.h>
__global__ void k(int n) { assert(n); }
int main() { puts(CUVET_VERSION); }
