#include "features/messages/export/sddf.h"

#include "features/messages/analysis/tally.h"
#include "features/messages/export/sddf_records.h"
#include "model/error.h"
#include "model/time_merge.h"

#include <glib/gi18n.h>
#include <math.h>

/* At one time, a lane's records come in this order of their sources. */
typedef enum {
    SOURCE_CALLS,
    SOURCE_MARKS,
    SOURCE_COUNT,
} Source;

/* The calls from `first` up to `end` are written, each followed by what happened in it. */
typedef struct {
    guint first;
    guint end;
    guint call;
    gboolean is_in_call;
    guint send;
    guint receive;
    guint collective_call;
    guint mark;
    double begin_time;
    double end_time;
} Cursor;

typedef struct {
    const Tally *tally;
    const Trace *trace;
    FILE *output;
    double origin;
    Cursor *cursors; /* By row. */
    guint32 *site_numbers;
    IdMap *context_numbers;
    guint32 context_count;
} Writer;

#define CELLS(...) ((const SddfCell[]){__VA_ARGS__})

static void write_at(const Writer *writer, SddfRecord record, double time, const SddfCell *cells)
{
    sddf_write_record(writer->output, record, time - writer->origin, cells);
}

/* Unlike the displays, this keeps the start-up and the shut-down. */
static Cursor place_cursor(const Query *query, const Lane *lane)
{
    Cursor cursor = {.begin_time = CLAMP(query->from, lane->begin, lane->end),
                     .end_time = CLAMP(query->to, lane->begin, lane->end)};
    Tally range = {.from = query->from, .to = query->to};
    cursor.end = tally_calls_in_range(&range, lane, &cursor.first);
    cursor.call = cursor.first;

    if (cursor.first < cursor.end) {
        cursor.begin_time = fmin(cursor.begin_time, lane_call(lane, cursor.first)->enter);
        cursor.end_time = fmax(cursor.end_time, lane_call(lane, cursor.end - 1)->leave);
    }
    return cursor;
}

static void write_processes_and_lanes(const Writer *writer)
{
    gint64 process_number = -1;

    for (guint row = 0; row < writer->tally->lanes->len; row++) {
        const Lane *lane = tally_lane(writer->tally, row);
        const Process *process = lane->process;
        if (row == 0 || tally_lane(writer->tally, row - 1)->process != process) {
            process_number++;
            write_at(writer, SDDF_PROCESS, writer->origin,
                     CELLS({.seconds = process->start - writer->origin},
                           {.seconds = process_end(process) - writer->origin}, {process->rank},
                           {process->key.pid}, {process->parent_pid}, {process->is_complete},
                           {process->exit_status}, {.text = process->key.host},
                           {.text = process->executable}, {.text = process->command}));
        }
        write_at(writer, SDDF_LANE, writer->origin,
                 CELLS({process_number}, {lane->job}, {lane->address}, {lane->tid},
                       {.seconds = writer->cursors[row].begin_time - writer->origin}));
    }
}

static void write_sites_and_totals(const Writer *writer)
{
    const Trace *trace = writer->trace;
    guint32 count = 0;

    for (TraceSiteId id = 0; id < trace->sites->len; id++) {
        const TraceSite *site = trace_site(trace, id);
        if (site->frame != NO_ID)
            continue; /* Linking has replaced it. */
        writer->site_numbers[id] = count++;
        write_at(writer, SDDF_SITE, writer->origin,
                 CELLS({.text = site->name}, {site->is_region},
                       {site->is_region && trace->has_sampled_regions}, {.text = site->caller},
                       {.text = site->file}, {site->line}));
    }
    for (guint row = 0; row < writer->tally->lanes->len; row++) {
        const GArray *totals = tally_lane(writer->tally, row)->totals;
        for (guint i = 0; i < totals->len; i++) {
            const CallTotal *total = &g_array_index(totals, CallTotal, i);
            write_at(writer, SDDF_TOTAL, writer->origin,
                     CELLS({row}, {writer->site_numbers[total->site]}, {(gint64)total->count},
                           {.seconds = total->seconds}));
        }
    }
}

