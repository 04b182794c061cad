/* One thread's part of a message trace: its calls, and what it sent and received in them.
 *
 * Readers give times in seconds since the process started. Once the trace is linked they count from
 * the start of the run, on one clock. */
#pragma once

#include "model/process.h"

typedef guint32 LaneId;
typedef guint32 TraceSiteId;

/* How processes name each other: a world rank, or a PVM task id. */
typedef gint32 Address;

#define NO_ADDRESS (-1)
#define ANY_TAG (-1)

typedef enum {
    WAIT_FOR_SENDER,
    WAIT_FOR_RECEIVER,
    WAIT_FOR_GROUP, /* In a collective operation. */
    WAIT_KIND_COUNT,
} WaitKind;

enum {
    LANE_ID_BITS = 24,
    NO_LANE = (1 << LANE_ID_BITS) - 1,
    CALLS_PER_CHECKPOINT = 8,
};

/* A lane's calls never overlap. It is idle from `enter` to `ready`, has overhead from there to
 * `leave`, and is busy between calls. */
typedef struct {
    double enter;
    double ready;
    double leave;
    TraceSiteId site;
    LaneId awaited : LANE_ID_BITS; /* Who ended the wait, or NO_LANE. */
    guint32 wait_kind : 2;
    guint32 is_unfinished : 1; /* The trace ends inside it. */
    guint32 is_blocked : 1;    /* The file itself says that it was idle up to `ready`. */
} Call;

/* A send or a receive. */
typedef struct {
    guint64 bytes;
    guint32 first_call; /* The one that began it. */
    guint32 last_call;  /* The one that completed it; NO_ID for a send that none was seen to. */
    Address peer;
    gint32 tag;
    guint32 context;     /* Stands for the communicator. */
    guint32 partner;     /* The other end's index in its lane, or NO_ID. */
    LaneId partner_lane; /* Likewise NO_ID. */
    guint32 has_size : 1;
    guint32 was_probed : 1; /* Its first call is a probe that waited for it. */
    guint32 is_cancelled : 1;
} Transfer;

/* Who cannot leave a collective operation before whom. The numbers are in users' files. */
typedef enum {
    PATTERN_LOOSE = 0, /* Anyone may, but need not, wait for anyone. */
    PATTERN_BARRIER = 1,
    PATTERN_FROM_ROOT = 2,
    PATTERN_TO_ROOT = 3,
    PATTERN_COUNT,
} Pattern;

/* A lane's part in a collective operation. */
typedef struct {
    guint64 bytes;
    guint32 first_call;
    guint32 last_call; /* Or NO_ID. */
    guint32 context;
    guint32 sequence; /* Its number among the context's operations; NO_ID to have it counted. */
    Address root;
    Pattern pattern;
} CollectiveCall;

/* The start or the end of one of the user's regions, which nest. */
typedef struct {
    double time;
    TraceSiteId entered;   /* NO_ID where one ends. */
    TraceSiteId innermost; /* From here on, or NO_ID. */
} RegionMark;

/* All that a trace says of some calls, if it kept only their sum. */
typedef struct {
    TraceSiteId site;
    guint64 count;
    double seconds;
} CallTotal;

typedef enum {
    STATE_BUSY,
    STATE_OVERHEAD,
    STATE_IDLE,
    STATE_COUNT,
} State;

typedef struct {
    double of[STATE_COUNT];
} StateSeconds;

typedef struct {
    Process *process;
    Address address;
    guint32 tid;
    double begin; /* After `end` while the lane is empty. */
    double end;
    GArray *calls;
    GArray *sends;            /* In the order of their first calls. */
    GArray *receives;         /* In the order of their last calls. */
    GArray *collective_calls; /* In the order of their first calls. */
    GArray *marks;
    GArray *open_regions;
    GArray *totals;

    /* Set by linking. */
    guint32 job; /* Tells apart the processes that had the same address in different jobs. */
    guint32 process_index;
    const char *label;
    double clock_shift; /* What was added to its times, at the start... */
    double drift_shift; /* ...and further by the end. */
    guint32 first_send; /* Where its own begin, among those of all lanes. */
    guint32 first_receive;
    GArray *checkpoints; /* See lane_index(). */
} Lane;

Lane *lane_new(Process *process, Address address, guint32 tid);
void lane_free(Lane *lane);

/* For readers. A time before the lane's latest counts as that latest. */
double lane_advance(Lane *lane, double time);
gboolean lane_is_in_call(const Lane *lane);
void lane_enter(Lane *lane, double time, TraceSiteId site); /* Ends a call that is still open. */
void lane_leave(Lane *lane, double time);
void lane_enter_region(Lane *lane, double time, TraceSiteId region);
void lane_leave_region(Lane *lane, double time);

/* A transfer that begins and ends in the lane's latest call. */
Transfer lane_make_transfer(const Lane *lane, Address peer, gint32 tag, guint32 context);

/* Once the calls are final: prepares for the questions below, each of which is then one search. */
void lane_index(Lane *lane);

/* How many calls had begun by then. */
guint lane_calls_begun(const Lane *lane, double time);

/* The call that is under way then, or NO_ID. */
guint32 lane_call_at(const Lane *lane, double time);

/* STATE_COUNT outside the lane's life. */
State lane_state_at(const Lane *lane, double time);
StateSeconds lane_seconds_until(const Lane *lane, double time);
StateSeconds lane_seconds_between(const Lane *lane, double from, double to);

/* The innermost, or NO_ID. */
TraceSiteId lane_region_at(const Lane *lane, double time);

/* How many came strictly before then. */
guint lane_marks_before(const Lane *lane, double time);
guint lane_sends_before(const Lane *lane, double time);
guint lane_receives_before(const Lane *lane, double time);

const char *state_title(State state);

static inline Call *lane_call(const Lane *lane, guint index)
{
    return &g_array_index(lane->calls, Call, index);
}

static inline Transfer *lane_send(const Lane *lane, guint index)
{
    return &g_array_index(lane->sends, Transfer, index);
}

static inline Transfer *lane_receive(const Lane *lane, guint index)
{
    return &g_array_index(lane->receives, Transfer, index);
}

static inline CollectiveCall *lane_collective_call(const Lane *lane, guint index)
{
    return &g_array_index(lane->collective_calls, CollectiveCall, index);
}

static inline RegionMark *lane_mark(const Lane *lane, guint index)
{
    return &g_array_index(lane->marks, RegionMark, index);
}

static inline double lane_sent_time(const Lane *lane, guint send)
{
    return lane_call(lane, lane_send(lane, send)->first_call)->enter;
}

static inline double lane_received_time(const Lane *lane, guint receive)
{
    return lane_call(lane, lane_receive(lane, receive)->last_call)->leave;
}

/* A probe takes nothing, so the sender goes on waiting until the receive itself. */
static inline double lane_posted_time(const Lane *lane, const Transfer *receive)
{
    return lane_call(lane, receive->was_probed ? receive->last_call : receive->first_call)->enter;
}

static inline double call_idle_seconds(const Call *call)
{
    return call->ready - call->enter;
}
