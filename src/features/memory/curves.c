#include "features/memory/curves.h"

#include <math.h>

/* The readings that fall on one column of pixels. */
typedef struct {
    Point first;
    Point last;
    double highest_y;
    double lowest_y;
    guint count;
} PixelColumn;

static void trace_column(cairo_t *cr, const PixelColumn *column)
{
    if (column->count > 0)
        cairo_line_to(cr, column->first.x, column->first.y);
    if (column->count > 2) {
        cairo_line_to(cr, column->first.x, column->highest_y);
        cairo_line_to(cr, column->last.x, column->lowest_y);
    }
    if (column->count > 1)
        cairo_line_to(cr, column->last.x, column->last.y);
}

static void add_point(cairo_t *cr, PixelColumn *column, Point point)
{
    if (isnan(point.y))
        return;
    if (column->count == 0 || floor(point.x) != floor(column->first.x)) {
        trace_column(cr, column);
        *column = (PixelColumn){point, point, point.y, point.y};
    }
    column->last = point;
    column->highest_y = fmin(column->highest_y, point.y);
    column->lowest_y = fmax(column->lowest_y, point.y);
    column->count++;
}

static Point point_of(const CurveFrame *frame, const Process *process, double time, double value)
{
    return (Point){viewport_x(frame->seconds, frame->plot, process->start + time),
                   curve_y(frame, value)};
}

static void stroke(Canvas *canvas, Colour colour, double width)
{
    canvas_set_colour(canvas, colour);
    cairo_set_line_width(canvas->cr, width);
    cairo_set_line_join(canvas->cr, CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_cap(canvas->cr, CAIRO_LINE_CAP_ROUND);
    cairo_stroke(canvas->cr);
    cairo_set_line_cap(canvas->cr, CAIRO_LINE_CAP_BUTT);
}

void curve_draw_process(Canvas *canvas, const CurveFrame *frame, const Process *process,
                        Colour colour, double width)
{
    double from = frame->seconds->from - process->start;
    double to = frame->seconds->to - process->start;
    PixelColumn column = {0};

    /* The ends are interpolated: far outside the plot, cairo's coordinates would overflow. */
    cairo_new_path(canvas->cr);
    add_point(canvas->cr, &column,
              point_of(frame, process, from, process_value_at(process, frame->gauge, from)));
    guint end = process_readings_until(process, to);
    for (guint i = process_readings_until(process, from); i < end; i++) {
        const Reading *reading = process_reading(process, i);
        add_point(canvas->cr, &column,
                  point_of(frame, process, reading->time, reading->values[frame->gauge]));
    }
    add_point(canvas->cr, &column,
              point_of(frame, process, to, process_value_at(process, frame->gauge, to)));

    /* The repeated point makes a process with a single reading show as a dot. */
    trace_column(canvas->cr, &column);
    if (column.count > 0)
        cairo_line_to(canvas->cr, column.last.x, column.last.y);
    stroke(canvas, colour, width);
}

void curve_draw_band(Canvas *canvas, const CurveFrame *frame, const Envelope *envelope,
                     Colour colour)
{
    double width = frame->plot.width / envelope->count;

    for (guint i = 0; i < envelope->count; i++) {
        const EnvelopeSpan *span = &envelope->spans[i];
        if (isnan(span->highest))
            continue;

        double top = curve_y(frame, span->highest) - 1;
        double bottom = curve_y(frame, span->lowest) + 1;
        cairo_rectangle(canvas->cr, frame->plot.x + i * width, top, width, bottom - top);
    }
    canvas_set_colour(canvas, colour);
    cairo_fill(canvas->cr);
}

void curve_draw_sum(Canvas *canvas, const CurveFrame *frame, const Envelope *envelope,
                    Colour colour)
{
    static const double dashes[] = {5, 5};
    double width = frame->plot.width / envelope->count;

    cairo_new_path(canvas->cr);
    for (guint i = 0; i < envelope->count; i++) {
        if (isnan(envelope->spans[i].sum))
            cairo_new_sub_path(canvas->cr);
        else
            cairo_line_to(canvas->cr, frame->plot.x + (i + 0.5) * width,
                          curve_y(frame, envelope->spans[i].sum));
    }
    cairo_set_dash(canvas->cr, dashes, G_N_ELEMENTS(dashes), 0);
    stroke(canvas, colour, 1.5);
    cairo_set_dash(canvas->cr, NULL, 0, 0);
}
