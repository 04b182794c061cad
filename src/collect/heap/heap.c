#include "collect/heap/heap.h"

#include "collect/heap/exit_mark.h"
#include "collect/heap/lock.h"
#include "collect/heap/new_wrappers.h"
#include "collect/heap/next_allocator.h"
#include "collect/heap/residency.h"
#include "collect/heap/sampling.h"
#include "collect/heap/tracking.h"
#include "collect/runtime/identity.h"
#include "collect/runtime/runtime.h"
#include "collect/stack/recorder.h"
#include "format/heap.h"

#include <dlfcn.h>

enum {
    /* Readings come ever more rarely, so that a run of days has some thousand. */
    SHORTEST_PAUSE = 15000,
    READINGS_PER_AGE = 100,

    /* A flush brings the file up to date if the level has changed by this part. */
    PARTS_WORTH_A_READING = 16,
};

typedef struct {
    bool has_begun;
    bool has_exit_begun;
    uint64_t time; /* Of the latest moment in the file. */
    uint64_t live_bytes;
    uint64_t peak_bytes;
} Progress;

static Progress progress;

static void write_moment(CaptureFile *file, uint64_t time)
{
    /* Readers take changes of one time as simultaneous, and would miss the peak between them. */
    progress.time = time > progress.time ? time : progress.time + 1;
    capture_add_number(&file->writer, progress.time);
    capture_add_number(&file->writer, progress.has_exit_begun ? CAPTURE_HEAP_EXIT_HAS_BEGUN : 0);
    capture_finish_record(&file->writer, (CaptureRecordType)CAPTURE_RECORD_HEAP_MOMENT);
}

static uint32_t frame_of(CaptureFile *file, Account *account)
{
    static LARGE_VARIABLE CodeAddress frames[RECORDER_MAX_DEPTH];

    if (account->change.frame_epoch != file->frame_epoch) {
        account_copy_stack(account, frames);
        account->change.frame = capture_file_add_stack(file, frames, account->depth);
        account->change.frame_epoch = file->frame_epoch;
    }
    return account->change.frame;
}

static void write_change(CaptureFile *file, Account *account, HeapAmount live, HeapAmount allocated)
{
    if (live.bytes == 0 && live.blocks == 0 && live.untouched_bytes == 0 && allocated.bytes == 0)
        return;

    CaptureWriter *writer = &file->writer;
    capture_add_number(writer, frame_of(file, account));
    capture_add_number(writer, account->tid);
    capture_add_number(writer, account->kind);
    capture_add_signed(writer, live.blocks);
    capture_add_signed(writer, live.bytes);
    capture_add_signed(writer, live.untouched_bytes);
    capture_add_number(writer, (uint64_t)allocated.blocks);
    capture_add_number(writer, (uint64_t)allocated.bytes);
    capture_finish_record(writer, (CaptureRecordType)CAPTURE_RECORD_HEAP_CHANGE);
}

/* Two moments: the highest level since the last reading, and now. */
static void write_reading(CaptureFile *file)
{
    heap_lock();
    AccountsReading reading = accounts_read();
    progress.live_bytes = accounts_live_bytes();
    progress.peak_bytes = accounts_peak_bytes();
    heap_unlock();

    if (reading.peak_boot_ns != 0) {
        write_moment(file, identity_age_at(reading.peak_boot_ns));
        for (Account *next = reading.first_changed; next != NULL; next = next->change.next)
            write_change(file, next, next->change.until_peak, (HeapAmount){0});
    }
    if (reading.first_changed != NULL || !progress.has_begun || exit_mark_is_due())
        write_moment(file, identity_age_at(kernel_clock_ns(CLOCK_BOOTTIME)));
    for (Account *next = reading.first_changed; next != NULL; next = next->change.next)
        write_change(file, next, next->change.after_peak, next->change.allocated);
    progress.has_begun = true;

    heap_lock();
    accounts_close_empty(reading);
    heap_unlock();
}

static bool differs_much(uint64_t bytes, uint64_t written)
{
    return (bytes > written ? bytes - written : written - bytes) > written / PARTS_WORTH_A_READING;
}

static bool is_reading_due(const WriterPass *pass)
{
    uint64_t pause = SHORTEST_PAUSE + pass->time / READINGS_PER_AGE;
    return !progress.has_begun || pass->kind != PASS_PERIODIC ||
           pass->time >= progress.time + pause ||
           (pass->flush && (differs_much(accounts_live_bytes(), progress.live_bytes) ||
                            differs_much(accounts_peak_bytes(), progress.peak_bytes)));
}

static void settle(bool may_be_last_pass)
{
    heap_lock();
    if (may_be_last_pass)
        live_blocks_settle();
    else
        live_blocks_settle_lasting();
    accounts_time_peak();
    heap_unlock();
}

static uint64_t serve(const WriterPass *pass)
{
    if (!tracking_is_on())
        return PASS_NEVER;

    bool is_urgent = tracking_take_urgency();
    bool is_exiting = exit_mark_is_due();
    settle(is_exiting || pass->kind != PASS_PERIODIC);

    if (is_urgent || is_exiting || is_reading_due(pass)) {
        /* Looks that follow each other at once would agree even on a block that is being filled. */
        if (!is_urgent)
            residency_look(pass->time);
        write_reading(pass->capture);
    }
    if (is_exiting) {
        progress.has_exit_begun = true;
        exit_mark_finish();
    }

    if (is_urgent) {
        capture_writer_flush(&pass->capture->writer);
        output_file_flush(&pass->capture->output);
    }

    /* The monitor's passes come often enough. */
    return PASS_NEVER;
}

static bool is_malloc_ours(void)
{
    return sampling_sees(dlsym(RTLD_DEFAULT, "malloc"), dlsym(RTLD_DEFAULT, "free"));
}

static bool has_started;

static void begin_process(void)
{
    progress = (Progress){0};
    has_started = true;

    if (identity()->is_fork) {
        tracking_restart();
        exit_mark_restart();
    } else if (tracking_is_on() && next_allocator_find() && is_malloc_ours()) {
        exit_mark_prepare();
    } else {
        tracking_turn_off();
    }
}

const Collector heap_collector = {
    .begin_process = begin_process,
    .serve = serve,
};

/* The wrappers are there even if the library stands by. */
__attribute__((constructor)) static void prepare_wrappers(void)
{
    int saved_errno = errno;
    runtime_start();
    if (!has_started)
        tracking_turn_off();
    new_wrappers_prepare();
    errno = saved_errno;
}
