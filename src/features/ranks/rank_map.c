#include "features/ranks/rank_map.h"

#include "features/ranks/ranks.h"
#include "present/charts/axis.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 14.0
#define WIDEST_LABEL 220.0
#define TOTALS_HEIGHT 84.0
#define SECTION_GAP 8.0
#define ROW_HEIGHT 20.0
#define SHORTEST_ROW 13.0
#define NARROWEST_FRAMED_COLUMN 6.0
#define TICK_SPACING 44.0

typedef struct {
    Chart chart;
    Viewport viewport; /* Over the ranks' positions. */
    double most_in_cell;
    double most_in_rank;
    GArray *shown_rows; /* Those that had room, and their boxes. */
    GArray *row_boxes;
} RankMap;

/* The ranks that one column of pixels, or more, stands for. */
typedef struct {
    guint first;
    guint end;
    double x;
    double width;
} Stripe;

static const Ranks *ranks_of(const RankMap *map)
{
    return query_ranks(map->chart.query);
}

static double rank_total(const Rank *rank)
{
    return rank->amounts[ACTIVITY_WORKING] + rank->amounts[ACTIVITY_IN_MPI] +
           rank->amounts[ACTIVITY_WAITING];
}

static GArray *cut_stripes(const RankMap *map)
{
    Box plot = map->chart.plot;
    guint end = MIN((guint)ceil(map->viewport.to), ranks_of(map)->ranks->len);
    guint step = (guint)ceil(viewport_span(&map->viewport) / plot.width);
    GArray *stripes = g_array_new(FALSE, FALSE, sizeof(Stripe));

    for (guint first = (guint)map->viewport.from; first < end; first += step) {
        Stripe stripe = {first, MIN(first + step, end)};
        stripe.x = round(fmax(viewport_x(&map->viewport, plot, first), plot.x));
        stripe.width =
            round(fmin(viewport_x(&map->viewport, plot, stripe.end), box_right(plot))) - stripe.x;
        stripe.width -= stripe.width >= NARROWEST_FRAMED_COLUMN ? 1 : 0;
        g_array_append_val(stripes, stripe);
    }
    return stripes;
}

/* A stripe shows its slowest rank, so that one among thousands is not lost. */
static void draw_totals(const RankMap *map, Canvas *canvas, const Stripe *stripe, Box box)
{
    const Rank *slowest = ranks_rank(ranks_of(map), stripe->first);
    for (guint i = stripe->first; i < stripe->end; i++) {
        const Rank *rank = ranks_rank(ranks_of(map), i);
        slowest =
            rank->amounts[ACTIVITY_WORKING] > slowest->amounts[ACTIVITY_WORKING] ? rank : slowest;
    }

    double y = box_bottom(box);
    for (Activity activity = 0; activity < ACTIVITY_COUNT; activity++) {
        double height = box.height * slowest->amounts[activity] / map->most_in_rank;
        y -= height;
        canvas_fill(canvas, (Box){stripe->x, y, stripe->width, height},
                    theme_series(canvas->theme, activity_colour(activity)));
    }
}

static void draw_cell(const RankMap *map, Canvas *canvas, guint row, const Stripe *stripe, Box line)
{
    double amount = 0;
    for (guint i = stripe->first; i < stripe->end; i++)
        amount = fmax(amount, ranks_amount(ranks_of(map), i, row));

    Colour full =
        theme_series(canvas->theme, activity_colour(ranks_row(ranks_of(map), row)->activity));
    Colour colour = colour_blend(canvas->theme->panel, full, amount / map->most_in_cell);
    Box box = {stripe->x, line.y, stripe->width, line.height - 1};
    canvas_fill(canvas, box, colour);
    if (box.width < TICK_SPACING || amount == 0)
        return;

    Colour ink = colour_for_text_on(colour);
    TextStyle style = {.size = SMALL_TEXT_SIZE, .alignment = ALIGN_CENTRE, .colour = &ink};
    g_autofree char *text = unit_format(query_unit(map->chart.query), amount);
    if (canvas_text_width(canvas, text, style) + 4 < box.width)
        canvas_text(canvas, (Point){box.x + box.width / 2, box.y + box.height / 2}, text, style);
}

static gboolean is_among_costliest(const Ranks *ranks, guint row, guint count)
{
    guint costlier = 0;
    for (guint other = 0; other < ranks->rows->len; other++) {
        double difference =
            ranks_row(ranks, other)->spread.most - ranks_row(ranks, row)->spread.most;
        costlier += difference > 0 || (difference == 0 && other < row);
    }
    return costlier < count;
}

