#include "query/flat.h"

#include "model/order.h"

typedef struct {
    const CallTree *tree;
    FunctionCost *by_function;
    guint *open_calls; /* By function. */
} Summing;

typedef struct {
    const Code *code;
    const Flat *flat;
} Sorting;

/* A function's total grows only at its outermost call. */
static void add_node(NodeId id, gboolean is_entering, gpointer data)
{
    const Summing *summing = data;
    const CallNode *node = call_tree_node(summing->tree, id);
    if (!is_entering) {
        summing->open_calls[node->function]--;
        return;
    }

    FunctionCost *cost = &summing->by_function[node->function];
    cost_add(&cost->self, node->self);
    if (summing->open_calls[node->function]++ == 0)
        cost_add(&cost->total, node->total);
}

static int compare_functions(gconstpointer first, gconstpointer second, gpointer data)
{
    const Sorting *sorting = data;
    FunctionId first_id = *(const FunctionId *)first;
    FunctionId second_id = *(const FunctionId *)second;
    const FunctionCost *a = &sorting->flat->by_function[first_id];
    const FunctionCost *b = &sorting->flat->by_function[second_id];

    if (a->self.weight != b->self.weight)
        return ORDER_DESCENDING(a->self.weight, b->self.weight);
    if (a->total.weight != b->total.weight)
        return ORDER_DESCENDING(a->total.weight, b->total.weight);
    return code_compare_functions(sorting->code, first_id, second_id);
}

static void rank_functions(Flat *flat, const Code *code)
{
    for (FunctionId id = 0; id < code->functions->len; id++) {
        flat->by_function[id].position = NO_ID;
        if (!cost_is_nothing(flat->by_function[id].total))
            g_array_append_val(flat->functions, id);
    }
    g_array_sort_with_data(flat->functions, compare_functions, &(Sorting){code, flat});

    guint64 running_weight = 0;
    for (guint i = 0; i < flat->functions->len; i++) {
        FunctionCost *cost = &flat->by_function[flat_function(flat, i)];
        running_weight += cost->self.weight;
        cost->running_weight = running_weight;
        cost->position = i;
    }
}

static int compare_sites(gconstpointer first, gconstpointer second, gpointer data)
{
    const Flat *flat = data;
    const Site *a = &((const LineCost *)first)->site;
    const Site *b = &((const LineCost *)second)->site;

    if (a->function != b->function)
        return ORDER_ASCENDING(flat->by_function[a->function].position,
                               flat->by_function[b->function].position);
    return a->file != b->file ? strcmp(a->file, b->file) : ORDER_ASCENDING(a->line, b->line);
}

static int compare_line_costs(gconstpointer first, gconstpointer second)
{
    return ORDER_DESCENDING(((const LineCost *)first)->self.weight,
                            ((const LineCost *)second)->self.weight);
}

static void sum_lines(Flat *flat, const Code *code, const Costs *costs)
{
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(LineCost));
    for (FrameId id = 0; id < code->frames->len; id++) {
        LineCost part = {*code_site(code, id, 0), costs->by_frame[id]};
        if (!cost_is_nothing(part.self) && part.site.file != NULL)
            g_array_append_val(parts, part);
    }
    g_array_sort_with_data(parts, compare_sites, flat);

    for (guint i = 0; i < parts->len; i++) {
        const LineCost *part = &g_array_index(parts, LineCost, i);
        if (i == 0 || compare_sites(part - 1, part, flat) != 0)
            g_array_append_vals(flat->lines, part, 1);
        else
            cost_add(&g_array_index(flat->lines, LineCost, flat->lines->len - 1).self, part->self);
    }

    /* The sort is stable, so ties keep the order above. */
    g_array_sort(flat->lines, compare_line_costs);
}

static int compare_modules(gconstpointer first, gconstpointer second, gpointer code)
{
    const ModuleCost *a = first;
    const ModuleCost *b = second;

    if (a->self.weight != b->self.weight)
        return ORDER_DESCENDING(a->self.weight, b->self.weight);
    return strcmp(code_module(code, a->module)->name, code_module(code, b->module)->name);
}

static void sum_modules(Flat *flat, const Code *code, const Costs *costs)
{
    g_autofree Cost *by_module = g_new0(Cost, code->modules->len);
    for (FrameId id = 0; id < code->frames->len; id++)
        cost_add(&by_module[code_frame(code, id)->module], costs->by_frame[id]);

    for (ModuleId id = 0; id < code->modules->len; id++) {
        if (!cost_is_nothing(by_module[id]))
            g_array_append_vals(flat->modules, &(ModuleCost){id, by_module[id]}, 1);
    }
    g_array_sort_with_data(flat->modules, compare_modules, (gpointer)code);
}

static Flat *flat_new(const Query *query)
{
    const Code *code = query->code;
    const Costs *costs = query_costs(query);
    Flat *flat = g_new(Flat, 1);
    flat->by_function = g_new0(FunctionCost, code->functions->len);
    flat->functions = g_array_new(FALSE, FALSE, sizeof(FunctionId));
    flat->lines = g_array_new(FALSE, FALSE, sizeof(LineCost));
    flat->modules = g_array_new(FALSE, FALSE, sizeof(ModuleCost));

    g_autofree guint *open_calls = g_new0(guint, code->functions->len);
    call_tree_walk(query_tree(query), add_node,
                   &(Summing){query_tree(query), flat->by_function, open_calls});
    rank_functions(flat, code);
    if (metric_has_lines(query->metric))
        sum_lines(flat, code, costs);
    sum_modules(flat, code, costs);
    return flat;
}

static void flat_free(Flat *flat)
{
    g_free(flat->by_function);
    g_array_unref(flat->functions);
    g_array_unref(flat->lines);
    g_array_unref(flat->modules);
    g_free(flat);
}

QUERY_DEFINE_CACHED(const Flat *, query_flat, flat_new, flat_free)

const LineCost *flat_hottest_line(const Flat *flat, FunctionId function)
{
    for (guint i = 0; i < flat->lines->len; i++) {
        const LineCost *line = &g_array_index(flat->lines, LineCost, i);
        if (line->site.function == function)
            return line;
    }
    return NULL;
}
