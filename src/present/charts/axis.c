#include "present/charts/axis.h"

#include <glib/gi18n.h>
#include <math.h>

#define TICK_LENGTH 4.0
#define VALUE_TICK_SPACING 40.0
#define UPRIGHT_TITLE_OVERHANG 36.0
#define SMALLEST_TITLE_SIZE 9.0
#define TIME_TICK_SPACING 62.0
#define TIME_TICK_WITH_UNIT_SPACING 76.0
#define USUAL_TIME_LABEL_WIDTH 40.0
#define ADDRESS_TICK_SPACING 110.0

static const TextStyle tick_style = {.size = SMALL_TEXT_SIZE, .is_dim = TRUE};

double axis_round_step(double at_least)
{
    double power = pow(10, floor(log10(at_least)));
    double leading = at_least / power;

    if (leading <= 1)
        return power;
    if (leading <= 2)
        return 2 * power;
    return leading <= 5 ? 5 * power : 10 * power;
}

static char *format_tick(double value, double step)
{
    int decimals = step < 1 ? (int)ceil(-log10(step) - 1e-9) : 0;
    return g_strdup_printf("%'.*f", decimals, value);
}

static char *title_with_unit(const char *title, UnitScale scale)
{
    return *scale.symbol != '\0' ? g_strdup_printf("%s (%s)", title, scale.symbol)
                                 : g_strdup(title);
}

static UnitScale scale_of_axis(Unit unit, double highest)
{
    if (unit == UNIT_COUNT && highest >= 1e9)
        return (UnitScale){1e9, _("billions")};
    if (unit == UNIT_COUNT && highest >= 1e6)
        return (UnitScale){1e6, _("millions")};
    if (unit == UNIT_COUNT && highest >= 1e5)
        return (UnitScale){1e3, _("thousands")};
    return unit_scale_for(unit, highest);
}

void axis_draw_upright_title(Canvas *canvas, Box plot, const char *title)
{
    TextStyle style = {.alignment = ALIGN_CENTRE,
                       .is_dim = TRUE,
                       .max_width = plot.height + UPRIGHT_TITLE_OVERHANG};

    /* Beside a low plot, smaller letters say more than a shortened title. */
    double width = canvas_text_width(canvas, title, (TextStyle){0});
    style.size =
        CLAMP(floor(TEXT_SIZE * style.max_width / (width + 1)), SMALLEST_TITLE_SIZE, TEXT_SIZE);

    cairo_save(canvas->cr);
    cairo_translate(canvas->cr, round(plot.x - AXIS_LEFT_MARGIN + 16),
                    round(plot.y + plot.height / 2));
    cairo_rotate(canvas->cr, -G_PI_2);
    canvas_text(canvas, (Point){0, 0}, title, style);
    cairo_restore(canvas->cr);
}

double axis_draw_values(Canvas *canvas, Box plot, double highest, Unit unit, const char *title)
{
    UnitScale scale = scale_of_axis(unit, highest);
    double scaled = highest > 0 ? highest / scale.size : 1;
    double step = axis_round_step(scaled / fmax(2, plot.height / VALUE_TICK_SPACING));
    if (unit != UNIT_SECONDS && scale.size == 1)
        step = fmax(step, 1);
    int step_count = (int)ceil(scaled / step - 1e-9);

    TextStyle style = tick_style;
    style.alignment = ALIGN_RIGHT;
    for (int i = 0; i <= step_count; i++) {
        double y = box_bottom(plot) - plot.height * i / step_count;
        g_autofree char *label = format_tick(i * step, step);
        canvas_line(canvas, (Point){plot.x, y}, (Point){box_right(plot), y},
                    i == 0 ? canvas->theme->dim_text : canvas->theme->grid);
        canvas_text(canvas, (Point){plot.x - 8, y}, label, style);
    }

    g_autofree char *full_title = title_with_unit(title, scale);
    axis_draw_upright_title(canvas, plot, full_title);
    return step_count * step * scale.size;
}

void axis_draw_tick(Canvas *canvas, Box plot, double x, const char *label)
{
    double y = box_bottom(plot);
    canvas_line(canvas, (Point){x, y}, (Point){x, y + TICK_LENGTH}, canvas->theme->dim_text);

    /* At the right edge there may be no room for half a label. */
    TextStyle style = tick_style;
    style.alignment = ALIGN_CENTRE;
    if (x + canvas_text_width(canvas, label, style) / 2 <= box_right(plot) + 14)
        canvas_text(canvas, (Point){x, y + 14}, label, style);
}

void axis_draw_title(Canvas *canvas, Box plot, const char *title)
{
    TextStyle style = {.alignment = ALIGN_CENTRE, .is_dim = TRUE, .max_width = plot.width};
    canvas_text(canvas, (Point){plot.x + plot.width / 2, box_bottom(plot) + 33}, title, style);
}

static UnitScale scale_of_time(const Viewport *seconds)
{
    if (viewport_span(seconds) > 4 * 3600)
        return (UnitScale){3600, "h"};
    if (viewport_span(seconds) > 10 * 60)
        return (UnitScale){60, "min"};
    return unit_scale_for(UNIT_SECONDS, seconds->to);
}

static void draw_time_ticks(Canvas *canvas, Box plot, const Viewport *seconds, const char *suffix,
                            double spacing)
{
    UnitScale scale = scale_of_time(seconds);
    double span = viewport_span(seconds) / scale.size;
    double step = axis_round_step(span * spacing / plot.width);
    g_autofree char *widest = format_tick(seconds->to / scale.size, step);

    /* Deep in a zoom, the labels have many digits. */
    spacing += fmax(canvas_text_width(canvas, widest, tick_style) - USUAL_TIME_LABEL_WIDTH, 0);
    step = axis_round_step(span * spacing / plot.width);
    double first = ceil(seconds->from / scale.size / step);

    for (int i = 0; (first + i) * step * scale.size <= seconds->to; i++) {
        g_autofree char *number = format_tick(fabs((first + i) * step), step);
        g_autofree char *label = g_strjoin(" ", number, suffix, NULL);
        axis_draw_tick(canvas, plot, viewport_x(seconds, plot, (first + i) * step * scale.size),
                       label);
    }
}

void axis_draw_time(Canvas *canvas, Box plot, const Viewport *seconds)
{
    g_autofree char *title = title_with_unit(_("Time since the start"), scale_of_time(seconds));
    draw_time_ticks(canvas, plot, seconds, NULL, TIME_TICK_SPACING);
    axis_draw_title(canvas, plot, title);
}

void axis_draw_time_in_one_line(Canvas *canvas, Box plot, const Viewport *seconds)
{
    draw_time_ticks(canvas, plot, seconds, scale_of_time(seconds).symbol,
                    TIME_TICK_WITH_UNIT_SPACING);
}

void axis_draw_addresses(Canvas *canvas, Box plot, const Viewport *addresses, const char *title)
{
    double step = exp2(ceil(log2(viewport_span(addresses) * ADDRESS_TICK_SPACING / plot.width)));
    step = fmax(step, 1);
    double first = ceil(addresses->from / step);

    for (int i = 0; (first + i) * step <= addresses->to; i++) {
        double address = (first + i) * step;
        g_autofree char *label =
            g_strdup_printf("0x%" G_GINT64_MODIFIER "x", (guint64)fmin(address, 0x1p63));
        axis_draw_tick(canvas, plot, viewport_x(addresses, plot, address), label);
    }
    axis_draw_title(canvas, plot, title);
}
