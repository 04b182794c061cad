/* Finds the owners whose bytes keep growing, and are still held when the process ends. */
#pragma once

#include "features/heap/heap.h"
#include "features/memory/growth.h"

enum {
    MOST_LEAKING_OWNERS = 4,
};

typedef struct {
    guint32 owner;
    double bytes_per_second;
    Holding held; /* At the end of the time in view. */
} LeakingOwner;

typedef struct {
    guint count;
    LeakingOwner owners[MOST_LEAKING_OWNERS]; /* The fastest first. */
    double bytes_per_second;
    gboolean explains_process; /* The process's growth lies in its heap, leak or not. */
} HeapGrowth;

/* `of_process` is the growth that the kernel has seen, or NULL. */
HeapGrowth heap_growth_find(const Owners *owners, const Process *process, const Growth *of_process);
