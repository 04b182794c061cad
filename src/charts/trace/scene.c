#include "charts/trace/scene.h"

#include <math.h>

#define NARROWEST_VIEW_SECONDS 1e-6
#define WAITS_AROUND_A_WAIT 2.0
#define LOAD_SHARE_OF_VIEW 0.05

Scene *scene_of(const Analysis *analysis, const SceneOptions *options)
{
    Tally *tally = analysis->tally;

    /* Pages are composed on other threads. */
    if (g_once_init_enter(&tally->scene)) {
        Scene scene = {
            .tally = tally,
            .time = viewport_over(tally->from, tally->to, NARROWEST_VIEW_SECONDS),
            .cursor = options->has_cursor ? CLAMP(options->cursor, tally->from, tally->to)
                                          : (tally->from + tally->to) / 2,
            .shows_cursor = options->has_cursor,
        };
        for (Picks picks = 0; picks < PICKS_COUNT; picks++)
            scene.picked[picks] = NO_ID;
        g_once_init_leave(&tally->scene, g_memdup2(&scene, sizeof scene));
    }
    return tally->scene;
}

void scene_pick(Scene *scene, Picks picks, guint32 item)
{
    const Tally *tally = scene->tally;
    if (picks == PICKS_NOTHING || scene->picked[picks] == item)
        return;

    for (Picks other = 0; other < PICKS_COUNT; other++)
        scene->picked[other] = NO_ID;
    scene->picked[picks] = item;
    if (item != NO_ID && picks == PICKS_PAIR)
        scene->picked[PICKS_LANE] = tally_find_lane(tally, tally_pair(tally, item)->from);
    if (item == NO_ID || picks != PICKS_MESSAGE)
        return;

    Message message = message_of(tally->trace, item);
    gboolean goes_by_receiver = tally_keeps(tally, message.receiver) || message.sender == NO_ID;
    scene->picked[PICKS_PAIR] = tally_find_pair(tally, message.from, message.to);
    scene->picked[PICKS_LANE] = goes_by_receiver ? message.receiver : message.sender;
    scene->picked[PICKS_SITE] =
        (goes_by_receiver ? message.receiving_call : message.sending_call)->site;
}

void scene_move_cursor(Scene *scene, double time)
{
    scene->cursor = CLAMP(time, scene->tally->from, scene->tally->to);
    scene->shows_cursor = TRUE;
    viewport_bring_into_view(&scene->time, scene->cursor);
}

void scene_show_wait(Scene *scene, LaneEntry wait)
{
    const Trace *trace = scene->tally->trace;
    const Call *call = lane_call(trace_lane(trace, wait.lane), wait.index);
    double margin = WAITS_AROUND_A_WAIT * (call->leave - call->enter);

    scene_pick(scene, PICKS_MESSAGE, message_awaited_by(trace, wait));
    scene->picked[PICKS_SITE] = call->site;
    scene->picked[PICKS_LANE] = wait.lane;

    viewport_show(&scene->time, call->enter - margin, call->leave + margin);
    scene_move_cursor(scene, (call->enter + call->ready) / 2);
}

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

void scene_step(Scene *scene, gboolean is_forwards)
{
    const Tally *tally = scene->tally;
    LaneId picked = scene->picked[PICKS_LANE];
    double time = is_forwards ? INFINITY : -INFINITY;

    for (guint row = 0; row < tally->lanes->len; row++) {
        const Lane *lane = tally_lane(tally, row);
        if (!tally_keeps(tally, picked) || picked == tally_lane_id(tally, row))
            time = is_forwards ? fmin(time, change_after(lane, scene->cursor))
                               : fmax(time, change_before(lane, scene->cursor));
    }
    scene_move_cursor(scene, time);
}

double scene_load_seconds(const Scene *scene)
{
    return LOAD_SHARE_OF_VIEW * viewport_span(&scene->time);
}

char *scene_format_time(const Scene *scene, double time)
{
    static const double told_apart_in_view = 1000;
    static const int nanosecond_decimals = 9;

    UnitScale scale = unit_scale_for(UNIT_SECONDS, scene->time.to);
    double step = viewport_span(&scene->time) / told_apart_in_view / scale.size;
    int decimals = CLAMP((int)ceil(-log10(step)), 0, nanosecond_decimals);
    return g_strdup_printf("%'.*f %s", decimals, time / scale.size, scale.symbol);
}
