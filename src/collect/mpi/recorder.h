/* What libvmon.so offers to the MPI tracer, which is a library of its own. Nothing here knows MPI.
 */
#pragma once

#include "format/messages.h"

#include <stdbool.h>
#include <stdint.h>

#define MESSAGE_RECORDER_SYMBOL "vmon_message_recorder"

/* For a receive of which only the sender knows the size. */
#define UNKNOWN_BYTES UINT64_MAX

enum {
    RECORDER_MOST_NAMES = 512,
};

/* A thread's calls on their way to the file. */
typedef struct Stream Stream;

/* Names a call, a send or a collective operation until it is completed, perhaps by another thread.
 */
typedef struct {
    const Stream *stream;
    uint32_t number;
} Ticket;

typedef struct {
    uint64_t context; /* The same in all members of a communicator. */
    int peer;         /* A world rank, or -1. For a collective operation it is the root. */
    int tag;
    uint64_t bytes;
} Envelope;

typedef struct {
    void (*join)(int world_rank, int world_size);

    /* NULL if nothing is being recorded. `name` must stay valid. */
    Stream *(*enter)(const char *name, uintptr_t return_address);
    void (*leave)(Stream *stream);

    /* These go between the two. What is open is completed by a later call. */
    Ticket (*send)(Stream *stream, const Envelope *envelope, bool is_open);
    Ticket (*begin_collective)(Stream *stream, const Envelope *envelope, CapturePattern pattern,
                               bool is_open);
    void (*conclude)(Stream *stream, Ticket opened, CaptureOutcome outcome);
    Ticket (*post)(const Stream *stream);
    void (*receive)(Stream *stream, const Envelope *envelope, Ticket posted);
    void (*probe)(Stream *stream, const Envelope *envelope);
} MessageRecorder;
