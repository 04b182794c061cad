#include "collect/heap/tracking.h"

#include "collect/heap/exit_mark.h"
#include "collect/heap/intervals.h"
#include "collect/heap/lock.h"
#include "collect/heap/mappings.h"
#include "collect/heap/record_pool.h"
#include "collect/heap/residency.h"
#include "collect/heap/sample_cost.h"
#include "collect/heap/sampling.h"
#include "collect/runtime/measuring.h"
#include "collect/runtime/output/writer_thread.h"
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
    URGENT_BYTES = 16 * 1024 * 1024,
    URGENT_PARTS_OF_PEAK = 16,
};

/* NOLINTBEGIN(bugprone-reserved-identifier): these are there only beside a sanitizer's runtime. */
#define IF_PRESENT __attribute__((weak, visibility("default")))
extern IF_PRESENT size_t __sanitizer_get_current_allocated_bytes(void);
/* NOLINTEND(bugprone-reserved-identifier) */

atomic_int heap_lock_turn;

static atomic_int tracked_pid; /* Or UNDECIDED or OFF. */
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

static bool may_track(void)
{
    return tracked_pid > 0 && !kernel_calls_are_forbidden;
}

/* With all signals blocked. A child that has not been through our fork handler has another pid, and
 * must not wait: the lock may be held by a thread that it does not have. */
static bool lock_tables(void)
{
    if (heap_try_lock())
        return true;
    if (tracked_pid != kernel_pid())
        return false;

    heap_lock();
    return true;
}

static void unlock_tables(void)
{
    accounts_time_peak();
    heap_unlock();
}

static void charge_mapping(Account *account, uintptr_t address, size_t size, HeapAmount amount)
{
    /* What was there has been given back in a way that no wrapper sees. */
    live_blocks_settle();
    mappings_cut(address, size);

    LiveBlock *mapping = live_block_new(address, size, account, amount);
    if (mapping != NULL && !mappings_insert(mapping))
        live_block_free(mapping);
}

static void charge(Account *account, uintptr_t address, size_t size, SampleWeight weight)
{
    HeapAmount amount = {(int64_t)weight.blocks, (int64_t)weight.bytes};
    if (account->kind & CAPTURE_HEAP_IS_MAPPING)
        charge_mapping(account, address, size, amount);
    else
        live_blocks_add(address, size, account, amount);

    if (measuring_is_on()) {
        account->allocated.blocks += amount.blocks;
        account->allocated.bytes += amount.bytes;
    }
}

static void pay(size_t size, SampleWeight weight, SampleCost cost)
{
    intervals_note_allocated(stream_of(size), weight.bytes);
    intervals_earn(cost.used_ns);
    intervals_pay(stream_of(size), cost.spent_ns);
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

/* True if the writer thread is to be woken. */
static bool add_with_signals_blocked(uintptr_t address, size_t size, SampleWeight weight,
                                     uint32_t kind)
{
    bool is_block = !(kind & CAPTURE_HEAP_IS_MAPPING);
    uint64_t start = is_block ? sample_cost_begin() : 0;

    /* A thread that libc has started by itself, or that is ending, is attached just for this. */
    bool is_attached = recorder_attach();
    CodeAddress truncated = code_address_of_marker(CAPTURE_MARKER_TRUNCATED);
    CallStack stack = is_attached ? recorder_walk_here() : (CallStack){&truncated, 1};
    uint32_t tid = is_attached ? recorder_tid() : (uint32_t)kernel_tid();
    SampleCost cost = is_block ? sample_cost_end(start) : (SampleCost){0};
    bool wakes_writer = false;

    if (lock_tables()) {
        Account *account = accounts_open(stack, tid, kind | weight.interval_bits);
        if (account != NULL)
            charge(account, address, size, weight);
        if (is_block)
            pay(size, weight, cost);
        wakes_writer = has_become_urgent();
        unlock_tables();
    }
    if (is_attached)
        recorder_detach();
    return wakes_writer;
}

static void add(uintptr_t address, size_t size, SampleWeight weight, uint32_t kind)
{
    if (weight.bytes == 0 || !may_track())
        return;
    exit_mark_before_change();
    live_blocks_expect(address);

    uint64_t mask = kernel_block_signals();
    bool wakes_writer = add_with_signals_blocked(address, size, weight, kind);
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
    size_t size = 0;
    if (!may_track())
        return 0;
    exit_mark_look();
    if (live_blocks_try_to_remove((uintptr_t)block, &size))
        return size;
    exit_mark_before_change();

    uint64_t mask = kernel_block_signals();
    if (lock_tables()) {
        size = live_blocks_remove((uintptr_t)block);
        unlock_tables();
    }
    kernel_restore_signals(mask);
    return size;
}

uint32_t tracking_remove_mappings(void *start, size_t size)
{
    uint32_t kind = 0;
    if (mappings_are_none() || !may_track())
        return 0;
    exit_mark_before_change();

    uint64_t mask = kernel_block_signals();
    if (lock_tables()) {
        live_blocks_settle();
        kind = mappings_cut((uintptr_t)start, size);
        unlock_tables();
    }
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
    record_memory_abandon();
    residency_forget();
    intervals_forget();
    sampling_restart();
    sample_cost_restart();

    next_urgent_peak = URGENT_BYTES;
    tracked_pid = kernel_pid();
}

bool tracking_take_urgency(void)
{
    return atomic_exchange(&is_urgent, false);
}
