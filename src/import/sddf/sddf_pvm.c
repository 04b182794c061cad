/* The vocabularies of PVM 3.4 and of XPVM for PVM 3.3, which say the same under other names. */

#include "import/sddf/pvm_groups.h"
#include "import/sddf/sddf_vocabulary.h"

#include <glib/gi18n.h>
#include <sys/wait.h>

enum {
    HOST_MASK = 0x3ffc0000, /* Of a task id. */
};

typedef struct {
    const char *seconds, *microseconds, *task;
    const char *parent, *program, *host, *status;
    const char *user_seconds, *user_microseconds, *system_seconds, *system_microseconds;
    const char *bytes, *destination, *destinations, *tag, *context, *group, *result;
    const char *source, *wanted_source, *wanted_tag;
} FieldNames;

static const FieldNames names_in_3_4 = {
    .seconds = "TS",
    .microseconds = "TU",
    .task = "TID",
    .parent = "PT",
    .program = "TN",
    .host = "HN",
    .status = "TST",
    .user_seconds = "TUS",
    .user_microseconds = "TUU",
    .system_seconds = "TSS",
    .system_microseconds = "TSU",
    .bytes = "MNB",
    .destination = "DST",
    .destinations = "MDL",
    .tag = "MC",
    .context = "MCX",
    .group = "GN",
    .result = "CC",
    .source = "SRC",
    .wanted_source = "RST",
    .wanted_tag = "RMC",
};

static const FieldNames names_in_3_3 = {
    .seconds = "sec",
    .microseconds = "usec",
    .task = "tid",
    .parent = "ptid",
    .program = "aout",
    .host = "name",
    .status = "status",
    .user_seconds = "usersec",
    .user_microseconds = "userusec",
    .system_seconds = "syssec",
    .system_microseconds = "sysusec",
    .bytes = "nbytes",
    .destination = "dst",
    .destinations = "tids",
    .tag = "code",
    .group = "group",
    .result = "cc",
    .source = "src",
    .wanted_source = "src",
    .wanted_tag = "code",
};

typedef struct {
    ImportedTrace *imported;
    PvmGroups *groups;
    GHashTable *hosts; /* Names, by the host's part of a task id. */

    /* Of the record that is being read. */
    const SddfParser *parser;
    const FieldNames *names;
    Task *task;
    TraceEvent event;
} Pvm;

typedef gboolean (*Handler)(Pvm *pvm);

typedef struct {
    const char *name;
    Handler on_entry; /* Or on an event that is no call. */
    Handler on_exit;
} Meaning;

typedef enum {
    PHASE_NONE,
    PHASE_ENTRY,
    PHASE_EXIT,
} Phase;

static gint64 field(const Pvm *pvm, const char *name, gint64 fallback)
{
    return sddf_whole(pvm->parser, name, fallback);
}

static double seconds_in(const Pvm *pvm, const char *whole, const char *microseconds)
{
    return (double)field(pvm, whole, 0) + (double)field(pvm, microseconds, 0) / G_USEC_PER_SEC;
}

static const char *group_of(const Pvm *pvm)
{
    return sddf_text(pvm->parser, pvm->names->group);
}

/* psend gives a number of items and their type in 3.4, and a length in 3.3. */
static gint64 size_of_message(const Pvm *pvm)
{
    /* By the codes in pvm3.h. The size of a long depends on the host, and the receiver knows it. */
    static const int item_sizes[] = {1, 1, 2, 4, 4, 8, 8, 16, -1, 2, 4, -1};

    gint64 type = field(pvm, "PDT", -1);
    gint64 count = field(pvm, "PC", -1);
    if (type >= 0 && type < (gint64)G_N_ELEMENTS(item_sizes) && count >= 0 && count <= G_MAXINT32)
        return count * item_sizes[type];
    return field(pvm, pvm->names->bytes, field(pvm, "length", -1));
}

