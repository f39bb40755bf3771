#define CUDA_VERSION 12000
typedef int bool;
enum { false, true };
int link, pause, CHECK, CUDA_CHECK;
#include <cuvet.h>
enum mine { fine };
void f(enum mine m) { CUVET_CHECK(m); }
