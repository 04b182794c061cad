/* What the displays of a trace share: the time in view, the time cursor and the selection. */
#pragma once

#include "features/messages/analysis/message.h"
#include "features/messages/analysis/pending.h"
#include "present/charts/playhead.h"
#include "present/options.h"

extern const SettingGroup messages_group;
extern const Setting cursor_setting;

/* What the items of a display's chart and table are. */
typedef enum {
    PICKS_NOTHING,
    PICKS_LANE,
    PICKS_MESSAGE,
    PICKS_PAIR,
    PICKS_SITE,
    PICKS_COUNT,
} Picks;

typedef struct {
    Playhead playhead;
    const Tally *tally;
    guint32 picked[PICKS_COUNT]; /* Each may be NO_ID. */
    gsize has_taken_options;
} TraceState;

/* It belongs to the query. The options count only at the first call. */
TraceState *trace_state_of(const Query *query, const ViewOptions *options);

/* Also picks what goes with it: a message's pair, lane and call site, or a pair's sender. */
void trace_state_pick(TraceState *trace_state, Picks picks, guint32 item);

/* Zooms in on a call's wait, puts the cursor there, and picks the call and what it waited for. */
void trace_state_reveal_wait(const Query *query, const ViewOptions *options, guint64 lane_and_call);

/* The time around the cursor over which a load is taken. */
double trace_state_load_seconds(const TraceState *trace_state);
