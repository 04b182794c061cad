#include "features/messages/charts/trace_state.h"

#include "model/error.h"

#include <glib/gi18n.h>
#include <math.h>

#define NARROWEST_VIEW_SECONDS 1e-6
#define WAITS_AROUND_A_WAIT 2.0
#define LOAD_SHARE_OF_VIEW 0.05

static gboolean parse_cursor(const char *option, const char *text, double *seconds, GError **error)
{
    char *end = NULL;
    *seconds = g_ascii_strtod(text, &end);
    return (end != text && *end == '\0' && isfinite(*seconds) && *seconds >= 0) ||
           vprof_fail(error, VPROF_ERROR_USAGE,
                      _("%s takes seconds since the start, as 1.5, not '%s'"), option, text);
}

const SettingGroup messages_group = {"messages", N_("Message traces:"),
                                     N_("Show the options for message traces")};
const Setting cursor_setting = {"cursor", N_("Put the time cursor here"), N_("SECONDS"),
                                parse_cursor, .group = &messages_group};

static double change_after(const Lane *lane, double time)
{
    guint begun = lane_calls_begun(lane, time);
    const Call *latest = begun > 0 ? lane_call(lane, begun - 1) : NULL;

    if (latest != NULL && latest->leave > time)
        return latest->ready > time ? latest->ready : latest->leave;
    return begun < lane->calls->len ? lane_call(lane, begun)->enter : INFINITY;
}

static double change_before(const Lane *lane, double time)
{
    guint begun = lane_calls_begun(lane, nextafter(time, -INFINITY));
    if (begun == 0)
        return -INFINITY;

    const Call *latest = lane_call(lane, begun - 1);
    if (latest->leave < time)
        return latest->leave;
    return latest->ready < time ? latest->ready : latest->enter;
}

/* To the next change of state in the picked lane, or without one in any. */
static void step(Playhead *playhead, gboolean is_forwards)
{
    TraceState *trace_state = (TraceState *)playhead;
    const Tally *tally = trace_state->tally;
    LaneId picked = trace_state->picked[PICKS_LANE];
    double time = is_forwards ? INFINITY : -INFINITY;

    for (guint row = 0; row < tally->lanes->len; row++) {
        const Lane *lane = tally_lane(tally, row);
        if (!tally_keeps(tally, picked) || picked == tally_lane_id(tally, row))
            time = is_forwards ? fmin(time, change_after(lane, trace_state->playhead.cursor))
                               : fmax(time, change_before(lane, trace_state->playhead.cursor));
    }
    playhead_move(&trace_state->playhead, time);
}

static TraceState *trace_state_new(const Query *query)
{
    const Tally *tally = query_tally(query);
    TraceState *trace_state = g_new0(TraceState, 1);

    trace_state->tally = tally;
    trace_state->playhead =
        (Playhead){.time = viewport_over(tally->from, tally->to, NARROWEST_VIEW_SECONDS),
                   .end = tally->to,
                   .cursor = (tally->from + tally->to) / 2,
                   .step = step};
    for (Picks picks = 0; picks < PICKS_COUNT; picks++)
        trace_state->picked[picks] = NO_ID;
    return trace_state;
}

static TraceState *shared_state(const Query *query);
QUERY_DEFINE_CACHED(TraceState *, shared_state, trace_state_new, g_free)

TraceState *trace_state_of(const Query *query, const ViewOptions *options)
{
    TraceState *trace_state = shared_state(query);

    /* Pages are composed on other threads. */
    if (g_once_init_enter(&trace_state->has_taken_options)) {
        if (options_has(options, &cursor_setting))
            playhead_move(&trace_state->playhead, options_get(options, &cursor_setting));
        g_once_init_leave(&trace_state->has_taken_options, TRUE);
    }
    return trace_state;
}

void trace_state_pick(TraceState *trace_state, Picks picks, guint32 item)
{
    const Tally *tally = trace_state->tally;
    if (picks == PICKS_NOTHING || trace_state->picked[picks] == item)
        return;

    for (Picks other = 0; other < PICKS_COUNT; other++)
        trace_state->picked[other] = NO_ID;
    trace_state->picked[picks] = item;
    if (item != NO_ID && picks == PICKS_PAIR)
        trace_state->picked[PICKS_LANE] = tally_find_lane(tally, tally_pair(tally, item)->from);
    if (item == NO_ID || picks != PICKS_MESSAGE)
        return;

    Message message = message_of(tally->trace, item);
    gboolean goes_by_receiver = tally_keeps(tally, message.receiver) || message.sender == NO_ID;
    trace_state->picked[PICKS_PAIR] = tally_find_pair(tally, message.from, message.to);
    trace_state->picked[PICKS_LANE] = goes_by_receiver ? message.receiver : message.sender;
    trace_state->picked[PICKS_SITE] =
        (goes_by_receiver ? message.receiving_call : message.sending_call)->site;
}

void trace_state_reveal_wait(const Query *query, const ViewOptions *options, guint64 lane_and_call)
{
    TraceState *trace_state = trace_state_of(query, options);
    LaneEntry wait = {lane_and_call >> 32, (guint32)lane_and_call};
    const Trace *trace = trace_state->tally->trace;
    const Call *call = lane_call(trace_lane(trace, wait.lane), wait.index);
    double margin = WAITS_AROUND_A_WAIT * (call->leave - call->enter);

    trace_state_pick(trace_state, PICKS_MESSAGE, message_awaited_by(trace, wait));
    trace_state->picked[PICKS_SITE] = call->site;
    trace_state->picked[PICKS_LANE] = wait.lane;

    viewport_show(&trace_state->playhead.time, call->enter - margin, call->leave + margin);
    playhead_move(&trace_state->playhead, (call->enter + call->ready) / 2);
}

double trace_state_load_seconds(const TraceState *trace_state)
{
    return LOAD_SHARE_OF_VIEW * viewport_span(&trace_state->playhead.time);
}
