// CHECK(a, op, b), in the form that -DFORM_name picks, and that form's title.
#pragma once

#include <assert.h>
#include <stdio.h>

#if defined FORM_none
#define FORM_NAME "no check"
#define CHECK(a, op, b) (void)0
#elif defined FORM_trap
#define FORM_NAME "bare trap"
#define CHECK(a, op, b) (a op b ? (void)0 : (__trap(), __builtin_unreachable()))
#elif defined FORM_native
#define FORM_NAME "native `assert`"
#define CHECK(a, op, b) assert(a op b)
#elif defined FORM_flag
#define FORM_NAME "error flag"
#elif defined FORM_printf
#define FORM_NAME "inline `printf`"
#define CHECK(a, op, b) \
  do { \
    if (a op b) break; \
    printf("%s:%d: %s failed in %s, block %u, thread %u\n", __FILE__, __LINE__, #a #op #b, \
           __func__, blockIdx.x, threadIdx.x); \
    __trap(); \
  } while (0)
#else
#include <cuvet.h>
#if defined FORM_cassert
#undef _ASSERT_H_DECLS // Debian's guard; other systems redeclare __assert_fail as noreturn
#include <cassert>
#endif
#if defined FORM_cmp
#define FORM_NAME "`_CMP`"
#define CHECK CUVET_ASSERT_CMP
#elif defined FORM_msg
#define FORM_NAME "`_MSG`"
#define CHECK(a, op, b) CUVET_ASSERT_MSG(a op b, "got %d", (int)(a))
#elif defined FORM_guard
#define FORM_NAME "guard"
#elif defined FORM_message
#define FORM_NAME "guard with a message"
#elif defined FORM_index
#define FORM_NAME "`CUVET_INDEX`"
#else
#define FORM_NAME "cuvet `assert`"
#define CHECK(a, op, b) assert(a op b)
#endif
#endif

#ifdef CUVET_CALL_FREE
#define FORM_TITLE FORM_NAME ", call-free"
#else
#define FORM_TITLE FORM_NAME
#endif
