#include <cuvet.h>
