__global__ void k(int *x) { *x = __popc(*x); }
int main() { k<<<1, 1>>>(nullptr); }
