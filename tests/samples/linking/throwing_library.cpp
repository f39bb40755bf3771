#include <cuvet/throw.h>
__attribute__((visibility("default"))) void throws(int code) {
  CUVET_THROW(CUVET_AS(CUVET_CUDART, code));
  CUVET_THROW(CUVET_AS(CUVET_NPP, 1));
}
