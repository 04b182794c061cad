/* How long a change of page, metric or filter takes, until the result has been drawn. Each is the
 * first of its kind, so nothing is cached. Run it through tests/apps/vprof/headless.
 * Usage: bench-latency RUN */

#include "apps/vprof/driver.h"

#include <math.h>
#include <time.h>

#define LIMIT_SECONDS 0.1

static double longest;

static double process_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void on_painted(int *is_painted)
{
    g_atomic_int_set(is_painted, TRUE);
}

static void change(VprofWindow *window, const char *what, const View *view, const Filter *filter)
{
    VprofRunView *run_view = vprof_window_get_run_view(window);
    GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(window));
    int is_painted = FALSE;
    double cpu_before = process_seconds();
    gint64 before = g_get_monotonic_time();

    if (view != NULL)
        vprof_run_view_show(run_view, view);
    else
        vprof_run_view_set_filter(run_view, filter);
    WAIT_UNTIL(vprof_run_view_get_page(run_view) != NULL);

    g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(on_painted), &is_painted);
    gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
    WAIT_UNTIL(g_atomic_int_get(&is_painted));
    g_signal_handlers_disconnect_by_data(clock, &is_painted);

    double elapsed = (double)(g_get_monotonic_time() - before) / G_USEC_PER_SEC;
    g_print("%-32s %6.0f %10.0f\n", what, 1e3 * (process_seconds() - cpu_before), 1e3 * elapsed);
    longest = fmax(longest, elapsed);
    driver_settle();
}

static void change_filters(VprofWindow *window)
{
    const Profile *profile = driver_query(window)->profile;
    g_autoptr(Filter) filter = filter_new();

    for (guint i = profile->metrics->len; i-- > 0;) {
        g_free(filter->metric);
        filter->metric = g_strdup(profile_metric(profile, i)->name);
        change(window, filter->metric, NULL, filter);
    }

    filter->to = profile->duration / 2;
    change(window, "the first half", NULL, filter);
    filter->only_own_code = TRUE;
    change(window, "my code only", NULL, filter);
    filter->within = g_strdup("main");
    change(window, "within main", NULL, filter);
}

int main(int argc, char **argv)
{
    g_return_val_if_fail(argc == 2, EXIT_FAILURE);
    g_set_prgname("bench-latency");
    driver_start();
    VprofWindow *window = driver_open_window(argv[1]);
    g_print("%" G_GUINT64_FORMAT " samples\n%-32s %6s %10s\n",
            query_total(driver_query(window)).hits, "Until it is drawn, in ms", "CPU", "Elapsed");

    for (const View *const *view = all_views() + 1; *view != NULL; view++) {
        if ((*view)->has_data(driver_query(window)))
            change(window, (*view)->name, *view, NULL);
    }
    driver_show_view(window, "routines");
    change_filters(window);
    g_print("The longest took %.0f ms; the target is %.0f ms.\n", 1e3 * longest,
            1e3 * LIMIT_SECONDS);
    return longest <= LIMIT_SECONDS ? EXIT_SUCCESS : EXIT_FAILURE;
}
