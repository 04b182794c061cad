/* Sends one thread's samples to the writer thread, which writes them to the capture file.
 * A sample carries only the frames that differ from the one before, so deep stacks cost little. */
#pragma once

#include "collect/stack/metrics.h"
#include "collect/stack/ring.h"

enum {
    CHANNEL_MAX_DEPTH = 4096,
};

/* Innermost frame first, and flush with the end of the array, so that callers stay in place. */
typedef struct {
    size_t depth;
    CodeAddress frames[CHANNEL_MAX_DEPTH];
} ChannelStack;

/* All zeros is an empty channel. */
typedef struct {
    Ring ring;
    ChannelStack last_sent;
    ChannelStack last_received;
} Channel;

/* On the thread itself; signal-safe, but not reentrant. False if there is no room. */
bool channel_send(Channel *channel, uint32_t tid, const Measurement *measurement, CallStack stack);
void channel_send_thread_state(Channel *channel, uint32_t tid, bool ended);

/* On the writer thread. The first tells whether any channel has been sent something since it was
 * last asked, which saves going through those of many sleeping threads. */
bool channels_take_news(void);
void channel_drain(Channel *channel, CaptureFile *file);

/* Only while nobody else uses the channel. */
void channel_clear(Channel *channel);
