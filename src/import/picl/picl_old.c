/* The events of PICL's first format. A call is one record at one moment; its length follows from
 * the statistics around it, which sum up the time spent in the library. */

#include "import/picl/picl_line.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    BARRIER_BLOCK = -1,
    GLOBAL_OPERATION_BLOCK = -4,
    MOST_EVENTS_OF_A_CALL = 5,
};

static const char *add_transfer(ImportedTrace *imported, Task *task, const PiclLine *line,
                                TraceEventKind kind, const char *call)
{
    if (line->value_count < 3)
        return PICL_TOO_FEW_VALUES;

    TraceEvent event = {line->time,
                        kind,
                        trace_add_call_name(imported->trace, call),
                        (Address)line->values[0],
                        (gint32)line->values[1],
                        trace_add_context(imported->trace, 0)};
    task_add(task, event_with_size(event, line->values[2]));
    return NULL;
}

static void add_plain(ImportedTrace *imported, Task *task, double time, TraceEventKind kind,
                      const char *call)
{
    task_add(task, (TraceEvent){time, kind,
                                call != NULL ? trace_add_call_name(imported->trace, call) : 0});
}

static const char *add_call(ImportedTrace *imported, Task *task, const PiclLine *line,
                            TraceEventKind kind, const char *call)
{
    add_plain(imported, task, line->time, EVENT_ENTER, call);
    const char *problem = add_transfer(imported, task, line, kind, call);
    add_plain(imported, task, line->time, EVENT_LEAVE, NULL);
    return problem;
}

/* NULL unless exactly one call has been made since the event at `first`. */
static TraceEvent *only_call_since(const Task *task, guint first)
{
    guint count = task->events->len - first;
    TraceEvent *events = &g_array_index(task->events, TraceEvent, first);
    if (count < 2 || count > MOST_EVENTS_OF_A_CALL || events[count - 1].kind != EVENT_LEAVE)
        return NULL;

    for (guint i = 1; i < count; i++) {
        if (events[i].kind == EVENT_ENTER)
            return NULL;
    }
    return events[0].kind == EVENT_ENTER ? events : NULL;
}

/* The task's `pending` holds the statistics before: their time, their sum in microseconds as
 * `bytes`, and as `request` the number of events up to them. */
static const char *read_statistics(ImportedTrace *imported, Task *task, const PiclLine *line)
{
    if (line->value_count < 2)
        return PICL_TOO_FEW_VALUES;

    const gint64 *sum = &line->values[line->value_count >= 4 ? 2 : 0];
    double microseconds = fmax((double)sum[0] * G_USEC_PER_SEC + (double)sum[1], 0);
    double added = (microseconds - (double)task->pending.bytes) / G_USEC_PER_SEC;
    double start = fmax(line->time - added, task->pending.time);
    TraceEvent *call =
        task->pending.has_request ? only_call_since(task, task->pending.request) : NULL;

    if (call != NULL && added > 0) {
        call->time = fmin(call->time, start);
        TraceEvent *leave = &g_array_index(task->events, TraceEvent, task->events->len - 1);
        leave->time = fmax(leave->time, line->time);
    } else if (task->pending.has_request && task->pending.request == task->events->len &&
               added > 0) {
        add_plain(imported, task, start, EVENT_ENTER, "library");
        add_plain(imported, task, line->time, EVENT_LEAVE, NULL);
    }

    add_plain(imported, task, line->time, EVENT_PRESENT, NULL);
    task->pending = (TraceEvent){line->time, .bytes = (guint64)fmin(microseconds, 0x1p62),
                                 .has_request = TRUE, .request = task->events->len};
    return NULL;
}

/* The library's own blocks hold the sends and receives that they are made of. */
static const char *begin_block(ImportedTrace *imported, Task *task, const PiclLine *line)
{
    if (line->value_count < 1)
        return PICL_TOO_FEW_VALUES;

    int block = (int)line->values[0];
    g_autofree char *task_name = g_strdup_printf(_("task %d"), block);
    const char *name = block >= 0                        ? task_name
                       : block == BARRIER_BLOCK          ? _("barrier")
                       : block == GLOBAL_OPERATION_BLOCK ? _("global operation")
                                                         : _("broadcast");
    task_add(task, (TraceEvent){line->time, EVENT_ENTER_REGION,
                                trace_add_region_name(imported->trace, name)});
    return NULL;
}

const char *picl_old_read(ImportedTrace *imported, Task *task, const PiclLine *line)
{
    const char *problem = NULL;

    switch (line->type) {
    case PICL_SEND:
        return add_call(imported, task, line, EVENT_SEND, "send0");
    case PICL_RECEIVE:
        return add_call(imported, task, line, EVENT_RECEIVE, "recv0");
    case PICL_RECEIVE_BLOCKING:
        add_plain(imported, task, line->time, EVENT_ENTER, "recv0");
        add_plain(imported, task, line->time, EVENT_BLOCK, "recv0");
        return NULL;
    case PICL_RECEIVE_WAKING:
        add_plain(imported, task, line->time, EVENT_WAKE, NULL);
        problem = add_transfer(imported, task, line, EVENT_RECEIVE, "recv0");
        add_plain(imported, task, line->time, EVENT_LEAVE, NULL);
        return problem;
    case PICL_SYNC:
        add_plain(imported, task, line->time, EVENT_ENTER, "sync0");
        add_plain(imported, task, line->time, EVENT_LEAVE, NULL);
        return NULL;
    case PICL_COMPUTATION_STATISTICS:
        return read_statistics(imported, task, line);
    case PICL_BLOCK_BEGIN:
        return begin_block(imported, task, line);
    case PICL_BLOCK_END:
        add_plain(imported, task, line->time, EVENT_LEAVE_REGION, NULL);
        return NULL;
    default:
        task->has_ended |= line->type == PICL_CLOSE || line->type == PICL_TRACE_EXIT;
        add_plain(imported, task, line->time, EVENT_PRESENT, NULL);
        return NULL;
    }
}
