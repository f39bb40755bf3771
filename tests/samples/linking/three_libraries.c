#include "tests/samples/linking/adding_handler.h"
void in_c(void), in_cxx(void), in_cuda(void);
int main(void) {
  int n = 0;
  cuvet_set_handler(add, &n);
  in_c();
  in_cxx();
  in_cuda();
  return n != 3;
}