static TraceEvent make_transfer(const Pvm *pvm, TraceEventKind kind, Address peer)
{
    TraceEvent event = event_with_size(pvm->event, size_of_message(pvm));
    event.kind = kind;
    event.peer = peer;
    event.tag = (gint32)field(pvm, pvm->names->tag, ANY_TAG);
    event.context =
        trace_add_context(pvm->imported->trace, (guint32)field(pvm, pvm->names->context, 0));
    return event;
}

static gboolean on_send(Pvm *pvm)
{
    if (!sddf_require(pvm->parser, pvm->names->destination))
        return FALSE;
    Address peer = (Address)field(pvm, pvm->names->destination, NO_ADDRESS);
    task_add(pvm->task, make_transfer(pvm, EVENT_SEND, peer));
    return TRUE;
}

static gboolean on_send_exit(Pvm *pvm)
{
    if (field(pvm, pvm->names->result, 0) < 0)
        task_add(pvm->task, (TraceEvent){pvm->event.time, EVENT_CANCEL, pvm->event.site});
    return TRUE;
}

/* PVM sends nothing to the sender itself. */
static gboolean on_multicast(Pvm *pvm)
{
    TraceEvent event = make_transfer(pvm, EVENT_SEND, NO_ADDRESS);
    for (guint i = 0; i < sddf_count(pvm->parser, pvm->names->destinations); i++) {
        event.peer = (Address)sddf_whole_at(pvm->parser, pvm->names->destinations, i, NO_ADDRESS);
        if (event.peer != pvm->task->address)
            task_add(pvm->task, event);
    }
    return sddf_require(pvm->parser, pvm->names->destinations);
}

static gboolean on_broadcast(Pvm *pvm)
{
    pvm_groups_broadcast(pvm->groups, group_of(pvm), pvm->task,
                         make_transfer(pvm, EVENT_SEND, NO_ADDRESS));
    return TRUE;
}

static gboolean on_receive(Pvm *pvm)
{
    pvm->task->pending.peer = (Address)field(pvm, pvm->names->wanted_source, NO_ADDRESS);
    pvm->task->pending.tag = (gint32)field(pvm, pvm->names->wanted_tag, ANY_TAG);
    return TRUE;
}

/* XPVM's precv says only what was asked for. */
static gboolean on_direct_receive_exit(Pvm *pvm)
{
    const TraceEvent *asked = &pvm->task->pending;
    TraceEvent event =
        make_transfer(pvm, EVENT_RECEIVE, (Address)field(pvm, pvm->names->source, asked->peer));
    event.tag = (gint32)field(pvm, pvm->names->tag, asked->tag);
    if (field(pvm, pvm->names->result, 0) >= 0)
        task_add(pvm->task, event);
    return TRUE;
}

/* The result is a buffer, or 0 if no message had come. */
static gboolean on_receive_exit(Pvm *pvm)
{
    if (field(pvm, "MB", field(pvm, pvm->names->result, 1)) <= 0)
        return TRUE;
    return sddf_require(pvm->parser, pvm->names->source) && on_direct_receive_exit(pvm);
}

static gboolean on_group_operation(Pvm *pvm)
{
    guint64 key = id_pair(pvm->event.site + 1, g_str_hash(group_of(pvm)));
    task_add(pvm->task,
             (TraceEvent){pvm->event.time, EVENT_COLLECTIVE, pvm->event.site, .peer = NO_ADDRESS,
                          .context = trace_add_context(pvm->imported->trace, key)});
    return TRUE;
}

static gboolean on_join(Pvm *pvm)
{
    pvm_groups_join(pvm->groups, group_of(pvm), pvm->task, pvm->event.time);
    return TRUE;
}

static gboolean on_leave_group(Pvm *pvm)
{
    pvm_groups_leave(pvm->groups, group_of(pvm), pvm->task, pvm->event.time);
    return TRUE;
}

/* Its exit is never traced. */
static gboolean on_exit_call(Pvm *pvm)
{
    task_add(pvm->task, (TraceEvent){pvm->event.time, EVENT_LEAVE});
    pvm->task->has_ended = TRUE;
    return TRUE;
}

