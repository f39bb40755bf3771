#include <cuvet/criterion.h>
#include "tests/programs/machine.h"
Test(gpu, route, .init = cuvet_criterion_init) { CUVET_CHECK(prepare_machine()); }
