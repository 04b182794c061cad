#include "features/tree/tree.h"

#include "features/tree/flame_spans.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 12.0
#define CAPTION_HEIGHT 20.0
#define TALLEST_ROW 24.0
#define LOWEST_NAMED_ROW 13.0
#define THIN_ROW 4.0
#define SHARE_FOR_THIN_ROWS 0.25
#define LOWEST_GOOD_ROW 15.0
#define NARROWEST_NAMED_BOX 44.0
#define WIDEST_PLOT 4000.0

#define UNMATCHED_FADING 0.75

typedef struct {
    Chart chart;
    CallTree *inverted_tree; /* NULL unless it is the one shown. */
    Viewport weights;
    GArray *spans; /* As last drawn. */
    double row_height;
    guint named_rows; /* Those above them are thin, and too low for names. */
    double thin_row_height;
    guint lowest_depth;              /* The rows below it are left out. */
    const FlameColouring *colouring; /* May be NULL. */

    gboolean *matches; /* By function; NULL without a search. */
    Cost matched;      /* Under any match. */
} Flame;

static CallTree *tree_of(const Flame *flame)
{
    return flame->inverted_tree != NULL ? flame->inverted_tree : query_tree(flame->chart.query);
}

static const FlameSpan *span_at(const Flame *flame, guint index)
{
    return &g_array_index(flame->spans, FlameSpan, index);
}

static const CallNode *node_of(const Flame *flame, const FlameSpan *span)
{
    return call_tree_node(tree_of(flame), span->node);
}

/* Of so many rows from the bottom. */
static double height_of_rows(const Flame *flame, guint count)
{
    guint named = MIN(count, flame->named_rows);
    return named * flame->row_height + (count - named) * flame->thin_row_height;
}

static Box box_of(const Flame *flame, const FlameSpan *span)
{
    Box plot = flame->chart.plot;
    double left = round(fmax(viewport_x(&flame->weights, plot, span->start), plot.x));
    double right = round(fmin(viewport_x(&flame->weights, plot, span->end), box_right(plot)));
    guint row = span->depth - flame->lowest_depth;
    double top = height_of_rows(flame, row + 1);
    return (Box){left, box_bottom(plot) - top, right - left, top - height_of_rows(flame, row)};
}

static const FlameSpan *span_under(const Flame *flame, Point point)
{
    for (guint i = 0; i < flame->spans->len; i++) {
        if (box_holds(box_of(flame, span_at(flame, i)), point))
            return span_at(flame, i);
    }
    return NULL;
}

static const FlameSpan *span_pointed_at(const Flame *flame)
{
    return flame->chart.has_pointer ? span_under(flame, flame->chart.pointer) : NULL;
}

static Colour colour_of_function(const Flame *flame, const Theme *theme, FunctionId function)
{
    ColourIndex index = query_function_colour(flame->chart.query, function);
    Colour colour = theme_series(theme, index);
    gboolean is_selected =
        flame->matches != NULL ? flame->matches[function] : function == flame->chart.selected;

    if (index == COLOUR_OTHER)
        return is_selected ? theme->dim_text : colour_blend(colour, theme->background, 0.45);
    return colour_blend(colour, theme->background,
                        is_selected || flame->chart.selected == NO_ID ? 0 : 0.5);
}

static Colour colour_of(const Flame *flame, const Theme *theme, const FlameSpan *span)
{
    FunctionId function = node_of(flame, span)->function;
    Colour colour = flame->colouring != NULL
                        ? flame->colouring->colour(flame->chart.query, theme, span->node)
                        : colour_of_function(flame, theme, function);
    gboolean is_unmatched = flame->matches != NULL && !flame->matches[function];
    return colour_blend(colour, theme->panel, is_unmatched ? UNMATCHED_FADING : 0);
}

