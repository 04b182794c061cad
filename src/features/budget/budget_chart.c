#include "features/budget/budget_chart.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 14.0
#define BAR_HEIGHT 26.0
#define KEY_LINE_HEIGHT 20.0
#define KEY_GAP 18.0
#define LABEL_WIDTH 96.0
#define TALLEST_ROW 20.0
#define SHORTEST_LABELLED_ROW 13.0
#define SHORTEST_ROW 2.0
#define TALLEST_PARTS 400.0
#define SMALLEST_SHOWN_SHARE 0.001

typedef struct {
    Chart chart;
    const GArray *parts;
    GArray *shown; /* Indexes of the parts that have a bar. */
    double longest;

    Box bar;
    double row_height;
    guint parts_per_row;
} BudgetChart;

static const BudgetPart *shown_part(const BudgetChart *self, guint position)
{
    return budget_part(self->parts, g_array_index(self->shown, guint, position));
}

static void draw_share(Canvas *canvas, Box box, Colour colour, double share)
{
    Colour ink = colour_for_text_on(colour);
    TextStyle style = {.size = SMALL_TEXT_SIZE, .alignment = ALIGN_CENTRE, .colour = &ink};
    g_autofree char *text = g_strdup_printf("%.0f%%", 100 * share);

    if (box.height >= SHORTEST_LABELLED_ROW &&
        canvas_text_width(canvas, text, style) + 6 < box.width)
        canvas_text(canvas, (Point){box.x + box.width / 2, box.y + box.height / 2}, text, style);
}

static void draw_bar(Canvas *canvas, const Budget *budget, Box box)
{
    double before = 0;

    for (BudgetKind kind = 0; kind < BUDGET_KIND_COUNT; kind++) {
        double share = budget_share(budget, kind);
        double left = round(box.x + box.width * before);
        Box piece = {left, box.y, round(box.x + box.width * (before + share)) - left, box.height};
        Colour colour = theme_series(canvas->theme, budget_kind_colour(kind));

        before += share;
        if (piece.width > 0) {
            canvas_fill(canvas, piece, colour);
            draw_share(canvas, piece, colour, share);
        }
    }
}

/* Returns the height at which it ends. */
static double draw_key(const BudgetChart *self, Canvas *canvas)
{
    const Budget *budget = query_budget(self->chart.query);
    Point at = {self->bar.x, box_bottom(self->bar) + 6 + KEY_LINE_HEIGHT / 2};

    for (BudgetKind kind = 0; kind < BUDGET_KIND_COUNT; kind++) {
        if (budget_share(budget, kind) < SMALLEST_SHOWN_SHARE)
            continue;

        g_autofree char *share = unit_format(UNIT_SHARE, budget_share(budget, kind));
        g_autofree char *text = g_strdup_printf("%s %s", budget_kind_title(kind), share);
        double width = SWATCH_ADVANCE + canvas_text_width(canvas, text, (TextStyle){0});
        if (at.x > self->bar.x && at.x + width > box_right(self->bar))
            at = (Point){self->bar.x, at.y + KEY_LINE_HEIGHT};

        canvas_swatch(canvas, at, budget_kind_colour(kind));
        canvas_text(canvas, (Point){at.x + SWATCH_ADVANCE, at.y}, text, (TextStyle){0});
        at.x += width + KEY_GAP;
    }
    return at.y + KEY_LINE_HEIGHT / 2;
}

static char *name_part(const BudgetChart *self, const BudgetPart *part)
{
    if (part->thread != NULL)
        return g_strdup_printf(_("thread %u"), part->thread->tid);
    return g_strdup_printf(_("rank %d"),
                           profile_process(self->chart.query->profile, part->process)->rank);
}

/* Of the parts that share a row it shows the most occupied, so that one in thousands is seen. */
static guint position_in_row(const BudgetChart *self, guint row)
{
    guint first = row * self->parts_per_row;
    guint chosen = first;

    for (guint i = first; i < MIN(first + self->parts_per_row, self->shown->len); i++) {
        if (g_array_index(self->shown, guint, i) == self->chart.selected)
            return i;
        if (budget_own_seconds(&shown_part(self, i)->budget) >
            budget_own_seconds(&shown_part(self, chosen)->budget))
            chosen = i;
    }
    return chosen;
}

static void draw_row(const BudgetChart *self, Canvas *canvas, guint row)
{
    Box plot = self->chart.plot;
    guint position = position_in_row(self, row);
    const BudgetPart *part = shown_part(self, position);
    gboolean is_selected = g_array_index(self->shown, guint, position) == self->chart.selected;
    Box box = {plot.x, plot.y + row * self->row_height,
               plot.width * part->budget.total / self->longest,
               self->row_height - (self->row_height > 4 ? 2 : 0)};

    draw_bar(canvas, &part->budget, box);
    if (is_selected)
        canvas_fill(canvas, (Box){plot.x - 5, box.y, 3, box.height}, canvas->theme->text);
    if (row % (guint)ceil(SHORTEST_LABELLED_ROW / self->row_height) != 0)
        return;

    g_autofree char *name = name_part(self, part);
    TextStyle style = {SMALL_TEXT_SIZE, ALIGN_RIGHT, is_selected, .max_width = LABEL_WIDTH - 10};
    canvas_text(canvas, (Point){plot.x - 10, box.y + box.height / 2}, name, style);
}

