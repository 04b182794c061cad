/* Cost by the line that makes a call and the function that it calls. Inlined calls are calls. */
#pragma once

#include "query/costs.h"

typedef struct {
    Site site;
    FunctionId callee; /* NO_ID for the line's own cost. */

    /* With all that the callee calls. A call of a function that is already running has none, so
     * that a function's calls add up to its total. */
    Cost cost;
    guint64 hits; /* Samples below it or, where the metric counts them, calls; whether it was
                     running or not. */
} CallSite;

/* Sorted by function, file, line and callee. */
GArray *call_sites_new(const Query *query);
