/* The totals of each parallel region and of each thread in it, and their writing. Lock-free. */
#pragma once

#include "collect/runtime/collector.h"
#include "collect/runtime/modules/code_address.h"

#include <stdatomic.h>

enum {
    REGION_MOST_MEMBERS = 1024,
};

/* The sums that are atomic are of what is not written yet. */

/* The threads that have had one number in the region's teams. */
typedef struct {
    _Atomic uint64_t entries;
    _Atomic uint64_t work_ns;
    _Atomic uint64_t work_cpu_ns;
    _Atomic uint32_t tid;

    /* Of all time, and only a guide to how long its stretches of work are. */
    uint64_t stretches;
    uint64_t stretches_ns;
} __attribute__((aligned(64))) Member;

typedef struct {
    _Atomic uintptr_t address;
    CodeAddress place;
    _Atomic(Member *) members; /* Set last. */
    _Atomic int64_t member_count;

    _Atomic uint64_t entries;
    _Atomic uint64_t elapsed_ns;
    _Atomic uint64_t outermost_ns;
    _Atomic uint64_t imbalance_ns;
    atomic_bool has_tasks;
    _Atomic uint32_t generation; /* Of the modules, when `place` was last known to be right. */
} Region;

/* `address` lies in the region's body, or in the call that forks it. NULL if there is no room. */
Region *region_at(uintptr_t address);

/* After a fork. */
void regions_forget_totals(void);

/* For the writer thread. */
void regions_write(TotalsOutput *output);
