/* One thing that a task did, as another program's trace tells it. */
#pragma once

#include "model/trace/lane.h"

typedef enum {
    EVENT_PRESENT, /* The task was alive then. */
    EVENT_ENTER,
    EVENT_LEAVE,
    EVENT_BLOCK, /* It is idle from here... */
    EVENT_WAKE,  /* ...to here. */
    EVENT_ENTER_REGION,
    EVENT_LEAVE_REGION,
    EVENT_SEND,
    EVENT_RECEIVE,
    EVENT_COLLECTIVE,
    EVENT_DEFER_SEND, /* The latest send goes on, as `request`. */
    EVENT_POST,       /* A receive or a collective operation begins, as `request`. */
    EVENT_COMPLETE_SEND,
    EVENT_CANCEL, /* Of `request`, or without one of the latest send. */
} TraceEventKind;

typedef struct {
    double time; /* In seconds since the imported trace's origin. */
    TraceEventKind kind;
    TraceSiteId site; /* What happens outside any call gets one of this name, and of no length. */
    Address peer;     /* Or the root. */
    gint32 tag;
    guint32 context;
    Pattern pattern : 8;
    guint has_size : 1;
    guint has_request : 1;
    guint64 bytes;
    guint64 request;
} TraceEvent;
