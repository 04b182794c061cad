/* The events of PICL's second format, and of MPICL. Each has an entry record and an exit record. */

#include "import/picl/picl_line.h"

#include <glib/gi18n.h>

enum {
    EVENT_TRACING = -901,
    ALL_PROCESSES = -1,
};

typedef enum {
    ROLE_PLAIN,
    ROLE_SEND,
    ROLE_RECEIVE,
    ROLE_START_SEND,
    ROLE_START_RECEIVE,
    ROLE_COMPLETE_SEND,
    ROLE_COMPLETE_RECEIVE,
    ROLE_CANCEL_SEND,
    ROLE_COLLECTIVE,
} Role;

/* Where a collective operation has its values. */
typedef struct {
    Pattern pattern;
    guint subset;
    gboolean has_size; /* First of all. */
    gboolean has_root; /* After the size. */
} Layout;

typedef struct {
    const char *name;
    int event;
    Role role;
    Layout layout;
} Meaning;

static const Meaning meanings[] = {
    {"set buffering", -15},
    {"query status", -16},
    {"send", -21, ROLE_SEND},
    {"buffered send", -22, ROLE_SEND},
    {"synchronous send", -23, ROLE_SEND},
    {"ready send", -24, ROLE_SEND},
    {"start send", -27, ROLE_START_SEND},
    {"complete send", -30, ROLE_COMPLETE_SEND},
    {"complete send", -31, ROLE_COMPLETE_SEND},
    {"cancel send", -32, ROLE_CANCEL_SEND},
    {"start buffered send", -33, ROLE_START_SEND},
    {"test send", -34, ROLE_COMPLETE_SEND},
    {"test send", -35},
    {"complete send", -36, ROLE_COMPLETE_SEND},
    {"complete send", -37, ROLE_COMPLETE_SEND},
    {"cancel send", -38, ROLE_CANCEL_SEND},
    {"start synchronous send", -39, ROLE_START_SEND},
    {"test send", -40, ROLE_COMPLETE_SEND},
    {"test send", -41},
    {"receive", -52, ROLE_RECEIVE},
    {"start receive", -57, ROLE_START_RECEIVE},
    {"complete receive", -60, ROLE_COMPLETE_RECEIVE},
    {"complete receive", -61, ROLE_COMPLETE_RECEIVE},
    {"barrier", -402, ROLE_COLLECTIVE, {PATTERN_BARRIER, 0}},
    {"allreduce", -782, ROLE_COLLECTIVE, {PATTERN_BARRIER, 1, TRUE}},
    {"broadcast", -785, ROLE_COLLECTIVE, {PATTERN_FROM_ROOT, 2, TRUE, TRUE}},
    {"reduce", -790, ROLE_COLLECTIVE, {PATTERN_TO_ROOT, 2, TRUE, TRUE}},
};

static const Meaning *meaning_of(int event)
{
    for (gsize i = 0; i < G_N_ELEMENTS(meanings); i++) {
        if (meanings[i].event == event)
            return &meanings[i];
    }
    return NULL;
}

static gint64 value_or(const PiclLine *line, guint index, gint64 fallback)
{
    return index < line->value_count ? line->values[index] : fallback;
}

static const char *add_transfer(ImportedTrace *imported, Task *task, const PiclLine *line,
                                TraceEvent event)
{
    if (line->value_count < 3)
        return PICL_TOO_FEW_VALUES;

    event.tag = (gint32)line->values[1];
    event.peer = (Address)line->values[2];
    event.context = trace_add_context(imported->trace, 0);
    task_add(task, event_with_size(event, line->values[0]));
    return NULL;
}

static void add_collective(ImportedTrace *imported, Task *task, const PiclLine *line, Layout layout,
                           TraceEvent event)
{
    guint32 subset = (guint32)value_or(line, layout.subset, ALL_PROCESSES);
    event = event_with_size(event, layout.has_size ? value_or(line, 0, -1) : -1);
    event.kind = EVENT_COLLECTIVE;
    event.pattern = layout.pattern;
    event.peer = layout.has_root ? (Address)value_or(line, 1, NO_ADDRESS) : NO_ADDRESS;
    event.context = trace_add_context(imported->trace, id_pair(1, subset));
    task_add(task, event);
}

static TraceEvent with_request(TraceEvent event, TraceEventKind kind, const PiclLine *line)
{
    event.kind = kind;
    event.has_request = TRUE;
    event.request = (guint64)value_or(line, 0, 0);
    return event;
}

static const char *read_entry(ImportedTrace *imported, Task *task, const PiclLine *line,
                              const Meaning *meaning, TraceEvent event)
{
    event.kind = EVENT_ENTER;
    task_add(task, event);

    switch (meaning->role) {
    case ROLE_SEND:
    case ROLE_START_SEND:
        event.kind = EVENT_SEND;
        return add_transfer(imported, task, line, event);
    case ROLE_COMPLETE_SEND:
        task_add(task, with_request(event, EVENT_COMPLETE_SEND, line));
        return NULL;
    case ROLE_CANCEL_SEND:
        task_add(task, with_request(event, EVENT_CANCEL, line));
        return NULL;
    case ROLE_COMPLETE_RECEIVE:
        task->pending = with_request(event, EVENT_RECEIVE, line);
        return NULL;
    case ROLE_COLLECTIVE:
        add_collective(imported, task, line, meaning->layout, event);
        return NULL;
    default:
        return NULL;
    }
}

static const char *read_exit(ImportedTrace *imported, Task *task, const PiclLine *line,
                             const Meaning *meaning, TraceEvent event)
{
    const char *problem = NULL;

    if (meaning->role == ROLE_START_SEND) {
        task_add(task, with_request(event, EVENT_DEFER_SEND, line));
    } else if (meaning->role == ROLE_START_RECEIVE) {
        task_add(task, with_request(event, EVENT_POST, line));
    } else if (meaning->role == ROLE_RECEIVE || meaning->role == ROLE_COMPLETE_RECEIVE) {
        event.kind = EVENT_RECEIVE;
        event.has_request = meaning->role == ROLE_COMPLETE_RECEIVE && task->pending.has_request;
        event.request = task->pending.request;
        problem = add_transfer(imported, task, line, event);
    }
    task_add(task, (TraceEvent){line->time, EVENT_LEAVE});
    return problem;
}

const char *picl_new_read(ImportedTrace *imported, Task *task, const PiclLine *line,
                          guint *skipped_count)
{
    gboolean is_entry = line->type == PICL_ENTRY;
    const Meaning *meaning = meaning_of(line->event);
    TraceEvent event = {line->time, EVENT_PRESENT};

    if (meaning != NULL) {
        event.site = trace_add_call_name(imported->trace, meaning->name);
        return (is_entry ? read_entry : read_exit)(imported, task, line, meaning, event);
    }

    if (line->event >= 0) {
        g_autofree char *name = g_strdup_printf(_("task %d"), line->event);
        event.kind = is_entry ? EVENT_ENTER_REGION : EVENT_LEAVE_REGION;
        event.site = trace_add_region_name(imported->trace, name);
    } else if (line->event == EVENT_TRACING) {
        task->has_ended = !is_entry;
    } else if (line->event > EVENT_TRACING) {
        ++*skipped_count; /* Those below are of the tracing itself. */
    }
    task_add(task, event);
    return NULL;
}
