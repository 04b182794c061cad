/* Changing a filter piece by piece, as the window does. */
#pragma once

#include "query/filter.h"

typedef enum {
    FILTER_PART_TIME = 1 << 0,
    FILTER_PART_PROCESSES = 1 << 1, /* Ranks, pids and threads. */
    FILTER_PART_ROUTINE = 1 << 2,
    FILTER_PART_PATTERNS = 1 << 3,
    FILTER_PART_OWN_CODE = 1 << 4,
    FILTER_ALL_PARTS = (1 << 5) - 1,
} FilterParts;

/* A thread, or with `thread` NULL a whole process. */
typedef struct {
    const Process *process;
    const Thread *thread;
} FilterPick;

gboolean filter_equals(const Filter *first, const Filter *second);
gboolean filter_limits_processes(const Filter *filter);
void filter_clear(Filter *filter, FilterParts parts);

/* Adds the routine of this name to those that are charged to their callers. */
void filter_exclude(Filter *filter, const char *name);

/* Keeps just these FilterPicks, in the fewest words: by rank where that is enough. */
void filter_keep_picks(Filter *filter, const Profile *profile, const GArray *picks);
