/* Knows the routines that hand out memory by their names. */
#pragma once

#include "model/code.h"

typedef enum {
    NAME_OF_ANY_ROUTINE,
    NAME_LIKE_WRAPPER,     /* As "fill_by_calloc", which need not be one. */
    NAME_OF_USUAL_WRAPPER, /* As "xmalloc". */
} NameHint;

NameHint allocators_judge_name(const Function *function);

/* Whether it is malloc, free, new or a relative, in a library. */
gboolean allocators_include(const Code *code, FunctionId function);
