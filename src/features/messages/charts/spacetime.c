#include "features/messages/charts/displays.h"

#include "features/messages/analysis/critical_path.h"
#include "features/messages/charts/arrows.h"
#include "features/messages/charts/state_bars.h"

#include <glib/gi18n.h>
#include <math.h>

#define THICKEST_BAR 11.0
#define PATH_WIDTH 3.0

enum {
    MOST_PATH_SEGMENTS = 400,
};

typedef struct {
    TraceChart trace_chart;
    Arrows *arrows;
    GArray *critical_path; /* NULL while it is not shown. */
} Spacetime;

static const PathSegment *segment_at(const GArray *path, guint index)
{
    return &g_array_index(path, PathSegment, index);
}

static guint segments_ended_before(const GArray *path, double time)
{
    guint low = 0;
    for (guint high = path->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (segment_at(path, middle)->to < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Of too many segments, each that is drawn stands in for those up to the next. */
static void draw_critical_path(const Spacetime *self, Canvas *canvas)
{
    const TraceChart *trace_chart = &self->trace_chart;
    const GArray *path = self->critical_path;
    Box plot = trace_chart->chart.plot;
    guint first = segments_ended_before(path, trace_chart->trace_state->playhead.time.from);
    guint end =
        MIN(segments_ended_before(path, trace_chart->trace_state->playhead.time.to) + 1, path->len);
    guint stride = (end - MIN(first, end)) / MOST_PATH_SEGMENTS + 1;
    double latest_y = NAN;

    for (guint i = first; i < end; i += stride) {
        const PathSegment *segment = segment_at(path, i);
        if (!tally_keeps(trace_chart->tally, segment->lane)) {
            latest_y = NAN;
            continue;
        }
        double y = round(
            trace_chart_row_middle(trace_chart, trace_chart->tally->by_lane[segment->lane].row));
        double left = fmax(trace_chart_x(trace_chart, segment->from), plot.x);
        double right =
            fmin(trace_chart_x(trace_chart, segment_at(path, MIN(i + stride, end) - 1)->to),
                 box_right(plot));
        Colour colour = theme_series(canvas->theme, COLOUR_CRITICAL);

        /* A light edge sets it off from the busy time that it runs along. */
        Box line = {left, y - PATH_WIDTH / 2, fmax(right - left, 0), PATH_WIDTH};
        canvas_fill(canvas, (Box){line.x, line.y - 1, line.width, line.height + 2},
                    theme_light.background);
        canvas_fill(canvas, line, colour);
        if (!isnan(latest_y))
            canvas_fill(canvas, (Box){left - 1, fmin(y, latest_y), 2, fabs(y - latest_y)}, colour);
        latest_y = y;
    }
}

static char *describe_end(const Trace *trace, LaneId lane, Address address)
{
    if (lane != NO_ID)
        return g_strdup(trace_lane(trace, lane)->label);
    return address != NO_ADDRESS ? g_strdup_printf("%d", address) : g_strdup("?");
}

static void add_end(Readout *readout, const char *label, const Trace *trace, const Call *call)
{
    if (call != NULL)
        trace_chart_add_site(readout, label, trace_site(trace, call->site));
    else
        readout_add(readout, label, g_strdup(_("not in the trace")));
}

static Readout *read_out_message(const TraceChart *trace_chart, MessageId id)
{
    const Trace *trace = trace_chart->tally->trace;
    Message message = message_of(trace, id);
    g_autofree char *from = describe_end(trace, message.sender, message.from);
    g_autofree char *to = describe_end(trace, message.receiver, message.to);

    Readout *readout = readout_new(g_strdup_printf(_("Message from %s to %s"), from, to));
    if (!isnan(message.bytes))
        readout_add(readout, _("Size"), unit_format(UNIT_BYTES, message.bytes));
    readout_add(readout, _("Tag"), g_strdup_printf("%d", message.tag));
    if (message.sender != NO_ID && message.receiver != NO_ID) {
        readout_add(readout, _("Duration"),
                    unit_format(UNIT_SECONDS, message.received - message.sent));
        readout_add(readout, _("Receiver waited"),
                    unit_format(UNIT_SECONDS, message.receiver_waited));
        readout_add(readout, _("Sender waited"), unit_format(UNIT_SECONDS, message.sender_waited));
    }
    add_end(readout, _("Sent by"), trace, message.sending_call);
    add_end(readout, _("Received by"), trace, message.receiving_call);
    return readout;
}

static double draw_key(const Spacetime *self, Canvas *canvas)
{
    KeyEntry key[STATE_COUNT + 2];
    guint count = trace_chart_key_of_states(key);
    if (self->critical_path != NULL)
        key[count++] = (KeyEntry){COLOUR_CRITICAL, _("Critical path")};
    if (self->arrows->unmatched->len > 0)
        key[count++] = (KeyEntry){COLOUR_UNMATCHED, _("Unmatched message")};

    g_autofree char *all = unit_format(UNIT_COUNT, (double)self->arrows->count);
    g_autofree char *note =
        self->arrows->messages->len < self->arrows->count
            ? g_strdup_printf(ngettext("A sample of the %s message in view",
                                       "A sample of the %s messages in view",
                                       (gulong)self->arrows->count),
                              all)
            : g_strdup_printf(ngettext("%s message sent in view", "%s messages sent in view",
                                       (gulong)self->arrows->count),
                              all);
    return trace_chart_draw_key(&self->trace_chart, canvas, key, count, note);
}

static void draw(Chart *chart, Canvas *canvas)
{
    Spacetime *self = (Spacetime *)chart;
    arrows_choose(self->arrows, &self->trace_chart);
    trace_chart_lay_out_rows(&self->trace_chart, canvas, draw_key(self, canvas));

    state_bars_draw(&self->trace_chart, canvas, THICKEST_BAR, NULL, NO_ID);
    arrows_draw(self->arrows, &self->trace_chart, canvas);
    if (self->critical_path != NULL)
        draw_critical_path(self, canvas);
    trace_chart_draw_time(&self->trace_chart, canvas);

    /* The details of a message that was clicked stay when the pointer leaves. */
    const Arrow *picked = arrows_find(self->arrows, chart->selected);
    if (picked != NULL && !chart->has_pointer) {
        g_autoptr(Readout) details = read_out_message(&self->trace_chart, picked->id);
        readout_draw(details, canvas, (Point){picked->to.x, (picked->from.y + picked->to.y) / 2},
                     chart->bounds);
    }
}

static guint32 item_at(Chart *chart, Point point)
{
    const Arrow *arrow = arrows_near(((Spacetime *)chart)->arrows, point);
    return arrow != NULL ? arrow->id : NO_ID;
}

static Readout *read_out(Chart *chart, Point point)
{
    const TraceChart *trace_chart = (TraceChart *)chart;
    if (item_at(chart, point) != NO_ID)
        return read_out_message(trace_chart, item_at(chart, point));
    if (!box_holds(chart->plot, point))
        return NULL;
    return trace_chart_read_out_lane(trace_chart, trace_chart_lane_at(trace_chart, point),
                                     trace_chart_time_at(trace_chart, point.x));
}

static void reveal(Chart *chart)
{
    Message message = message_of(((TraceChart *)chart)->tally->trace, chart->selected);
    viewport_bring_into_view(chart->viewport,
                             message.sender != NO_ID ? message.sent : message.received);
}

/* With the wait before it, and as much again on either side. */
static void zoom_to_selection(Chart *chart)
{
    Message message = message_of(((TraceChart *)chart)->tally->trace, chart->selected);
    double from =
        fmin(message.sent, message.receiver != NO_ID ? message.receiving_call->enter : NAN);
    double to = fmax(message.received, message.sender != NO_ID ? message.sending_call->leave : NAN);
    viewport_show(chart->viewport, from - (to - from), to + (to - from));
}

static void spacetime_free(Chart *chart)
{
    spacetime_show_critical_path(chart, FALSE);
    arrows_free(((Spacetime *)chart)->arrows);
    g_free(chart);
}

Chart *spacetime_new(const Query *query, TraceState *trace_state)
{
    static const ChartKind kind = {draw,   item_at,           read_out,      trace_chart_step,
                                   reveal, zoom_to_selection, spacetime_free};

    Spacetime self = {trace_chart_base(&kind, query, trace_state, PICKS_MESSAGE, TRUE),
                      arrows_new(query_tally(query))};
    return g_memdup2(&self, sizeof self);
}

void spacetime_show_critical_path(Chart *chart, gboolean shows)
{
    Spacetime *self = (Spacetime *)chart;
    g_clear_pointer(&self->critical_path, g_array_unref);
    if (shows)
        self->critical_path = critical_path_find(self->trace_chart.tally);
}
