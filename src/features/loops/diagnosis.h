/* What holds a loop back, as far as its code and its samples show. */
#pragma once

#include "features/loops/source_loops.h"

/* Where several apply, it is the first. */
typedef enum {
    DIAGNOSIS_NONE,
    DIAGNOSIS_UNOPTIMISED,
    DIAGNOSIS_STRIDED,
    DIAGNOSIS_DIVIDE_BOUND,

    /* No option would get these vectorised, or would gain much by it. */
    DIAGNOSIS_CALLS,
    DIAGNOSIS_RECURRENCE,
    DIAGNOSIS_INDIRECT,
    DIAGNOSIS_UNCOUNTED,

    DIAGNOSIS_SCALAR,
    DIAGNOSIS_NARROW,
    DIAGNOSIS_COUNT,
} Diagnosis;

Diagnosis diagnosis_of(const SourceLoops *loops, const SourceLoop *loop);

/* What the diagnosis would be, apart from strides and divides. */
Diagnosis diagnosis_of_vectors(const SourceLoops *loops, const SourceLoop *loop);

/* In two or three words, translated. NULL for none. */
const char *diagnosis_remark(Diagnosis diagnosis);

/* Whether the user has built it: it is not the system's, a package's, or another language's. */
gboolean routine_is_the_users(const Code *code, const RoutineLoops *routine, const Site *site);
