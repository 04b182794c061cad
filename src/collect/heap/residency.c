#include "collect/heap/residency.h"

#include "collect/heap/lock.h"

#include <sys/auxv.h>

enum {
    SMALLEST_WATCHED_BLOCK = 2 * 1024 * 1024,

    /* A larger block is judged by pieces that are spread evenly over it. */
    PAGES_PER_PIECE = 512,
    MOST_PIECES = 32,

    /* Blocks are looked at in turn. Each waits a part of the process's age for its next look. */
    MOST_BLOCKS_PER_PASS = 64,
    LOOKS_PER_AGE = 8,
    ELAPSED_PER_SPENT = 2000,
    FIRST_ALLOWANCE = 1000, /* Microseconds. */
};

#define NOT_SEEN SIZE_MAX

/* The head of a ring. */
static LiveBlock watched = {.next_watched = &watched, .previous_watched = &watched};

/* The block that the writer thread is looking at; NULL if that has gone meanwhile. */
static LiveBlock *in_sight;

static size_t page_size;
static uint64_t spent_ns;

static void append(LiveBlock *block)
{
    block->next_watched = &watched;
    block->previous_watched = watched.previous_watched;
    block->previous_watched->next_watched = block;
    watched.previous_watched = block;
}

void residency_watch(LiveBlock *block)
{
    if (block->size < SMALLEST_WATCHED_BLOCK)
        return;
    if (page_size == 0)
        page_size = getauxval(AT_PAGESZ);

    block->untouched_when_seen = NOT_SEEN;
    block->next_look_time = 0;
    append(block);
}

void residency_stop_watching(LiveBlock *block)
{
    if (block->next_watched == NULL)
        return;
    if (in_sight == block)
        in_sight = NULL;

    block->next_watched->previous_watched = block->previous_watched;
    block->previous_watched->next_watched = block->next_watched;
    block->next_watched = NULL;
}

/* Pages that have been unmapped meanwhile count as present. */
static size_t count_absent_pages(uintptr_t start, size_t count)
{
    unsigned char states[PAGES_PER_PIECE] = {0};
    if (KERNEL_CALL(SYS_mincore, (long)start, (long)(count * page_size), (long)states) != 0)
        return 0;

    size_t absent = 0;
    for (size_t page = 0; page < count; page++)
        absent += (states[page] & 1) == 0;
    return absent;
}

static size_t measure_untouched(uintptr_t address, size_t size)
{
    uintptr_t start = (address + page_size - 1) & -page_size;
    size_t pages = (address + size - start) / page_size;
    size_t stride = pages / MOST_PIECES > PAGES_PER_PIECE ? pages / MOST_PIECES : PAGES_PER_PIECE;
    size_t absent = 0;

    for (size_t first = 0; first < pages; first += stride) {
        size_t stands_for = pages - first < stride ? pages - first : stride;
        size_t count = stands_for < PAGES_PER_PIECE ? stands_for : PAGES_PER_PIECE;
        absent += count_absent_pages(start + first * page_size, count) * stands_for / count;
    }
    return absent * page_size;
}

/* A block that is just being filled is not idle, so bytes count only once two looks agree. */
static void note_untouched(LiveBlock *block, size_t untouched, uint64_t time)
{
    int64_t counted = block->amount.untouched_bytes;
    int64_t found = (int64_t)((unsigned __int128)block->amount.bytes * untouched / block->size);
    bool is_steady = untouched == block->untouched_when_seen;

    if (found != counted && (is_steady || found < counted)) {
        account_add(block->account, (HeapAmount){.untouched_bytes = found - counted});
        block->amount.untouched_bytes = found;
    }
    block->untouched_when_seen = untouched;
    block->next_look_time = is_steady ? time + time / LOOKS_PER_AGE : time + 1;
    if (untouched == 0)
        residency_stop_watching(block);
}

/* False if no block is watched. */
static bool look_at_next(uint64_t time)
{
    heap_lock();
    LiveBlock *block = watched.next_watched;
    bool has_any = block != &watched;

    /* Most blocks are gone by the next pass, and so are spared a look. */
    if (has_any && block->next_look_time == 0)
        block->next_look_time = time + 1;
    bool is_due = has_any && block->next_look_time <= time;
    uintptr_t address = block->address;
    size_t size = block->size;
    if (has_any) {
        residency_stop_watching(block);
        append(block);
        in_sight = block;
    }
    heap_unlock();
    if (!is_due)
        return has_any;

    uint64_t start_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    size_t untouched = measure_untouched(address, size);
    spent_ns += kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns;

    heap_lock();
    if (in_sight != NULL)
        note_untouched(in_sight, untouched, time);
    heap_unlock();
    return true;
}

void residency_look(uint64_t time)
{
    uint64_t allowed_ns = 1000 * (FIRST_ALLOWANCE + time / ELAPSED_PER_SPENT);

    for (int count = 0; count < MOST_BLOCKS_PER_PASS && spent_ns < allowed_ns; count++) {
        if (!look_at_next(time))
            return;
    }
}

void residency_forget(void)
{
    watched.next_watched = watched.previous_watched = &watched;
    in_sight = NULL;
    spent_ns = 0;
}