static void draw_span(const Flame *flame, Canvas *canvas, const FlameSpan *span,
                      gboolean is_pointed_at)
{
    FunctionId function = node_of(flame, span)->function;
    Colour colour = colour_blend(colour_of(flame, canvas->theme, span), canvas->theme->text,
                                 is_pointed_at ? 0.2 : 0);
    Box box = box_of(flame, span);

    box.width -= box.width > 2 ? 1 : 0;
    box.height -= box.height > 4 ? 1 : 0;
    canvas_fill(canvas, box, colour);

    /* Where the colours say something else, an underline marks the selection. */
    if (function == flame->chart.selected && (flame->colouring != NULL || flame->matches != NULL))
        canvas_fill(canvas, (Box){box.x, box_bottom(box) - 2, box.width, 2}, canvas->theme->text);
    if (box.width < NARROWEST_NAMED_BOX || span->depth - flame->lowest_depth >= flame->named_rows)
        return;

    Colour ink = colour_for_text_on(colour);
    TextStyle style = {
        .size = fmin(SMALL_TEXT_SIZE, box.height - 3), .colour = &ink, .max_width = box.width - 8};
    canvas_text(canvas, (Point){box.x + 4, box.y + box.height / 2},
                code_function(flame->chart.query->code, function)->name, style);
}

/* Where the rows would be too low for names, callers that fill the whole width give way, but for
 * the last. Zooming in so makes room for the deeper calls. Returns the number of rows that are
 * left. */
static guint drop_trunk(Flame *flame, guint row_count)
{
    guint rows_fitting = (guint)(flame->chart.plot.height / LOWEST_GOOD_ROW);
    guint dropped = 0;

    while (row_count - dropped > rows_fitting && dropped + 1 < flame->spans->len &&
           span_at(flame, dropped + 1)->depth == dropped + 1 &&
           span_at(flame, dropped + 1)->end - span_at(flame, dropped + 1)->start >=
               viewport_span(&flame->weights) &&
           (dropped + 2 == flame->spans->len || span_at(flame, dropped + 2)->depth > dropped + 1))
        dropped++;

    flame->lowest_depth = dropped;
    if (dropped > 0)
        g_array_remove_range(flame->spans, 0, dropped);
    return row_count - dropped;
}

static guint count_rows_with_wide_boxes(const Flame *flame)
{
    for (guint i = flame->spans->len; i-- > 0;) {
        if (box_of(flame, span_at(flame, i)).width >= NARROWEST_NAMED_BOX)
            return span_at(flame, i)->depth - flame->lowest_depth + 1;
    }
    return 1;
}

/* One narrow tower must not cost the whole graph its names, so the upper rows may be thin. */
static void divide_height(Flame *flame, guint row_count)
{
    double height = flame->chart.plot.height;
    guint named = row_count;
    double named_height = height;

    if (height / row_count < LOWEST_GOOD_ROW) {
        named = count_rows_with_wide_boxes(flame);
        named_height -= fmin((row_count - named) * THIN_ROW, SHARE_FOR_THIN_ROWS * height);
    }
    if (named_height / named < LOWEST_NAMED_ROW) {
        named_height = (1 - SHARE_FOR_THIN_ROWS) * height;
        named = (guint)(named_height / LOWEST_NAMED_ROW);
    }

    flame->named_rows = named;
    flame->row_height = fmin(floor(named_height / named), TALLEST_ROW);
    flame->thin_row_height =
        fmin((height - named * flame->row_height) / MAX(row_count - named, 1), flame->row_height);
    if (flame->thin_row_height > THIN_ROW)
        flame->thin_row_height = floor(flame->thin_row_height);
}

static void lay_out(Flame *flame)
{
    Box bounds = flame->chart.bounds;
    Box plot = {MARGIN, MARGIN, bounds.width - 2 * MARGIN,
                bounds.height - 2 * MARGIN - CAPTION_HEIGHT};
    flame->chart.plot = plot;

    g_array_unref(flame->spans);
    flame->spans = flame_spans_new(tree_of(flame), flame->weights.from, flame->weights.to,
                                   viewport_span(&flame->weights) / plot.width);

    guint row_count = flame->spans->len > 0 ? span_at(flame, flame->spans->len - 1)->depth + 1 : 1;
    divide_height(flame, drop_trunk(flame, row_count));
}

