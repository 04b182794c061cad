/* A block or a mapping that is being followed. */
#pragma once

#include "collect/heap/accounts.h"

#include <stdatomic.h>

typedef struct LiveBlock {
    _Atomic(struct LiveBlock *) next_in_bucket;
    _Atomic uintptr_t address;
    size_t size;
    Account *account;
    HeapAmount amount; /* What it stands for. */
    struct LiveBlock *next_freed;

    /* For residency.h. */
    struct LiveBlock *next_watched;
    struct LiveBlock *previous_watched;
    size_t untouched_when_seen;
    uint64_t next_look_time;
} LiveBlock;
