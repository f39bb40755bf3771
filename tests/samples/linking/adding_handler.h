// A handler that adds up the codes of the failures.
#pragma once

#include <cuvet.h>

static void add(const cuvet_failure *failure, void *sum) { *(int *)sum += failure->code; }