/* The level axis is not time, so it gets a caption and no ticks. */
static void draw_caption(const Flame *flame, Canvas *canvas)
{
    const Query *query = flame->chart.query;
    Box plot = flame->chart.plot;
    Cost in_view = {.weight = (guint64)fmin(viewport_span(&flame->weights), 0x1p63)};
    g_autofree char *amount = unit_format(query_unit(query), query_amount(query, in_view));
    g_autoptr(GString) caption = g_string_new(NULL);
    /* Translators: "Full width: 1.20 s (CPU time)" */
    g_string_printf(caption, _("Full width: %s (%s)"), amount, metric_title(query->metric));

    if (flame->lowest_depth > 0)
        g_string_append_printf(
            caption,
            ngettext(", above %u more caller", ", above %u more callers", flame->lowest_depth),
            flame->lowest_depth);

    g_autofree char *matched = query_describe_cost(query, flame->matched);
    if (flame->matches != NULL)
        g_string_append_printf(caption, _("; the search matches %s"), matched);
    else if (flame->colouring != NULL)
        g_string_append(caption, _(flame->colouring->caption));

    canvas_text(canvas, (Point){plot.x + plot.width / 2, box_bottom(plot) + CAPTION_HEIGHT - 4},
                caption->str,
                (TextStyle){.alignment = ALIGN_CENTRE, .is_dim = TRUE, .max_width = plot.width});
}

static void draw(Chart *chart, Canvas *canvas)
{
    Flame *flame = (Flame *)chart;
    lay_out(flame);

    const FlameSpan *pointed_at = span_pointed_at(flame);
    for (guint i = 0; i < flame->spans->len; i++) {
        const FlameSpan *span = span_at(flame, i);
        draw_span(flame, canvas, span, pointed_at != NULL && span == pointed_at);
    }
    draw_caption(flame, canvas);
}

static guint32 item_at(Chart *chart, Point point)
{
    const FlameSpan *span = span_under((Flame *)chart, point);
    return span != NULL ? node_of((Flame *)chart, span)->function : NO_ID;
}

static Readout *read_out(Chart *chart, Point point)
{
    const Flame *flame = (Flame *)chart;
    const FlameSpan *span = span_under(flame, point);
    if (span == NULL)
        return NULL;

    const CallNode *node = node_of(flame, span);
    const Function *function = code_function(chart->query->code, node->function);
    Readout *readout = readout_new(g_strdup(function->name));
    readout_add(readout, _("By this path"), query_describe_cost(chart->query, node->total));
    if (flame->colouring != NULL)
        flame->colouring->read_out(chart->query, span->node, readout);
    if (flame->inverted_tree == NULL)
        readout_add(readout, _("Self"), query_describe_cost(chart->query, node->self));
    readout_add(readout, _("Module"),
                g_strdup(code_module(chart->query->code, function->module)->name));
    return readout;
}

/* Left and right stay in the row; up goes to the widest box on top, and down to the one below. */
static const FlameSpan *neighbour_of(const Flame *flame, const FlameSpan *span, ChartStep direction)
{
    guint index = span - span_at(flame, 0);

    if (direction == CHART_STEP_LEFT || direction == CHART_STEP_RIGHT) {
        guint next = direction == CHART_STEP_LEFT ? index - 1 : index + 1;
        return next < flame->spans->len && span_at(flame, next)->depth == span->depth
                   ? span_at(flame, next)
                   : span;
    }

    for (guint i = 0; i < flame->spans->len; i++) {
        const FlameSpan *other = span_at(flame, i);
        if (direction == CHART_STEP_UP ? node_of(flame, other)->parent == span->node
                                       : other->node == node_of(flame, span)->parent)
            return other;
    }
    return span;
}

static void step(Chart *chart, ChartStep direction)
{
    const Flame *flame = (Flame *)chart;
    const FlameSpan *current = span_pointed_at(flame);
    if (flame->spans->len == 0)
        return;

    const FlameSpan *next =
        current != NULL ? neighbour_of(flame, current, direction) : span_at(flame, 0);
    Box box = box_of(flame, next);
    chart->selected = node_of(flame, next)->function;
    chart_point_at(chart, (Point){box.x + box.width / 2, box.y + box.height / 2});
}

