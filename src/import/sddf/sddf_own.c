/* The vocabulary that "cprof --format sddf" writes. It is the model's own, and so fills lanes
 * directly. help/reference/trace-formats.md lists its records. */

#include "import/sddf/sddf_vocabulary.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
    ImportedTrace *imported;
    GPtrArray *processes; /* These three are by the file's numbers. */
    GPtrArray *lanes;
    GArray *sites;

    const SddfParser *parser;
    double time;
    Lane *lane;
} Own;

typedef struct {
    const char *record;
    gboolean (*read)(Own *own);
    gboolean is_of_lane;
} Meaning;

static gint64 field(const Own *own, const char *name)
{
    return sddf_whole(own->parser, name, -1);
}

/* NO_ID unless it is below `count`. */
static guint32 index_in(const Own *own, const char *name, guint count)
{
    gint64 index = field(own, name);
    return index >= 0 && index < count ? (guint32)index : NO_ID;
}

static gboolean refuse_reference(const Own *own)
{
    return sddf_refuse(own->parser,
                       _("the record refers to something that no earlier record defines"));
}

static TraceSiteId site_of(const Own *own)
{
    guint32 index = index_in(own, "site", own->sites->len);
    return index != NO_ID ? g_array_index(own->sites, TraceSiteId, index) : NO_ID;
}

static const char *text_or_null(const Own *own, const char *name)
{
    const char *text = sddf_text(own->parser, name);
    return *text != '\0' ? text : NULL;
}

/* A process starts on a whole microsecond. */
static double since_start(const Own *own, const Process *process, double time)
{
    return time - (double)(process->start_unix - own->imported->origin_unix) / G_USEC_PER_SEC;
}

static gboolean take_end(const Own *own, const char *name, double *end)
{
    *end = sddf_real(own->parser, name);
    return (imported_trace_is_time(*end) && *end >= own->time) ||
           sddf_refuse(own->parser, _(SDDF_BAD_TIME));
}

static gboolean read_trace(Own *own)
{
    double seconds = (double)field(own, "start seconds");
    double microseconds = (double)field(own, "start microseconds");
    if (!imported_trace_is_time(seconds) || !imported_trace_is_time(microseconds) ||
        own->processes->len > 0)
        return sddf_refuse(own->parser, _(SDDF_BAD_TIME));

    own->imported->origin_unix = (gint64)seconds * G_USEC_PER_SEC + (gint64)microseconds;
    return TRUE;
}

static gboolean read_process(Own *own)
{
    Profile *profile = own->imported->profile;
    double start = sddf_real(own->parser, "start");
    double end = 0;
    if (!take_end(own, "end", &end) || !imported_trace_is_time(start))
        return sddf_refuse(own->parser, _(SDDF_BAD_TIME));
    if (own->processes->len >= TRACE_MOST_LANES)
        return sddf_refuse(own->parser, _(IMPORTED_TRACE_TOO_MANY_TASKS));

    ProcessKey key = {sddf_text(own->parser, "host"), (guint32)field(own, "pid"),
                      profile->processes->len};
    Process *process = profile_add_process(profile, &key);
    process->start_unix = own->imported->origin_unix + llround(start * G_USEC_PER_SEC);
    process->run_id = (guint64)own->imported->origin_unix;
    process->rank = (int)CLAMP(field(own, "rank"), NO_RANK, G_MAXINT);
    process->parent_pid = (guint32)field(own, "parent pid");
    process->executable = strings_text(profile->strings, sddf_text(own->parser, "program"));
    process->command = strings_text(profile->strings, sddf_text(own->parser, "command"));
    process->is_complete = field(own, "complete") > 0;
    process->exit_status = (int)field(own, "exit status");
    process_note_time(process, end - start);
    g_ptr_array_add(own->processes, process);
    return TRUE;
}

