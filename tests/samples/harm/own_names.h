// Names of POSIX and of the driver that programs give to things of their own.
#pragma once

int read, write, open, close, poll, link, pause, random, select, index, basename;
int (*cuInit)(unsigned), (*cuCtxGetDevice)(int *), (*cuStreamIsCapturing)(void *, int *);
