/* The vocabulary for ParaGraph, as Intel's Paragon and Dimemas write it. */

#include "import/sddf/sddf_vocabulary.h"

#include <glib/gi18n.h>

typedef struct {
    const char *record;
    TraceEventKind kind;
    const char *call;
    const char *peer_field;
} Meaning;

static const Meaning meanings[] = {
    {"monitor start", EVENT_PRESENT},
    {"monitor stop", EVENT_PRESENT},
    {"nx send", EVENT_SEND, "send", "dest node"},
    {"nx recv", EVENT_RECEIVE, "recv", "source node"},
    {"send overhead start", EVENT_ENTER, "send"},
    {"send overhead end", EVENT_LEAVE},
    {"recv overhead start", EVENT_ENTER, "recv"},
    {"recv overhead end", EVENT_LEAVE},
    {"msgp overhead start", EVENT_ENTER, "msgp"},
    {"msgp overhead end", EVENT_LEAVE},
    {"msgp idle start", EVENT_BLOCK, "idle"},
    {"msgp idle end", EVENT_WAKE},
    {"task begin", EVENT_ENTER_REGION},
    {"task end", EVENT_LEAVE_REGION},
};

static gpointer begin(ImportedTrace *imported)
{
    return imported;
}

static gboolean claims(gpointer state, const SddfParser *parser)
{
    const ImportedTrace *imported = state;
    SddfDescriptor *descriptor = parser->descriptor;

    for (const Meaning *next = meanings; next < meanings + G_N_ELEMENTS(meanings); next++) {
        if (strcmp(descriptor->name, next->record) == 0) {
            descriptor->meaning = next;
            if (next->call != NULL)
                descriptor->site = trace_add_call_name(imported->trace, next->call);
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean read_record(gpointer state, const SddfParser *parser)
{
    ImportedTrace *imported = state;
    const Meaning *meaning = parser->descriptor->meaning;
    if (!sddf_require(parser, "time stamp") || !sddf_require(parser, "node") ||
        (meaning->peer_field != NULL && !sddf_require(parser, meaning->peer_field)))
        return FALSE;

    TraceEvent event = {sddf_real(parser, "time stamp"), meaning->kind, parser->descriptor->site};
    if (!imported_trace_is_time(event.time))
        return sddf_refuse(parser, _(SDDF_BAD_TIME));

    Address node = (Address)sddf_whole(parser, "node", 0);
    Task *task = imported_trace_task(imported, (guint32)node, node, node >= 0);
    if (task == NULL)
        return sddf_refuse(parser, _(IMPORTED_TRACE_TOO_MANY_TASKS));

    if (meaning->peer_field != NULL) {
        event = event_with_size(event, sddf_whole(parser, "msg length", -1));
        event.peer = (Address)sddf_whole(parser, meaning->peer_field, NO_ADDRESS);
        event.tag = (gint32)sddf_whole(parser, "msg type", 0);
        event.context = trace_add_context(imported->trace, 0);
    }
    if (event.kind == EVENT_ENTER_REGION) {
        g_autofree char *name =
            g_strdup_printf(_("task %d"), (int)sddf_whole(parser, "task id", 0));
        event.site = trace_add_region_name(imported->trace, name);
    }
    task->has_ended |= strcmp(meaning->record, "monitor stop") == 0;
    task_add(task, event);
    return TRUE;
}

static void end(gpointer state)
{
}

const SddfVocabulary sddf_paragraph_vocabulary = {begin, claims, read_record, end};