static void draw_parts(BudgetChart *self, Canvas *canvas, double top)
{
    double room = fmax(self->chart.bounds.height - top - MARGIN, SHORTEST_ROW);
    self->parts_per_row = (guint)ceil(self->shown->len / floor(room / SHORTEST_ROW));

    guint rows = (self->shown->len + self->parts_per_row - 1) / self->parts_per_row;
    self->row_height = fmin(floor(room / rows), TALLEST_ROW);
    self->chart.plot = (Box){self->bar.x, top, self->bar.width, rows * self->row_height};
    for (guint row = 0; row < rows; row++)
        draw_row(self, canvas, row);
}

static void draw(Chart *chart, Canvas *canvas)
{
    BudgetChart *self = (BudgetChart *)chart;
    double left = MARGIN + (self->shown->len > 0 ? LABEL_WIDTH : 0);

    self->bar = (Box){left, MARGIN, fmax(chart->bounds.width - left - MARGIN, 1), BAR_HEIGHT};
    draw_bar(canvas, query_budget(chart->query), self->bar);
    double bottom = draw_key(self, canvas);
    if (self->shown->len == 0)
        return;

    canvas_text(canvas, (Point){left - 10, MARGIN + BAR_HEIGHT / 2}, _("All"),
                (TextStyle){.alignment = ALIGN_RIGHT, .is_bold = TRUE});
    draw_parts(self, canvas, bottom + 8);
}

static guint32 position_at(const BudgetChart *self, Point point)
{
    Box plot = self->chart.plot;
    if (self->row_height <= 0 || !box_holds(plot, point) || point.y >= box_bottom(plot))
        return NO_ID;
    return position_in_row(self, (guint)((point.y - plot.y) / self->row_height));
}

static guint32 item_at(Chart *chart, Point point)
{
    const BudgetChart *self = (BudgetChart *)chart;
    guint32 position = position_at(self, point);
    return position != NO_ID ? g_array_index(self->shown, guint, position) : NO_ID;
}

static Readout *read_out(Chart *chart, Point point)
{
    const BudgetChart *self = (BudgetChart *)chart;
    guint32 position = position_at(self, point);
    if (position == NO_ID && !box_holds(self->bar, point))
        return NULL;

    const BudgetPart *part = position != NO_ID ? shown_part(self, position) : NULL;
    const Budget *budget = part != NULL ? &part->budget : query_budget(chart->query);
    Readout *readout =
        readout_new(part != NULL ? name_part(self, part) : g_strdup(_("All working threads")));

    for (BudgetKind kind = 0; kind < BUDGET_KIND_COUNT; kind++) {
        g_autofree char *seconds = unit_format(UNIT_SECONDS, budget->seconds[kind]);
        g_autofree char *share = unit_format(UNIT_SHARE, budget_share(budget, kind));
        if (budget_share(budget, kind) >= SMALLEST_SHOWN_SHARE)
            readout_add_coloured(readout, budget_kind_colour(kind), budget_kind_title(kind),
                                 g_strdup_printf("%s (%s)", seconds, share));
    }
    return readout;
}

static void step(Chart *chart, ChartStep direction)
{
    const BudgetChart *self = (BudgetChart *)chart;
    if (self->row_height <= 0) {
        chart_point_at(chart, (Point){self->bar.x + 1, self->bar.y + BAR_HEIGHT / 2});
        return;
    }

    guint position = 0;
    while (position < self->shown->len &&
           g_array_index(self->shown, guint, position) != chart->selected)
        position++;

    if (position == self->shown->len)
        position = 0;
    else if (direction == CHART_STEP_LEFT || direction == CHART_STEP_UP)
        position = MAX(position, 1) - 1;
    else
        position = MIN(position + 1, self->shown->len - 1);

    guint row = position / self->parts_per_row;
    chart->selected = g_array_index(self->shown, guint, position);
    chart_point_at(chart,
                   (Point){chart->plot.x + 1, chart->plot.y + (row + 0.5) * self->row_height});
}

static void budget_chart_free(Chart *chart)
{
    g_array_unref(((BudgetChart *)chart)->shown);
    g_free(chart);
}

Chart *budget_chart_new(const Query *query)
{
    static const ChartKind kind = {.draw = draw,
                                   .item_at = item_at,
                                   .read_out = read_out,
                                   .step = step,
                                   .free = budget_chart_free};

    BudgetChart *self = g_new0(BudgetChart, 1);
    self->chart = chart_base(&kind, query);
    self->shown = g_array_new(FALSE, FALSE, sizeof(guint));
    return &self->chart;
}

Chart *budget_chart_new_with_parts(const Query *query, const GArray *parts, double *height)
{
    BudgetChart *self = (BudgetChart *)budget_chart_new(query);
    self->parts = parts;

    for (guint i = 0; i < parts->len; i++) {
        const BudgetPart *part = budget_part(parts, i);
        if (part->budget.total <= 0 || (part->thread != NULL && part->thread->is_idle))
            continue;
        g_array_append_val(self->shown, i);
        self->longest = fmax(self->longest, part->budget.total);
    }
    if (self->shown->len < 2)
        g_array_set_size(self->shown, 0);

    *height = BUDGET_CHART_HEIGHT + fmin(self->shown->len * TALLEST_ROW + MARGIN, TALLEST_PARTS);
    return &self->chart;
}
