#include "import/trace/imported_trace.h"

#include "import/trace/lane_builder.h"
#include "model/error.h"
#include "model/order.h"

#include <glib/gi18n.h>
#include <math.h>

/* A clock that shows more than three years counts from 1970. */
#define EARLIEST_DATE_SECONDS 1e8

static void task_free(gpointer data)
{
    Task *task = data;
    g_clear_pointer(&task->events, g_array_unref);
    g_array_unref(task->totals);
    g_free(task);
}

ImportedTrace *imported_trace_new(const Input *input, Profile *profile)
{
    ImportedTrace *imported = g_new0(ImportedTrace, 1);
    imported->input = input;
    imported->profile = profile;
    imported->trace = profile->trace;
    imported->tasks = g_ptr_array_new_with_free_func(task_free);
    imported->task_ids = id_map_new();
    imported->lanes_before = profile->trace->lanes->len;
    return imported;
}

void imported_trace_free(ImportedTrace *imported)
{
    g_ptr_array_unref(imported->tasks);
    id_map_free(imported->task_ids);
    g_free(imported->problem);
    g_free(imported);
}

Task *imported_trace_task(ImportedTrace *imported, guint64 key, Address address, gboolean is_rank)
{
    guint32 index = id_map_get(imported->task_ids, key);
    if (index != NO_ID)
        return g_ptr_array_index(imported->tasks, index);
    if (imported->lanes_before + imported->tasks->len >= TRACE_MOST_LANES)
        return NULL;

    Task *task = g_new(Task, 1);
    *task = (Task){
        .address = address,
        .is_rank = is_rank,
        .pid = (guint32)address, /* A PVM daemon's is negative, so pids are shown as signed. */
        .name = "",
        .host = "",
        .exit_status = UNKNOWN_EXIT_STATUS,
        .events = g_array_new(FALSE, FALSE, sizeof(TraceEvent)),
        .totals = g_array_new(FALSE, FALSE, sizeof(CallTotal)),
    };
    id_map_set(imported->task_ids, key, imported->tasks->len);
    g_ptr_array_add(imported->tasks, task);
    return task;
}

gboolean imported_trace_is_time(double seconds)
{
    return fabs(seconds) < TRACE_LATEST_SECONDS;
}

void task_add(Task *task, TraceEvent event)
{
    g_array_append_val(task->events, event);
}

TraceEvent event_with_size(TraceEvent event, gint64 bytes)
{
    event.has_size = bytes >= 0;
    event.bytes = MAX(bytes, 0);
    return event;
}

static int compare_events(gconstpointer first, gconstpointer second)
{
    return ORDER_ASCENDING(((const TraceEvent *)first)->time, ((const TraceEvent *)second)->time);
}

/* GLib's sort is stable, which keeps in order what happened within one tick of the clock. */
static void sort_events(GArray *events)
{
    for (guint i = 1; i < events->len; i++) {
        if (compare_events(&g_array_index(events, TraceEvent, i - 1),
                           &g_array_index(events, TraceEvent, i)) > 0) {
            g_array_sort(events, compare_events);
            return;
        }
    }
}

static Process *make_process(const ImportedTrace *imported, const Task *task, double first_time)
{
    /* The last part of the key is of no other use here, and keeps every task apart. */
    ProcessKey key = {task->host, task->pid, imported->profile->processes->len};
    Process *process = profile_add_process(imported->profile, &key);

    if (imported->origin_unix != 0 || first_time < 0 || first_time > EARLIEST_DATE_SECONDS)
        process->start_unix = imported->origin_unix + (gint64)floor(first_time * G_USEC_PER_SEC);
    process->run_id = (guint64)imported->origin_unix;
    process->rank = task->is_rank ? task->address : NO_RANK;
    process->parent_pid = task->parent_pid;
    process->executable = process->command = task->name;
    process->is_complete = task->has_ended;
    process->exit_status = task->exit_status;
    process_note_usage(process, task->user_seconds, task->system_seconds, 0);
    return process;
}

void imported_trace_build_lane(ImportedTrace *imported, Task *task)
{
    g_autoptr(GArray) events = g_steal_pointer(&task->events);
    if (events == NULL || events->len == 0)
        return;

    sort_events(events);
    task->process = task->main_thread != NULL ? task->main_thread->process : NULL;
    if (task->process == NULL)
        task->process = make_process(imported, task, g_array_index(events, TraceEvent, 0).time);

    Lane *lane = trace_add_lane(imported->trace, task->process, task->address, task->tid);
    if (lane == NULL)
        return;

    double start = (double)(task->process->start_unix - imported->origin_unix) / G_USEC_PER_SEC;
    lane_build(lane, events, start);
    g_array_append_vals(lane->totals, task->totals->data, task->totals->len);
    process_note_time(task->process, lane->end);
}

gboolean imported_trace_stop(ImportedTrace *imported, guint line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *printable = text_make_printable(cause);
    if (imported->problem == NULL)
        imported->problem =
            line > 0 ? g_strdup_printf("%s:%u: %s", imported->input->path, line, printable)
                     : g_strdup_printf("%s: %s", imported->input->path, printable);
    return FALSE;
}

gboolean imported_trace_stop_at_cut(ImportedTrace *imported, guint line)
{
    imported->is_cut_off |= imported->problem == NULL;
    return imported_trace_stop(imported, line, _("the file is cut off"));
}

gboolean imported_trace_goes_on(const ImportedTrace *imported)
{
    return imported->problem == NULL && !g_cancellable_is_cancelled(imported->input->cancellable);
}

gboolean imported_trace_finish(ImportedTrace *imported, GError **error)
{
    for (guint i = 0; i < imported->tasks->len; i++)
        imported_trace_build_lane(imported, g_ptr_array_index(imported->tasks, i));

    if (imported->trace->lanes->len == imported->lanes_before) {
        imported_trace_stop(imported, 0, _("the trace holds no events"));
        return vprof_fail(error, VPROF_ERROR_INPUT, "%s", imported->problem);
    }
    if (imported->problem != NULL)
        profile_warn(imported->profile, imported->is_cut_off ? "cut-off" : "damaged",
                     _("%s; what comes before was loaded"), imported->problem);
    return TRUE;
}
