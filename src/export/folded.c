#include "export/folded.h"

typedef struct {
    NodeId node;
    gsize callers_length; /* Of the text that comes before its name. */
} Visit;

static gboolean hits_weigh_alike(const CallTree *tree)
{
    Cost total = call_tree_node(tree, CALL_TREE_ROOT)->total;
    guint64 period = total.weight / MAX(total.hits, 1);

    for (NodeId id = 0; id < call_tree_node_count(tree); id++) {
        Cost self = call_tree_node(tree, id)->self;
        if (self.weight != self.hits * period)
            return FALSE;
    }
    return TRUE;
}

/* Times are in whole steps, since many tools take no decimals. */
static void add_amount(GString *output, const Query *query, Cost cost)
{
    const Metric *metric = query->metric;
    guint64 steps = metric->unit == UNIT_SECONDS ? 1 : (guint64)metric->steps_per_unit;
    char number[G_ASCII_DTOSTR_BUF_SIZE];

    if (cost.weight % steps == 0)
        g_string_append_printf(output, "%" G_GUINT64_FORMAT, cost.weight / steps);
    else
        g_string_append(output,
                        g_ascii_formatd(number, sizeof number, "%.15g", query_amount(query, cost)));
}

/* A name can neither hold the separator nor, at the start of a line, make it a comment. */
static void add_name(GString *stack, const char *name)
{
    gsize start = stack->len;
    g_string_append(stack, name);
    g_strdelimit(stack->str + start, ";", ':');
    if (stack->str[0] == '#')
        stack->str[0] = '_';
}

static void push_children(GArray *pending, CallTree *tree, NodeId parent, gsize callers_length)
{
    Children children = call_tree_children(tree, parent);
    for (guint i = children.count; i-- > 0;)
        g_array_append_vals(pending, &(Visit){children.ids[i], callers_length}, 1);
}

void folded_render(const Query *query, GString *output)
{
    CallTree *tree = query_tree(query);
    gboolean counts_hits = metric_is_of_processor(query->metric) && hits_weigh_alike(tree);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_autoptr(GString) stack = g_string_new(NULL);

    for (push_children(pending, tree, CALL_TREE_ROOT, 0); pending->len > 0;) {
        Visit visit = g_array_index(pending, Visit, pending->len - 1);
        CallNode node = *call_tree_node(tree, visit.node);
        g_array_set_size(pending, pending->len - 1);
        g_string_truncate(stack, visit.callers_length);
        add_name(stack, code_function(query->code, node.function)->name);

        if (node.self.weight > 0) {
            g_string_append_printf(output, "%s ", stack->str);
            if (counts_hits)
                g_string_append_printf(output, "%" G_GUINT64_FORMAT, node.self.hits);
            else
                add_amount(output, query, node.self);
            g_string_append_c(output, '\n');
        }
        g_string_append_c(stack, ';');
        push_children(pending, tree, visit.node, stack->len);
    }
}
