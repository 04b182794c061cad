/* Each lane of a trace gets a track of its states, with the calls and the arrows of messages in it,
 * and one of its regions. */

#include "features/messages/analysis/message.h"
#include "features/messages/export/chrome_events.h"

#include <glib/gi18n.h>
#include <math.h>

static void write_place(Chrome *chrome, const TraceSite *site)
{
    if (site->caller != NULL)
        fprintf(chrome->output, "\"caller\":%s%s", chrome_quote(chrome, site->caller),
                site->file != NULL ? "," : "");
    if (site->file != NULL)
        fprintf(chrome->output, "\"file\":%s,\"line\":%u", chrome_quote(chrome, site->file),
                site->line);
}

static void write_site(Chrome *chrome, Track track, TraceSiteId id, double from, double to)
{
    const TraceSite *site = trace_site(query_tally(chrome->query)->trace, id);
    chrome_begin_slice(chrome, track, site->is_region ? "region" : "call", site->name, from, to);
    fputs(",\"args\":{", chrome->output);
    write_place(chrome, site);
    fputs("}}", chrome->output);
}

static void write_busy(Chrome *chrome, Track track, double from, double to)
{
    if (fmin(to, chrome->query->to) > fmax(from, chrome->query->from)) {
        chrome_begin_slice(chrome, track, "state", state_title(STATE_BUSY), from, to);
        fputs("}", chrome->output);
    }
}

/* What a call has left beside its idle time is overhead. */
static void write_states(Chrome *chrome, Track track, const Lane *lane)
{
    const Query *query = chrome->query;
    guint first = 0;
    guint end = tally_calls_in_range(&(Tally){.from = query->from, .to = query->to}, lane, &first);
    double reached = lane->begin;

    for (guint i = first; i < end; i++) {
        const Call *call = lane_call(lane, i);
        write_busy(chrome, track, reached, call->enter);
        write_site(chrome, track, call->site, call->enter, call->leave);
        reached = call->leave;
        if (call->ready <= fmax(call->enter, query->from))
            continue;

        chrome_begin_slice(chrome, track, "state", state_title(STATE_IDLE), call->enter,
                           call->ready);
        if (call->awaited != NO_LANE)
            fprintf(
                chrome->output, ",\"args\":{\"waiting for\":%s}",
                chrome_quote(chrome, trace_lane(query_tally(query)->trace, call->awaited)->label));
        fputs("}", chrome->output);
    }
    write_busy(chrome, track, reached, lane->end);
}

/* Viewers want a slice before those inside it, so the ends are found first. */
static void write_regions(Chrome *chrome, Track track, const Lane *lane)
{
    g_autofree double *ends = g_new0(double, lane->marks->len);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint i = 0; i < lane->marks->len; i++) {
        if (lane_mark(lane, i)->entered != NO_ID) {
            g_array_append_val(open, i);
        } else {
            ends[g_array_index(open, guint, open->len - 1)] = lane_mark(lane, i)->time;
            g_array_set_size(open, open->len - 1);
        }
    }
    for (guint i = 0; i < lane->marks->len; i++) {
        const RegionMark *mark = lane_mark(lane, i);
        if (mark->entered != NO_ID && mark->time <= chrome->query->to &&
            ends[i] >= chrome->query->from)
            write_site(chrome, track, mark->entered, mark->time, ends[i]);
    }
}

/* An arrow's end belongs to the slice around it, which the moment of leaving is no longer in. */
static void write_message(Chrome *chrome, const Track *tracks, MessageId id)
{
    static const double nanosecond = 1e-9;
    const Query *query = chrome->query;
    Message message = message_of(query_tally(query)->trace, id);
    if (!tally_keeps(query_tally(query), message.receiver) || message.sent < query->from ||
        message.received > query->to)
        return;

    chrome_begin_event(chrome, 's', tracks[message.sender], "message", message.sent);
    fprintf(chrome->output, ",\"cat\":\"message\",\"id\":%u,\"args\":{\"tag\":%d", id, message.tag);
    if (!isnan(message.bytes))
        fprintf(chrome->output, ",\"bytes\":%.0f", message.bytes);
    fputs("}}", chrome->output);

    double end =
        fmax(message.received - nanosecond, fmax(message.receiving_call->enter, message.sent));
    chrome_begin_event(chrome, 'f', tracks[message.receiver], "message", end);
    fprintf(chrome->output, ",\"cat\":\"message\",\"id\":%u,\"bp\":\"e\"}", id);
}

void chrome_write_lanes(Chrome *chrome)
{
    const Tally *tally = query_tally(chrome->query);
    g_autofree Track *tracks = g_new0(Track, tally->trace->lanes->len);

    for (guint row = 0; row < tally->lanes->len; row++) {
        const Lane *lane = tally_lane(tally, row);
        g_autofree char *calls = g_strdup_printf(_("%s, calls"), lane->label);
        g_autofree char *regions = g_strdup_printf(_("%s, regions"), lane->label);

        tracks[tally_lane_id(tally, row)] = chrome_add_track(chrome, lane->process_index, calls);
        write_states(chrome, tracks[tally_lane_id(tally, row)], lane);

        /* The samples' own track shows more than the regions that were made of them. */
        if (lane->marks->len > 0 && lane->process->threads->len == 0)
            write_regions(chrome, chrome_add_track(chrome, lane->process_index, regions), lane);
    }
    for (guint row = 0; row < tally->lanes->len; row++) {
        const Lane *lane = tally_lane(tally, row);
        for (guint i = 0; i < lane->sends->len; i++)
            write_message(chrome, tracks, message_id_of_send(lane, i));
    }
}
