/* A transform rewrites stacks, or drops them, before they are summed. */
#pragma once

#include "query/filter.h"

typedef struct {
    const Profile *profile;
    const Filter *filter;
    const Code *from;

    /* A copy of `from` without stacks. It may gain stacks, frames and scopes, but no functions. */
    Code *to;

    const StackId *by_recorded; /* For each of the profile's stacks: that of `from`, or NO_ID. */
} Rewriting;

typedef struct {
    /* Fills in, for each stack of `from`, the stack that takes its cost, or NO_ID. */
    void (*rewrite)(const Rewriting *rewriting, StackId *rewritten);

    gboolean only_drops; /* Its stacks are those of `from`, and it has no `to`. */
} Transform;