static void lay_out_rows(RankMap *map, Box box)
{
    const Ranks *ranks = ranks_of(map);
    double room = box.height - (ACTIVITY_COUNT - 1) * SECTION_GAP;
    guint count = MIN(ranks->rows->len, (guint)fmax(room / SHORTEST_ROW, 1));
    double height = fmin(floor(room / count), ROW_HEIGHT);
    double y = box.y;

    g_array_set_size(map->shown_rows, 0);
    g_array_set_size(map->row_boxes, 0);
    for (guint row = 0, before = 0; row < ranks->rows->len; row++) {
        if (!is_among_costliest(ranks, row, count))
            continue;
        if (y > box.y && ranks_row(ranks, row)->activity != ranks_row(ranks, before)->activity)
            y += SECTION_GAP;
        g_array_append_val(map->shown_rows, row);
        g_array_append_vals(map->row_boxes, &(Box){box.x, y, box.width, height}, 1);
        y += height;
        before = row;
    }
    map->chart.plot.height = y - map->chart.plot.y;
}

static void draw_key(const RankMap *map, Canvas *canvas, Box totals)
{
    const Query *query = map->chart.query;
    TextStyle style = {
        .size = SMALL_TEXT_SIZE, .alignment = ALIGN_RIGHT, .max_width = totals.x - MARGIN - 24};
    g_autofree char *top = unit_format(query_unit(query), map->most_in_rank);
    double y = box_bottom(totals) - SWATCH_SIZE;

    for (Activity activity = 0; activity < ACTIVITY_COUNT; activity++) {
        gboolean is_present = FALSE;
        for (guint row = 0; row < query_ranks(query)->rows->len; row++)
            is_present |= ranks_row(query_ranks(query), row)->activity == activity;
        if (!is_present || y < totals.y + SWATCH_ADVANCE)
            continue;
        canvas_swatch(canvas, (Point){totals.x - 8 - SWATCH_SIZE, y}, activity_colour(activity));
        canvas_text(canvas, (Point){totals.x - 8 - SWATCH_ADVANCE, y}, activity_title(activity),
                    style);
        y -= SWATCH_ADVANCE;
    }

    style.is_dim = TRUE;
    canvas_line(canvas, (Point){totals.x - 4, totals.y}, (Point){box_right(totals), totals.y},
                canvas->theme->grid);
    canvas_text(canvas, (Point){totals.x - 8, totals.y}, top, style);
}

static void draw_axis(const RankMap *map, Canvas *canvas)
{
    const Query *query = map->chart.query;
    Box plot = map->chart.plot;
    guint step =
        (guint)axis_round_step(fmax(TICK_SPACING * viewport_span(&map->viewport) / plot.width, 1));

    for (guint position = 0; position < query_ranks(query)->ranks->len; position += step) {
        double x = viewport_x(&map->viewport, plot, position + 0.5);
        g_autofree char *label =
            g_strdup_printf("%d", ranks_rank(query_ranks(query), position)->number);
        if (x >= plot.x && x <= box_right(plot))
            axis_draw_tick(canvas, plot, x, label);
    }

    g_autofree char *most = unit_format(query_unit(query), map->most_in_cell);
    g_autofree char *title = g_strdup_printf(_("Rank; the strongest colour stands for %s (%s)"),
                                             most, metric_title(query->metric));
    axis_draw_title(canvas, plot, title);
}

static double label_width(const RankMap *map, Canvas *canvas)
{
    TextStyle style = {.size = SMALL_TEXT_SIZE, .is_bold = TRUE};
    double width =
        canvas_text_width(canvas, activity_title(ACTIVITY_WORKING), style) + SWATCH_ADVANCE;
    for (guint row = 0; row < ranks_of(map)->rows->len; row++)
        width =
            fmax(width, canvas_text_width(canvas, ranks_row_name(map->chart.query, row), style));
    return fmin(width, fmin(WIDEST_LABEL, map->chart.bounds.width / 3));
}

static void draw(Chart *chart, Canvas *canvas)
{
    RankMap *map = (RankMap *)chart;
    double labels = label_width(map, canvas);
    double room = chart->bounds.height - MARGIN - AXIS_BOTTOM_MARGIN;
    chart->plot =
        (Box){MARGIN + labels + 8, MARGIN, chart->bounds.width - 2 * MARGIN - labels - 8, room};

    Box totals = {chart->plot.x, MARGIN, chart->plot.width, fmin(TOTALS_HEIGHT, room / 3)};
    lay_out_rows(map, (Box){totals.x, box_bottom(totals) + SECTION_GAP, totals.width,
                            room - totals.height - SECTION_GAP});

    g_autoptr(GArray) stripes = cut_stripes(map);
    draw_key(map, canvas, totals);
    for (guint i = 0; i < stripes->len; i++)
        draw_totals(map, canvas, &g_array_index(stripes, Stripe, i), totals);

    for (guint i = 0; i < map->shown_rows->len; i++) {
        guint row = g_array_index(map->shown_rows, guint, i);
        Box line = g_array_index(map->row_boxes, Box, i);
        canvas_text(
            canvas, (Point){line.x - 8, line.y + line.height / 2},
            ranks_row_name(chart->query, row),
            (TextStyle){SMALL_TEXT_SIZE, ALIGN_RIGHT, row == chart->selected, .max_width = labels});
        for (guint j = 0; j < stripes->len; j++)
            draw_cell(map, canvas, row, &g_array_index(stripes, Stripe, j), line);
    }
    draw_axis(map, canvas);
}

