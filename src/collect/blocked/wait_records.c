#include "collect/blocked/wait_records.h"

#include "collect/runtime/identity.h"
#include "collect/runtime/system/hash.h"

#include <string.h>

enum {
    CAUSE_ID_BITS = 7, /* An id that is taken is simply defined anew. */
};

static uint64_t cause_hashes[1 << CAUSE_ID_BITS];

void wait_records_forget(void)
{
    memset(cause_hashes, 0, sizeof cause_hashes);
}

static uint64_t define_cause(CaptureWriter *writer, const WaitCause *cause)
{
    uint64_t hash = hash_text(hash_mix(UINT64_MAX, cause->reason), cause->name) | 1;
    uint64_t id = hash_to_bits(hash, CAUSE_ID_BITS);

    if (cause_hashes[id] != hash) {
        cause_hashes[id] = hash;
        capture_add_number(writer, id);
        capture_add_number(writer, cause->reason);
        capture_add_text(writer, cause->name);
        capture_finish_record(writer, (CaptureRecordType)CAPTURE_RECORD_WAIT_CAUSE);
    }
    return id;
}

/* Of rounded readings, so that the roundings do not add up. */
static uint64_t microseconds_between(uint64_t from_ns, uint64_t to_ns)
{
    return to_ns > from_ns ? to_ns / 1000 - from_ns / 1000 : 0;
}

void wait_records_write_wait(CaptureFile *file, WatchedThread *thread, uint64_t until)
{
    CaptureWriter *writer = &file->writer;
    OpenWait *wait = &thread->wait;
    if (until <= wait->from && wait->weight == 0)
        return;

    until = until > wait->from ? until : wait->from;
    uint32_t frame = capture_file_add_stack(file, wait->frames, wait->depth);
    uint64_t cause = define_cause(writer, &wait->cause);

    capture_add_number(writer, (uint64_t)thread->task.tid);
    capture_add_number(writer, identity_age_at(until));
    capture_add_number(writer, microseconds_between(wait->from, until));
    capture_add_number(writer, wait->weight / 1000);
    capture_add_number(writer, frame);
    capture_add_number(writer, cause);
    capture_add_number(writer, (uint64_t)wait->cause.holder);
    capture_finish_record(writer, (CaptureRecordType)CAPTURE_RECORD_WAIT);

    wait->from = until;
    wait->weight = 0;
}

void wait_records_write_times(CaptureFile *file, WatchedThread *thread, uint64_t look_period)
{
    CaptureWriter *writer = &file->writer;
    TaskClocks from = thread->written;
    TaskClocks to = thread->seen;
    if (to.time <= from.time)
        return;

    uint64_t cpu = microseconds_between(from.cpu, to.cpu);
    uint64_t ready = microseconds_between(from.ready, to.ready);
    capture_add_number(writer, (uint64_t)thread->task.tid);
    capture_add_number(writer, identity_age_at(to.time));
    capture_add_number(writer, cpu);
    capture_add_number(writer, ready);
    capture_add_signed(writer, (int64_t)(microseconds_between(from.time, to.time) - cpu - ready));
    capture_add_number(writer, look_period / 1000);
    capture_finish_record(writer, (CaptureRecordType)CAPTURE_RECORD_THREAD_TIMES);
    thread->written = to;
}

void wait_records_write_hold(CaptureFile *file, const WatchedThread *thread)
{
    uint32_t frame = capture_file_add_stack(file, thread->hold.frames, thread->hold.depth);
    capture_add_number(&file->writer, (uint64_t)thread->task.tid);
    capture_add_number(&file->writer, identity_age_at(thread->hold.time));
    capture_add_number(&file->writer, frame);
    capture_finish_record(&file->writer, (CaptureRecordType)CAPTURE_RECORD_LOCK_HOLDER);
}
