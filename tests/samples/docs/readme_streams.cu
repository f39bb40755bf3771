// Runs the README's example on several streams at once. Only the odd streams have bad input.
#ifdef README_EXAMPLE
#include README_EXAMPLE

#include <thread>

static void serve_requests(int stream_index) {
  const int size = 256;
  float *x, *y;
  int *indices;
  cudaStream_t stream;
  CUVET_CHECK(cudaStreamCreate(&stream));
  CUVET_CHECK(cudaMalloc(&x, size * sizeof *x));
  CUVET_CHECK(cudaMalloc(&y, size * sizeof *y));
  CUVET_CHECK(cudaMallocHost(&indices, size * sizeof *indices));
  for (int index = 0; index < size; index++) indices[index] = index + stream_index % 2;
  cuvet_record *const record = create_record();
  for (int request = 0; request < 10; request++)
    CUVET_REQUIRE(serve(x, indices, y, size, stream, record) == (stream_index % 2 == 0));
}

int main() {
  std::thread threads[4];
  for (int index = 0; index < 4; index++) threads[index] = std::thread(serve_requests, index);
  for (std::thread &thread : threads) thread.join();
}
#endif
