/* The events of PICL's first format. A call is one record at one moment; its length follows from
 * the statistics around it, which sum up the time spent in the library. */

#include "formats/trace/picl_line.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    BARRIER_BLOCK = -1,
    GLOBAL_OPERATION_BLOCK = -4,
    MOST_CUES_OF_A_CALL = 5,
};

static const char *add_transfer(Script *script, Task *task, const PiclLine *line, CueKind kind,
                                const char *call)
{
    if (line->value_count < 3)
        return PICL_TOO_FEW_VALUES;

    Cue cue = {line->time,
               kind,
               trace_add_call_name(script->trace, call),
               (Address)line->values[0],
               (gint32)line->values[1],
               trace_add_context(script->trace, 0)};
    task_add(task, cue_with_size(cue, line->values[2]));
    return NULL;
}

static void add_plain(Script *script, Task *task, double time, CueKind kind, const char *call)
{
    task_add(task, (Cue){time, kind, call != NULL ? trace_add_call_name(script->trace, call) : 0});
}

static const char *add_call(Script *script, Task *task, const PiclLine *line, CueKind kind,
                            const char *call)
{
    add_plain(script, task, line->time, CUE_ENTER, call);
    const char *problem = add_transfer(script, task, line, kind, call);
    add_plain(script, task, line->time, CUE_LEAVE, NULL);
    return problem;
}

/* NULL unless exactly one call has been made since the cue at `first`. */
static Cue *only_call_since(const Task *task, guint first)
{
    guint count = task->cues->len - first;
    Cue *cues = &g_array_index(task->cues, Cue, first);
    if (count < 2 || count > MOST_CUES_OF_A_CALL || cues[count - 1].kind != CUE_LEAVE)
        return NULL;

    for (guint i = 1; i < count; i++) {
        if (cues[i].kind == CUE_ENTER)
            return NULL;
    }
    return cues[0].kind == CUE_ENTER ? cues : NULL;
}

/* The task's `pending` holds the statistics before: their time, their sum in microseconds as
 * `bytes`, and as `request` the number of cues up to them. */
static const char *read_statistics(Script *script, Task *task, const PiclLine *line)
{
    if (line->value_count < 2)
        return PICL_TOO_FEW_VALUES;

    const gint64 *sum = &line->values[line->value_count >= 4 ? 2 : 0];
    double microseconds = fmax((double)sum[0] * G_USEC_PER_SEC + (double)sum[1], 0);
    double added = (microseconds - (double)task->pending.bytes) / G_USEC_PER_SEC;
    double start = fmax(line->time - added, task->pending.time);
    Cue *call = task->pending.has_request ? only_call_since(task, task->pending.request) : NULL;

    if (call != NULL && added > 0) {
        call->time = fmin(call->time, start);
        Cue *leave = &g_array_index(task->cues, Cue, task->cues->len - 1);
        leave->time = fmax(leave->time, line->time);
    } else if (task->pending.has_request && task->pending.request == task->cues->len && added > 0) {
        add_plain(script, task, start, CUE_ENTER, "library");
        add_plain(script, task, line->time, CUE_LEAVE, NULL);
    }

    add_plain(script, task, line->time, CUE_PRESENT, NULL);
    task->pending = (Cue){line->time, .bytes = (guint64)fmin(microseconds, 0x1p62),
                          .has_request = TRUE, .request = task->cues->len};
    return NULL;
}

/* The library's own blocks hold the sends and receives that they are made of. */
static const char *begin_block(Script *script, Task *task, const PiclLine *line)
{
    if (line->value_count < 1)
        return PICL_TOO_FEW_VALUES;

    int block = (int)line->values[0];
    g_autofree char *task_name = g_strdup_printf(_("task %d"), block);
    const char *name = block >= 0                        ? task_name
                       : block == BARRIER_BLOCK          ? _("barrier")
                       : block == GLOBAL_OPERATION_BLOCK ? _("global operation")
                                                         : _("broadcast");
    task_add(task, (Cue){line->time, CUE_ENTER_REGION, trace_add_region_name(script->trace, name)});
    return NULL;
}

const char *picl_old_read(Script *script, Task *task, const PiclLine *line)
{
    const char *problem = NULL;

    switch (line->type) {
    case PICL_SEND:
        return add_call(script, task, line, CUE_SEND, "send0");
    case PICL_RECEIVE:
        return add_call(script, task, line, CUE_RECEIVE, "recv0");
    case PICL_RECEIVE_BLOCKING:
        add_plain(script, task, line->time, CUE_ENTER, "recv0");
        add_plain(script, task, line->time, CUE_BLOCK, "recv0");
        return NULL;
    case PICL_RECEIVE_WAKING:
        add_plain(script, task, line->time, CUE_WAKE, NULL);
        problem = add_transfer(script, task, line, CUE_RECEIVE, "recv0");
        add_plain(script, task, line->time, CUE_LEAVE, NULL);
        return problem;
    case PICL_SYNC:
        add_plain(script, task, line->time, CUE_ENTER, "sync0");
        add_plain(script, task, line->time, CUE_LEAVE, NULL);
        return NULL;
    case PICL_COMPUTATION_STATISTICS:
        return read_statistics(script, task, line);
    case PICL_BLOCK_BEGIN:
        return begin_block(script, task, line);
    case PICL_BLOCK_END:
        add_plain(script, task, line->time, CUE_LEAVE_REGION, NULL);
        return NULL;
    default:
        task->has_ended |= line->type == PICL_CLOSE || line->type == PICL_TRACE_EXIT;
        add_plain(script, task, line->time, CUE_PRESENT, NULL);
        return NULL;
    }
}
