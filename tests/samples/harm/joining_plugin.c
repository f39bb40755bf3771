// The loader holds its lock while this constructor waits for a thread, and the thread's check
// fails.
#include <cuvet.h>

#include <pthread.h>

static void *fail(void *unused) {
  CUVET_CHECK(CUVET_AS(CUVET_CUFFT, 2));
  return unused;
}

__attribute__((constructor)) static void start(void) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, fail, NULL) == 0) pthread_join(thread, NULL);
}
