/* Sends one thread's samples to the scribe, which writes them to the capture file.
 * A sample carries only the frames that differ from the one before, so deep stacks cost little. */
#pragma once

#include "collect/runtime/capture_file.h"
#include "collect/sample/plan.h"
#include "collect/sample/ring.h"

enum {
    CHANNEL_MAX_DEPTH = 4096,
};

/* Innermost frame first, and flush with the end of the array, so that callers stay in place. */
typedef struct {
    size_t depth;
    CodeAddress frames[CHANNEL_MAX_DEPTH];
} ChannelStack;

typedef struct {
    uint32_t tid;
    uint32_t event;
    uint32_t weight;
    CaptureMode mode;
    const CodeAddress *frames;
    size_t depth;
} ChannelSample;

/* All zeros is an empty channel. */
typedef struct {
    _Atomic uint64_t lost_samples[EVENT_LIST_CAPACITY];
    Ring ring;
    ChannelStack last_sent;
    ChannelStack last_received;
} Channel;

/* On the thread itself; signal-safe, but not reentrant. */
void channel_send_sample(Channel *channel, const ChannelSample *sample);
void channel_send_thread_state(Channel *channel, uint32_t tid, bool ended);

/* On the scribe. */
void channel_drain(Channel *channel, CaptureFile *file);

/* Only while nobody else uses the channel. */
void channel_clear(Channel *channel);
