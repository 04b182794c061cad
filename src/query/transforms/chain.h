/* The one chain of transforms: those that fold a runtime away, --within, --own-code, and then the
 * patterns. */
#pragma once

#include "query/filter.h"

typedef struct ShownStacks {
    const Code *code;
    StackId *by_recorded;

    Code *own_code;  /* NULL if the profile's will do. */
    Filter *applied; /* With the patterns that the metric was recorded with. */
    gboolean folds_allocators;
} ShownStacks;

/* Shares `earlier`, which may be NULL, if the same transforms have made that. */
ShownStacks *chain_run(const Profile *profile, const Filter *filter, const Metric *metric,
                       ShownStacks *earlier);
void shown_stacks_unref(ShownStacks *shown);
