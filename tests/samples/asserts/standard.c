#include <cuvet.h>
#ifdef LATER
#include <assert.h>
#endif
int main(void) { assert(1 > 2); }
