#include "collect/openmp/team.h"

#include "collect/calls/scopes.h"
#include "collect/runtime/modules/modules.h"
#include "collect/runtime/system/atomic_raise.h"
#include "collect/runtime/system/kernel.h"

#include <link.h>

/* Through libc, which needs no system call for it. */
uint64_t team_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return nanoseconds_of(now);
}

void team_begin(Team *team, Unwinder *unwinder)
{
    team->stack.depth = stack_link_walk(unwinder, NULL, team->stack.frames, FORK_STACK_MAX_DEPTH);
    team->flow_host = flow_scope_here();
    team->is_counted = false;
    team->phase_mark = measuring_mark();
    team->size = 1;
    team->phases[0] = team->phases[1] = (Phase){0};
    team->counted_until_ns = team_clock_ns();
}

void team_add_work(Team *team, unsigned phase, uint64_t cpu_ns)
{
    atomic_raise(&team->phases[phase % 2].longest_ns, (int64_t)cpu_ns);
    team->phases[phase % 2].summed_ns += (int64_t)cpu_ns;
}

/* Also at each barrier, since a program may spend its whole life in one region. */
void team_end_phase(Team *team, unsigned phase)
{
    Region *region = team->region;
    int64_t longest_ns = atomic_exchange(&team->phases[phase % 2].longest_ns, 0);
    int64_t mean_ns = atomic_exchange(&team->phases[phase % 2].summed_ns, 0) / team->size;
    uint64_t now = team_clock_ns();

    if (measuring_was_on_since(team->phase_mark)) {
        region->entries += !team->is_counted;
        team->is_counted = true;
        region->elapsed_ns += now - team->counted_until_ns;
        region->outermost_ns += team->is_outermost ? now - team->counted_until_ns : 0;
        region->imbalance_ns += longest_ns > mean_ns ? (uint64_t)(longest_ns - mean_ns) : 0;
    }
    team->counted_until_ns = now;
    team->phase_mark = measuring_mark();
}

void team_end(Team *team)
{
    atomic_fetch_add(&team->stack.serial, 1);
}

bool team_may_be_forked_by_loader(const Team *team)
{
    uint32_t loader = code_address_module(modules_locate_address(_r_debug.r_brk));

    for (size_t i = 0; i < team->stack.depth; i++) {
        CodeAddress frame = team->stack.frames[i];
        if (code_address_module(frame) == loader ||
            frame == code_address_of_marker(CAPTURE_MARKER_TRUNCATED))
            return true;
    }
    return false;
}
