#include "features/messages/charts/area.h"

#include <math.h>

/* As upright strips on whole pixels: cairo takes far longer over one outline with so many corners.
 */
void area_fill(Canvas *canvas, Box plot, const double *values, guint count, double top,
               Colour colour)
{
    canvas_set_colour(canvas, colour);

    for (guint first = 0, end = 1; first < count; first = end++) {
        double height = round(plot.height * fmin(values[first] / top, 1));
        while (end < count && round(plot.height * fmin(values[end] / top, 1)) == height)
            end++;

        double left = round(plot.x + plot.width * first / count);
        double right = round(plot.x + plot.width * end / count);
        if (height > 0)
            cairo_rectangle(canvas->cr, left, round(box_bottom(plot)) - height, right - left,
                            height);
    }
    cairo_fill(canvas->cr);
}
