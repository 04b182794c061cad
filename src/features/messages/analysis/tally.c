#include "features/messages/analysis/tally.h"

#include "model/order.h"

#include <math.h>

typedef struct {
    Tally *tally;
    IdMap *pair_ids;
    guint32 latest_pair;
} Counter;

static Pair *pair_of(Counter *counter, Address from, Address to)
{
    GArray *pairs = counter->tally->pairs;
    Pair *latest = pairs->len > 0 ? &g_array_index(pairs, Pair, counter->latest_pair) : NULL;
    if (latest != NULL && latest->from == from && latest->to == to)
        return latest;

    counter->latest_pair = id_map_get(counter->pair_ids, id_pair(from, to));
    if (counter->latest_pair == NO_ID) {
        counter->latest_pair = pairs->len;
        id_map_set(counter->pair_ids, id_pair(from, to), pairs->len);
        g_array_append_vals(pairs, &(Pair){from, to}, 1);
    }
    return &g_array_index(pairs, Pair, counter->latest_pair);
}

static void add_message(Volume *volume, const Transfer *transfer)
{
    volume->count++;
    volume->bytes += (double)transfer->bytes;
}

guint tally_calls_in_range(const Tally *tally, const Lane *lane, guint *first)
{
    *first = lane_calls_begun(lane, tally->from);
    while (*first > 0 && lane_call(lane, *first - 1)->leave >= tally->from)
        --*first;
    return lane_calls_begun(lane, tally->to);
}

static void count_calls(Counter *counter, const Lane *lane, LaneTally *sums)
{
    Tally *tally = counter->tally;
    guint first = 0;
    guint end = tally_calls_in_range(tally, lane, &first);
    sums->calls = end - first;

    for (guint i = first; i < end; i++) {
        const Call *call = lane_call(lane, i);
        TraceSiteTally *site = &tally->by_site[call->site];
        double idle = tally_overlap(tally, call->enter, call->ready);
        site->count++;
        site->seconds += tally_overlap(tally, call->enter, call->leave);
        site->idle += idle;
        if (idle == 0 || call->awaited == NO_LANE)
            continue;

        site->waiting[call->wait_kind] += idle;
        tally->by_lane[call->awaited].caused_waiting += idle;
        pair_of(counter, trace_lane(tally->trace, call->awaited)->address, lane->address)
            ->waiting += idle;
    }
    for (guint i = 0; i < lane->totals->len; i++) {
        const CallTotal *total = &g_array_index(lane->totals, CallTotal, i);
        tally->by_site[total->site].count += total->count;
        tally->by_site[total->site].seconds += total->seconds;
        sums->calls += total->count;
    }
}

static void count_regions_and_collectives(const Tally *tally, const Lane *lane)
{
    for (guint i = 0; i + 1 < lane->marks->len; i++) {
        const RegionMark *mark = lane_mark(lane, i);
        double seconds = tally_overlap(tally, mark->time, mark[1].time);
        if (mark->innermost != NO_ID)
            tally->by_site[mark->innermost].seconds += seconds;
        if (mark->entered != NO_ID && mark->time <= tally->to && mark[1].time >= tally->from)
            tally->by_site[mark->entered].count++;
    }
    for (guint i = 0; i < lane->collective_calls->len; i++) {
        const Call *call = lane_call(lane, lane_collective_call(lane, i)->first_call);
        if (call->leave >= tally->from && call->enter <= tally->to)
            tally->by_site[call->site].bytes += (double)lane_collective_call(lane, i)->bytes;
    }
}

static gboolean is_tiny(const Transfer *transfer)
{
    return transfer->has_size && transfer->bytes <= TALLY_TINY_BYTES;
}

/* A call that moves several counts once. */
static void add_tiny_overhead(Tally *tally, const Call *call, const Call **latest)
{
    if (call != *latest)
        tally->tiny_overhead += tally_overlap(tally, call->ready, call->leave);
    *latest = call;
}

