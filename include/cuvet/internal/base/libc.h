// What the kit takes from libc: ISO C, and the POSIX functions below.
#ifndef CUVET_INTERNAL_BASE_LIBC_H_
#define CUVET_INTERNAL_BASE_LIBC_H_

#include "compiler.h"

// <string.h>, <stdlib.h> and <unistd.h> stay out, because they claim names that programs use for
// their own, such as index, basename, random and link. So the kit writes __builtin_strlen.
#include <errno.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

// Declares a library's function as cuvet_NAME_, without its header.
#define CUVET_IMPORT_(result, name, parameters) \
  CUVET_C_LINKAGE_ \
  __attribute__((__visibility__("default"))) result cuvet_##name##_ parameters __asm__(#name)

// The same for one that is null unless the program links it anyway. A weak declaration would make
// the program's own calls weak too.
#define CUVET_IF_LINKED_(result, name, parameters) \
  static result cuvet_##name##_ parameters __attribute__((__weakref__(#name), __unused__))

CUVET_IMPORT_(void, _Exit, (int status));
CUVET_IMPORT_(int, atexit, (void (*function)(void)));
CUVET_IMPORT_(int, fwprintf, (FILE * stream, const wchar_t *format, ...));
CUVET_IMPORT_(char *, getenv, (const char *name));
CUVET_IMPORT_(char *, strerror, (int number));

CUVET_IMPORT_(void, flockfile, (FILE * stream));
CUVET_IMPORT_(int, ftrylockfile, (FILE * stream));
CUVET_IMPORT_(void, funlockfile, (FILE * stream));
CUVET_IMPORT_(int, gethostname, (char *name, size_t size));
CUVET_IMPORT_(int, getpid, (void));
CUVET_IMPORT_(int, pthread_mutex_lock, (void *mutex));
CUVET_IMPORT_(int, pthread_mutex_unlock, (void *mutex));
CUVET_IMPORT_(unsigned long, pthread_self, (void));
CUVET_IMPORT_(int, pthread_setcancelstate, (int state, int *before));
CUVET_IMPORT_(int, usleep, (unsigned microseconds));

// Before glibc 2.34 these are in libdl, which a check must not need.
CUVET_IF_LINKED_(void *, dlopen, (const char *name, int flags));
CUVET_IF_LINKED_(void *, dlsym, (void *library, const char *name));
CUVET_IF_LINKED_(char *, dlerror, (void));

enum { CUVET_RTLD_LAZY_ = 1, CUVET_RTLD_NOLOAD_ = 4, CUVET_PTHREAD_CANCEL_DISABLE_ = 1 };

#endif
