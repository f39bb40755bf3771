#include "tests/samples/linking/adding_handler.h"
#include <cuvet/throw.h>
void throws(int);
extern "C" int returns();
int main() {
  int sum = 0;
  cuvet_set_handler(add, &sum);
  throws(0);
  const int codes[] = {600, 2, 700};
  for (const int code : codes) try {
      throws(code);
    } catch (const cuvet_error &e) {
      printf("%d %d %d %.11s|", e.library == CUVET_CUDART, e.code, e.kind, e.what());
    }
  printf("%d %d ", returns(), sum);
  CUVET_CLEANUP(CUVET_AS(CUVET_CUFFT, 5));
  printf("%d", sum);
}