static void count_sends(Tally *tally, const Lane *lane, LaneTally *sums)
{
    guint end = lane_sends_before(lane, nextafter(tally->to, INFINITY));
    const Call *latest = NULL;

    for (guint i = lane_sends_before(lane, tally->from); i < end; i++) {
        const Transfer *send = lane_send(lane, i);
        const Call *call = lane_call(lane, send->first_call);
        add_message(&sums->sent, send);
        tally->unmatched_sends += send->partner == NO_ID;
        tally->by_site[call->site].bytes += (double)send->bytes;
        if (is_tiny(send)) {
            tally->tiny_sends++;
            tally->by_site[call->site].tiny_sends++;
            add_tiny_overhead(tally, call, &latest);
        }
    }
}

static guint size_class_of(guint64 bytes)
{
    return bytes == 0 ? 0 : MIN((g_bit_storage(bytes - 1) + 1) / 2, TALLY_SIZE_CLASSES - 1);
}

double size_class_limit(guint size_class)
{
    return size_class == 0 ? 0 : ldexp(1, 2 * (int)size_class);
}

static void count_receives(Counter *counter, LaneId id)
{
    Tally *tally = counter->tally;
    const Lane *lane = trace_lane(tally->trace, id);
    guint end = lane_receives_before(lane, nextafter(tally->to, INFINITY));
    gboolean is_kept = tally_keeps(tally, id);
    const Call *latest = NULL;

    for (guint i = lane_receives_before(lane, tally->from); i < end; i++) {
        const Transfer *receive = lane_receive(lane, i);
        const Call *call = lane_call(lane, receive->last_call);
        if (!is_kept && !tally_keeps(tally, receive->partner_lane))
            continue;

        SizeClass *size = &tally->sizes[size_class_of(receive->bytes)];
        add_message(&size->received, receive);
        add_message(&tally->received, receive);
        add_message(&pair_of(counter, receive->peer, lane->address)->received, receive);
        tally->unmatched_receives += receive->partner == NO_ID;
        if (receive->partner != NO_ID) {
            size->matched_count++;
            size->flight_seconds += call->leave - trace_departure_of(tally->trace, receive);
        }
        if (!is_kept)
            continue;

        add_message(&tally->by_lane[id].received, receive);
        tally->by_site[call->site].bytes += (double)receive->bytes;
        if (is_tiny(receive))
            add_tiny_overhead(tally, call, &latest);
    }
}

static gboolean keeps_lane(const Filter *filter, const Lane *lane)
{
    return filter_keeps_process(filter, lane->process) &&
           filter_keeps_thread(filter, &(Thread){.tid = lane->tid});
}

static void choose_lanes(Tally *tally, const Filter *filter)
{
    for (LaneId id = 0; id < tally->trace->lanes->len; id++) {
        const Lane *lane = trace_lane(tally->trace, id);
        gboolean is_kept = keeps_lane(filter, lane);
        tally->by_lane[id].row = is_kept ? tally->lanes->len : NO_ID;
        if (is_kept)
            g_array_append_val(tally->lanes, id);
    }
}

/* A filter that keeps only the start-up is taken at its word. */
static void choose_range(Tally *tally, const Query *query)
{
    tally->from = fmax(query->from, tally->trace->from);
    tally->to = fmin(query->to, tally->trace->to);
    if (tally->to < tally->from) {
        tally->from = query->from;
        tally->to = query->to;
    }
}

static int compare_pairs(gconstpointer first, gconstpointer second)
{
    const Pair *a = first;
    const Pair *b = second;
    return a->from != b->from ? ORDER_ASCENDING(a->from, b->from) : ORDER_ASCENDING(a->to, b->to);
}