static gint64 number_context(Writer *writer, guint32 context)
{
    if (id_map_get(writer->context_numbers, context) == NO_ID)
        id_map_set(writer->context_numbers, context, writer->context_count++);
    return id_map_get(writer->context_numbers, context);
}

static gint64 number_call(const Cursor *cursor, guint32 call)
{
    return call >= cursor->first && call < cursor->end ? (gint64)call - cursor->first : -1;
}

static gint64 size_of(const Transfer *transfer)
{
    return transfer->has_size ? (gint64)MIN(transfer->bytes, G_MAXINT64) : -1;
}

/* With one end left out by the time range, every later message of its channel would be matched
 * wrongly. */
static gboolean is_cut(const Writer *writer, const Transfer *transfer, gboolean is_send)
{
    if (!tally_keeps(writer->tally, transfer->partner_lane))
        return FALSE;

    const Lane *other = trace_lane(writer->trace, transfer->partner_lane);
    guint32 call = is_send ? lane_receive(other, transfer->partner)->last_call
                           : lane_send(other, transfer->partner)->first_call;
    return number_call(&writer->cursors[writer->tally->by_lane[transfer->partner_lane].row], call) <
           0;
}

static void write_call(Writer *writer, guint row, const Lane *lane, Cursor *cursor)
{
    const Call *call = lane_call(lane, cursor->call);
    write_at(
        writer, SDDF_CALL, call->enter,
        CELLS({row}, {writer->site_numbers[call->site]}, {.seconds = call->leave - writer->origin},
              {.seconds = call->is_blocked ? call_idle_seconds(call) : -1}, {call->is_unfinished}));

    for (; cursor->send < lane->sends->len; cursor->send++) {
        const Transfer *send = lane_send(lane, cursor->send);
        if (send->first_call > cursor->call)
            break;
        if (send->first_call == cursor->call && !is_cut(writer, send, TRUE))
            write_at(writer, SDDF_SEND, call->enter,
                     CELLS({row}, {send->peer}, {number_context(writer, send->context)},
                           {send->tag}, {size_of(send)}, {number_call(cursor, send->last_call)}));
    }
    for (; cursor->collective_call < lane->collective_calls->len; cursor->collective_call++) {
        const CollectiveCall *part = lane_collective_call(lane, cursor->collective_call);
        if (part->first_call > cursor->call)
            break;
        if (part->first_call == cursor->call)
            write_at(writer, SDDF_COLLECTIVE, call->enter,
                     CELLS({row}, {part->root}, {number_context(writer, part->context)},
                           {part->sequence}, {part->pattern},
                           {(gint64)MIN(part->bytes, G_MAXINT64)},
                           {number_call(cursor, part->last_call)}));
    }
}

static void write_receives(Writer *writer, guint row, const Lane *lane, Cursor *cursor)
{
    for (; cursor->receive < lane->receives->len; cursor->receive++) {
        const Transfer *receive = lane_receive(lane, cursor->receive);
        if (receive->last_call > cursor->call)
            break;
        if (receive->last_call == cursor->call && !is_cut(writer, receive, FALSE))
            write_at(writer, SDDF_RECEIVE, lane_call(lane, cursor->call)->leave,
                     CELLS({row}, {receive->peer}, {number_context(writer, receive->context)},
                           {receive->tag}, {size_of(receive)},
                           {MAX(number_call(cursor, receive->first_call), 0)},
                           {receive->was_probed}));
    }
}

/* The calls' source has a turn at each call's start, and another at its end. */
static double time_of_turn(const Lane *lane, const Cursor *cursor, Source source)
{
    if (source == SOURCE_MARKS) {
        if (cursor->mark > lane->marks->len)
            return INFINITY;
        double time =
            cursor->mark < lane->marks->len ? lane_mark(lane, cursor->mark)->time : INFINITY;
        return CLAMP(time, cursor->begin_time, cursor->end_time);
    }
    if (cursor->call >= cursor->end)
        return INFINITY;
    return cursor->is_in_call ? lane_call(lane, cursor->call)->leave
                              : lane_call(lane, cursor->call)->enter;
}