static gboolean read_lane(Own *own)
{
    guint32 index = index_in(own, "process", own->processes->len);
    double begin = sddf_real(own->parser, "begin");
    if (index == NO_ID)
        return refuse_reference(own);
    if (!imported_trace_is_time(begin))
        return sddf_refuse(own->parser, _(SDDF_BAD_TIME));

    /* Linking counts on a process having one address and one job. */
    Process *process = g_ptr_array_index(own->processes, index);
    const Lane *before = own->lanes->len > 0 ? own->lanes->pdata[own->lanes->len - 1] : NULL;
    gboolean is_further = before != NULL && before->process == process;
    Lane *lane = trace_add_lane(own->imported->trace, process,
                                is_further ? before->address : (Address)field(own, "address"),
                                (guint32)field(own, "thread"));
    if (lane == NULL)
        return sddf_refuse(own->parser, _(IMPORTED_TRACE_TOO_MANY_TASKS));

    lane->job = is_further ? before->job : (guint32)field(own, "job");
    lane_advance(lane, since_start(own, process, begin));
    g_ptr_array_add(own->lanes, lane);
    return TRUE;
}

static gboolean read_site(Own *own)
{
    TraceSite site = {.name = sddf_text(own->parser, "name"),
                      .is_region = field(own, "is region") > 0,
                      .frame = NO_ID,
                      .function = NO_ID,
                      .caller = text_or_null(own, "caller"),
                      .file = text_or_null(own, "file"),
                      .line = (guint)field(own, "line")};
    TraceSiteId id = trace_add_site(own->imported->trace, &site);
    g_array_append_val(own->sites, id);
    own->imported->trace->has_sampled_regions |= field(own, "is sampled") > 0;
    return TRUE;
}

/* Regions lie across calls, so here a call's end must not be the lane's latest time. */
static gboolean read_call(Own *own)
{
    Lane *lane = own->lane;
    double end = 0;
    if (site_of(own) == NO_ID)
        return refuse_reference(own);
    if (!take_end(own, "end", &end))
        return FALSE;

    double latest =
        lane->calls->len > 0 ? lane_call(lane, lane->calls->len - 1)->leave : lane->begin;
    double blocked = sddf_real(own->parser, "blocked seconds");
    Call call = {.enter = fmax(since_start(own, lane->process, own->time), latest),
                 .site = site_of(own),
                 .awaited = NO_LANE,
                 .is_unfinished = field(own, "is unfinished") > 0,
                 .is_blocked = blocked >= 0};
    call.leave = fmax(since_start(own, lane->process, end), call.enter);
    call.ready = call.is_blocked ? fmin(call.enter + blocked, call.leave) : call.enter;
    g_array_append_val(lane->calls, call);
    lane_advance(lane, call.enter);
    return TRUE;
}

static guint32 context_of(const Own *own)
{
    return trace_add_context(own->imported->trace, (guint64)field(own, "context"));
}

static Transfer transfer_of(const Own *own)
{
    Transfer transfer = lane_make_transfer(own->lane, (Address)field(own, "peer"),
                                           (gint32)field(own, "tag"), context_of(own));
    transfer.has_size = field(own, "bytes") >= 0;
    transfer.bytes = MAX(field(own, "bytes"), 0);
    return transfer;
}

static gboolean read_send(Own *own)
{
    if (own->lane->calls->len == 0)
        return refuse_reference(own);

    Transfer send = transfer_of(own);
    send.last_call = index_in(own, "completing call", NO_ID);
    g_array_append_val(own->lane->sends, send);
    return TRUE;
}

static gboolean read_receive(Own *own)
{
    Transfer receive = transfer_of(own);
    receive.first_call = index_in(own, "posting call", own->lane->calls->len);
    receive.was_probed = field(own, "was probed") > 0;
    if (receive.first_call == NO_ID)
        return refuse_reference(own);
    g_array_append_val(own->lane->receives, receive);
    return TRUE;
}

static gboolean read_collective(Own *own)
{
    CollectiveCall collective_call = {
        .bytes = MAX(field(own, "bytes"), 0),
        .first_call = own->lane->calls->len - 1,
        .last_call = index_in(own, "completing call", NO_ID),
        .context = context_of(own),
        .sequence = index_in(own, "sequence", NO_ID),
        .root = (Address)field(own, "root"),
        .pattern = index_in(own, "pattern", PATTERN_COUNT),
    };
    if (own->lane->calls->len == 0 || collective_call.pattern >= PATTERN_COUNT)
        return refuse_reference(own);
    g_array_append_val(own->lane->collective_calls, collective_call);
    return TRUE;
}

