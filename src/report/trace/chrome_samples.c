/* A thread's samples as a flame chart: a function's slice lasts while it stays on the stack. */

#include "analysis/trace/merge.h"
#include "report/trace/chrome_events.h"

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
    return code_function(flames->chrome->analysis->code, function)->name;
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

/* FALSE if the filter leaves the stack out. */
static gboolean list_functions(const Flames *flames, StackId stack)
{
    const Analysis *analysis = flames->chrome->analysis;
    const Code *code = analysis->code;
    gboolean is_within = analysis->filter->within == NULL;
    g_array_set_size(flames->latest, 0);

    for (; stack != NO_ID; stack = code_stack(code, stack)->parent) {
        LocationId location = code_stack(code, stack)->location;
        for (guint depth = 0; depth < code_location(code, location)->site_count; depth++) {
            FunctionId function = code_site(code, location, depth)->function;
            is_within =
                is_within || filter_names_function(analysis->filter, code_function(code, function));
            g_array_append_val(flames->latest, function);
        }
    }
    return is_within;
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
    const Analysis *analysis = flames->chrome->analysis;
    const Event *event = profile_event(analysis->profile, analysis->event);
    g_autofree guint *next = g_new0(guint, thread->series->len);
    g_autoptr(Merge) merge = merge_new();

    for (guint i = 0; i < thread->series->len; i++) {
        const SampleSeries *series = thread->series->pdata[i];
        if (series->event == analysis->event && series_length(series) > 0)
            merge_add(merge, i, series_sample(series, 0).time);
    }
    for (MergeHead head; merge_peek(merge, &head);) {
        const SampleSeries *series = thread->series->pdata[head.source];
        Sample sample = series_sample(series, next[head.source]++);
        gboolean is_last = next[head.source] == series_length(series);
        merge_advance(merge, is_last ? INFINITY : series_sample(series, next[head.source]).time);

        double time = process->start + sample.time;
        double weight = (double)series->period * sample.hits / event->steps_per_unit;
        if (time < analysis->from || time > analysis->to)
            continue;
        if (list_functions(flames, sample.stack))
            add_sample(flames, time, event->unit == UNIT_SECONDS ? weight : COUNTER_SAMPLE_SECONDS);
        else
            close_down_to(flames, 0);
    }
    close_down_to(flames, 0);
}

void chrome_write_samples(Chrome *chrome, guint process_index)
{
    const Analysis *analysis = chrome->analysis;
    const Process *process = profile_process(analysis->profile, process_index);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(FunctionId));
    g_autoptr(GArray) latest = g_array_new(FALSE, FALSE, sizeof(FunctionId));

    for (guint i = 0; analysis->event != NO_ID && i < process->threads->len; i++) {
        const Thread *thread = g_ptr_array_index(process->threads, i);
        if (thread->series->len == 0 || !filter_keeps_thread(analysis->filter, thread))
            continue;

        g_autofree char *name =
            g_strdup_printf(_("%s (thread %u), samples"), thread->name, thread->tid);
        Flames flames = {chrome, chrome_add_track(chrome, process_index, name), open, latest,
                         fmax(analysis->from, process->start)};
        write_thread(&flames, process, thread);
    }
}
