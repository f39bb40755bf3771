#include <cuvet.h>

#include <npp.h>
#include <string.h>

int main(void) {
  NppiSize size = {1, 1};
  NppStreamContext context;
  memset(&context, 0, sizeof context);
  CUVET_CLEANUP(nppiSet_8u_C1R_Ctx(0, NULL, 1, size, context));
  CUVET_CLEANUP((NppStatus)-14);
}
