/* The vocabulary for ParaGraph, as Intel's Paragon and Dimemas write it. */

#include "formats/trace/sddf_vocabulary.h"

#include <glib/gi18n.h>

typedef struct {
    const char *record;
    CueKind kind;
    const char *call;
    const char *peer_field;
} Meaning;

static const Meaning meanings[] = {
    {"monitor start", CUE_PRESENT},
    {"monitor stop", CUE_PRESENT},
    {"nx send", CUE_SEND, "send", "dest node"},
    {"nx recv", CUE_RECEIVE, "recv", "source node"},
    {"send overhead start", CUE_ENTER, "send"},
    {"send overhead end", CUE_LEAVE},
    {"recv overhead start", CUE_ENTER, "recv"},
    {"recv overhead end", CUE_LEAVE},
    {"msgp overhead start", CUE_ENTER, "msgp"},
    {"msgp overhead end", CUE_LEAVE},
    {"msgp idle start", CUE_BLOCK, "idle"},
    {"msgp idle end", CUE_WAKE},
    {"task begin", CUE_ENTER_REGION},
    {"task end", CUE_LEAVE_REGION},
};

static gpointer begin(Script *script)
{
    return script;
}

static gboolean claims(gpointer state, const SddfParser *parser)
{
    const Script *script = state;
    SddfDescriptor *descriptor = parser->descriptor;

    for (const Meaning *next = meanings; next < meanings + G_N_ELEMENTS(meanings); next++) {
        if (strcmp(descriptor->name, next->record) == 0) {
            descriptor->meaning = next;
            if (next->call != NULL)
                descriptor->site = trace_add_call_name(script->trace, next->call);
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean read_record(gpointer state, const SddfParser *parser)
{
    Script *script = state;
    const Meaning *meaning = parser->descriptor->meaning;
    if (!sddf_require(parser, "time stamp") || !sddf_require(parser, "node") ||
        (meaning->peer_field != NULL && !sddf_require(parser, meaning->peer_field)))
        return FALSE;

    Cue cue = {sddf_real(parser, "time stamp"), meaning->kind, parser->descriptor->site};
    if (!script_is_time(cue.time))
        return sddf_refuse(parser, _(SDDF_BAD_TIME));

    Address node = (Address)sddf_whole(parser, "node", 0);
    Task *task = script_task(script, (guint32)node, node, node >= 0);
    if (task == NULL)
        return sddf_refuse(parser, _(SCRIPT_TOO_MANY_TASKS));

    if (meaning->peer_field != NULL) {
        cue = cue_with_size(cue, sddf_whole(parser, "msg length", -1));
        cue.peer = (Address)sddf_whole(parser, meaning->peer_field, NO_ADDRESS);
        cue.tag = (gint32)sddf_whole(parser, "msg type", 0);
        cue.context = trace_add_context(script->trace, 0);
    }
    if (cue.kind == CUE_ENTER_REGION) {
        g_autofree char *name =
            g_strdup_printf(_("task %d"), (int)sddf_whole(parser, "task id", 0));
        cue.site = trace_add_region_name(script->trace, name);
    }
    task->has_ended |= strcmp(meaning->record, "monitor stop") == 0;
    task_add(task, cue);
    return TRUE;
}

static void end(gpointer state)
{
}

const SddfVocabulary sddf_paragraph_vocabulary = {begin, claims, read_record, end};
