#include "features/messages/charts/arrows.h"

#include <math.h>

enum {
    MOST_ARROWS = 600,
    MOST_FROM_BEFORE = 100,
    MOST_UNMATCHED = 100,
    MOST_WITH_HEADS = 200,
};

#define HEAD_LENGTH 6.0
#define HEAD_ANGLE 0.42
#define STUB_LENGTH 14.0
#define REACH 5.0

static void list_unmatched(const Tally *tally, GArray *unmatched)
{
    for (guint row = 0; row < tally->lanes->len; row++) {
        const Lane *lane = tally_lane(tally, row);
        for (guint i = 0; i < lane->sends->len; i++) {
            if (lane_send(lane, i)->partner == NO_ID)
                g_array_append_vals(unmatched, &(MessageId){message_id_of_send(lane, i)}, 1);
        }
        for (guint i = 0; i < lane->receives->len; i++) {
            if (lane_receive(lane, i)->partner == NO_ID)
                g_array_append_vals(unmatched,
                                    &(MessageId){message_id_of_receive(tally->trace, lane, i)}, 1);
        }
    }
}

Arrows *arrows_new(const Tally *tally)
{
    Arrows *arrows = g_new0(Arrows, 1);
    arrows->flights = flights_new(tally);
    arrows->unmatched = g_array_new(FALSE, FALSE, sizeof(MessageId));
    arrows->messages = g_array_new(FALSE, FALSE, sizeof(MessageId));
    arrows->drawn = g_array_new(FALSE, FALSE, sizeof(Arrow));
    list_unmatched(tally, arrows->unmatched);
    return arrows;
}

void arrows_free(Arrows *arrows)
{
    flights_free(arrows->flights);
    g_array_unref(arrows->unmatched);
    g_array_unref(arrows->messages);
    g_array_unref(arrows->drawn);
    g_free(arrows);
}

/* One of every `stride`. Which one is scrambled, lest the stride beat with the program's loops, but
 * depends on nothing else, so that the arrows stay put while the view is dragged. */
static void sample_between(GArray *messages, MessageId first, MessageId end, guint64 stride)
{
    for (guint64 group = first / stride; group * stride < end; group++) {
        guint64 id =
            group * stride + (group * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 32) % stride;
        if (id >= first && id < end)
            g_array_append_vals(messages, &(MessageId){id}, 1);
    }
}

static void add_unmatched_in_view(const Arrows *arrows, const TraceChart *trace_chart,
                                  gboolean with_sends)
{
    static const guint most_looked_at = 20000;
    const Viewport *time = &trace_chart->trace_state->playhead.time;
    guint stride = arrows->unmatched->len / most_looked_at + 1;
    g_autoptr(GArray) in_view = g_array_new(FALSE, FALSE, sizeof(MessageId));

    for (guint i = 0; i < arrows->unmatched->len; i += stride) {
        MessageId id = g_array_index(arrows->unmatched, MessageId, i);
        Message message = message_of(trace_chart->tally->trace, id);
        double moment = message.sender != NO_ID ? message.sent : message.received;
        if (moment >= time->from && moment <= time->to && (with_sends || message.sender == NO_ID))
            g_array_append_val(in_view, id);
    }
    for (guint i = 0; i < in_view->len; i += in_view->len / MOST_UNMATCHED + 1)
        g_array_append_val(arrows->messages, g_array_index(in_view, MessageId, i));
}

void arrows_choose(Arrows *arrows, const TraceChart *trace_chart)
{
    const Tally *tally = trace_chart->tally;
    const Viewport *time = &trace_chart->trace_state->playhead.time;
    g_autofree MessageId *bounds = g_new(MessageId, 2 * tally->lanes->len);
    arrows->count = 0;

    for (guint row = 0; row < tally->lanes->len; row++) {
        const Lane *lane = tally_lane(tally, row);
        bounds[2 * row] = message_id_of_send(lane, lane_sends_before(lane, time->from));
        bounds[2 * row + 1] =
            message_id_of_send(lane, lane_sends_before(lane, nextafter(time->to, INFINITY)));
        arrows->count += bounds[2 * row + 1] - bounds[2 * row];
    }

    guint64 stride = MAX((arrows->count + MOST_ARROWS - 1) / MOST_ARROWS, 1);
    g_array_set_size(arrows->messages, 0);
    for (guint row = 0; row < tally->lanes->len; row++)
        sample_between(arrows->messages, bounds[2 * row], bounds[2 * row + 1], stride);
    if (stride == 1)
        flights_at(arrows->flights, time->from, MOST_FROM_BEFORE, arrows->messages);
    add_unmatched_in_view(arrows, trace_chart, stride > 1);
}

/* Cairo's coordinates overflow long before the times do. */
static Point cut_to_plot(Point end, Point other, Box plot)
{
    double x = CLAMP(end.x, plot.x, box_right(plot));
    if (x == end.x || other.x == end.x)
        return end;
    return (Point){x, end.y + (other.y - end.y) * (x - end.x) / (other.x - end.x)};
}

