#include "collect/mpi/stream.h"

#include "collect/runtime/system/kernel.h"

#define NOTE(stream, kind, value, ...)                                                             \
    do {                                                                                           \
        const uint64_t numbers[] = {(uint64_t)(value) << CAPTURE_NOTE_BITS | (kind), __VA_ARGS__}; \
        backlog_add(&(stream)->backlog, numbers, sizeof numbers / sizeof *numbers);                \
    } while (0)

/* Through libc, which needs no system call for it. */
static uint64_t take_time_passed(Stream *stream)
{
    struct timespec clock;
    clock_gettime(CLOCK_BOOTTIME, &clock);

    uint64_t now = nanoseconds_of(clock);
    uint64_t passed = now > stream->time ? now - stream->time : 0;
    stream->time += passed;
    return passed;
}

static uint16_t *find_site(Stream *stream, const StreamSite *wanted)
{
    uint64_t hash = (wanted->return_address + (uintptr_t)wanted->name + wanted->generation) *
                    UINT64_C(0x9e3779b97f4a7c15);

    for (size_t slot = hash >> (64 - STREAM_SITE_SLOT_BITS);; slot++) {
        uint16_t *entry = &stream->site_slots[slot % (1 << STREAM_SITE_SLOT_BITS)];
        if (*entry == 0)
            return entry;

        const StreamSite *site = &stream->sites[*entry - 1];
        if (site->return_address == wanted->return_address && site->name == wanted->name &&
            site->generation == wanted->generation)
            return entry;
    }
}

static CodeAddress locate_call(uintptr_t return_address)
{
    LoadedObject object;
    if (loaded_object_at(return_address - 1, &object))
        return modules_locate(&object, return_address - 1);
    return code_address_make(CAPTURE_MODULE_NONE, return_address - 1);
}

static unsigned number_site(Stream *stream, StreamSite site)
{
    uint16_t *entry = find_site(stream, &site);
    if (*entry != 0)
        return *entry - 1;

    unsigned count = atomic_load(&stream->site_count);

    /* The last sites are kept for calls by their names alone. */
    if (count >= STREAM_MOST_SITES - RECORDER_MOST_NAMES) {
        site = (StreamSite){site.name};
        entry = find_site(stream, &site);
    }
    if (*entry == 0) {
        site.code = site.return_address != 0 ? locate_call(site.return_address) : 0;
        stream->sites[count] = site;
        *entry = count + 1;
        atomic_store(&stream->site_count, count + 1);
    }
    return *entry - 1;
}

static unsigned slot_of_context(Stream *stream, uint64_t context)
{
    for (unsigned slot = 0; slot < stream->context_count && slot < CAPTURE_CONTEXT_SLOTS; slot++) {
        if (stream->contexts[slot] == context)
            return slot;
    }

    unsigned slot = stream->context_count++ % CAPTURE_CONTEXT_SLOTS;
    stream->contexts[slot] = context;
    NOTE(stream, CAPTURE_NOTE_CONTEXT, slot, context);
    return slot;
}

static uint64_t peer_plus_one(const Envelope *envelope)
{
    return (uint32_t)envelope->peer + 1U;
}

void stream_enter(Stream *stream, const char *name, uintptr_t return_address)
{
    uint64_t passed = take_time_passed(stream);
    unsigned site = number_site(stream, (StreamSite){name, return_address, modules_generation()});
    stream->call_count++;
    NOTE(stream, CAPTURE_NOTE_ENTER, site, passed);
}

void stream_leave(Stream *stream)
{
    NOTE(stream, CAPTURE_NOTE_LEAVE, take_time_passed(stream));
}

Ticket stream_send(Stream *stream, const Envelope *envelope, bool is_open)
{
    unsigned slot = slot_of_context(stream, envelope->context);
    NOTE(stream, CAPTURE_NOTE_SEND, slot << 1 | is_open, peer_plus_one(envelope),
         (uint32_t)envelope->tag, envelope->bytes);
    return (Ticket){stream, ++stream->send_count};
}

Ticket stream_begin_collective(Stream *stream, const Envelope *envelope, CapturePattern pattern,
                               bool is_open)
{
    unsigned slot = slot_of_context(stream, envelope->context);
    NOTE(stream, CAPTURE_NOTE_COLLECTIVE, slot << 1 | is_open, peer_plus_one(envelope), pattern,
         envelope->bytes);
    return (Ticket){stream, ++stream->collective_count};
}

void stream_conclude(Stream *stream, Ticket opened, CaptureOutcome outcome)
{
    uint32_t count =
        outcome == CAPTURE_COLLECTIVE_COMPLETED ? stream->collective_count : stream->send_count;
    if (opened.stream == stream)
        NOTE(stream, CAPTURE_NOTE_OUTCOME, outcome, count - opened.number);
}

Ticket stream_post(const Stream *stream)
{
    return (Ticket){stream, stream->call_count};
}

void stream_receive(Stream *stream, const Envelope *envelope, Ticket posted)
{
    unsigned slot = slot_of_context(stream, envelope->context);
    bool lacks_size = envelope->bytes == UNKNOWN_BYTES;
    NOTE(stream, CAPTURE_NOTE_RECEIVE, slot << 1 | lacks_size, peer_plus_one(envelope),
         (uint32_t)envelope->tag, lacks_size ? 0 : envelope->bytes,
         posted.stream == stream ? stream->call_count - posted.number : 0);
}

void stream_probe(Stream *stream, const Envelope *envelope)
{
    unsigned slot = slot_of_context(stream, envelope->context);
    NOTE(stream, CAPTURE_NOTE_PROBE, slot << 1, peer_plus_one(envelope), (uint32_t)envelope->tag,
         envelope->bytes);
}

static void write_new_sites(Stream *stream, CaptureFile *capture)
{
    for (; stream->written_site_count < atomic_load(&stream->site_count);
         stream->written_site_count++) {
        const StreamSite *site = &stream->sites[stream->written_site_count];
        uint32_t frame = site->return_address != 0 ? capture_file_add_stack(capture, &site->code, 1)
                                                   : CAPTURE_NO_FRAME;
        capture_add_number(&capture->writer, stream->number);
        capture_add_number(&capture->writer, stream->tid);
        capture_add_number(&capture->writer, frame);
        capture_add_text(&capture->writer, site->name);
        capture_finish_record(&capture->writer, (CaptureRecordType)CAPTURE_RECORD_CALL_SITE);
    }
}

void stream_drain(Stream *stream, CaptureFile *capture)
{
    /* Taken first, so that no note is written before its site. */
    BacklogPosition end = backlog_end(&stream->backlog);
    write_new_sites(stream, capture);

    while (backlog_has_more(&stream->backlog, end)) {
        capture_add_number(&capture->writer, stream->number);
        backlog_take(&stream->backlog, end, &capture->writer.record);
        capture_finish_record(&capture->writer, (CaptureRecordType)CAPTURE_RECORD_CALLS);
    }
}
