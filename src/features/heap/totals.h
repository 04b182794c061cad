/* What each owner holds at the peak and at the end, and has allocated in all. */
#pragma once

#include "features/heap/heap.h"

typedef struct {
    Holding peak; /* Its untouched part is what stayed so while it was held. */
    Holding leaked;
    Holding allocated;
    double highest; /* The most that it held at one time. */
} OwnerTotals;

/* Summed over processes, each at its own peak and end, as the heap's metrics are. */
typedef struct {
    OwnerTotals *by_owner;
    OwnerTotals all;
    guint process_count;

    /* The process that had the most touched bytes at its peak. */
    guint32 largest_process;
    double largest_touched;
    double largest_peak_time; /* Since the run started. */
} HeapTotals;

/* The query must have a heap profile. */
const HeapTotals *query_heap_totals(const Query *query);

HeapTotals *heap_totals_of_process(const Owners *owners, guint index);
void heap_totals_free(HeapTotals *totals);

/* An array by owner. `time` counts from the run's start; a process that has ended holds nothing. */
Holding *owners_hold_at(const Owners *owners, double time);

static inline double holding_touched(const Holding *holding)
{
    return holding->bytes - holding->untouched;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeapTotals, heap_totals_free)
