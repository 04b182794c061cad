/* The CPU time that each display of a trace takes to be made, and to be drawn at its slowest zoom.
 *
 *     drawing RUN */

#include "features/composition.h"
#include "features/messages/views/display.h"
#include "load/load.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum {
    WIDTH = 1600,
    HEIGHT = 700,
    REPEATS = 3,
};

#define ZOOM_STEP 3.0

static double cpu_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double time_drawing(Chart *chart, Canvas *canvas)
{
    double fastest = INFINITY;
    for (int i = 0; i < REPEATS; i++) {
        double start = cpu_milliseconds();
        chart_draw(chart, canvas, WIDTH, HEIGHT);
        fastest = fmin(fastest, cpu_milliseconds() - start);
    }
    return fastest;
}

static double time_slowest_zoom(Chart *chart, Canvas *canvas)
{
    double slowest = time_drawing(chart, canvas);
    while (chart->viewport != NULL &&
           viewport_span(chart->viewport) > 2 * chart->viewport->narrowest) {
        chart_zoom(chart, ZOOM_STEP);
        slowest = fmax(slowest, time_drawing(chart, canvas));
    }
    chart_reset_zoom(chart);
    return slowest;
}

static void measure(const View *view, const Query *query, Canvas *canvas)
{
    ViewOptions options = {MEDIUM_WINDOW};
    options_set(&options, &cursor_setting, query->to / 2);
    options_set(&options, &critical_path_setting, TRUE);

    double start = cpu_milliseconds();
    g_autoptr(GPtrArray) views = views_with_data(query);
    g_autoptr(Document) document = view != NULL ? view_make_document(view, query, &options)
                                                : views_make_document(views, query, &options);
    double making = cpu_milliseconds() - start;

    for (guint i = 0; i < document->blocks->len; i++) {
        if (document_block(document, i)->kind == BLOCK_CHART)
            printf("  %-12s made in %5.0f ms, drawn in %5.1f ms at most\n", view->name, making,
                   time_slowest_zoom(document_block(document, i)->chart, canvas));
    }
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Filter) filter = filter_new();
    g_autoptr(Profile) profile = load_profile((const char *const *)argv + 1, NULL, &error);
    if (profile == NULL) {
        g_printerr("%s\n", error->message);
        return EXIT_FAILURE;
    }

    double start = cpu_milliseconds();
    g_autoptr(Query) query = query_new(profile, filter, NULL);
    printf("  %-12s made in %5.0f ms\n", "analysis", cpu_milliseconds() - start);

    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(image);
    g_auto(Canvas) canvas = {0};
    canvas_init(&canvas, cr, &theme_light);

    for (const View *const *view = all_views(); *view != NULL; view++) {
        if ((*view)->has_data == query_has_trace)
            measure(*view, query, &canvas);
    }
    cairo_destroy(cr);
    cairo_surface_destroy(image);
    return EXIT_SUCCESS;
}
