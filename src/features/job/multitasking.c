#include "features/job/multitasking.h"

#include "present/charts/axis.h"
#include "query/job_account.h"

#include <glib/gi18n.h>
#include <math.h>

#define TOP_MARGIN 22.0
#define RIGHT_MARGIN 18.0
#define WIDEST_BAR 90.0
#define TICK_SPACING 44.0
#define NARROWEST_LABELLED_SLOT 52.0

static guint bar_count(const Chart *chart)
{
    return MAX(query_job(chart->query)->busy_seconds->len, 2);
}

static double seconds_with(const Chart *chart, guint cpus)
{
    const GArray *seconds = query_job(chart->query)->busy_seconds;
    return cpus < seconds->len ? g_array_index(seconds, double, cpus) : 0;
}

static double slot_width(const Chart *chart)
{
    return chart->plot.width / bar_count(chart);
}

static double middle_of(const Chart *chart, guint cpus)
{
    return chart->plot.x + (cpus + 0.5) * slot_width(chart);
}

static guint32 cpus_at(const Chart *chart, Point point)
{
    if (!box_holds(chart->plot, point))
        return NO_ID;
    return MIN((guint)((point.x - chart->plot.x) / slot_width(chart)), bar_count(chart) - 1);
}

static void draw_bar(const Chart *chart, Canvas *canvas, guint cpus, double top)
{
    double width = fmax(fmin(0.7 * slot_width(chart), WIDEST_BAR), 1);
    double height = chart->plot.height * seconds_with(chart, cpus) / top;
    Box bar = {middle_of(chart, cpus) - width / 2, box_bottom(chart->plot) - height, width, height};
    gboolean is_pointed_at = chart->has_pointer && cpus_at(chart, chart->pointer) == cpus;
    Colour colour = theme_series(canvas->theme, cpus > 0 ? 0 : COLOUR_OTHER);
    if (height <= 0)
        return;

    canvas_fill(canvas, bar, colour_blend(colour, canvas->theme->text, is_pointed_at ? 0.25 : 0));
    if (slot_width(chart) >= NARROWEST_LABELLED_SLOT) {
        g_autofree char *label = unit_format(UNIT_SECONDS, seconds_with(chart, cpus));
        TextStyle style = {.size = SMALL_TEXT_SIZE, .alignment = ALIGN_CENTRE};
        double room = canvas_text_width(canvas, label, style) + 6;

        /* No grid line may run through the label. */
        canvas_fill(canvas, (Box){middle_of(chart, cpus) - room / 2, bar.y - 16, room, 14},
                    canvas->theme->background);
        canvas_text(canvas, (Point){middle_of(chart, cpus), bar.y - 9}, label, style);
    }
}

static void draw(Chart *chart, Canvas *canvas)
{
    chart->plot =
        (Box){AXIS_LEFT_MARGIN, TOP_MARGIN, chart->bounds.width - AXIS_LEFT_MARGIN - RIGHT_MARGIN,
              chart->bounds.height - TOP_MARGIN - AXIS_BOTTOM_MARGIN};

    double longest = 0;
    for (guint cpus = 0; cpus < bar_count(chart); cpus++)
        longest = fmax(longest, seconds_with(chart, cpus));

    double top = axis_draw_values(canvas, chart->plot, longest, UNIT_SECONDS, _("Elapsed time"));
    guint tick_step = (guint)axis_round_step(fmax(TICK_SPACING / slot_width(chart), 1));
    for (guint cpus = 0; cpus < bar_count(chart); cpus++) {
        draw_bar(chart, canvas, cpus, top);
        if (cpus % tick_step == 0) {
            g_autofree char *label = unit_format(UNIT_COUNT, cpus);
            axis_draw_tick(canvas, chart->plot, middle_of(chart, cpus), label);
        }
    }
    axis_draw_title(canvas, chart->plot, _("CPUs busy at once"));
}

static guint32 item_at(Chart *chart, Point point)
{
    return NO_ID;
}

static Readout *read_out(Chart *chart, Point point)
{
    guint32 cpus = cpus_at(chart, point);
    double elapsed = chart->query->to - chart->query->from;
    if (cpus == NO_ID || elapsed <= 0)
        return NULL;

    Readout *readout =
        readout_new(g_strdup_printf(ngettext("%u CPU busy", "%u CPUs busy", cpus), cpus));
    readout_add(readout, _("Time"), unit_format(UNIT_SECONDS, seconds_with(chart, cpus)));
    readout_add(readout, _("Share"), unit_format(UNIT_SHARE, seconds_with(chart, cpus) / elapsed));
    return readout;
}

static void step(Chart *chart, ChartStep direction)
{
    guint32 cpus = chart->has_pointer ? cpus_at(chart, chart->pointer) : NO_ID;

    if (cpus == NO_ID)
        cpus = 0;
    else if (direction == CHART_STEP_LEFT || direction == CHART_STEP_UP)
        cpus = MAX(cpus, 1) - 1;
    else
        cpus = MIN(cpus + 1, bar_count(chart) - 1);
    chart_point_at(chart, (Point){middle_of(chart, cpus), chart->plot.y});
}

static void multitasking_free(Chart *chart)
{
    g_free(chart);
}

Chart *multitasking_new(const Query *query)
{
    static const ChartKind kind = {.draw = draw,
                                   .item_at = item_at,
                                   .read_out = read_out,
                                   .step = step,
                                   .free = multitasking_free};

    Chart chart = chart_base(&kind, query);
    return g_memdup2(&chart, sizeof chart);
}