static gboolean on_new_task(Pvm *pvm)
{
    const char *program = sddf_text(pvm->parser, pvm->names->program);
    if (strcmp(program, "-") != 0)
        pvm->task->name = strings_text(pvm->imported->trace->strings, program);
    pvm->task->parent_pid = (guint32)MAX(field(pvm, pvm->names->parent, 0), 0);
    return TRUE;
}

static gboolean on_task_end(Pvm *pvm)
{
    const FieldNames *names = pvm->names;
    int status = (int)field(pvm, names->status, 0);

    pvm->task->has_ended = TRUE;
    pvm->task->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : UNKNOWN_EXIT_STATUS;
    pvm->task->user_seconds = seconds_in(pvm, names->user_seconds, names->user_microseconds);
    pvm->task->system_seconds = seconds_in(pvm, names->system_seconds, names->system_microseconds);
    return TRUE;
}

/* A call's entry and its exit are counted apart. */
static gboolean on_summary(Pvm *pvm)
{
    const SddfParser *parser = pvm->parser;

    for (guint i = 0; i < sddf_count(parser, "VID"); i++) {
        g_autofree char *name = g_strconcat("pvm_", sddf_text_at(parser, "VID", i), NULL);
        CallTotal total = {
            trace_add_call_name(pvm->imported->trace, name),
            ((guint64)CLAMP(sddf_whole_at(parser, "PRF", i, 0), 0, G_MAXUINT32) + 1) / 2,
            (double)sddf_whole_at(parser, "TGS", i, 0) +
                (double)sddf_whole_at(parser, "TGU", i, 0) / G_USEC_PER_SEC,
        };
        g_array_append_val(pvm->task->totals, total);
    }
    return TRUE;
}

static const Meaning meanings[] = {
    {"send", on_send, on_send_exit},
    {"psend", on_send, on_send_exit},
    {"mcast", on_multicast},
    {"bcast", on_broadcast},
    {"recv", on_receive, on_receive_exit},
    {"nrecv", on_receive, on_receive_exit},
    {"trecv", on_receive, on_receive_exit},
    {"precv", on_receive, on_direct_receive_exit},
    {"barrier", on_group_operation},
    {"reduce", on_group_operation},
    {"gather", on_group_operation},
    {"scatter", on_group_operation},
    {"joingroup", on_join},
    {"lvgroup", on_leave_group},
    {"exit", on_exit_call},
    {"newtask", on_new_task},
    {"endtask", on_task_end},
    {"timing", on_summary},
    {"profiling", on_summary},
    {NULL},
};

/* "send(0.0)" and "send(1.1)" in 3.4, "send0" and "send1" in 3.3, and "newtask(0)" or "newtask". */
static Phase phase_of(const char *record, gsize *name_length)
{
    *name_length = strcspn(record, "(");
    const char *rest = record + *name_length;

    if (*rest == '(')
        return strchr(rest, '.') == NULL ? PHASE_NONE : rest[1] == '0' ? PHASE_ENTRY : PHASE_EXIT;
    if (rest == record || (rest[-1] != '0' && rest[-1] != '1'))
        return PHASE_NONE;
    --*name_length;
    return rest[-1] == '0' ? PHASE_ENTRY : PHASE_EXIT;
}

static const FieldNames *names_of(const SddfParser *parser)
{
    return sddf_has(parser, names_in_3_4.seconds) ? &names_in_3_4 : &names_in_3_3;
}

static gboolean claims(gpointer state, const SddfParser *parser)
{
    const Pvm *pvm = state;
    const FieldNames *names = names_of(parser);
    if (!sddf_has(parser, names->seconds) || !sddf_has(parser, names->microseconds))
        return FALSE;

    gsize length = 0;
    Phase phase = phase_of(parser->descriptor->name, &length);
    g_autofree char *name = g_strndup(parser->descriptor->name, length);
    g_autofree char *call = g_strconcat("pvm_", name, NULL);

    const Meaning *meaning = meanings;
    while (meaning->name != NULL && strcmp(meaning->name, name) != 0)
        meaning++;
    parser->descriptor->meaning = meaning;
    if (phase != PHASE_NONE)
        parser->descriptor->site = trace_add_call_name(pvm->imported->trace, call);
    return TRUE;
}

