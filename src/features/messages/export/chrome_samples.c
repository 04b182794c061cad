/* A thread's samples as a flame chart: a function's slice lasts while it stays on the stack. */

#include "features/messages/export/chrome_events.h"
#include "model/sample_merge.h"

#include <glib/gi18n.h>
#include <math.h>

/* Timers fire on the kernel's ticks, so samples of steady work are not evenly spaced. */
#define STEADY_SLACK 2.5

/* A sample of a counter has no length of its own. */
#define COUNTER_SAMPLE_SECONDS 1e-3

typedef struct {
    Chrome *chrome;
    Track track;
    GArray *open;   /* FunctionIds, outermost first. */
    GArray *latest; /* Those of the sample at hand, innermost first. */
    double reached;
} Flames;

static const char *name_of(const Flames *flames, FunctionId function)
{
    return code_function(flames->chrome->query->code, function)->name;
}

static void close_down_to(Flames *flames, guint depth)
{
    for (; flames->open->len > depth; g_array_set_size(flames->open, flames->open->len - 1)) {
        FunctionId function = g_array_index(flames->open, FunctionId, flames->open->len - 1);
        chrome_begin_event(flames->chrome, 'E', flames->track, name_of(flames, function),
                           flames->reached);
        fputs(",\"cat\":\"sample\"}", flames->chrome->output);
    }
}

static void list_functions(const Flames *flames, StackId stack)
{
    const Code *code = flames->chrome->query->code;

    g_array_set_size(flames->latest, 0);
    for (; stack != NO_ID; stack = code_stack(code, stack)->parent) {
        FrameId frame = code_stack(code, stack)->frame;
        for (guint depth = 0; depth < code_site_count(code, frame); depth++)
            g_array_append_vals(flames->latest, &code_site(code, frame, depth)->function, 1);
    }
}

static FunctionId latest_at_depth(const Flames *flames, guint depth)
{
    return g_array_index(flames->latest, FunctionId, flames->latest->len - 1 - depth);
}

static void add_sample(Flames *flames, double time, double length)
{
    gboolean is_steady = flames->open->len > 0 && time - flames->reached <= STEADY_SLACK * length;
    guint depth = 0;
    while (is_steady && depth < MIN(flames->open->len, flames->latest->len) &&
           g_array_index(flames->open, FunctionId, depth) == latest_at_depth(flames, depth))
        depth++;
    close_down_to(flames, depth);

    double from = is_steady ? flames->reached : fmax(time - length, flames->reached);
    for (; depth < flames->latest->len; depth++) {
        FunctionId function = latest_at_depth(flames, depth);
        g_array_append_val(flames->open, function);
        chrome_begin_event(flames->chrome, 'B', flames->track, name_of(flames, function), from);
        fputs(",\"cat\":\"sample\"}", flames->chrome->output);
    }
    flames->reached = fmax(time, flames->reached);
}

/* Where the period varies, a thread has a series for each. */
static void write_thread(Flames *flames, const Process *process, const Thread *thread)
{
    const Query *query = flames->chrome->query;
    g_autoptr(SampleMerge) merge = sample_merge_new();

    for (guint i = 0; i < thread->series->len; i++) {
        if (((const Series *)thread->series->pdata[i])->metric == query->metric)
            sample_merge_add(merge, thread->series->pdata[i]);
    }

    for (Sample sample; sample_merge_next(merge, &sample);) {
        double time = process->start + sample.time;
        double amount = (double)sample.value / query->metric->steps_per_unit;
        if (time < query->from || time > query->to || amount < 0)
            continue;

        if (query->shown_stacks[sample.stack] == NO_ID) {
            close_down_to(flames, 0);
            continue;
        }
        list_functions(flames, query->shown_stacks[sample.stack]);
        add_sample(flames, time,
                   query_unit(query) == UNIT_SECONDS ? amount : COUNTER_SAMPLE_SECONDS);
    }
    close_down_to(flames, 0);
}

void chrome_write_samples(Chrome *chrome, guint process_index)
{
    const Query *query = chrome->query;
    const Process *process = profile_process(query->profile, process_index);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(FunctionId));
    g_autoptr(GArray) latest = g_array_new(FALSE, FALSE, sizeof(FunctionId));

    for (guint i = 0; metric_has_lines(query->metric) && i < process->threads->len; i++) {
        const Thread *thread = g_ptr_array_index(process->threads, i);
        if (thread->series->len == 0 || !filter_keeps_thread(query->filter, thread))
            continue;

        g_autofree char *name =
            g_strdup_printf(_("%s (thread %u), samples"), thread->name, thread->tid);
        Flames flames = {chrome, chrome_add_track(chrome, process_index, name), open, latest,
                         fmax(query->from, process->start)};
        write_thread(&flames, process, thread);
    }
}
