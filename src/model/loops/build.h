/* How a routine was compiled, as far as its debug information and its code tell. */
#pragma once

#include <glib.h>

/* The numbers of these enumerations are in users' files: add to them, never change them. */

typedef enum {
    COMPILER_UNKNOWN,
    COMPILER_GCC,
    COMPILER_CLANG,
    COMPILER_COUNT,
} Compiler;

typedef enum {
    LANGUAGE_UNKNOWN,
    LANGUAGE_C,
    LANGUAGE_CPLUSPLUS,
    LANGUAGE_FORTRAN,
    LANGUAGE_OTHER,
    LANGUAGE_COUNT,
} Language;

typedef enum {
    OPTIMISATION_UNKNOWN,
    OPTIMISATION_NONE,
    OPTIMISATION_BASIC, /* -O1, -O2, -Os or -Og. */
    OPTIMISATION_FULL,
    OPTIMISATION_SOME, /* At a level that was not recorded. */
    OPTIMISATION_COUNT,
} Optimisation;

typedef enum {
    BUILD_HAS_OPTIONS = 1 << 0, /* The compiler has recorded them. */
    BUILD_HAS_FAST_MATH = 1 << 1,
    BUILD_HAS_OPENMP_SIMD = 1 << 2,
    BUILD_FORBIDS_VECTORS = 1 << 3,
    BUILD_PREFERS_128_BITS = 1 << 4,
    BUILD_IS_FOR_ARM = 1 << 5,
} BuildFlags;

typedef struct {
    Compiler compiler;
    Language language;
    Optimisation optimisation;
    BuildFlags flags;
} Build;
