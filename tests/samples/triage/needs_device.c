#include <cuvet/criterion.h>
Test(gpu, needs) { cuvet_criterion_need_device(); }
