/* A message trace, whichever system it came from. */
#pragma once

#include "model/trace/lane.h"

enum {
    TRACE_MOST_LANES = 256 * 1024,
};

/* No clock shows more, and below it the arithmetic on times cannot overflow. */
#define TRACE_LATEST_SECONDS 1e11

/* A library call and where it was made, or one of the user's regions. Its texts are interned. */
typedef struct {
    const char *name;
    gboolean is_region;
    FrameId frame;       /* Or NO_ID. Linking fills in the rest from it. */
    FunctionId function; /* Or NO_ID. */
    const char *caller;  /* These two may be NULL. */
    const char *file;
    guint line;
} TraceSite;

/* An entry of one of a lane's lists. */
typedef struct {
    LaneId lane;
    guint32 index;
} LaneEntry;

/* A collective operation, as a stretch of the trace's members. */
typedef struct {
    guint32 first_member;
    guint32 member_count;
} Collective;

typedef struct Trace {
    Strings *strings;
    GPtrArray *lanes;
    GArray *sites;
    GHashTable *site_ids;
    IdMap *context_ids;
    guint32 context_count;
    guint64 record_count;   /* In other programs' files. */
    gboolean ignores_calls; /* Set before reading, by whoever wants only the call sites. */

    /* Set by linking. */
    gboolean is_linked;
    GArray *collectives;
    GArray *members; /* LaneEntries of collective calls. */
    guint32 send_count;
    double from; /* The run without the start-up and the shut-down of MPI. */
    double to;
    gboolean has_sampled_regions; /* They are the routines that samples were taken in. */
} Trace;

Trace *trace_new(Strings *strings);
void trace_free(Trace *trace);

/* NULL past TRACE_MOST_LANES. */
Lane *trace_add_lane(Trace *trace, Process *process, Address address, guint32 tid);

/* These copy the texts, and return the id of an equal entry if there is one. */
TraceSiteId trace_add_site(Trace *trace, const TraceSite *site);
TraceSiteId trace_add_call_name(Trace *trace, const char *name);
TraceSiteId trace_add_region_name(Trace *trace, const char *name);

/* `key` is the same in all processes that share a communicator. */
guint32 trace_add_context(Trace *trace, guint64 key);

/* As "MPI_Recv in solve, at cg.c:42". */
char *trace_site_describe(const TraceSite *site);

static inline Lane *trace_lane(const Trace *trace, LaneId id)
{
    return g_ptr_array_index(trace->lanes, id);
}

static inline const TraceSite *trace_site(const Trace *trace, TraceSiteId id)
{
    return &g_array_index(trace->sites, TraceSite, id);
}

static inline const Collective *trace_collective(const Trace *trace, guint index)
{
    return &g_array_index(trace->collectives, Collective, index);
}

static inline LaneEntry trace_member(const Trace *trace, const Collective *collective, guint index)
{
    return g_array_index(trace->members, LaneEntry, collective->first_member + index);
}

static inline const CollectiveCall *trace_collective_call(const Trace *trace, LaneEntry member)
{
    return lane_collective_call(trace_lane(trace, member.lane), member.index);
}

/* These two are for a transfer that has a partner. */
static inline double trace_arrival_of(const Trace *trace, const Transfer *send)
{
    return lane_received_time(trace_lane(trace, send->partner_lane), send->partner);
}

static inline double trace_departure_of(const Trace *trace, const Transfer *receive)
{
    return lane_sent_time(trace_lane(trace, receive->partner_lane), receive->partner);
}
