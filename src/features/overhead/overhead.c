#include "features/overhead/overhead.h"

#include "features/feature.h"
#include "query/cost_walk.h"
#include "query/transforms/hiding.h"

/* Our entry point for an MPI call has that call's name, and stands for it. */
static gboolean is_the_collectors(const Code *code, const Site *site, gconstpointer unused)
{
    const Module *module = code_module(code, code_function(code, site->function)->module);
    return module->kind == MODULE_COLLECTOR && code_site_category(code, site) != CATEGORY_MPI;
}

static gboolean ends_in_collector(const Code *code, StackId stack)
{
    return is_the_collectors(code, code_outermost_site(code, code_stack(code, stack)->frame), NULL);
}

static gboolean has_collector_frames(const Code *code)
{
    for (FrameId id = 0; id < code->frames->len; id++) {
        if (code_module(code, code_frame(code, id)->module)->kind == MODULE_COLLECTOR)
            return TRUE;
    }
    return FALSE;
}

static inline void add_to_stack(StackId stack, Cost cost, gpointer by_stack)
{
    cost_add(&((Cost *)by_stack)[stack], cost);
}

static Cost *sum_by_stack(const Query *query)
{
    const Code *recorded = query->profile->code;
    Cost *by_stack = g_new0(Cost, query->code->stacks->len + 1);
    if (query->metric == NULL || metric_is_of_heap(query->metric) ||
        !has_collector_frames(recorded))
        return by_stack;

    g_autofree Cost *by_recorded = g_new0(Cost, recorded->stacks->len);
    for (guint i = 0; i < query->processes->len; i++)
        cost_walk(query, query_process(query, i), add_to_stack, by_recorded);

    for (StackId id = 0; id < recorded->stacks->len; id++) {
        if (query->shown_stacks[id] != NO_ID && ends_in_collector(recorded, id))
            cost_add(&by_stack[query->shown_stacks[id]], cost_not_negative(by_recorded[id]));
    }
    return by_stack;
}

QUERY_DEFINE_CACHED(const Cost *, query_overhead_by_stack, sum_by_stack, g_free)

double overhead_share(const Query *query)
{
    const Cost *by_stack = query_overhead_by_stack(query);
    Cost sum = {0};

    for (StackId id = 0; id < query->code->stacks->len; id++)
        cost_add(&sum, by_stack[id]);
    return query_share(query, sum);
}

double overhead_share_in(const Query *query, FunctionId function)
{
    const Cost *by_stack = query_overhead_by_stack(query);
    Cost sum = {0};

    for (StackId id = 0; id < query->code->stacks->len; id++) {
        if (by_stack[id].hits > 0 && code_stack_site(query->code, id)->function == function)
            cost_add(&sum, by_stack[id]);
    }
    return query_share(query, sum);
}

static void hide_collector(const Rewriting *rewriting, StackId *rewritten)
{
    hiding_rewrite(rewriting, is_the_collectors, NULL, rewritten);
}

static const Transform hiding_transform = {hide_collector};

static void prepare(Profile *profile)
{
    if (has_collector_frames(profile->code))
        g_ptr_array_add(profile->runtime_transforms, (gpointer)&hiding_transform);
}

const Feature overhead_feature = {.prepare = prepare};
