#include "analysis/costs.h"

static void add_thread(Costs *costs, const Thread *thread, EventId event, double from, double to)
{
    for (guint i = 0; i < thread->series->len; i++) {
        const SampleSeries *series = g_ptr_array_index(thread->series, i);
        if (series->event != event)
            continue;

        for (guint j = 0; j < series->samples->len; j++) {
            const Sample *sample = &g_array_index(series->samples, Sample, j);
            if (sample->time >= from && sample->time < to)
                cost_add(&costs->by_stack[sample->stack],
                         (Cost){sample->hits * series->period, sample->hits});
        }
    }
}

static void add_process(Costs *costs, const Process *process, const Filter *filter, EventId event)
{
    for (guint i = 0; i < process->threads->len; i++) {
        const Thread *thread = g_ptr_array_index(process->threads, i);
        if (filter_keeps_thread(filter, thread))
            add_thread(costs, thread, event, filter->from - process->start,
                       filter->to - process->start);
    }
}

static gboolean is_in_named_function(const Code *code, LocationId location, const Filter *filter)
{
    for (guint depth = 0; depth < code_location(code, location)->site_count; depth++) {
        FunctionId function = code_site(code, location, depth)->function;
        if (filter_names_function(filter, code_function(code, function)))
            return TRUE;
    }
    return FALSE;
}

static void drop_stacks_outside_function(Costs *costs, const Code *code, const Filter *filter)
{
    g_autofree gboolean *is_within = g_new(gboolean, code->stacks->len);

    for (StackId id = 0; id < code->stacks->len; id++) {
        const Stack *stack = code_stack(code, id);
        is_within[id] = (stack->parent != NO_ID && is_within[stack->parent]) ||
                        is_in_named_function(code, stack->location, filter);
        if (!is_within[id])
            costs->by_stack[id] = (Cost){0};
    }
}

Costs *costs_new(const Profile *profile, const Filter *filter, EventId event)
{
    const Code *code = profile->code;
    Costs *costs = g_new0(Costs, 1);
    costs->by_stack = g_new0(Cost, code->stacks->len);
    costs->by_location = g_new0(Cost, code->locations->len);

    for (guint i = 0; i < profile->processes->len; i++) {
        if (filter_keeps_process(filter, profile_process(profile, i)))
            add_process(costs, profile_process(profile, i), filter, event);
    }
    if (filter->within != NULL)
        drop_stacks_outside_function(costs, code, filter);

    for (StackId id = 0; id < code->stacks->len; id++) {
        cost_add(&costs->by_location[code_stack(code, id)->location], costs->by_stack[id]);
        cost_add(&costs->total, costs->by_stack[id]);
    }
    return costs;
}

void costs_free(Costs *costs)
{
    g_free(costs->by_stack);
    g_free(costs->by_location);
    g_free(costs);
}
