#include "features/messages/charts/state_bars.h"

#include "features/messages/charts/bands.h"

#include <math.h>

enum {
    MOST_SHAPES = 3000,
    FEWEST_PIXELS_PER_SHAPE = 3,
};

#define BAR_SHARE_OF_ROW 0.74
#define THINNEST_SPACED_ROW 4.0

typedef struct {
    const TraceChart *trace_chart;
    const ColourIndex *region_colours;
    TraceSiteId picked;
} Bars;

static ColourIndex colour_of_work(const Bars *bars, TraceSiteId region)
{
    if (bars->region_colours == NULL)
        return COLOUR_BUSY;
    if (region == NO_ID)
        return COLOUR_OTHER;
    return bars->picked == NO_ID || bars->picked == region ? bars->region_colours[region]
                                                           : COLOUR_OTHER;
}

static ColourIndex colour_of_call(const Bars *bars, TraceSiteId site, State state)
{
    if (bars->region_colours != NULL)
        return COLOUR_WAITING;
    return site == bars->picked && site != NO_ID ? COLOUR_PICKED : state_colour(state);
}

/* Regions and sites are taken at the middle of a column. */
static void fill_columns(gconstpointer data, guint row, BandColumn *columns, guint count)
{
    const Bars *bars = data;
    const Lane *lane = tally_lane(bars->trace_chart->tally, row);
    double length = viewport_span(&bars->trace_chart->trace_state->playhead.time) / count;
    StateSeconds before =
        lane_seconds_until(lane, bars->trace_chart->trace_state->playhead.time.from);

    for (guint i = 0; i < count; i++) {
        double end = bands_column_start(bars->trace_chart, i + 1, count);
        StateSeconds until = lane_seconds_until(lane, end);
        guint32 call = bars->picked != NO_ID ? lane_call_at(lane, end - length / 2) : NO_ID;
        TraceSiteId site = call != NO_ID ? lane_call(lane, call)->site : NO_ID;

        for (State state = 0; state < STATE_COUNT; state++) {
            columns[i].shares[state] = CLAMP((until.of[state] - before.of[state]) / length, 0, 1);
            columns[i].colours[state] = colour_of_call(bars, site, state);
        }
        columns[i].colours[STATE_BUSY] = colour_of_work(
            bars, bars->region_colours != NULL ? lane_region_at(lane, end - length / 2) : NO_ID);
        before = until;
    }
}

static void draw_stretch(const Bars *bars, Canvas *canvas, Box bar, double from, double to,
                         ColourIndex colour)
{
    double left = fmax(trace_chart_x(bars->trace_chart, from), bar.x);
    double right = fmin(trace_chart_x(bars->trace_chart, to), box_right(bar));
    if (right > left)
        canvas_fill(canvas, (Box){left, bar.y, right - left, bar.height},
                    theme_series(canvas->theme, colour));
}

static void draw_shapes(const Bars *bars, Canvas *canvas, const Lane *lane, Box bar)
{
    const Viewport *time = &bars->trace_chart->trace_state->playhead.time;
    draw_stretch(bars, canvas, bar, lane->begin, lane->end, colour_of_work(bars, NO_ID));

    guint end = bars->region_colours != NULL ? lane_marks_before(lane, time->to) : 0;
    for (guint i = MAX(lane_marks_before(lane, time->from), 1) - 1;
         i < end && i + 1 < lane->marks->len; i++) {
        const RegionMark *mark = lane_mark(lane, i);
        draw_stretch(bars, canvas, bar, mark->time, mark[1].time,
                     colour_of_work(bars, mark->innermost));
    }

    end = lane_calls_begun(lane, time->to);
    for (guint i = MAX(lane_calls_begun(lane, time->from), 1) - 1; i < end; i++) {
        const Call *call = lane_call(lane, i);
        draw_stretch(bars, canvas, bar, call->enter, call->leave,
                     colour_of_call(bars, call->site, STATE_OVERHEAD));
        draw_stretch(bars, canvas, bar, call->enter, call->ready,
                     colour_of_call(bars, call->site, STATE_IDLE));
    }
}

static gboolean is_sparse(const Bars *bars)
{
    const Tally *tally = bars->trace_chart->tally;
    const Viewport *time = &bars->trace_chart->trace_state->playhead.time;
    guint sum = 0;

    for (guint row = 0; row < tally->lanes->len && sum <= MOST_SHAPES; row++) {
        const Lane *lane = tally_lane(tally, row);
        guint count = 1 + lane_calls_begun(lane, time->to) - lane_calls_begun(lane, time->from);
        if (bars->region_colours != NULL)
            count += lane_marks_before(lane, time->to) - lane_marks_before(lane, time->from);
        if (count > bars->trace_chart->chart.plot.width / FEWEST_PIXELS_PER_SHAPE)
            return FALSE;
        sum += count;
    }
    return sum <= MOST_SHAPES && trace_chart_row_height(bars->trace_chart) >= 1;
}

void state_bars_draw(const TraceChart *trace_chart, Canvas *canvas, double thickest,
                     const ColourIndex *region_colours, TraceSiteId picked)
{
    Bars bars = {trace_chart, region_colours, picked};
    Box plot = trace_chart->chart.plot;
    double height = trace_chart_row_height(trace_chart);
    double thickness = height < THINNEST_SPACED_ROW
                           ? ceil(height)
                           : floor(fmin(height * BAR_SHARE_OF_ROW, thickest));

    if (!is_sparse(&bars)) {
        bands_draw(trace_chart, canvas, thickness, fill_columns, &bars);
        return;
    }
    for (guint row = 0; row < trace_chart->tally->lanes->len; row++)
        draw_shapes(&bars, canvas, tally_lane(trace_chart->tally, row),
                    (Box){plot.x, round(trace_chart_row_middle(trace_chart, row) - thickness / 2),
                          plot.width, thickness});
}
