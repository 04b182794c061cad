#include "collect/heap/tracking.h"

#include "collect/heap/exit_mark.h"
#include "collect/heap/lock.h"
#include "collect/heap/mappings.h"
#include "collect/heap/residency.h"
#include "collect/heap/sampling.h"
#include "collect/runtime/measuring.h"
#include "collect/runtime/output/writer_thread.h"
#include "collect/runtime/system/slot_pool.h"
#include "collect/stack/recorder.h"
#include "format/heap.h"
#include "format/run_layout.h"
#include "format/system_calls.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    UNDECIDED = 0,
    OFF = -1,

    /* The out-of-memory killer gives no notice, so a peak that has risen by this much is written
     * while the program is still touching its pages. */
    URGENT_BYTES = 8 * 1024 * 1024,
    URGENT_PARTS_OF_PEAK = 16,
};

typedef struct {
    Slot slot;
    CodeAddress frames[RECORDER_MAX_DEPTH];
} Walk;

/* NOLINTBEGIN(bugprone-reserved-identifier): these are there only beside a sanitizer's runtime. */
#define IF_PRESENT __attribute__((weak, visibility("default")))
extern IF_PRESENT size_t __sanitizer_get_current_allocated_bytes(void);
/* NOLINTEND(bugprone-reserved-identifier) */

atomic_int heap_lock_turn;

/* Or UNDECIDED or OFF. A child that has not been through our fork handler has another pid, and
 * leaves the tables alone: their lock may be held by a thread that it does not have. */
static atomic_int tracked_pid;

static SlotPool walks = {.block_size = sizeof(Walk)};
static THREAD_LOCAL uint32_t own_tid;
static uint64_t next_urgent_peak = URGENT_BYTES;
static atomic_bool is_urgent;

static bool is_allowed(void)
{
    const char *setting = getenv(RUN_VARIABLE_HEAP);
    return (setting == NULL || strcmp(setting, "0") != 0) &&
           getenv(SYSTEM_CALLS_FORBIDDEN_VARIABLE) == NULL &&
           __sanitizer_get_current_allocated_bytes == NULL;
}

bool tracking_is_on(void)
{
    /* The loader allocates before libc has an environment. */
    if (tracked_pid == UNDECIDED && environ != NULL)
        tracked_pid = is_allowed() ? kernel_pid() : OFF;
    return tracked_pid > 0;
}

void tracking_turn_off(void)
{
    tracked_pid = OFF;
}

bool tracking_is_wanted(void)
{
    if (tracking_is_on())
        return true;
    if (tracked_pid == OFF)
        sampling_stop();
    return false;
}

static bool is_tracked_process(void)
{
    return tracked_pid > 0 && tracked_pid == kernel_pid();
}

/* A thread that libc has started by itself, or that is ending, is attached just for this. */
static CallStack walk_stack(Walk *walk)
{
    if (!recorder_attach()) {
        walk->frames[0] = code_address_of_marker(CAPTURE_MARKER_TRUNCATED);
        return (CallStack){walk->frames, 1};
    }

    size_t depth = recorder_walk(NULL, walk->frames, RECORDER_MAX_DEPTH);
    recorder_detach();
    return (CallStack){walk->frames, depth};
}

/* What was there has been given back in a way that no wrapper sees. */
static void remove_overlapped(uintptr_t address, size_t size, bool is_mapping)
{
    LiveBlock *block = is_mapping ? NULL : live_blocks_remove(address);
    if (block != NULL)
        live_block_free(block);
    if (is_mapping)
        mappings_cut(address, size);
}

static void charge(Account *account, uintptr_t address, size_t size, HeapAmount amount,
                   uint64_t boot_ns)
{
    bool is_mapping = account->kind & CAPTURE_HEAP_IS_MAPPING;
    remove_overlapped(address, size, is_mapping);

    LiveBlock *block = live_block_new(address, size, account, amount, boot_ns);
    if (block != NULL && !(is_mapping ? mappings_insert(block) : live_blocks_insert(block)))
        live_block_free(block);

    if (measuring_is_on()) {
        account->allocated.blocks += amount.blocks;
        account->allocated.bytes += amount.bytes;
    }
}

static bool has_become_urgent(void)
{
    uint64_t peak = accounts_peak_bytes();
    if (peak < next_urgent_peak)
        return false;

    next_urgent_peak = peak + peak / URGENT_PARTS_OF_PEAK + URGENT_BYTES;
    is_urgent = true;
    return true;
}

static void add(uintptr_t address, size_t size, SampleWeight weight, uint32_t kind)
{
    if (weight.bytes == 0 || !is_tracked_process())
        return;
    exit_mark_before_change();

    uint64_t mask = kernel_block_signals();
    uint64_t start_ns = kernel_clock_ns(CLOCK_BOOTTIME);
    Walk *walk = (Walk *)slot_pool_take(&walks);
    bool wakes_writer = false;
    if (own_tid == 0)
        own_tid = (uint32_t)kernel_tid();

    if (walk != NULL) {
        CallStack stack = walk_stack(walk);
        HeapAmount amount = {(int64_t)weight.blocks, (int64_t)weight.bytes};

        heap_lock();
        Account *account = accounts_open(stack, own_tid, kind | weight.interval_bits);
        if (account != NULL)
            charge(account, address, size, amount, start_ns);
        wakes_writer = has_become_urgent();
        heap_unlock();
        slot_release(&walk->slot);
    }
    if (!(kind & CAPTURE_HEAP_IS_MAPPING))
        sampling_pay(size, start_ns, accounts_live_bytes(), accounts_peak_bytes());
    kernel_restore_signals(mask);

    if (wakes_writer)
        writer_thread_wake();
}

void *tracking_add_block(void *block, size_t size)
{
    if (block != NULL)
        add((uintptr_t)block, size, sampling_weigh(size), 0);
    return block;
}

void tracking_add_mapping(void *start, size_t size, uint32_t kind)
{
    add((uintptr_t)start, size, (SampleWeight){size, 1}, kind);
}

void tracking_restore_block(void *block, size_t size)
{
    add((uintptr_t)block, size, (SampleWeight){size, 1}, 0);
}

size_t tracking_remove_block(void *block)
{
    if (live_blocks_surely_lack((uintptr_t)block) || !is_tracked_process())
        return 0;
    exit_mark_before_change();

    uint64_t mask = kernel_block_signals();
    heap_lock();
    LiveBlock *followed = live_blocks_remove((uintptr_t)block);
    size_t size = followed != NULL ? followed->size : 0;
    if (followed != NULL)
        live_block_free(followed);
    heap_unlock();
    kernel_restore_signals(mask);
    return size;
}

uint32_t tracking_remove_mappings(void *start, size_t size)
{
    if (mappings_are_none() || !is_tracked_process())
        return 0;
    exit_mark_before_change();

    uint64_t mask = kernel_block_signals();
    heap_lock();
    uint32_t kind = mappings_cut((uintptr_t)start, size);
    heap_unlock();
    kernel_restore_signals(mask);
    return kind;
}

void tracking_restart(void)
{
    if (tracked_pid <= 0)
        return;

    heap_lock_turn = 0;
    accounts_forget();
    live_blocks_forget();
    mappings_forget();
    residency_forget();
    sampling_restart();
    for (Slot *slot = slot_pool_first(&walks); slot != NULL; slot = slot->next)
        slot_release(slot);

    own_tid = 0;
    next_urgent_peak = URGENT_BYTES;
    tracked_pid = kernel_pid();
}

bool tracking_take_urgency(void)
{
    return atomic_exchange(&is_urgent, false);
}
