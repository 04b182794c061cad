/* One execution of a parallel region, whichever runtime tells us of it. */
#pragma once

#include "collect/calls/context.h"
#include "collect/openmp/regions.h"
#include "collect/runtime/measuring.h"
#include "collect/stack/stack_link.h"

/* A phase runs from one barrier to the next, and lasts as long as its busiest thread. */
typedef struct {
    _Atomic int64_t longest_ns;
    _Atomic int64_t summed_ns;
} Phase;

/* What libgomp is given in place of the program's function and data. */
typedef struct {
    void *reductions; /* libgomp looks for these at the start of the data. */
    void (*body)(void *);
    void *data;
    int (*thread_number)(void); /* Or NULL. */
} Launch;

/* It belongs to the thread that forks, which uses it again for its next region.
 * NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding keeps writers apart. */
typedef struct {
    Launch launch;
    Region *region;
    const Context *flow_host;
    bool is_outermost;
    bool shows_body; /* In the stacks, by an extra frame. */
    bool is_counted; /* Among the region's entries. */
    MeasuringMark phase_mark;
    uint64_t counted_until_ns;
    _Atomic int64_t size;

    /* No thread can be two barriers ahead of the one that sums them up. */
    Phase phases[2] __attribute__((aligned(64)));
    ForkStack stack __attribute__((aligned(64)));
} Team;

/* On the forking thread, before any member starts. */
void team_begin(Team *team, Unwinder *unwinder);

/* By each member, on reaching a barrier. */
void team_add_work(Team *team, unsigned phase, uint64_t cpu_ns);

/* On the forking thread, when all have reached that barrier. */
void team_end_phase(Team *team, unsigned phase);
void team_end(Team *team);

/* As from a library's constructor. The forker then holds the loader's lock until the join. */
bool team_may_be_forked_by_loader(const Team *team);

uint64_t team_clock_ns(void);
