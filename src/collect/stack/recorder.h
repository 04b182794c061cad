/* The one way for a collector to record a stack, with a metric, a signed value and a label.
 * All of it is about the calling thread, and is signal-safe. */
#pragma once

#include "collect/stack/channel.h"

enum {
    RECORDER_MAX_DEPTH = CHANNEL_MAX_DEPTH,
};

/* It comes before every collector that defines a metric. */
extern const Collector recorder_collector;

/* In a collector's begin_thread() and, if that gave true, in its end_thread(). False if there is no
 * memory to spare for the thread. */
bool recorder_attach(void);
void recorder_detach(void);

/* Charges the stack that has called the collector. False on a thread that is not attached. */
bool recorder_record_here(const Measurement *measurement);

/* Its two halves, for a collector that has a signal's context, or keeps a stack to charge again.
 * The thread must be attached, and have all signals blocked, as they are in our handler: the
 * sampling signal uses the same unwinder and the same channel. `context` may be NULL. */
size_t recorder_walk(const ucontext_t *context, CodeAddress *frames, size_t capacity);
void recorder_record(const Measurement *measurement, CallStack stack);

/* Likewise, into the recorder's own memory, where it stays while the signals are blocked. */
CallStack recorder_walk_here(void);

/* Of an attached thread, without a system call. */
uint32_t recorder_tid(void);