/* Regions that are open at the start of the range begin there; those that are over are left out. */
static void write_open_regions(const Writer *writer, guint row, const Lane *lane, Cursor *cursor)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(TraceSiteId));

    for (; cursor->mark < lane->marks->len &&
           lane_mark(lane, cursor->mark)->time < cursor->begin_time;
         cursor->mark++) {
        if (lane_mark(lane, cursor->mark)->entered != NO_ID)
            g_array_append_val(open, lane_mark(lane, cursor->mark)->entered);
        else
            g_array_set_size(open, open->len - 1);
    }
    for (guint i = 0; i < open->len; i++)
        write_at(writer, SDDF_REGION_START, cursor->begin_time,
                 CELLS({row}, {writer->site_numbers[g_array_index(open, TraceSiteId, i)]}));
}

/* The marks' source also ends the lane, which ends the regions that are still open. */
static void write_mark(const Writer *writer, guint row, const Lane *lane, Cursor *cursor)
{
    const RegionMark *mark = cursor->mark < lane->marks->len ? lane_mark(lane, cursor->mark) : NULL;

    if (mark != NULL && mark->time < cursor->begin_time) {
        write_open_regions(writer, row, lane, cursor);
    } else if (mark == NULL || mark->time > cursor->end_time) {
        write_at(writer, SDDF_LANE_END, cursor->end_time, CELLS({row}));
        cursor->mark = lane->marks->len + 1;
    } else {
        gboolean is_start = mark->entered != NO_ID;
        write_at(writer, is_start ? SDDF_REGION_START : SDDF_REGION_END, mark->time,
                 CELLS({row}, {is_start ? writer->site_numbers[mark->entered] : 0}));
        cursor->mark++;
    }
}

static void write_events(Writer *writer)
{
    const Tally *tally = writer->tally;
    g_autoptr(TimeMerge) merge = time_merge_new();
    for (guint32 i = 0; i < SOURCE_COUNT * tally->lanes->len; i++)
        time_merge_add(merge, i,
                       time_of_turn(tally_lane(tally, i / SOURCE_COUNT),
                                    &writer->cursors[i / SOURCE_COUNT], i % SOURCE_COUNT));

    for (TimeMergeHead head; time_merge_peek(merge, &head) && !ferror(writer->output);) {
        guint row = head.source / SOURCE_COUNT;
        const Lane *lane = tally_lane(tally, row);
        Cursor *cursor = &writer->cursors[row];

        if (head.source % SOURCE_COUNT == SOURCE_MARKS) {
            write_mark(writer, row, lane, cursor);
        } else {
            (cursor->is_in_call ? write_receives : write_call)(writer, row, lane, cursor);
            cursor->call += cursor->is_in_call;
            cursor->is_in_call = !cursor->is_in_call;
        }
        time_merge_advance(merge, time_of_turn(lane, cursor, head.source % SOURCE_COUNT));
    }
}

gboolean sddf_write(const Query *query, FILE *output, GError **error)
{
    if (!query_has_trace(query))
        return vprof_fail(error, VPROF_ERROR_INPUT,
                          _("there is no message trace to write; record one with vmon --messages"));

    const Tally *tally = query_tally(query);
    g_autofree Cursor *cursors = g_new(Cursor, tally->lanes->len);
    g_autofree guint32 *site_numbers = g_new0(guint32, tally->trace->sites->len);
    g_autoptr(IdMap) context_numbers = id_map_new();
    Writer writer = {tally, tally->trace, output, INFINITY, cursors, site_numbers, context_numbers};

    gint64 start_unix = G_MAXINT64;
    for (guint row = 0; row < tally->lanes->len; row++) {
        const Lane *lane = tally_lane(tally, row);
        cursors[row] = place_cursor(query, lane);
        writer.origin = fmin(writer.origin, lane->process->start);
        start_unix = MIN(start_unix, lane->process->start_unix);
    }

    sddf_write_head(output);
    write_at(&writer, SDDF_TRACE, writer.origin,
             CELLS({start_unix / G_USEC_PER_SEC}, {start_unix % G_USEC_PER_SEC}));
    write_processes_and_lanes(&writer);
    write_sites_and_totals(&writer);
    write_events(&writer);
    return TRUE;
}
