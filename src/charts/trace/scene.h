/* What the displays of a trace share: the time in view, the time cursor and the selection. */
#pragma once

#include "analysis/trace/message.h"
#include "analysis/trace/pending.h"
#include "charts/viewport.h"

/* From the command line. All zeros is the usual. */
typedef struct {
    gboolean has_cursor;
    double cursor;
    gboolean shows_critical_path;
    gboolean shows_regions;
    Measure measure;
} SceneOptions;

/* What the items of a display's chart and table are. */
typedef enum {
    PICKS_NOTHING,
    PICKS_LANE,
    PICKS_MESSAGE,
    PICKS_PAIR,
    PICKS_SITE,
    PICKS_COUNT,
} Picks;

typedef struct Scene {
    const Tally *tally;
    Viewport time;
    double cursor;
    gboolean shows_cursor;
    gboolean is_playing;
    guint32 picked[PICKS_COUNT]; /* Each may be NO_ID. */
} Scene;

/* It belongs to the analysis. The options count only at the first call. */
Scene *scene_of(const Analysis *analysis, const SceneOptions *options);

/* Also picks what goes with it: a message's pair, lane and call site, or a pair's sender. */
void scene_pick(Scene *scene, Picks picks, guint32 item);

/* Zooms in on a call's wait, puts the cursor there, and picks the call and what it waited for. */
void scene_show_wait(Scene *scene, LaneEntry wait);

/* Keeps it within the range, and in view. */
void scene_move_cursor(Scene *scene, double time);

/* To the next change of state in the picked lane, or without one in any. */
void scene_step(Scene *scene, gboolean is_forwards);

/* The time around the cursor over which a load is taken. */
double scene_load_seconds(const Scene *scene);

/* With as many digits as the zoom can tell apart. */
char *scene_format_time(const Scene *scene, double time);
