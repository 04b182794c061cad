/* The sums over the part of a message trace that a filter keeps. */
#pragma once

#include "query/query.h"

enum {
    TALLY_SIZE_CLASSES = 17, /* Empty, up to 4 bytes, up to 16, and so on by fours. */
    TALLY_TINY_BYTES = 256,
};

typedef struct {
    guint64 count;
    double bytes;
} Volume;

typedef struct {
    guint32 row; /* Its place among the lanes that are kept, or NO_ID. */
    StateSeconds seconds;
    double caused_waiting; /* How long the lanes that are kept waited for it. */
    guint64 calls;
    Volume sent;
    Volume received;
} LaneTally;

/* For a region, `seconds` is how long it was the innermost. */
typedef struct {
    guint64 count;
    double seconds;
    double idle;
    double waiting[WAIT_KIND_COUNT]; /* The part of the idle time whose cause is known. */
    double bytes;
    guint64 tiny_sends;
} TraceSiteTally;

typedef struct {
    Address from;
    Address to;
    Volume received;
    double waiting; /* How long `to` waited for `from`, in calls of any kind. */
} Pair;

typedef struct {
    Volume received;
    guint64 matched_count;
    double flight_seconds; /* Of those that are matched. */
} SizeClass;

/* A message counts when it is received, if either of its ends is kept. */
typedef struct {
    const Trace *trace;
    double from;
    double to;
    GArray *lanes; /* The LaneIds that are kept. */
    LaneTally *by_lane;
    TraceSiteTally *by_site;
    GArray *pairs; /* By sender, and then by receiver. */
    SizeClass sizes[TALLY_SIZE_CLASSES];

    StateSeconds seconds;
    guint64 calls;
    Volume received;
    guint64 unmatched_sends;
    guint64 unmatched_receives;
    guint64 tiny_sends;
    double tiny_overhead; /* Of the calls that sent or received those. */

} Tally;

/* After the POP Centre of Excellence. Their product is the share of the time that is busy. */
typedef struct {
    double load_balance;  /* The mean busy time, over the longest. */
    double communication; /* The longest busy time, over the elapsed time. */
    LaneId busiest;
    LaneId least_busy;
} Efficiency;

const Tally *query_tally(const Query *query);

gboolean query_has_trace(const Query *query);

Efficiency tally_efficiency(const Tally *tally);

/* The share of a lane's life, within the range, that it spent in the state. */
double tally_share(const Tally *tally, LaneId lane, State state);

/* The shares of the states in a stretch of this length around a moment, as far as the range goes.
 */
StateSeconds tally_load(const Tally *tally, LaneId lane, double time, double length);

/* NO_ID if there is none. */
guint32 tally_find_pair(const Tally *tally, Address from, Address to);
LaneId tally_find_lane(const Tally *tally, Address address);

/* The largest size in a class; the last has no limit. */
double size_class_limit(guint size_class);

/* The calls of a lane that reach into the range: from `*first` up to the result. */
guint tally_calls_in_range(const Tally *tally, const Lane *lane, guint *first);

static inline LaneId tally_lane_id(const Tally *tally, guint row)
{
    return g_array_index(tally->lanes, LaneId, row);
}

static inline const Lane *tally_lane(const Tally *tally, guint row)
{
    return trace_lane(tally->trace, tally_lane_id(tally, row));
}

static inline gboolean tally_keeps(const Tally *tally, LaneId lane)
{
    return lane != NO_ID && tally->by_lane[lane].row != NO_ID;
}

static inline const Pair *tally_pair(const Tally *tally, guint index)
{
    return &g_array_index(tally->pairs, Pair, index);
}

static inline double tally_elapsed(const Tally *tally)
{
    return tally->to - tally->from;
}

/* The length of an interval's part within the range. */
static inline double tally_overlap(const Tally *tally, double from, double to)
{
    double seconds = MIN(to, tally->to) - MAX(from, tally->from);
    return MAX(seconds, 0);
}