static Tally *tally_new(const Query *query)
{
    Tally *tally = g_new0(Tally, 1);
    const Trace *trace = tally->trace = query->profile->trace;
    tally->lanes = g_array_new(FALSE, FALSE, sizeof(LaneId));
    tally->by_lane = g_new0(LaneTally, trace->lanes->len);
    tally->by_site = g_new0(TraceSiteTally, trace->sites->len);
    tally->pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    choose_lanes(tally, query->filter);
    choose_range(tally, query);

    g_autoptr(IdMap) pair_ids = id_map_new();
    Counter counter = {tally, pair_ids};
    for (LaneId id = 0; id < trace->lanes->len; id++) {
        const Lane *lane = trace_lane(trace, id);
        LaneTally *sums = &tally->by_lane[id];
        count_receives(&counter, id);
        if (!tally_keeps(tally, id))
            continue;

        count_calls(&counter, lane, sums);
        count_sends(tally, lane, sums);
        count_regions_and_collectives(tally, lane);
        sums->seconds = lane_seconds_between(lane, tally->from, tally->to);
        tally->calls += sums->calls;
        for (State state = 0; state < STATE_COUNT; state++)
            tally->seconds.of[state] += sums->seconds.of[state];
    }
    g_array_sort(tally->pairs, compare_pairs);
    return tally;
}

static void tally_free(Tally *tally)
{
    g_array_unref(tally->pairs);
    g_free(tally->by_site);
    g_free(tally->by_lane);
    g_array_unref(tally->lanes);
    g_free(tally);
}

QUERY_DEFINE_CACHED(const Tally *, query_tally, tally_new, tally_free)

gboolean query_has_trace(const Query *query)
{
    const Trace *trace = query->profile->trace;
    for (LaneId id = 0; id < trace->lanes->len; id++) {
        if (keeps_lane(query->filter, trace_lane(trace, id)))
            return TRUE;
    }
    return FALSE;
}

static double busy_seconds(const Tally *tally, LaneId lane)
{
    return tally->by_lane[lane].seconds.of[STATE_BUSY];
}

Efficiency tally_efficiency(const Tally *tally)
{
    Efficiency efficiency = {1, 1, tally_lane_id(tally, 0), tally_lane_id(tally, 0)};

    for (guint row = 0; row < tally->lanes->len; row++) {
        LaneId id = tally_lane_id(tally, row);
        if (busy_seconds(tally, id) > busy_seconds(tally, efficiency.busiest))
            efficiency.busiest = id;
        if (busy_seconds(tally, id) < busy_seconds(tally, efficiency.least_busy))
            efficiency.least_busy = id;
    }

    double longest = busy_seconds(tally, efficiency.busiest);
    if (longest > 0)
        efficiency.load_balance = tally->seconds.of[STATE_BUSY] / tally->lanes->len / longest;
    if (tally_elapsed(tally) > 0)
        efficiency.communication = longest / tally_elapsed(tally);
    return efficiency;
}

double tally_share(const Tally *tally, LaneId lane, State state)
{
    const Lane *life = trace_lane(tally->trace, lane);
    double seconds = tally_overlap(tally, life->begin, life->end);
    return seconds > 0 ? fmin(tally->by_lane[lane].seconds.of[state] / seconds, 1) : 0;
}

StateSeconds tally_load(const Tally *tally, LaneId lane, double time, double length)
{
    double from = fmax(time - length / 2, tally->from);
    double to = fmin(time + length / 2, tally->to);
    StateSeconds shares = lane_seconds_between(trace_lane(tally->trace, lane), from, to);

    for (State state = 0; state < STATE_COUNT; state++)
        shares.of[state] = to > from ? fmin(shares.of[state] / (to - from), 1) : 0;
    return shares;
}

guint32 tally_find_pair(const Tally *tally, Address from, Address to)
{
    guint index = 0;
    return g_array_binary_search(tally->pairs, &(Pair){from, to}, compare_pairs, &index) ? index
                                                                                         : NO_ID;
}

LaneId tally_find_lane(const Tally *tally, Address address)
{
    for (guint row = 0; row < tally->lanes->len; row++) {
        if (tally_lane(tally, row)->address == address)
            return tally_lane_id(tally, row);
    }
    return NO_ID;
}
