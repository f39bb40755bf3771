// Checks a status of a library that cuvet does not know, and lets that library name it.
#include <cuvet.h>

#include <cutlass/cutlass.h>

#define CUTLASS_CHECK(...) CUVET_CHECK(CUVET_NAMED(cutlass::cutlassGetStatusString, __VA_ARGS__))

// As a GEMM's can_implement does.
static cutlass::Status can_implement(int columns) {
  return columns % 8 ? cutlass::Status::kErrorMisalignedOperand : cutlass::Status::kSuccess;
}

int main() {
  CUTLASS_CHECK(can_implement(64));
  CUTLASS_CHECK(can_implement(63));
}
