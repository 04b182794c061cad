#include "formats/trace/script.h"

#include "formats/trace/player.h"
#include "model/error.h"
#include "model/order.h"

#include <glib/gi18n.h>
#include <math.h>

/* A clock that shows more than three years counts from 1970. */
#define EARLIEST_DATE_SECONDS 1e8

static void task_free(gpointer data)
{
    Task *task = data;
    g_clear_pointer(&task->cues, g_array_unref);
    g_array_unref(task->totals);
    g_free(task);
}

Script *script_new(const Input *input, Profile *profile)
{
    Script *script = g_new0(Script, 1);
    script->input = input;
    script->profile = profile;
    script->trace = profile->trace;
    script->tasks = g_ptr_array_new_with_free_func(task_free);
    script->task_ids = id_map_new();
    script->lanes_before = profile->trace->lanes->len;
    return script;
}

void script_free(Script *script)
{
    g_ptr_array_unref(script->tasks);
    id_map_free(script->task_ids);
    g_free(script->problem);
    g_free(script);
}

Task *script_task(Script *script, guint64 key, Address address, gboolean is_rank)
{
    guint32 index = id_map_get(script->task_ids, key);
    if (index != NO_ID)
        return g_ptr_array_index(script->tasks, index);
    if (script->lanes_before + script->tasks->len >= TRACE_MOST_LANES)
        return NULL;

    Task *task = g_new(Task, 1);
    *task = (Task){
        .address = address,
        .is_rank = is_rank,
        .pid = (guint32)address, /* A PVM daemon's is negative, so pids are shown as signed. */
        .name = "",
        .host = "",
        .exit_status = UNKNOWN_EXIT_STATUS,
        .cues = g_array_new(FALSE, FALSE, sizeof(Cue)),
        .totals = g_array_new(FALSE, FALSE, sizeof(CallTotal)),
    };
    id_map_set(script->task_ids, key, script->tasks->len);
    g_ptr_array_add(script->tasks, task);
    return task;
}

gboolean script_is_time(double seconds)
{
    return fabs(seconds) < TRACE_LATEST_SECONDS;
}

void task_add(Task *task, Cue cue)
{
    g_array_append_val(task->cues, cue);
}

Cue cue_with_size(Cue cue, gint64 bytes)
{
    cue.has_size = bytes >= 0;
    cue.bytes = MAX(bytes, 0);
    return cue;
}

static int compare_cues(gconstpointer first, gconstpointer second)
{
    return ORDER_ASCENDING(((const Cue *)first)->time, ((const Cue *)second)->time);
}

/* GLib's sort is stable, which keeps in order what happened within one tick of the clock. */
static void sort_cues(GArray *cues)
{
    for (guint i = 1; i < cues->len; i++) {
        if (compare_cues(&g_array_index(cues, Cue, i - 1), &g_array_index(cues, Cue, i)) > 0) {
            g_array_sort(cues, compare_cues);
            return;
        }
    }
}

static Process *make_process(const Script *script, const Task *task, double first_time)
{
    /* The last part of the key is of no other use here, and keeps every task apart. */
    ProcessKey key = {task->host, task->pid, script->profile->processes->len};
    Process *process = profile_add_process(script->profile, &key);

    if (script->origin_unix != 0 || first_time < 0 || first_time > EARLIEST_DATE_SECONDS)
        process->start_unix = script->origin_unix + (gint64)floor(first_time * G_USEC_PER_SEC);
    process->run_id = (guint64)script->origin_unix;
    process->rank = task->is_rank ? task->address : NO_RANK;
    process->parent_pid = task->parent_pid;
    process->executable = process->command = task->name;
    process->is_complete = task->has_ended;
    process->exit_status = task->exit_status;
    process_note_usage(process, task->user_seconds, task->system_seconds, 0);
    return process;
}

void script_play(Script *script, Task *task)
{
    g_autoptr(GArray) cues = g_steal_pointer(&task->cues);
    if (cues == NULL || cues->len == 0)
        return;

    sort_cues(cues);
    task->process = task->main_thread != NULL ? task->main_thread->process : NULL;
    if (task->process == NULL)
        task->process = make_process(script, task, g_array_index(cues, Cue, 0).time);

    Lane *lane = trace_add_lane(script->trace, task->process, task->address, task->tid);
    if (lane == NULL)
        return;

    double start = (double)(task->process->start_unix - script->origin_unix) / G_USEC_PER_SEC;
    player_play(lane, cues, start);
    g_array_append_vals(lane->totals, task->totals->data, task->totals->len);
    process_note_time(task->process, lane->end);
}

gboolean script_stop(Script *script, guint line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *printable = text_make_printable(cause);
    if (script->problem == NULL)
        script->problem = line > 0
                              ? g_strdup_printf("%s:%u: %s", script->input->path, line, printable)
                              : g_strdup_printf("%s: %s", script->input->path, printable);
    return FALSE;
}

gboolean script_stop_at_cut(Script *script, guint line)
{
    script->is_cut_off |= script->problem == NULL;
    return script_stop(script, line, _("the file is cut off"));
}

gboolean script_goes_on(const Script *script)
{
    return script->problem == NULL && !g_cancellable_is_cancelled(script->input->cancellable);
}

gboolean script_finish(Script *script, GError **error)
{
    for (guint i = 0; i < script->tasks->len; i++)
        script_play(script, g_ptr_array_index(script->tasks, i));

    if (script->trace->lanes->len == script->lanes_before) {
        script_stop(script, 0, _("the trace holds no events"));
        return vprof_fail(error, VPROF_ERROR_INPUT, "%s", script->problem);
    }
    if (script->problem != NULL)
        profile_warn(script->profile, script->is_cut_off ? "cut-off" : "damaged",
                     _("%s; what comes before was loaded"), script->problem);
    return TRUE;
}
