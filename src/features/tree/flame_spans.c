#include "features/tree/flame_spans.h"

typedef struct {
    CallTree *tree;
    double from;
    double to;
    double narrowest;
    GArray *spans;
} Layout;

static void add_children(Layout *layout, NodeId parent, double start)
{
    Children children = call_tree_children(layout->tree, parent);

    for (guint i = 0; i < children.count && start < layout->to; i++) {
        const CallNode *node = call_tree_node(layout->tree, children.ids[i]);
        FlameSpan span = {children.ids[i], node->depth, start, start + (double)node->total.weight};
        if (span.end - span.start < layout->narrowest)
            return;

        if (span.end > layout->from)
            g_array_append_val(layout->spans, span);
        start = span.end;
    }
}

GArray *flame_spans_new(CallTree *tree, double from, double to, double narrowest)
{
    Layout layout = {tree, from, to, narrowest, g_array_new(FALSE, FALSE, sizeof(FlameSpan))};

    add_children(&layout, CALL_TREE_ROOT, 0);
    for (guint i = 0; i < layout.spans->len; i++) {
        FlameSpan span = g_array_index(layout.spans, FlameSpan, i);
        add_children(&layout, span.node, span.start);
    }
    return layout.spans;
}