static gboolean read_region_start(Own *own)
{
    if (site_of(own) == NO_ID)
        return refuse_reference(own);
    lane_enter_region(own->lane, since_start(own, own->lane->process, own->time), site_of(own));
    return TRUE;
}

static gboolean read_region_end(Own *own)
{
    lane_leave_region(own->lane, since_start(own, own->lane->process, own->time));
    return TRUE;
}

static gboolean read_total(Own *own)
{
    CallTotal total = {site_of(own), MAX(field(own, "calls"), 0),
                       sddf_real(own->parser, "seconds")};
    if (total.site == NO_ID || !imported_trace_is_time(total.seconds))
        return refuse_reference(own);
    g_array_append_val(own->lane->totals, total);
    return TRUE;
}

static gboolean read_lane_end(Own *own)
{
    lane_advance(own->lane, since_start(own, own->lane->process, own->time));
    return TRUE;
}

static const Meaning meanings[] = {
    {"vprof trace", read_trace},
    {"vprof process", read_process},
    {"vprof lane", read_lane},
    {"vprof site", read_site},
    {"vprof total", read_total, TRUE},
    {"vprof call", read_call, TRUE},
    {"vprof send", read_send, TRUE},
    {"vprof receive", read_receive, TRUE},
    {"vprof collective", read_collective, TRUE},
    {"vprof region start", read_region_start, TRUE},
    {"vprof region end", read_region_end, TRUE},
    {"vprof lane end", read_lane_end, TRUE},
};

static gboolean claims(gpointer state, const SddfParser *parser)
{
    for (gsize i = 0; i < G_N_ELEMENTS(meanings); i++) {
        if (strcmp(parser->descriptor->name, meanings[i].record) == 0) {
            parser->descriptor->meaning = &meanings[i];
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean read_record(gpointer state, const SddfParser *parser)
{
    Own *own = state;
    const Meaning *meaning = parser->descriptor->meaning;
    own->parser = parser;
    own->time = sddf_real(parser, "time");
    if (!imported_trace_is_time(own->time))
        return sddf_refuse(parser, _(SDDF_BAD_TIME));

    if (meaning->is_of_lane) {
        guint32 index = index_in(own, "lane", own->lanes->len);
        if (index == NO_ID)
            return refuse_reference(own);
        own->lane = g_ptr_array_index(own->lanes, index);
    }
    return meaning->read(own);
}

static gpointer begin(ImportedTrace *imported)
{
    Own own = {imported, g_ptr_array_new(), g_ptr_array_new(),
               g_array_new(FALSE, FALSE, sizeof(TraceSiteId))};
    return g_memdup2(&own, sizeof own);
}

/* In a file that is cut off, a call that was to complete something may be missing. */
static void close_lane(Lane *lane)
{
    guint count = lane->calls->len;
    if (count > 0)
        lane_advance(lane, lane_call(lane, count - 1)->leave);

    for (guint i = 0; i < lane->sends->len; i++) {
        Transfer *send = lane_send(lane, i);
        if (send->last_call >= count || send->last_call < send->first_call)
            send->last_call = NO_ID;
    }
    for (guint i = 0; i < lane->collective_calls->len; i++) {
        CollectiveCall *collective_call = lane_collective_call(lane, i);
        if (collective_call->last_call >= count ||
            collective_call->last_call < collective_call->first_call)
            collective_call->last_call = NO_ID;
    }
}

static void end(gpointer state)
{
    Own *own = state;
    for (guint i = 0; i < own->lanes->len; i++)
        close_lane(g_ptr_array_index(own->lanes, i));

    g_ptr_array_unref(own->processes);
    g_ptr_array_unref(own->lanes);
    g_array_unref(own->sites);
    g_free(own);
}

const SddfVocabulary sddf_own_vocabulary = {begin, claims, read_record, end};
