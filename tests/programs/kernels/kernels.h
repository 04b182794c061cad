/* Every kernel has this form, in C, C++ and Fortran. The comment "hot" marks its hot loop. */
#pragma once

enum {
    LENGTH = 1024, /* Of the vectors, which fit the fastest cache. */
    SIDE = 1024,   /* Of the matrices, which do not. */
};

#ifdef __cplusplus
#define KERNEL(name)                                                                               \
    extern "C" __attribute__((noinline)) void name(int n, double *a, double *b, double *c)
#else
#define KERNEL(name)                                                                               \
    void name(int n, double *a, double *b, double *c);                                             \
    __attribute__((noinline)) void name(int n, double *a, double *b, double *c)
#endif
