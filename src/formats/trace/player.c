#include "formats/trace/player.h"

typedef struct {
    Lane *lane;
    IdMap *sends;         /* By request. */
    IdMap *postings;      /* Calls, by request. */
    gboolean only_blocks; /* The open call was made for a wait, and ends with it. */
} Player;

static Call *latest_call(const Lane *lane)
{
    return lane_call(lane, lane->calls->len - 1);
}

static void ensure_call(Lane *lane, const Cue *cue)
{
    if (lane_is_in_call(lane))
        return;

    /* A wait may end with one record, and the next one say what it brought. */
    if (cue->kind == CUE_RECEIVE && lane->calls->len > 0 && latest_call(lane)->is_blocked &&
        latest_call(lane)->leave == cue->time)
        return;
    lane_enter(lane, cue->time, cue->site);
    lane_leave(lane, cue->time);
}

/* A call's idle part comes first, so one that had overhead before its wait becomes two. */
static void block(Player *player, const Cue *cue)
{
    Lane *lane = player->lane;
    player->only_blocks = !lane_is_in_call(lane);

    if (player->only_blocks)
        lane_enter(lane, cue->time, cue->site);
    else if (cue->time > latest_call(lane)->enter)
        lane_enter(lane, cue->time, latest_call(lane)->site);
    latest_call(lane)->is_blocked = TRUE;
}

static void wake(const Player *player, const Cue *cue)
{
    Lane *lane = player->lane;
    if (!lane_is_in_call(lane) || !latest_call(lane)->is_blocked)
        return;

    latest_call(lane)->ready = lane->end;
    if (player->only_blocks)
        lane_leave(lane, cue->time);
}

static guint32 first_call_of(const Player *player, const Cue *cue)
{
    guint32 posting = cue->has_request ? id_map_get(player->postings, cue->request) : NO_ID;
    return posting != NO_ID ? posting : player->lane->calls->len - 1;
}

static void add_transfer(const Player *player, const Cue *cue, GArray *transfers)
{
    Transfer transfer = lane_make_transfer(player->lane, cue->peer, cue->tag, cue->context);
    transfer.bytes = cue->bytes;
    transfer.has_size = cue->has_size;
    if (cue->kind == CUE_RECEIVE)
        transfer.first_call = first_call_of(player, cue);
    g_array_append_val(transfers, transfer);
}

static void attend(const Player *player, const Cue *cue)
{
    const Lane *lane = player->lane;
    Attendance attendance = {
        .bytes = cue->bytes,
        .first_call = first_call_of(player, cue),
        .last_call = lane->calls->len - 1,
        .context = cue->context,
        .sequence = NO_ID,
        .root = cue->peer,
        .pattern = cue->pattern,
    };

    /* One that does not block is only described when it ends. */
    guint position = lane->attendances->len;
    while (position > 0 && lane_attendance(lane, position - 1)->first_call > attendance.first_call)
        position--;
    g_array_insert_val(lane->attendances, position, attendance);
}

/* NULL if there is none. */
static Transfer *send_of(const Player *player, const Cue *cue)
{
    guint32 index = cue->has_request && cue->kind != CUE_DEFER_SEND
                        ? id_map_get(player->sends, cue->request)
                        : player->lane->sends->len - 1;
    return index != NO_ID ? lane_send(player->lane, index) : NULL;
}

static void follow_send(const Player *player, const Cue *cue)
{
    Transfer *send = send_of(player, cue);
    if (send == NULL)
        return;

    if (cue->kind == CUE_DEFER_SEND)
        send->last_call = NO_ID;
    else if (cue->kind == CUE_COMPLETE_SEND)
        send->last_call = player->lane->calls->len - 1;
    else
        send->is_cancelled = TRUE;

    if (cue->has_request)
        id_map_set(player->sends, cue->request,
                   cue->kind == CUE_DEFER_SEND ? player->lane->sends->len - 1 : NO_ID);
}

static void play_within_call(const Player *player, const Cue *cue)
{
    Lane *lane = player->lane;
    ensure_call(lane, cue);

    if (cue->kind == CUE_SEND)
        add_transfer(player, cue, lane->sends);
    else if (cue->kind == CUE_RECEIVE)
        add_transfer(player, cue, lane->receives);
    else if (cue->kind == CUE_COLLECTIVE)
        attend(player, cue);
    else if (cue->kind == CUE_POST)
        id_map_set(player->postings, cue->request, lane->calls->len - 1);
    else
        follow_send(player, cue);
}

static void play(Player *player, const Cue *cue)
{
    switch (cue->kind) {
    case CUE_PRESENT:
        break;
    case CUE_ENTER:
        lane_enter(player->lane, cue->time, cue->site);
        break;
    case CUE_LEAVE:
        lane_leave(player->lane, cue->time);
        break;
    case CUE_BLOCK:
        block(player, cue);
        break;
    case CUE_WAKE:
        wake(player, cue);
        break;
    case CUE_ENTER_REGION:
        lane_enter_region(player->lane, cue->time, cue->site);
        break;
    case CUE_LEAVE_REGION:
        lane_leave_region(player->lane, cue->time);
        break;
    default:
        play_within_call(player, cue);
    }
}

void player_play(Lane *lane, const GArray *cues, double start)
{
    g_autoptr(IdMap) sends = id_map_new();
    g_autoptr(IdMap) postings = id_map_new();
    Player player = {lane, sends, postings};

    for (guint i = 0; i < cues->len; i++) {
        Cue cue = g_array_index(cues, Cue, i);
        cue.time = lane_advance(lane, cue.time - start);
        play(&player, &cue);
    }
}
