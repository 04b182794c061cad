#include "features/messages/charts/displays.h"

#include "features/messages/analysis/regions.h"
#include "features/messages/charts/state_bars.h"

#include <glib/gi18n.h>

#define THICKEST_BAR 44.0

typedef struct {
    TraceChart trace_chart;
    TraceRegions *regions; /* NULL while the states are shown. */
} Gantt;

/* A site that was picked for the other mode means nothing in this one. */
static TraceSiteId picked_site(const Gantt *self)
{
    TraceSiteId site = self->trace_chart.chart.selected;
    gboolean fits = site != NO_ID && trace_site(self->trace_chart.tally->trace, site)->is_region ==
                                         (self->regions != NULL);
    return fits ? site : NO_ID;
}

static double draw_key_of_states(const Gantt *self, Canvas *canvas)
{
    KeyEntry key[STATE_COUNT + 1];
    guint count = trace_chart_key_of_states(key);
    if (picked_site(self) != NO_ID)
        key[count++] = (KeyEntry){
            COLOUR_PICKED, trace_site(self->trace_chart.tally->trace, picked_site(self))->name};
    return trace_chart_draw_key(&self->trace_chart, canvas, key, count, NULL);
}

static double draw_key_of_regions(const Gantt *self, Canvas *canvas)
{
    const Trace *trace = self->trace_chart.tally->trace;
    const GArray *sites = self->regions->sites;
    KeyEntry key[COLOUR_COUNT + 2];
    guint count = 0;

    for (guint i = 0; i < sites->len && count < COLOUR_COUNT; i++) {
        TraceSiteId site = g_array_index(sites, TraceSiteId, i);
        if (self->regions->colours[site] != COLOUR_OTHER)
            key[count++] = (KeyEntry){self->regions->colours[site], trace_site(trace, site)->name};
    }
    key[count++] = (KeyEntry){COLOUR_OTHER, _("Other")};
    key[count++] = (KeyEntry){COLOUR_WAITING, _("In calls")};

    const char *note = trace->has_sampled_regions ? _("Routines, from the samples") : NULL;
    return trace_chart_draw_key(&self->trace_chart, canvas, key, count,
                                sites->len > 0 ? note : _("This trace has no regions"));
}

static void draw(Chart *chart, Canvas *canvas)
{
    Gantt *self = (Gantt *)chart;
    double top = (self->regions != NULL ? draw_key_of_regions : draw_key_of_states)(self, canvas);

    trace_chart_lay_out_rows(&self->trace_chart, canvas, top);
    state_bars_draw(&self->trace_chart, canvas, THICKEST_BAR,
                    self->regions != NULL ? self->regions->colours : NULL, picked_site(self));
    trace_chart_draw_time(&self->trace_chart, canvas);
}

static guint32 item_at(Chart *chart, Point point)
{
    const Gantt *self = (Gantt *)chart;
    if (!box_holds(chart->plot, point))
        return NO_ID;

    const Lane *lane =
        trace_lane(self->trace_chart.tally->trace, trace_chart_lane_at(&self->trace_chart, point));
    double time = trace_chart_time_at(&self->trace_chart, point.x);
    if (self->regions != NULL)
        return lane_region_at(lane, time);

    guint32 call = lane_call_at(lane, time);
    return call != NO_ID ? lane_call(lane, call)->site : NO_ID;
}

static Readout *read_out(Chart *chart, Point point)
{
    const TraceChart *trace_chart = (TraceChart *)chart;
    if (!box_holds(chart->plot, point))
        return NULL;
    return trace_chart_read_out_lane(trace_chart, trace_chart_lane_at(trace_chart, point),
                                     trace_chart_time_at(trace_chart, point.x));
}

static void gantt_free(Chart *chart)
{
    gantt_show_regions(chart, FALSE);
    g_free(chart);
}

Chart *gantt_new(const Query *query, TraceState *trace_state)
{
    static const ChartKind kind = {draw, item_at, read_out, trace_chart_step, .free = gantt_free};

    Gantt self = {trace_chart_base(&kind, query, trace_state, PICKS_SITE, TRUE)};
    return g_memdup2(&self, sizeof self);
}

void gantt_show_regions(Chart *chart, gboolean shows)
{
    Gantt *self = (Gantt *)chart;
    g_clear_pointer(&self->regions, trace_regions_free);
    if (shows)
        self->regions = trace_regions_new(chart->query);
}
