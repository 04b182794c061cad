#include "format/shared_pages.h"

#include "format/proc_text.h"

enum {
    /* Less sharing than this is not worth a count. */
    SMALLEST_KIB = 1024,
    PARTS_OF_RESIDENT = 20,
    SMALLEST_PAGE_KIB = 4,

    /* The pause is this many times the last count's cost: after a change, and otherwise. */
    SHORT_PAUSE_PER_COST = 10,
    LONG_PAUSE_PER_COST = 2000,
    SHORTEST_PAUSE = 100000,
    SHORTEST_LONG_PAUSE = 500000,

    /* A process that changes all the time still spends no more. */
    FIRST_ALLOWANCE = 50000,
    ELAPSED_PER_SPENT = 500,
};

static uint64_t larger(uint64_t first, uint64_t second)
{
    return first > second ? first : second;
}

static uint64_t shareable(const ProcmonRow *row)
{
    return row->values[PROCMON_FILE] + row->values[PROCMON_SHARED];
}

static bool has_sharing_changed(const SharedPages *pages, const ProcmonRow *row, uint64_t worth)
{
    uint64_t now = row->values[PROCMON_SHARED];
    uint64_t then = pages->shared_when_counted;
    bool is_first = pages->time_counted == 0 && shareable(row) >= worth;
    if (is_first || pages->has_forked || (now > then ? now - then : then - now) >= worth ||
        pages->others_part > row->values[PROCMON_RESIDENT])
        return true;

    /* After a fork, each fault may have copied a page. */
    uint64_t faults = row->values[PROCMON_MINOR_FAULTS] - pages->faults_when_counted;
    return pages->others_part >= shareable(row) + worth && faults * SMALLEST_PAGE_KIB >= worth;
}

bool shared_pages_are_due(SharedPages *pages, const ProcmonRow *row)
{
    uint64_t time = row->values[PROCMON_TIME];
    uint64_t resident = row->values[PROCMON_RESIDENT];
    if (pages->shares_all)
        *pages = (SharedPages){.has_forked = true, .others_part = resident};

    uint64_t worth = larger(SMALLEST_KIB, resident / PARTS_OF_RESIDENT);
    bool has_changed = has_sharing_changed(pages, row, worth);
    if (pages->is_unavailable ||
        (!has_changed && larger(shareable(row), pages->others_part) < worth))
        return false;

    bool can_afford = pages->all_costs <= FIRST_ALLOWANCE + time / ELAPSED_PER_SPENT;
    uint64_t pause = larger(SHORTEST_LONG_PAUSE, LONG_PAUSE_PER_COST * pages->last_cost);
    if (can_afford && has_changed)
        pause = larger(SHORTEST_PAUSE, SHORT_PAUSE_PER_COST * pages->last_cost);
    else if (can_afford && pages->may_be_early)
        pause = larger(SHORTEST_LONG_PAUSE, SHORT_PAUSE_PER_COST * pages->last_cost);
    return time >= pages->time_counted + pause;
}

void shared_pages_update(SharedPages *pages, const ProcmonRow *row, const char *rollup,
                         uint64_t cost)
{
    uint64_t resident = 0;
    uint64_t own = 0;
    proc_keyed_number(rollup, "Rss", &resident);
    proc_keyed_number(rollup, "Pss", &own);

    *pages = (SharedPages){
        .is_unavailable = resident == 0,
        .may_be_early = pages->has_forked ||
                        row->values[PROCMON_SHARED] >= pages->shared_when_counted + SMALLEST_KIB,
        .others_part = resident > own ? resident - own : 0,
        .shared_when_counted = row->values[PROCMON_SHARED],
        .faults_when_counted = row->values[PROCMON_MINOR_FAULTS],
        .time_counted = row->values[PROCMON_TIME],
        .last_cost = cost,
        .all_costs = pages->all_costs + cost,
    };
}

void shared_pages_fill(const SharedPages *pages, ProcmonRow *row)
{
    uint64_t resident = row->values[PROCMON_RESIDENT];
    uint64_t own = resident > pages->others_part ? resident - pages->others_part : 1;
    row->values[PROCMON_PROPORTIONAL] = pages->is_unavailable ? 0 : own;
}
