#include <cuvet/check.h>
int returns(void) {
  cuvet_report r;
  return CUVET_TRY(&r, CUVET_AS(CUVET_CUFFT, 2)) ? 0 : (int)r.kind;
}
