#include "report/trace/json.h"

#include "analysis/trace/tally.h"

#include <math.h>

static JsonObject *append_object(JsonArray *rows)
{
    json_array_add_object_element(rows, json_object_new());
    return json_array_get_object_element(rows, json_array_get_length(rows) - 1);
}

static void set_count(JsonObject *row, const char *key, double count)
{
    json_object_set_int_member(row, key, (gint64)fmin(count, 0x1p62));
}

static void set_states(JsonObject *row, StateSeconds seconds)
{
    json_object_set_double_member(row, "busy_seconds", seconds.of[STATE_BUSY]);
    json_object_set_double_member(row, "overhead_seconds", seconds.of[STATE_OVERHEAD]);
    json_object_set_double_member(row, "idle_seconds", seconds.of[STATE_IDLE]);
}

void trace_json_list_messages(JsonArray *rows, const Analysis *analysis)
{
    for (guint i = 0; i < analysis->tally->pairs->len; i++) {
        const Pair *pair = tally_pair(analysis->tally, i);
        if (pair->received.count == 0)
            continue;

        JsonObject *row = append_object(rows);
        json_object_set_int_member(row, "from", pair->from);
        json_object_set_int_member(row, "to", pair->to);
        set_count(row, "count", (double)pair->received.count);
        set_count(row, "bytes", pair->received.bytes);
    }
}

void trace_json_list_lanes(JsonArray *rows, const Analysis *analysis)
{
    const Tally *tally = analysis->tally;

    for (guint i = 0; i < tally->lanes->len; i++) {
        const Lane *lane = tally_lane(tally, i);
        const LaneTally *sums = &tally->by_lane[tally_lane_id(tally, i)];

        JsonObject *row = append_object(rows);
        json_object_set_int_member(row, "address", lane->address);
        json_object_set_int_member(row, "pid", (gint32)lane->process->key.pid);
        if (lane->tid != 0)
            json_object_set_int_member(row, "tid", lane->tid);
        else
            json_object_set_null_member(row, "tid");
        set_states(row, sums->seconds);
        json_object_set_double_member(row, "caused_waiting_seconds", sums->caused_waiting);
        set_count(row, "calls", (double)sums->calls);
        set_count(row, "sends", (double)sums->sent.count);
        set_count(row, "receives", (double)sums->received.count);
        json_object_set_double_member(row, "clock_shift_seconds", lane->clock_shift);
    }
}

void trace_json_list_totals(JsonArray *rows, const Analysis *analysis)
{
    if (!analysis_has_trace(analysis))
        return;

    const Tally *tally = analysis->tally;
    Efficiency efficiency = tally_efficiency(tally);
    JsonObject *row = append_object(rows);
    json_object_set_double_member(row, "from", tally->from);
    json_object_set_double_member(row, "to", tally->to);
    set_states(row, tally->seconds);
    set_count(row, "records", (double)tally->trace->record_count);
    set_count(row, "calls", (double)tally->calls);
    set_count(row, "messages", (double)tally->received.count);
    set_count(row, "bytes", tally->received.bytes);
    set_count(row, "unmatched_sends", (double)tally->unmatched_sends);
    set_count(row, "unmatched_receives", (double)tally->unmatched_receives);
    json_object_set_double_member(row, "load_balance", efficiency.load_balance);
    json_object_set_double_member(row, "communication_efficiency", efficiency.communication);
}