static gboolean read_task_record(Pvm *pvm)
{
    const SddfDescriptor *descriptor = pvm->parser->descriptor;
    const Meaning *meaning = descriptor->meaning;
    gsize length = 0;
    Phase phase = phase_of(descriptor->name, &length);

    /* A message handler runs inside another call, and has no exit. */
    if (g_str_has_prefix(descriptor->name, "mhf_invoke"))
        phase = PHASE_NONE;

    pvm->event.kind = phase == PHASE_ENTRY ? EVENT_ENTER : EVENT_PRESENT;
    task_add(pvm->task, pvm->event);

    Handler handler = phase == PHASE_EXIT ? meaning->on_exit : meaning->on_entry;
    if (handler != NULL && !handler(pvm))
        return FALSE;
    if (phase == PHASE_EXIT)
        task_add(pvm->task, (TraceEvent){pvm->event.time, EVENT_LEAVE});
    return TRUE;
}

static gboolean take_time(Pvm *pvm)
{
    ImportedTrace *imported = pvm->imported;
    gint64 seconds = field(pvm, pvm->names->seconds, G_MAXINT64);
    double fraction = (double)field(pvm, pvm->names->microseconds, 0) / G_USEC_PER_SEC;
    if (!imported_trace_is_time((double)seconds) || !imported_trace_is_time(fraction))
        return sddf_refuse(pvm->parser, _(SDDF_BAD_TIME));

    /* Counted from 1970, a double would be too coarse for microseconds. */
    if (imported->tasks->len == 0)
        imported->origin_unix = seconds * G_USEC_PER_SEC;
    gint64 origin = imported->origin_unix / G_USEC_PER_SEC;
    pvm->event =
        (TraceEvent){(double)(seconds - origin) + fraction, .site = pvm->parser->descriptor->site};
    return TRUE;
}

static gboolean read_record(gpointer state, const SddfParser *parser)
{
    Pvm *pvm = state;
    const char *record = parser->descriptor->name;
    pvm->parser = parser;
    pvm->names = names_of(parser);
    if (!sddf_require(parser, pvm->names->task))
        return FALSE;

    Address tid = (Address)field(pvm, pvm->names->task, 0);
    if (g_str_has_prefix(record, "host_add"))
        g_hash_table_insert(pvm->hosts, GINT_TO_POINTER(tid & HOST_MASK),
                            (gpointer)strings_text(pvm->imported->trace->strings,
                                                   sddf_text(parser, pvm->names->host)));

    /* The time of a line of output is only that of the record before. */
    if (g_str_has_prefix(record, "host_") || g_str_has_prefix(record, "output"))
        return TRUE;
    if (!take_time(pvm))
        return FALSE;

    pvm->task = imported_trace_task(pvm->imported, (guint32)tid, tid, FALSE);
    if (pvm->task == NULL)
        return sddf_refuse(parser, _(IMPORTED_TRACE_TOO_MANY_TASKS));
    return read_task_record(pvm);
}

static gpointer begin(ImportedTrace *imported)
{
    Pvm pvm = {imported, pvm_groups_new(imported), g_hash_table_new(NULL, NULL)};
    return g_memdup2(&pvm, sizeof pvm);
}

static void end(gpointer state)
{
    Pvm *pvm = state;
    gboolean has_totals = FALSE;

    for (guint i = 0; i < pvm->imported->tasks->len; i++) {
        Task *task = g_ptr_array_index(pvm->imported->tasks, i);
        const char *host =
            g_hash_table_lookup(pvm->hosts, GINT_TO_POINTER(task->address & HOST_MASK));
        task->host = host != NULL ? host : "";
        has_totals |= task->totals->len > 0;
    }
    if (has_totals)
        profile_warn(pvm->imported->profile, "totals-only",
                     _("%s: PVM kept only the totals of its calls; for messages and waits, trace "
                       "with the option 'full'"),
                     pvm->imported->input->path);

    pvm_groups_finish(pvm->groups);
    g_hash_table_unref(pvm->hosts);
    g_free(pvm);
}

const SddfVocabulary sddf_pvm_vocabulary = {begin, claims, read_record, end};
