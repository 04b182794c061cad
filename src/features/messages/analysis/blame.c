#include "features/messages/analysis/blame.h"

#include <math.h>

enum {
    /* The waits are laid end to end, and so many moments of them are followed back. */
    VOTE_COUNT = 200,
    LONGEST_CHAIN = 1000,
    MOST_CALLS_SEARCHED = 64,
};

typedef enum {
    VOTE_LANE,
    VOTE_CALL,
    VOTE_REGION,
    VOTE_PARTS,
} VotePart;

typedef struct {
    guint32 of[VOTE_PARTS];
} Vote;

typedef struct {
    double passed;
    double in_this_lane;
    double in_longest_waiter;
    double in_longest_wait;
    guint vote_count;
    Vote votes[VOTE_COUNT];
} Ballot;

/* NULL unless the lane was idle for most of that time. */
static const Call *find_main_wait(const Lane *lane, double from, double to)
{
    if (lane_seconds_between(lane, from, to).of[STATE_IDLE] <= (to - from) / 2)
        return NULL;

    const Call *longest = NULL;
    double most = 0;
    guint end = lane_calls_begun(lane, to);
    for (guint i = end; i-- > 0 && end - i <= MOST_CALLS_SEARCHED;) {
        const Call *call = lane_call(lane, i);
        double seconds = fmin(call->ready, to) - fmax(call->enter, from);
        if (call->awaited != NO_LANE && seconds > most) {
            longest = call;
            most = seconds;
        }
    }
    return longest;
}

/* `part` says how far into the wait the moment is. */
static Vote follow_back(const Trace *trace, const Call *wait, double part)
{
    double from = wait->enter;
    double to = wait->ready;

    for (int step = 0; step < LONGEST_CHAIN; step++) {
        const Call *earlier = find_main_wait(trace_lane(trace, wait->awaited), from, to);
        if (earlier == NULL)
            break;
        wait = earlier;
        from = fmax(from, wait->enter);
        to = fmin(to, wait->ready);
    }

    const Lane *lane = trace_lane(trace, wait->awaited);
    guint begun = lane_calls_begun(lane, wait->ready);
    return (Vote){{
        [VOTE_LANE] = wait->awaited,
        [VOTE_CALL] = begun > 0 ? lane_call(lane, begun - 1)->site : wait->site,
        [VOTE_REGION] = lane_region_at(lane, from + part * (to - from)),
    }};
}

static void add_wait(const Tally *tally, Blame *blame, Ballot *ballot, LaneEntry wait)
{
    const Call *call = lane_call(trace_lane(tally->trace, wait.lane), wait.index);
    double seconds = tally_overlap(tally, call->enter, call->ready);
    ballot->passed += seconds;
    ballot->in_this_lane += seconds;
    if (seconds > ballot->in_longest_wait) {
        ballot->in_longest_wait = seconds;
        blame->longest_wait = wait;
    }

    while (ballot->vote_count < VOTE_COUNT && seconds > 0) {
        double beyond = ballot->passed - (ballot->vote_count + 0.5) * blame->seconds / VOTE_COUNT;
        if (beyond < 0)
            break;
        ballot->votes[ballot->vote_count++] = follow_back(tally->trace, call, 1 - beyond / seconds);
    }
}

/* Among the votes for `lane`, unless that is NO_ID. NO_ID if there are none. */
static guint32 elect(const Ballot *ballot, VotePart part, LaneId lane)
{
    g_autoptr(IdMap) counts = id_map_new();
    guint32 winner = NO_ID;
    guint32 most = 0;

    for (guint i = 0; i < ballot->vote_count; i++) {
        const Vote *vote = &ballot->votes[i];
        if ((lane != NO_ID && vote->of[VOTE_LANE] != lane) || vote->of[part] == NO_ID)
            continue;

        guint32 earlier_votes = id_map_get(counts, vote->of[part]) + 1;
        id_map_set(counts, vote->of[part], earlier_votes);
        if (earlier_votes >= most) {
            winner = vote->of[part];
            most = earlier_votes + 1;
        }
    }
    return winner;
}

static void poll_lane(const Tally *tally, guint row, Blame *blames, Ballot *ballots, guint count)
{
    const Lane *lane = tally_lane(tally, row);
    guint first = 0;
    guint end = tally_calls_in_range(tally, lane, &first);

    for (guint c = first; c < end; c++) {
        const Call *call = lane_call(lane, c);
        for (guint i = 0; i < count && call->awaited != NO_LANE; i++) {
            if (blames[i].site == call->site && blames[i].kind == call->wait_kind)
                add_wait(tally, &blames[i], &ballots[i], (LaneEntry){tally_lane_id(tally, row), c});
        }
    }
    for (guint i = 0; i < count; i++) {
        blames[i].waiter_count += ballots[i].in_this_lane > 0;
        if (ballots[i].in_this_lane > ballots[i].in_longest_waiter) {
            ballots[i].in_longest_waiter = ballots[i].in_this_lane;
            blames[i].longest_waiter = tally_lane_id(tally, row);
        }
        ballots[i].in_this_lane = 0;
    }
}

void blame_assign(const Tally *tally, Blame *blames, guint count)
{
    g_autofree Ballot *ballots = g_new0(Ballot, count);
    for (guint row = 0; row < tally->lanes->len && count > 0; row++)
        poll_lane(tally, row, blames, ballots, count);

    for (guint i = 0; i < count; i++) {
        blames[i].culprit = elect(&ballots[i], VOTE_LANE, NO_ID);
        blames[i].late_call = elect(&ballots[i], VOTE_CALL, blames[i].culprit);
        blames[i].region = elect(&ballots[i], VOTE_REGION, blames[i].culprit);
    }
}
