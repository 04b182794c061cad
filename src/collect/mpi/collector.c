#include "collect/mpi/collector.h"

#include "collect/mpi/stream.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/runtime.h"
#include "collect/runtime/system/kernel.h"

static SlotPool streams = {.block_size = sizeof(Stream)};
static THREAD_LOCAL Stream *own_stream;
static atomic_uint stream_count;
static bool is_child_of_rank;

static int world_rank;
static atomic_int world_size; /* Not 0 while it is still to be written. */

static void join(int rank, int size)
{
    world_rank = rank;
    atomic_store(&world_size, size);
}

static Stream *open_stream(void)
{
    if (is_child_of_rank || !runtime_is_recording())
        return NULL;

    Stream *stream = (Stream *)slot_pool_take(&streams);
    if (stream != NULL && stream->tid == 0) {
        stream->number = atomic_fetch_add(&stream_count, 1);
        stream->tid = (uint32_t)kernel_tid();
    }
    return stream;
}

static Stream *enter(const char *name, uintptr_t return_address)
{
    if (own_stream == NULL)
        own_stream = open_stream();
    if (own_stream != NULL)
        stream_enter(own_stream, name, return_address);
    return own_stream;
}

EXPORTED const MessageRecorder vmon_message_recorder = {
    .join = join,
    .enter = enter,
    .leave = stream_leave,
    .send = stream_send,
    .begin_collective = stream_begin_collective,
    .conclude = stream_conclude,
    .post = stream_post,
    .receive = stream_receive,
    .probe = stream_probe,
};

/* What a rank forks is no rank, and the streams that it inherits are its parent's to write. */
static void begin_process(void)
{
    is_child_of_rank = slot_pool_first(&streams) != NULL;
    own_stream = NULL;
}

static void end_thread(void)
{
    if (own_stream != NULL)
        slot_release(&own_stream->slot);
    own_stream = NULL;
}

static uint64_t serve(const WriterPass *pass)
{
    if (is_child_of_rank)
        return PASS_NEVER;

    int size = atomic_exchange(&world_size, 0);
    if (size != 0) {
        capture_add_number(&pass->capture->writer, world_rank);
        capture_add_number(&pass->capture->writer, size);
        capture_finish_record(&pass->capture->writer, (CaptureRecordType)CAPTURE_RECORD_RANK);
    }
    for (Slot *slot = slot_pool_first(&streams); slot != NULL; slot = slot->next)
        stream_drain((Stream *)slot, pass->capture);
    return PASS_NEVER;
}

const Collector message_collector = {
    .begin_process = begin_process,
    .end_thread = end_thread,
    .serve = serve,
};
