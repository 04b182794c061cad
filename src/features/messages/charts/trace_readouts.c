/* What the charts of a trace say under the pointer. */

#include "features/messages/charts/trace_chart.h"

#include <glib/gi18n.h>
#include <math.h>

char *trace_chart_format_part(double seconds, double whole)
{
    g_autofree char *time = unit_format(UNIT_SECONDS, seconds);
    g_autofree char *share = unit_format(UNIT_SHARE, whole > 0 ? seconds / whole : 0);
    return g_strdup_printf("%s (%s)", time, share);
}

void trace_chart_add_site(Readout *readout, const char *label, const TraceSite *site)
{
    readout_add(readout, label, g_strdup(site->name));
    if (site->caller != NULL)
        readout_add(readout, _("   in"), g_strdup(site->caller));
    if (site->file != NULL)
        readout_add(readout, _("   at"), site_format(&(Site){NO_ID, site->file, site->line}));
}

static void add_call(Readout *readout, const Trace *trace, const Call *call)
{
    trace_chart_add_site(readout, _("Call"), trace_site(trace, call->site));
    readout_add_coloured(readout, COLOUR_WAITING, state_title(STATE_IDLE),
                         unit_format(UNIT_SECONDS, call_idle_seconds(call)));
    readout_add_coloured(readout, COLOUR_OVERHEAD, state_title(STATE_OVERHEAD),
                         unit_format(UNIT_SECONDS, call->leave - call->ready));
    if (call->awaited != NO_LANE)
        readout_add(readout, _("Waited for"), g_strdup(trace_lane(trace, call->awaited)->label));
    if (call->is_unfinished)
        readout_add(readout, _("Returned"), g_strdup(_("never")));
}

Readout *trace_chart_read_out_lane(const TraceChart *trace_chart, LaneId id, double time)
{
    const Trace *trace = trace_chart->tally->trace;
    const Lane *lane = trace_lane(trace, id);
    if (lane_state_at(lane, time) == STATE_COUNT)
        return NULL;

    g_autofree char *moment = playhead_format_time(&trace_chart->trace_state->playhead, time);
    /* Translators: "rank 3 at 1.24 s". */
    Readout *readout = readout_new(g_strdup_printf(_("%s at %s"), lane->label, moment));

    guint begun = lane_calls_begun(lane, time);
    if (lane_call_at(lane, time) != NO_ID) {
        add_call(readout, trace, lane_call(lane, begun - 1));
    } else {
        double from = begun > 0 ? lane_call(lane, begun - 1)->leave : lane->begin;
        double to = begun < lane->calls->len ? lane_call(lane, begun)->enter : lane->end;
        readout_add_coloured(readout, COLOUR_BUSY, state_title(STATE_BUSY),
                             unit_format(UNIT_SECONDS, to - from));
    }

    TraceSiteId region = lane_region_at(lane, time);
    if (region != NO_ID)
        readout_add(readout, trace->has_sampled_regions ? _("Sampled in") : _("Region"),
                    g_strdup(trace_site(trace, region)->name));
    return readout;
}

Readout *trace_chart_read_out_sums(const TraceChart *trace_chart, LaneId id)
{
    const Tally *tally = trace_chart->tally;
    const Lane *lane = trace_lane(tally->trace, id);
    Readout *readout = readout_new(g_strdup(lane->label));

    for (State state = 0; state < STATE_COUNT; state++)
        readout_add_coloured(readout, state_colour(state), state_title(state),
                             trace_chart_format_part(tally->by_lane[id].seconds.of[state],
                                                     tally_overlap(tally, lane->begin, lane->end)));
    return readout;
}

void trace_chart_add_level(const TraceChart *trace_chart, Readout *readout, const Steps *steps,
                           double x, Measure measure)
{
    double level = steps_level_at(steps, trace_chart_time_at(trace_chart, x));
    double peak = steps_peak_between(steps, trace_chart_time_at(trace_chart, floor(x)),
                                     trace_chart_time_at(trace_chart, floor(x) + 1));

    readout_add(readout, measure_title(measure), unit_format(measure_unit(measure), level));
    if (peak > level)
        readout_add(readout, _("Peak around here"), unit_format(measure_unit(measure), peak));
}
