/* Works out a process's own share of its resident memory. Counting shared pages costs the kernel
 * milliseconds a gigabyte, so it is done rarely, and the rows in between go by the last count. */
#pragma once

#include "format/procmon_writer.h"

/* Start from all zeros. Sizes are in KiB, and times in microseconds. */
typedef struct {
    bool shares_all; /* Set for the child of a fork. */
    bool has_forked; /* Set by the parent. */

    bool is_unavailable;
    bool may_be_early;    /* The last count: the others may not have touched the new pages yet. */
    uint64_t others_part; /* Of its resident memory. */
    uint64_t shared_when_counted;
    uint64_t faults_when_counted;
    uint64_t time_counted;
    uint64_t last_cost;
    uint64_t all_costs;
} SharedPages;

/* For each row, once it has the sizes, the faults and the time. If it gives true, read
 * smaps_rollup. */
bool shared_pages_are_due(SharedPages *pages, const ProcmonRow *row);
void shared_pages_update(SharedPages *pages, const ProcmonRow *row, const char *rollup,
                         uint64_t cost);

/* The column is 0 where the kernel does not tell. */
void shared_pages_fill(const SharedPages *pages, ProcmonRow *row);
