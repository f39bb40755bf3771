// Macros that real programs and libraries define.
#pragma once

#include <stdio.h>
int my_printf(const char *, ...);
#define printf my_printf
#define real double
#define integer int
#define byte unsigned char
#define logical int
#define uint unsigned
#define string char *
#define complex float
#define noreturn _Noreturn
#define unused 1
#define cold 1
#define weak 1
#define packed 1
#define hidden 1
#define aligned 1
#define used 1
#define I 1
#define N 1
#define T 1
#define X 1
#define OK 1
#define SUCCESS 1
#define DEBUG 1
#define DRIVER 1
#define CUDNN 1
#define NCCL 1
#define OPENCL 1
#define min(a, b) 1
#define max(a, b) 1
#define check(a) 1
#define likely(a) 1
#define error(a) 1
#define abort() 1
#define exit(a) 1
#define near
#define far
#define CUBLAS
#define slots
#define emit
#define signals public
#define Status int
#define Bool int
