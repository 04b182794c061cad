#include "collect/runtime/thread_lives.h"

#include "collect/runtime/collector.h"
#include "collect/runtime/system/kernel.h"

enum {
    HIGHEST_BOUND_NS = 16000000,
    BRIEF_BOUND_NS = 2000000,

    /* The bound is a little above the longest life, and falls by a part with each shorter one. */
    PARTS_OF_MARGIN = 4,
    PARTS_OF_FALL = 16,
};

static _Atomic uint64_t bound_ns;
static THREAD_LOCAL uint64_t own_creation;

void thread_lives_forget(void)
{
    bound_ns = HIGHEST_BOUND_NS;
    own_creation = 0;
}

void thread_lives_note_begin(uint64_t created_boot_ns)
{
    own_creation = created_boot_ns;
}

uint64_t thread_lives_own_creation(void)
{
    return own_creation;
}

/* Of threads that end together, one may go uncounted, which does no harm. */
void thread_lives_note_end(void)
{
    uint64_t life_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    uint64_t needed_ns = life_ns + life_ns / PARTS_OF_MARGIN;
    uint64_t next_ns = bound_ns;
    next_ns -= next_ns / PARTS_OF_FALL;

    if (next_ns < needed_ns)
        next_ns = needed_ns < HIGHEST_BOUND_NS ? needed_ns : HIGHEST_BOUND_NS;
    bound_ns = next_ns;
}

uint64_t thread_lives_bound_ns(void)
{
    uint64_t current_ns = bound_ns;
    return current_ns < HIGHEST_BOUND_NS ? current_ns : UINT64_MAX;
}

bool thread_lives_are_brief(void)
{
    return bound_ns < BRIEF_BOUND_NS;
}
