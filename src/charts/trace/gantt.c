#include "charts/trace/displays.h"

#include "analysis/trace/regions.h"
#include "charts/trace/state_bars.h"

#include <glib/gi18n.h>

#define THICKEST_BAR 44.0

typedef struct {
    Stage stage;
    TraceRegions *regions; /* NULL while the states are shown. */
} Gantt;

/* A site that was picked for the other mode means nothing in this one. */
static TraceSiteId picked_site(const Gantt *self)
{
    TraceSiteId site = self->stage.chart.selected;
    gboolean fits = site != NO_ID && trace_site(self->stage.tally->trace, site)->is_region ==
                                         (self->regions != NULL);
    return fits ? site : NO_ID;
}

static double draw_key_of_states(const Gantt *self, Canvas *canvas)
{
    KeyEntry key[STATE_COUNT + 1];
    guint count = stage_key_of_states(key);
    if (picked_site(self) != NO_ID)
        key[count++] = (KeyEntry){COLOUR_PICKED,
                                  trace_site(self->stage.tally->trace, picked_site(self))->name};
    return stage_draw_key(&self->stage, canvas, key, count, NULL);
}

static double draw_key_of_regions(const Gantt *self, Canvas *canvas)
{
    const Trace *trace = self->stage.tally->trace;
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
    return stage_draw_key(&self->stage, canvas, key, count,
                          sites->len > 0 ? note : _("This trace has no regions"));
}

static void draw(Chart *chart, Canvas *canvas)
{
    Gantt *self = (Gantt *)chart;
    double top = (self->regions != NULL ? draw_key_of_regions : draw_key_of_states)(self, canvas);

    stage_lay_out_rows(&self->stage, canvas, top);
    state_bars_draw(&self->stage, canvas, THICKEST_BAR,
                    self->regions != NULL ? self->regions->colours : NULL, picked_site(self));
    stage_draw_time(&self->stage, canvas);
}

static guint32 item_at(Chart *chart, Point point)
{
    const Gantt *self = (Gantt *)chart;
    if (!box_holds(chart->plot, point))
        return NO_ID;

    const Lane *lane = trace_lane(self->stage.tally->trace, stage_lane_at(&self->stage, point));
    double time = stage_time_at(&self->stage, point.x);
    if (self->regions != NULL)
        return lane_region_at(lane, time);

    guint32 call = lane_call_at(lane, time);
    return call != NO_ID ? lane_call(lane, call)->site : NO_ID;
}

static Readout *read_out(Chart *chart, Point point)
{
    const Stage *stage = (Stage *)chart;
    if (!box_holds(chart->plot, point))
        return NULL;
    return stage_read_out_lane(stage, stage_lane_at(stage, point), stage_time_at(stage, point.x));
}

static void gantt_free(Chart *chart)
{
    gantt_show_regions(chart, FALSE);
    g_free(chart);
}

Chart *gantt_new(const Analysis *analysis, Scene *scene)
{
    static const ChartKind kind = {draw, item_at, read_out, stage_step, .free = gantt_free};

    Gantt self = {stage_base(&kind, analysis, scene, PICKS_SITE, TRUE)};
    return g_memdup2(&self, sizeof self);
}

void gantt_show_regions(Chart *chart, gboolean shows)
{
    Gantt *self = (Gantt *)chart;
    g_clear_pointer(&self->regions, trace_regions_free);
    if (shows)
        self->regions = trace_regions_new(chart->analysis);
}