static guint32 item_at(Chart *chart, Point point)
{
    const RankMap *map = (RankMap *)chart;
    for (guint i = 0; i < map->shown_rows->len; i++) {
        Box line = g_array_index(map->row_boxes, Box, i);
        if (point.y >= line.y && point.y < box_bottom(line))
            return g_array_index(map->shown_rows, guint, i);
    }
    return NO_ID;
}

static Readout *read_out(Chart *chart, Point point)
{
    const RankMap *map = (RankMap *)chart;
    const Ranks *ranks = ranks_of(map);
    Unit unit = query_unit(chart->query);
    if (!box_holds(chart->plot, point))
        return NULL;

    guint position =
        MIN((guint)viewport_value(&map->viewport, chart->plot, point.x), ranks->ranks->len - 1);
    const Rank *rank = ranks_rank(ranks, position);
    Readout *readout = readout_new(g_strdup_printf(_("Rank %d"), rank->number));

    guint32 row = item_at(chart, point);
    if (row != NO_ID) {
        readout_add(readout, _("Routine"), g_strdup(ranks_row_name(chart->query, row)));
        readout_add(readout, _("On this rank"),
                    unit_format(unit, ranks_amount(ranks, position, row)));
        readout_add(readout, _("Rank mean"), unit_format(unit, ranks_row(ranks, row)->spread.mean));
    }
    for (Activity activity = 0; activity < ACTIVITY_COUNT; activity++) {
        if (rank->amounts[activity] > 0)
            readout_add_coloured(readout, activity_colour(activity), activity_title(activity),
                                 unit_format(unit, rank->amounts[activity]));
    }
    return readout;
}

static void step(Chart *chart, ChartStep direction)
{
    RankMap *map = (RankMap *)chart;
    guint count = map->shown_rows->len;
    double position = chart->has_pointer
                          ? floor(viewport_value(&map->viewport, chart->plot, chart->pointer.x))
                          : floor(map->viewport.from);
    guint line = 0;
    if (count == 0)
        return;

    for (guint i = 0; i < count; i++) {
        if (g_array_index(map->shown_rows, guint, i) == chart->selected)
            line =
                (i + count + (direction == CHART_STEP_DOWN) - (direction == CHART_STEP_UP)) % count;
    }
    position += (direction == CHART_STEP_RIGHT) - (direction == CHART_STEP_LEFT);
    position = CLAMP(position, 0, map->viewport.highest - 1) + 0.5;
    viewport_bring_into_view(&map->viewport, position);

    Box box = g_array_index(map->row_boxes, Box, line);
    chart->selected = g_array_index(map->shown_rows, guint, line);
    chart_point_at(
        chart, (Point){viewport_x(&map->viewport, chart->plot, position), box.y + box.height / 2});
}

static void rank_map_free(Chart *chart)
{
    g_array_unref(((RankMap *)chart)->shown_rows);
    g_array_unref(((RankMap *)chart)->row_boxes);
    g_free(chart);
}

Chart *rank_map_new(const Query *query)
{
    static const ChartKind kind = {.draw = draw,
                                   .item_at = item_at,
                                   .read_out = read_out,
                                   .step = step,
                                   .free = rank_map_free};
    const Ranks *ranks = query_ranks(query);

    RankMap *map = g_new0(RankMap, 1);
    map->chart = chart_base(&kind, query);
    map->viewport = viewport_over(0, ranks->ranks->len, 2);
    map->chart.viewport = &map->viewport;
    map->shown_rows = g_array_new(FALSE, FALSE, sizeof(guint));
    map->row_boxes = g_array_new(FALSE, FALSE, sizeof(Box));

    map->most_in_cell = map->most_in_rank = G_MINDOUBLE;
    for (guint row = 0; row < ranks->rows->len; row++)
        map->most_in_cell = fmax(map->most_in_cell, ranks_row(ranks, row)->spread.most);
    for (guint i = 0; i < ranks->ranks->len; i++)
        map->most_in_rank = fmax(map->most_in_rank, rank_total(ranks_rank(ranks, i)));
    return &map->chart;
}

double rank_map_natural_height(const Query *query)
{
    return MARGIN + TOTALS_HEIGHT + ACTIVITY_COUNT * SECTION_GAP + AXIS_BOTTOM_MARGIN +
           query_ranks(query)->rows->len * ROW_HEIGHT;
}