/* An end that is not drawn, for being filtered out or not in the trace, leaves a stub. */
static gboolean place(const TraceChart *trace_chart, MessageId id, Arrow *arrow)
{
    const Tally *tally = trace_chart->tally;
    Box plot = trace_chart->chart.plot;
    Message message = message_of(tally->trace, id);
    gboolean has_start = tally_keeps(tally, message.sender);
    gboolean has_end = tally_keeps(tally, message.receiver);
    guint32 pair = trace_chart->trace_state->picked[PICKS_PAIR];
    Point from = {0};
    Point to = {0};

    if (has_start)
        from = (Point){trace_chart_x(trace_chart, message.sent),
                       trace_chart_row_middle(trace_chart, tally->by_lane[message.sender].row)};
    if (has_end)
        to = (Point){trace_chart_x(trace_chart, message.received),
                     trace_chart_row_middle(trace_chart, tally->by_lane[message.receiver].row)};
    if (!has_start)
        from = (Point){to.x - STUB_LENGTH / 2, to.y - STUB_LENGTH};
    if (!has_end)
        to = (Point){from.x + STUB_LENGTH / 2, from.y + STUB_LENGTH};

    *arrow = (Arrow){
        .id = id,
        .from = cut_to_plot(from, to, plot),
        .to = cut_to_plot(to, from, plot),
        .is_unmatched = message.sender == NO_ID || message.receiver == NO_ID,
        .is_of_picked_pair = pair != NO_ID && tally_pair(tally, pair)->from == message.from &&
                             tally_pair(tally, pair)->to == message.to,
        .has_head = to.x <= box_right(plot),
    };
    return (has_start || has_end) && to.x >= plot.x && from.x <= box_right(plot);
}

static void stroke(cairo_t *cr, const Arrow *arrow, gboolean with_head)
{
    cairo_move_to(cr, arrow->from.x, arrow->from.y);
    cairo_line_to(cr, arrow->to.x, arrow->to.y);
    cairo_stroke(cr);
    if (!with_head || !arrow->has_head)
        return;

    double angle = atan2(arrow->to.y - arrow->from.y, arrow->to.x - arrow->from.x);
    double length = HEAD_LENGTH + cairo_get_line_width(cr);
    cairo_move_to(cr, arrow->to.x, arrow->to.y);
    for (int side = -1; side <= 1; side += 2)
        cairo_line_to(cr, arrow->to.x - length * cos(angle + side * HEAD_ANGLE),
                      arrow->to.y - length * sin(angle + side * HEAD_ANGLE));
    cairo_fill(cr);
}

static void draw_arrow(Canvas *canvas, const Arrow *arrow, gboolean is_picked, gboolean is_crowded)
{
    const Theme *theme = canvas->theme;
    Colour colour = theme->dim_text;
    if (arrow->is_unmatched || is_picked || arrow->is_of_picked_pair)
        colour = theme_series(theme, arrow->is_unmatched ? COLOUR_UNMATCHED : COLOUR_PICKED);

    gboolean is_faint =
        is_crowded && !is_picked && !arrow->is_unmatched && !arrow->is_of_picked_pair;
    cairo_set_source_rgba(canvas->cr, colour.red, colour.green, colour.blue, is_faint ? 0.45 : 1);
    cairo_set_line_width(canvas->cr, is_picked ? 2.5 : 1);
    stroke(canvas->cr, arrow, !is_crowded || is_picked || arrow->is_unmatched);
}

void arrows_draw(Arrows *arrows, const TraceChart *trace_chart, Canvas *canvas)
{
    MessageId picked = trace_chart->chart.selected;
    gboolean is_crowded = arrows->messages->len > MOST_WITH_HEADS;
    g_array_set_size(arrows->drawn, 0);

    cairo_save(canvas->cr);
    cairo_set_antialias(canvas->cr, is_crowded ? CAIRO_ANTIALIAS_FAST : CAIRO_ANTIALIAS_DEFAULT);
    for (guint i = 0; i <= arrows->messages->len; i++) {
        gboolean is_last = i == arrows->messages->len;
        MessageId id = is_last ? picked : g_array_index(arrows->messages, MessageId, i);
        Arrow arrow;
        if (id != NO_ID && (is_last || id != picked) && place(trace_chart, id, &arrow)) {
            draw_arrow(canvas, &arrow, is_last, is_crowded);
            g_array_append_val(arrows->drawn, arrow);
        }
    }
    cairo_restore(canvas->cr);
}

static double distance_to(const Arrow *arrow, Point point)
{
    Point along = {arrow->to.x - arrow->from.x, arrow->to.y - arrow->from.y};
    Point offset = {point.x - arrow->from.x, point.y - arrow->from.y};
    double squared_length = along.x * along.x + along.y * along.y;
    double part =
        squared_length > 0 ? (offset.x * along.x + offset.y * along.y) / squared_length : 0;

    part = CLAMP(part, 0, 1);
    return hypot(offset.x - part * along.x, offset.y - part * along.y);
}

const Arrow *arrows_near(const Arrows *arrows, Point point)
{
    const Arrow *nearest = NULL;
    double least = REACH;

    for (guint i = 0; i < arrows->drawn->len; i++) {
        const Arrow *arrow = &g_array_index(arrows->drawn, Arrow, i);
        double distance = distance_to(arrow, point);
        if (distance <= least) {
            nearest = arrow;
            least = distance;
        }
    }
    return nearest;
}

const Arrow *arrows_find(const Arrows *arrows, MessageId id)
{
    for (guint i = 0; i < arrows->drawn->len; i++) {
        if (g_array_index(arrows->drawn, Arrow, i).id == id)
            return &g_array_index(arrows->drawn, Arrow, i);
    }
    return NULL;
}
