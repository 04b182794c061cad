#include "features/loops/mix_chart.h"

#include "features/loops/source_loops.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 16.0
#define GAP 8.0
#define LEGEND_HEIGHT 34.0
#define ROW_HEIGHT 24.0
#define BAR_INSET 3.0
#define LABEL_SHARE 0.25
#define COST_WIDTH 52.0

#define SMALLEST_SHARE 0.01

enum {
    MOST_ROWS = 8,
};

static const struct {
    const char *title;
    ColourIndex colour;
} classes[MIX_COUNT] = {
    [MIX_VECTOR] = {N_("Vector"), 2}, [MIX_SCALAR] = {N_("Scalar"), 1},
    [MIX_DIVIDE] = {N_("Divide"), 3}, [MIX_MEMORY] = {N_("Memory"), 0},
    [MIX_BRANCH] = {N_("Branch"), 4}, [MIX_OTHER] = {N_("Other"), COLOUR_OTHER},
};

static guint32 item_of_row(const Query *query, guint row)
{
    return g_array_index(query_loops(query)->by_cost, guint32, row);
}

static const SourceLoop *loop_of_row(const Query *query, guint row)
{
    return source_loop_at(query_loops(query), item_of_row(query, row));
}

static guint count_hot_loops(const Query *query)
{
    guint count = 0;
    while (count < MIN(query_loops(query)->by_cost->len, MOST_ROWS) &&
           query_share(query, loop_of_row(query, count)->self) >= SMALLEST_SHARE)
        count++;
    return count;
}

static guint count_drawn_rows(const Chart *chart)
{
    return (guint)lround(chart->plot.height / ROW_HEIGHT);
}

static char *name_loop(const Query *query, const SourceLoop *loop)
{
    return loop->site.file != NULL
               ? site_format(&loop->site)
               : g_strdup(code_function(query->code, loop->site.function)->name);
}

static void draw_bar(Canvas *canvas, Box bar, const SourceLoop *loop)
{
    double x = bar.x;

    for (MixClass class = 0; class < MIX_COUNT; class ++) {
        Box part = {x, bar.y, loop->mix[class] * bar.width, bar.height};
        Colour colour = theme_series(canvas->theme, classes[class].colour);
        Colour ink = colour_for_text_on(colour);
        TextStyle style = {SMALL_TEXT_SIZE, ALIGN_CENTRE, .colour = &ink};
        g_autofree char *share = unit_format(UNIT_SHARE, loop->mix[class]);

        canvas_fill(canvas, part, colour);
        if (canvas_text_width(canvas, share, style) + GAP < part.width)
            canvas_text(canvas, (Point){x + part.width / 2, bar.y + bar.height / 2}, share, style);
        x += part.width;
    }
}

static void draw_row(const Chart *chart, Canvas *canvas, guint row)
{
    const SourceLoop *loop = loop_of_row(chart->query, row);
    Box plot = chart->plot;
    Box bar = {plot.x, plot.y + row * ROW_HEIGHT + BAR_INSET, plot.width,
               ROW_HEIGHT - 2 * BAR_INSET};
    double middle = bar.y + bar.height / 2;
    g_autofree char *name = name_loop(chart->query, loop);
    g_autofree char *cost = unit_format(UNIT_SHARE, query_share(chart->query, loop->self));
    TextStyle style = {.alignment = ALIGN_RIGHT,
                       .is_bold = item_of_row(chart->query, row) == chart->selected,
                       .max_width = plot.x - COST_WIDTH - GAP - MARGIN};

    canvas_text(canvas, (Point){plot.x - GAP - COST_WIDTH, middle}, name, style);
    canvas_text(canvas, (Point){plot.x - GAP, middle}, cost,
                (TextStyle){.alignment = ALIGN_RIGHT, .is_dim = TRUE});
    draw_bar(canvas, bar, loop);
}

static void draw_legend(const Chart *chart, Canvas *canvas)
{
    Point at = {chart->plot.x, LEGEND_HEIGHT / 2};
    canvas_text(canvas, (Point){at.x - GAP, at.y}, _("Instructions:"),
                (TextStyle){.alignment = ALIGN_RIGHT, .is_dim = TRUE});

    for (MixClass class = 0; class < MIX_COUNT; class ++) {
        const char *title = _(classes[class].title);
        canvas_swatch(canvas, at, classes[class].colour);
        canvas_text(canvas, (Point){at.x + SWATCH_ADVANCE, at.y}, title, (TextStyle){0});
        at.x += SWATCH_ADVANCE + canvas_text_width(canvas, title, (TextStyle){0}) + 2 * GAP;
    }
}

static void draw(Chart *chart, Canvas *canvas)
{
    double left = chart->bounds.width * LABEL_SHARE + COST_WIDTH;
    double fitting = floor(fmax(chart->bounds.height - LEGEND_HEIGHT, 0) / ROW_HEIGHT);
    chart->plot = (Box){left, LEGEND_HEIGHT, chart->bounds.width - left - MARGIN,
                        fmin(fitting, count_hot_loops(chart->query)) * ROW_HEIGHT};

    draw_legend(chart, canvas);
    for (guint row = 0; row < count_drawn_rows(chart); row++)
        draw_row(chart, canvas, row);
}

static guint32 item_at(Chart *chart, Point point)
{
    double row = floor((point.y - chart->plot.y) / ROW_HEIGHT);
    return row >= 0 && row < count_drawn_rows(chart) ? item_of_row(chart->query, (guint)row)
                                                     : NO_ID;
}

static Readout *read_out(Chart *chart, Point point)
{
    guint32 item = item_at(chart, point);
    if (item == NO_ID)
        return NULL;

    const SourceLoop *loop = source_loop_at(query_loops(chart->query), item);
    Readout *readout = readout_new(name_loop(chart->query, loop));
    readout_add(readout, _("Self"), query_describe_cost(chart->query, loop->self));
    for (MixClass class = 0; class < MIX_COUNT; class ++)
        readout_add_coloured(readout, classes[class].colour, _(classes[class].title),
                             unit_format(UNIT_SHARE, loop->mix[class]));
    return readout;
}

static void step(Chart *chart, ChartStep direction)
{
    gboolean goes_on = direction == CHART_STEP_RIGHT || direction == CHART_STEP_DOWN;
    guint count = count_drawn_rows(chart);
    guint next = 0;
    if (count == 0)
        return;

    for (guint row = 0; row < count; row++) {
        if (item_of_row(chart->query, row) == chart->selected)
            next = (goes_on ? row + 1 : row + count - 1) % count;
    }
    chart->selected = item_of_row(chart->query, next);
    chart_point_at(chart, (Point){chart->plot.x + chart->plot.width / 2,
                                  chart->plot.y + (next + 0.5) * ROW_HEIGHT});
}

static void free_chart(Chart *chart)
{
    g_free(chart);
}

Chart *mix_chart_new(const Query *query)
{
    static const ChartKind kind = {
        .draw = draw, .item_at = item_at, .read_out = read_out, .step = step, .free = free_chart};
    if (count_hot_loops(query) == 0)
        return NULL;

    Chart chart = chart_base(&kind, query);
    return g_memdup2(&chart, sizeof chart);
}

double mix_chart_natural_height(const Query *query)
{
    return LEGEND_HEIGHT + count_hot_loops(query) * ROW_HEIGHT + GAP;
}
