// How a failed thread prints.
#ifndef CUVET_INTERNAL_GPU_PRINTF_H_
#define CUVET_INTERNAL_GPU_PRINTF_H_

#include "../../failure.h"
#include "report_slots.h"

// A report is one printf, so that threads do not mix their lines.
#define CUVET_DEVICE_FORMAT_ \
  "%s:%u: Assertion failed: '%s'\n  in %s, block (%u,%u,%u), thread (%u,%u,%u)\n"

#if CUVET_DEVICE_PASS_
CUVET_BEGIN_

// That format's arguments as the PTX ABI lays them out, and then a form's own values.
struct alignas(16) cuvet_arguments_ {
  const char *file;
  unsigned line;
  const char *expression, *function;
  unsigned block[3], thread[3];
  unsigned long long values[CUVET_MOST_ARGUMENTS_];
};

CUVET_DEVICE_INLINE_ const char *cuvet_format_for_(unsigned types) {
  // One for each CUVET_PAIR and CUVET_SINGLE. A device's printf takes any value as eight raw bytes.
#define CUVET_EACH_TYPE_(before) \
  before "%lld\n", before "%llu\n", before "0x%llx\n", before "%.9g\n", before "%.17g\n"
#define CUVET_VS_(left) CUVET_EACH_TYPE_(CUVET_DEVICE_FORMAT_ "  " left " vs ")
  static const char formats[][sizeof CUVET_DEVICE_FORMAT_ + 20] = {
      CUVET_VS_("%lld"), CUVET_VS_("%llu"),  CUVET_VS_("0x%llx"),
      CUVET_VS_("%.9g"), CUVET_VS_("%.17g"), CUVET_EACH_TYPE_(CUVET_DEVICE_FORMAT_ "  ")};
  return types ? formats[types - 1] : CUVET_DEVICE_FORMAT_;
}

// Each slot has its own arguments. A local variable would cost every kernel a stack frame. With
// -rdc, files that differ in mode must not share an array of two sizes, so the size is part of its
// name.
template <unsigned SlotCount = CUVET_REPORT_SLOT_COUNT_>
CUVET_DEVICE_INLINE_ cuvet_arguments_ *cuvet_get_arguments_(unsigned slot) {
  static cuvet_arguments_ arguments[SlotCount];
  return &arguments[slot];
}

// A device's printf knows no size modifier z, j or t. Returns a copy of `format` that has the
// equivalent l in their place, or `format` itself if it is too long to copy.
template <unsigned SlotCount = CUVET_REPORT_SLOT_COUNT_>
CUVET_DEVICE_INLINE_ const char *cuvet_replace_size_modifiers_(const char *format, unsigned slot) {
  static char copies[SlotCount][sizeof CUVET_DEVICE_FORMAT_ + 1024];
  bool is_in_conversion = false;
  unsigned index = 0;
  char character;
#pragma unroll 1
  do {
    character = format[index];
    const bool is_modifier = character == 'z' || character == 'j' || character == 't';
    copies[slot][index] = is_in_conversion && is_modifier ? 'l' : character;
    // Flags, widths and precisions all precede the letters in ASCII.
    is_in_conversion = character == '%' ? !is_in_conversion : is_in_conversion && character < 'A';
  } while (++index < sizeof *copies && character);
  return character ? format : copies[slot];
}

// vprintf is what the compiler makes of a printf. Calling it directly lets one routine print any
// message. The host's function of this name has other parameters.
#if defined __clang__ && !defined __CUDA__
// With clang as the host compiler, nvcc refuses a second declaration, so this one is in PTX.
CUVET_DEVICE_INLINE_ void cuvet_vprintf_(const char *format, const char *arguments) {
  asm volatile(
      "{\n"
      ".extern .func (.param .b32 result) vprintf(.param .b64 format, .param .b64 arguments);\n"
      ".param .b64 format;\n"
      ".param .b64 arguments;\n"
      ".param .b32 result;\n"
      "st.param.b64 [format], %0;\n"
      "st.param.b64 [arguments], %1;\n"
      "call.uni (result), vprintf, (format, arguments);\n"
      "}" ::"l"(format),
      "l"(arguments)
      : "memory");
}
#else
namespace cuvet_ {
#ifdef __CUDA__ // clang's CUDA mode declares it
using ::vprintf;
#else
#pragma nv_diagnostic push
#pragma nv_diag_suppress 338
extern "C" __device__ int vprintf(const char *format, const char *arguments);
#pragma nv_diagnostic pop
#endif
} // namespace cuvet_
CUVET_DEVICE_INLINE_ void cuvet_vprintf_(const char *format, const char *arguments) {
  (cuvet_::vprintf)(format, arguments);
}
#endif

CUVET_END_
#endif

#endif
