#include <cuvet.h>
int main(void) {
  cuvet_watch();
  CUVET_CHECK(CUVET_AS(CUVET_CUDNN, 2000));
}