static const FlameSpan *widest_selected_span(Flame *flame)
{
    const FlameSpan *widest = NULL;
    chart_reset_zoom(&flame->chart);
    lay_out(flame);

    for (guint i = 0; i < flame->spans->len; i++) {
        const FlameSpan *span = span_at(flame, i);
        if (node_of(flame, span)->function == flame->chart.selected &&
            (widest == NULL || span->end - span->start > widest->end - widest->start))
            widest = span;
    }
    return widest;
}

static void zoom_to_selection(Chart *chart)
{
    Flame *flame = (Flame *)chart;
    const FlameSpan *span = span_pointed_at(flame);

    if (span == NULL)
        span = widest_selected_span(flame);
    if (span != NULL)
        viewport_show(&flame->weights, span->start, span->end);
}

static Cost sum_under_matches(const CallTree *tree, const gboolean *matches)
{
    g_autofree guint8 *is_under_match = g_new0(guint8, call_tree_node_count(tree));
    Cost sum = {0};

    for (NodeId id = CALL_TREE_ROOT + 1; id < call_tree_node_count(tree); id++) {
        const CallNode *node = call_tree_node(tree, id);
        is_under_match[id] = is_under_match[node->parent] || matches[node->function];
        if (is_under_match[id])
            cost_add(&sum, node->self);
    }
    return sum;
}

static void search(Chart *chart, const char *text)
{
    Flame *flame = (Flame *)chart;
    const Code *code = chart->query->code;
    g_clear_pointer(&flame->matches, g_free);
    if (*text == '\0')
        return;

    flame->matches = g_new0(gboolean, code->functions->len);
    for (FunctionId id = 0; id < code->functions->len; id++)
        flame->matches[id] = strcasestr(code_function(code, id)->name, text) != NULL;
    flame->matched = sum_under_matches(query_tree(chart->query), flame->matches);
}

static GArray *list_bars(Chart *chart)
{
    const Flame *flame = (const Flame *)chart;
    double whole = (double)query_total(chart->query).weight;
    g_autoptr(GArray) spans = flame_spans_new(tree_of(flame), 0, whole, whole / WIDEST_PLOT);
    GArray *bars = g_array_new(FALSE, FALSE, sizeof(ChartBar));

    for (guint i = 0; i < spans->len; i++) {
        const FlameSpan *span = &g_array_index(spans, FlameSpan, i);
        const CallNode *node = node_of(flame, span);
        ChartBar bar = {span->depth,       span->start / whole,
                        span->end / whole, colour_of(flame, &theme_light, span),
                        node->function,    node->total};
        g_array_append_val(bars, bar);
    }
    return bars;
}

static void flame_free(Chart *chart)
{
    Flame *flame = (Flame *)chart;
    g_clear_pointer(&flame->inverted_tree, call_tree_free);
    g_array_unref(flame->spans);
    g_free(flame->matches);
    g_free(flame);
}

/* That tree is made as it is asked for. Asking now spares the first drawing the work. */
static void invert(Flame *flame)
{
    const Query *query = flame->chart.query;
    flame->inverted_tree = call_tree_new_bottom_up(query);
    g_array_unref(flame_spans_new(flame->inverted_tree, flame->weights.from, flame->weights.to,
                                  viewport_span(&flame->weights) / WIDEST_PLOT));
}

Chart *flame_new(const Query *query, gboolean is_inverted)
{
    static const ChartKind kind = {draw,       item_at, read_out, step, NULL, zoom_to_selection,
                                   flame_free, search,  list_bars};
    Cost total = query_total(query);

    Flame *flame = g_new0(Flame, 1);
    flame->chart = chart_base(&kind, query);
    flame->chart.viewport = &flame->weights;
    flame->chart.has_axis_of_cost = TRUE;
    flame->weights = viewport_over(0, (double)total.weight,
                                   fmax((double)total.weight / (double)MAX(total.hits, 1), 1));
    flame->spans = g_array_new(FALSE, FALSE, sizeof(FlameSpan));
    if (is_inverted)
        invert(flame);
    return &flame->chart;
}

Chart *flame_new_coloured(const Query *query, const FlameColouring *colouring)
{
    Chart *chart = flame_new(query, FALSE);
    ((Flame *)chart)->colouring = colouring;
    return chart;
}
