#include <cuvet.h>

#include <nppdefs.h>

int main(void) {
  const NppStatus step = NPP_STEP_ERROR, order = NPP_FFT_ORDER_ERROR;
  CUVET_CLEANUP(step);
  fprintf(stderr, "%s %s", CUVET_NAME(order), CUVET_NAME(CUVET_AS(CUVET_NPP, NPP_DATA_TYPE_ERROR)));
}
