#include "collect/stack/channel.h"

#include "collect/runtime/identity.h"
#include "collect/runtime/output/writer_thread.h"
#include "collect/runtime/system/kernel.h"

#include <string.h>
#include <sys/prctl.h>

enum {
    THREAD_NAME_SIZE = 16,
};

typedef enum {
    MESSAGE_SAMPLE,
    MESSAGE_THREAD_RUNS,
    MESSAGE_THREAD_ENDED,
} MessageKind;

/* A sample's message is followed by its `new_frames` innermost frames. */
typedef struct {
    uint64_t boot_ns;
    uint32_t kind;
    uint32_t tid;
    union {
        struct {
            Measurement measurement;
            uint32_t depth;
            uint32_t new_frames;
        } sample;
        struct {
            uint64_t cpu_ns;
            char name[THREAD_NAME_SIZE];
        } thread;
    };
} Message;

static atomic_bool has_news;

static CodeAddress *innermost(ChannelStack *stack, size_t depth)
{
    return stack->frames + CHANNEL_MAX_DEPTH - depth;
}

static bool send(Channel *channel, Message *message, const void *tail, size_t tail_size)
{
    size_t room = ring_room(&channel->ring);
    size_t size = sizeof *message + tail_size;
    size_t half = sizeof channel->ring.words / 2;
    if (size > room)
        return false;

    message->boot_ns = kernel_clock_ns(CLOCK_BOOTTIME);
    ring_write(&channel->ring, message, sizeof *message);
    ring_write(&channel->ring, tail, tail_size);
    ring_publish(&channel->ring);
    atomic_store(&has_news, true);

    if (room >= half && room - size < half)
        writer_thread_wake();
    return true;
}

static size_t count_new_frames(const ChannelStack *last, const CodeAddress *frames, size_t depth)
{
    size_t shared = 0;
    while (shared < depth && shared < last->depth &&
           frames[depth - 1 - shared] == last->frames[CHANNEL_MAX_DEPTH - 1 - shared])
        shared++;
    return depth - shared;
}

bool channel_send(Channel *channel, uint32_t tid, const Measurement *measurement, CallStack stack)
{
    size_t new_frames = count_new_frames(&channel->last_sent, stack.frames, stack.depth);
    size_t new_size = new_frames * sizeof *stack.frames;
    Message message = {
        .kind = MESSAGE_SAMPLE, .tid = tid, .sample = {*measurement, stack.depth, new_frames}};
    if (!send(channel, &message, stack.frames, new_size))
        return false;

    memcpy(innermost(&channel->last_sent, stack.depth), stack.frames, new_size);
    channel->last_sent.depth = stack.depth;
    return true;
}

void channel_send_thread_state(Channel *channel, uint32_t tid, bool ended)
{
    Message message = {.kind = ended ? MESSAGE_THREAD_ENDED : MESSAGE_THREAD_RUNS,
                       .tid = tid,
                       .thread.cpu_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID)};
    KERNEL_CALL(SYS_prctl, PR_GET_NAME, (long)message.thread.name);
    send(channel, &message, NULL, 0);
}

static void receive_sample(Channel *channel, const Message *message, CaptureFile *file)
{
    CodeAddress *frames = innermost(&channel->last_received, message->sample.depth);
    ring_read(&channel->ring, frames, message->sample.new_frames * sizeof *frames);
    metrics_write(file, message->tid, identity_age_at(message->boot_ns),
                  &message->sample.measurement, (CallStack){frames, message->sample.depth});
}

static void receive_thread_state(const Message *message, CaptureFile *file)
{
    CaptureThread thread = {
        .tid = message->tid,
        .time = identity_age_at(message->boot_ns),
        .cpu_microseconds = message->thread.cpu_ns / 1000,
        .ended = message->kind == MESSAGE_THREAD_ENDED,
        .name = message->thread.name,
    };
    capture_write_thread(&file->writer, &thread);
}

bool channels_take_news(void)
{
    return atomic_exchange(&has_news, false);
}

void channel_drain(Channel *channel, CaptureFile *file)
{
    while (ring_waiting(&channel->ring) > 0) {
        Message message;
        ring_read(&channel->ring, &message, sizeof message);
        if (message.kind == MESSAGE_SAMPLE)
            receive_sample(channel, &message, file);
        else
            receive_thread_state(&message, file);
    }
}

void channel_clear(Channel *channel)
{
    ring_clear(&channel->ring);
    channel->last_sent.depth = 0;
}
