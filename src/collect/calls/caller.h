/* Finds which of the open calls a new one is really made from. longjmp, and exceptions in code from
 * clang, leave calls without running their exit hooks. */
#pragma once

#include "collect/calls/context.h"

typedef struct {
    Context *context;
    bool is_inlined; /* The new call is, into that context's routine. */
} Caller;

Caller caller_find(Context *innermost, const Entry *entry);
