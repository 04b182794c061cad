/* Encodes one thread's MPI calls. A thread that ends hands its stream on to the next. */
#pragma once

#include "collect/mpi/backlog.h"
#include "collect/mpi/recorder.h"
#include "collect/runtime/output/capture_file.h"
#include "collect/runtime/system/slot_pool.h"

enum {
    STREAM_MOST_SITES = 8192,
    STREAM_SITE_SLOT_BITS = 14,
};

typedef struct {
    const char *name;
    uintptr_t return_address; /* 0 once there are too many sites. */
    uint32_t generation;
    CodeAddress code;
} StreamSite;

struct Stream {
    Slot slot;
    uint32_t number;
    uint32_t tid;
    uint64_t time;
    uint32_t call_count;
    uint32_t send_count;
    uint32_t collective_count;
    uint32_t context_count;
    uint64_t contexts[CAPTURE_CONTEXT_SLOTS];

    atomic_uint site_count;
    unsigned written_site_count;
    uint16_t site_slots[1 << STREAM_SITE_SLOT_BITS]; /* Indexes plus one. */
    StreamSite sites[STREAM_MOST_SITES];
    Backlog backlog;
};

/* As in MessageRecorder. */
void stream_enter(Stream *stream, const char *name, uintptr_t return_address);
void stream_leave(Stream *stream);
Ticket stream_send(Stream *stream, const Envelope *envelope, bool is_open);
Ticket stream_begin_collective(Stream *stream, const Envelope *envelope, CapturePattern pattern,
                               bool is_open);
void stream_conclude(Stream *stream, Ticket opened, CaptureOutcome outcome);
Ticket stream_post(const Stream *stream);
void stream_receive(Stream *stream, const Envelope *envelope, Ticket posted);
void stream_probe(Stream *stream, const Envelope *envelope);

/* For the writer thread. */
void stream_drain(Stream *stream, CaptureFile *capture);
