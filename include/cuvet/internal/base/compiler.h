// What differs between compilers and languages.
#ifndef CUVET_INTERNAL_BASE_COMPILER_H_
#define CUVET_INTERNAL_BASE_COMPILER_H_

#if (defined _MSC_VER || defined _WIN32) && !defined __CUDACC_RTC__
#error "cuvet supports Linux, with gcc or clang, and nvcc with either as its host compiler"
#endif

// A header that tests this counts as a system header, as do those that it includes. So the kit is
// silent under any warning flags. nvcc is left out: it would extend that to the caller's own code
// within a macro, and hide a wrong format there. So are the macros whose result must be used, since
// gcc would hide that warning.
#if defined CUVET_SHOW_WARNINGS_ || (defined __CUDACC__ && !defined __CUDA__)
#define CUVET_IS_QUIET_ 0
#else
#define CUVET_IS_QUIET_ __INCLUDE_LEVEL__
#endif
#if CUVET_IS_QUIET_
#pragma GCC system_header
#endif

// ---- Language

#ifdef __cplusplus
typedef bool cuvet_bool;
#define CUVET_NULL_ nullptr
#define CUVET_NOEXCEPT_ noexcept
#define CUVET_C_LINKAGE_ extern "C"
#define CUVET_EXTENSION_
#define CUVET_BEGIN_ extern "C++" { // the include may stand in an extern "C" block
#define CUVET_END_ }
// Takes one expression, which may hold template commas. Two do not compile.
#define CUVET_TRUTH_(...) bool(__VA_ARGS__)
#else
typedef _Bool cuvet_bool; // <stdbool.h> would clash with a program's own bool
#define CUVET_NULL_ ((void *)0)
#define CUVET_NOEXCEPT_
#define CUVET_C_LINKAGE_ extern
#define CUVET_EXTENSION_ __extension__
#define CUVET_BEGIN_
#define CUVET_END_
#define CUVET_ONE_(...) __builtin_choose_expr(1, __VA_ARGS__, 0)
#define CUVET_TRUTH_ CUVET_ONE_
// The class of an operand's type. The _Generic avoids a warning about promoting a float.
#define CUVET_CLASS_OF_(x) __builtin_classify_type(_Generic(x, float: (double)0, default: x))
enum { CUVET_INTEGER_CLASS_ = 1, CUVET_POINTER_CLASS_ = 5, CUVET_REAL_CLASS_ = 8 };
#endif

#define CUVET_COUNT_(array) (sizeof(array) / sizeof((array)[0]))
#define CUVET_FIRST_(first, ...) first
#define CUVET_PASTE_TOKENS_(a, b) a##b
#define CUVET_PASTE_(a, b) CUVET_PASTE_TOKENS_(a, b)
#define CUVET_QUOTE_TOKENS_(a) #a
#define CUVET_QUOTE_(a) CUVET_QUOTE_TOKENS_(a)
// A variable name that neither the caller nor a nested macro has.
#define CUVET_FRESH_NAME_ CUVET_PASTE_(CUVET_PASTE_(cuvet_local, __COUNTER__), _)

// Whether a library's header is included, at the place where a macro is used. A macro that is not
// defined pastes into a CUVET_ABSENT_ macro, whose comma shifts `absent` into second place.
#define CUVET_IF_INCLUDED_(guard, present, absent) \
  CUVET_CHOOSE_(CUVET_PASTE_(CUVET_ABSENT_, guard) absent, present, ~)
#define CUVET_CHOOSE_(...) CUVET_SECOND_(__VA_ARGS__)
#define CUVET_SECOND_(first, second, ...) second

// Type-checks its operand and leaves no code. sizeof would reject lambdas, and nvcc would call the
// variables unused.
#define CUVET_UNEVALUATED_(...) ((void)(1 ? 0 : (int)(__VA_ARGS__)))

// Where a macro stands, in the order of libc's assert function. An assert names the instantiation,
// as libc's does. A check's first line has room only for the bare name.
#define CUVET_ASSERT_SITE_(text) text, __FILE__, __LINE__, CUVET_EXTENSION_ __PRETTY_FUNCTION__
#define CUVET_CHECK_SITE_(text) text, __FILE__, __LINE__, __func__
#define CUVET_SITE_PARAMETERS_ \
  const char *expression, const char *file, unsigned line, const char *function
#define CUVET_SITE_ expression, file, line, function

// ---- Functions and data. Attributes have underscores, since `noreturn` or `weak` may be a macro.

// Hidden, because nvcc gives each shared library its own cudart, with its own last error. The tag
// keeps the linker from swapping in another release's function of the same name, or one that was
// built with -fno-exceptions and would not clean up after a handler that throws.
#if defined __CUDACC_RTC__
#define CUVET_HIDDEN_
#elif defined __cpp_exceptions
#define CUVET_HIDDEN_ __attribute__((__visibility__("hidden"), __abi_tag__("cuvet5")))
#else
#define CUVET_HIDDEN_ __attribute__((__visibility__("hidden"), __abi_tag__("cuvet5n")))
#endif

