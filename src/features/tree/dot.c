#include "features/tree/dot.h"

#include "features/tree/call_graph.h"
#include "model/abbreviation.h"
#include "present/charts/theme.h"

enum {
    /* graphviz refuses a string of more than 16 KiB. */
    LONGEST_NAME = 200,
};

#define THICKEST_ARROW 6.0

/* In a label, graphviz takes a backslash for an escape and an ampersand for an entity. */
static void append_escaped(GString *output, const char *text)
{
    for (; *text != '\0'; text++) {
        if (*text == '"' || *text == '\\')
            g_string_append_c(output, '\\');
        if (*text == '&')
            g_string_append(output, "&amp;");
        else
            g_string_append_c(output, *text);
    }
}

static void append_colour(GString *output, const char *attribute, Colour colour)
{
    g_string_append_printf(output, ", %s=\"#%02x%02x%02x\"", attribute, (guint)(colour.red * 255),
                           (guint)(colour.green * 255), (guint)(colour.blue * 255));
}

/* Numbers are written apart from the locale, which the window's labels are not. */
static void append_share(GString *output, const Query *query, Cost cost)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(output,
                    g_ascii_formatd(text, sizeof text, "%.1f", 100 * query_share(query, cost)));
    g_string_append_c(output, '%');
}

static void append_calls(GString *output, guint64 calls)
{
    if (calls > 0)
        g_string_append_printf(output, "\\n%" G_GUINT64_FORMAT "×", calls);
}

static void append_node(GString *output, const Query *query, const GraphNode *node, guint position)
{
    g_autofree char *name =
        abbreviate_to(code_function(query->code, node->function)->name, LONGEST_NAME);
    ColourIndex index = query_function_colour(query, node->function);
    Colour fill = index != COLOUR_OTHER ? theme_series(&theme_light, index) : theme_light.panel;

    g_string_append_printf(output, "  n%u [label=\"", position);
    append_escaped(output, name);
    g_string_append(output, "\\n");
    append_share(output, query, node->total);
    g_string_append(output, " (self ");
    append_share(output, query, node->self);
    g_string_append_c(output, ')');
    append_calls(output, node->calls);
    g_string_append_c(output, '"');
    append_colour(output, "fillcolor", fill);
    append_colour(output, "fontcolor", colour_for_text_on(fill));
    g_string_append(output, "];\n");
}

static void append_edge(GString *output, const Query *query, const GraphEdge *edge)
{
    char width[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(width, sizeof width, "%.2f",
                    1 + (THICKEST_ARROW - 1) * query_share(query, edge->cost));

    g_string_append_printf(output, "  n%u -> n%u [label=\" ", edge->caller, edge->callee);
    append_share(output, query, edge->cost);
    append_calls(output, edge->calls);
    g_string_append_printf(output, "\", penwidth=%s%s];\n", width,
                           edge->is_indirect ? ", style=dashed" : "");
}

void dot_render(const Query *query, double threshold, GString *output)
{
    g_autoptr(CallGraph) graph = call_graph_new(query, threshold, NO_ID);

    g_string_append(output, "digraph calls {\n"
                            "  node [shape=box, style=\"filled,rounded\", fontname=sans];\n"
                            "  edge [fontname=sans];\n");
    for (guint i = 0; i < graph->nodes->len; i++)
        append_node(output, query, call_graph_node(graph, i), i);
    for (guint i = 0; i < graph->edges->len; i++)
        append_edge(output, query, call_graph_edge(graph, i));
    g_string_append(output, "}\n");
}
