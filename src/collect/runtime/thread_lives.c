#include "collect/runtime/thread_lives.h"

#include "collect/runtime/collector.h"
#include "collect/runtime/system/atomic_raise.h"
#include "collect/runtime/system/kernel.h"

enum {
    FEWEST_ENDS = 64,

    /* A thread that outlives the bound may lose a sample. One that comes more rarely than this is a
     * small part of its program's time. */
    ENDS_PER_GENERATION = 1024,
    PARTS_OF_MARGIN = 4,
};

static _Atomic uint64_t end_count;
static _Atomic int64_t longest_ns[2]; /* In this generation of threads, and in the one before. */
static THREAD_LOCAL uint64_t own_creation;

void thread_lives_forget(void)
{
    end_count = 0;
    longest_ns[0] = longest_ns[1] = 0;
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

void thread_lives_note_end(void)
{
    uint64_t number = end_count++;
    _Atomic int64_t *longest = &longest_ns[number / ENDS_PER_GENERATION % 2];
    if (number % ENDS_PER_GENERATION == 0)
        *longest = 0;
    atomic_raise(longest, (int64_t)kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID));
}

uint64_t thread_lives_bound_ns(void)
{
    uint64_t first_ns = (uint64_t)longest_ns[0];
    uint64_t second_ns = (uint64_t)longest_ns[1];
    uint64_t life_ns = first_ns > second_ns ? first_ns : second_ns;
    return end_count >= FEWEST_ENDS ? life_ns + life_ns / PARTS_OF_MARGIN : UINT64_MAX;
}