#ifdef __cplusplus
#define CUVET_FUNCTION_ inline CUVET_HIDDEN_
#else
#define CUVET_FUNCTION_ static inline
#endif

#define CUVET_NORETURN_ __attribute__((__noreturn__))
// Dropping the result draws a warning. gcc lets a cast to void silence only the standard attribute.
#if defined __cplusplus && (__cplusplus >= 201703 || !(defined __clang__ || defined __CUDACC_RTC__))
#define CUVET_MUST_USE_ [[nodiscard]]
#else
#define CUVET_MUST_USE_ __attribute__((__warn_unused_result__))
#endif
#define CUVET_PRINTF_(format, first) __attribute__((__format__(__printf__, format, first)))

// A small helper of the kit's own functions. A macro must not call one, because gcc cannot inline
// it into a function that has a `target` attribute.
#define CUVET_HELPER_ CUVET_FUNCTION_ __attribute__((__always_inline__))

// A function of a failure path. Optimizing these would double the time that a check adds to a
// file's build. C has a copy in each file, so there the cheapest passes make it smaller.
// A step has one caller, and is inlined there, which saves its unwind table.
#if defined __clang__ || defined __CUDACC__
#define CUVET_COLD_ CUVET_FUNCTION_ __attribute__((__cold__, __noinline__))
#define CUVET_STEP_ CUVET_FUNCTION_
#else
#ifdef __cplusplus
#define CUVET_COLD_ CUVET_FUNCTION_ __attribute__((__cold__, __optimize__("O0")))
// After that attribute, gcc would stop merging the whole file's constants until it meets another.
#undef CUVET_END_
#define CUVET_END_ \
  __attribute__((__optimize__("Og"))) void CUVET_FRESH_NAME_(); \
  }
#else
#define CUVET_COLD_ \
  CUVET_FUNCTION_ __attribute__((__cold__, __optimize__("Og", "peephole2", "crossjumping")))
#endif
#define CUVET_STEP_ CUVET_COLD_ __attribute__((__always_inline__))
#endif

// Every file defines such a variable, and the linkers keep one for the process. Two releases may
// meet there, so a name ends in the version of its layout, and of all that is reached through it.
#define CUVET_PER_PROCESS_ __attribute__((__weak__, __visibility__("default")))

// ---- Host and device

#ifdef __CUDA_ARCH__
#define CUVET_DEVICE_PASS_ __CUDA_ARCH__
#else
#define CUVET_DEVICE_PASS_ 0
#endif

#if defined __CUDACC_RDC__ || defined __CLANG_RDC__
#define CUVET_RDC_
#endif

#ifdef __CUDACC__
#define CUVET_HOST_DEVICE_ __host__ __device__
#else
#define CUVET_HOST_DEVICE_
#endif

// The kit does not include <string.h> on the host, and NVRTC has no builtin.
#if CUVET_DEVICE_PASS_
#define CUVET_COPY_ memcpy
#else
#define CUVET_COPY_ __builtin_memcpy
#endif

// Lets the next template call a function that is for the host alone, or for the device alone.
#if defined __CUDACC__ && !defined __CUDA__
#define CUVET_NO_EXEC_CHECK_ _Pragma("nv_exec_check_disable")
#else
#define CUVET_NO_EXEC_CHECK_
#endif

// Only device code is forced inline: gcc refuses that in a function with a `target` of its own.
// Under -G an inlined function's variables all keep registers, more than a kernel's bounds may
// allow.
#if CUVET_DEVICE_PASS_
#ifdef __CUDACC_DEBUG__
#define CUVET_DEVICE_INLINE_ __device__ inline __attribute__((__unused__))
#else
#define CUVET_DEVICE_INLINE_ __device__ inline __attribute__((__always_inline__, __unused__))
#endif
#define CUVET_HOST_DEVICE_INLINE_ __host__ CUVET_DEVICE_INLINE_
#else
#define CUVET_HOST_DEVICE_INLINE_ CUVET_HOST_DEVICE_ CUVET_FUNCTION_
#endif

// The same for a member function.
#if CUVET_DEVICE_PASS_
#define CUVET_METHOD_ CUVET_HOST_DEVICE_INLINE_
#else
#define CUVET_METHOD_ CUVET_HOST_DEVICE_ CUVET_HIDDEN_
#endif

// A macro whose answer must be used ends in this.
#ifdef __cplusplus
CUVET_BEGIN_
template <class Value>
CUVET_MUST_USE_ CUVET_HOST_DEVICE_INLINE_ Value cuvet_must_test_(const Value &answer) {
  return answer;
} CUVET_END_
#else
CUVET_MUST_USE_ CUVET_FUNCTION_ cuvet_bool cuvet_must_test_(cuvet_bool answer) { return answer; }
#endif

#endif
