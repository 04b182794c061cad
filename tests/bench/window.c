/* How long the window is ever blocked, with 200,000 routines and 10 million samples open.
 * A trace of half a million messages follows, for its displays.
 * It is worked by a real pointer and keyboard; run it through tests/apps/vprof/headless. */

#include "apps/vprof/driver.h"
#include "apps/vprof/run/timeline_view.h"
#include "apps/vprof/state.h"
#include "features/messages/traces.h"
#include "support/made_up.h"

#include <math.h>

enum {
    ROUTINES = 200000,
    SAMPLES = 10000000,
    STACKS = 1000000,
    PROCESSES = 256,
    ROUTINES_IN_A_FILE = 200,
    LINES_IN_A_ROUTINE = 40,
    FRAMES_IN_A_ROUTINE = 3,
    PERIOD_NANOSECONDS = 4000000,
    TRACE_STEPS = 2000,
    TRACE_HOPS = 8,
    STARTS = 5,
};

#define LIMIT_SECONDS 0.1
#define FIRST_SCREEN_LIMIT_SECONDS 0.5

static Blockage worst;

static void write_source(const char *path)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int line = 0; line < ROUTINES_IN_A_FILE * LINES_IN_A_ROUTINE; line++)
        g_string_append_printf(text, "    sum += weights[%d] * values[i]; /* A term. */\n", line);
    write_file(path, text->str);
}

/* Only the file of the hottest routines exists. */
static void add_routines(Code *code, const char *folder)
{
    for (guint i = 0; i < ROUTINES; i++) {
        g_autofree char *name = g_strdup_printf(
            "solver::Kernel<%u, double>::apply(Grid const&, int)", i * 7919 % ROUTINES);
        g_autofree char *file = g_strdup_printf("%s/part%u.cpp", folder, i / ROUTINES_IN_A_FILE);
        guint line = 1 + i % ROUTINES_IN_A_FILE * LINES_IN_A_ROUTINE;
        guint64 start = 0x1000 + 0x100 * (guint64)i;
        FunctionId function = code_add_function(code, &(Function){name, 0, file, line});
        if (i == 0)
            write_source(file);

        for (guint j = 0; j < FRAMES_IN_A_ROUTINE; j++) {
            FrameId frame = code_add_frame(code, 0, start + 0x10 * (guint64)j);
            code_name_frame(code, frame, &(Site){function, file, line + j}, 1);
            code_frame(code, frame)->routine = (AddressRange){start, start + 0x100};
        }
    }
}

/* Low numbers are much more likely, as hot code is. */
static guint pick(GRand *random, guint count)
{
    return (guint)(pow(g_rand_double(random), 4) * count);
}

static double growing(double time)
{
    return MIB * (100 + time);
}

static Profile *make_profile(const char *folder, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Profile *profile = made_up_profile();
    Code *code = profile->code;
    add_routines(code, folder);

    code_add_stack(code, NO_ID, 0);
    for (guint i = 1; code->stacks->len < STACKS; i++)
        code_add_stack(code, g_rand_int_range(random, 0, (gint32)code->stacks->len),
                       i % code->frames->len);

    for (guint pid = 1; pid <= PROCESSES; pid++) {
        Process *process = made_up_process(profile, pid);
        Series *series = thread_series(process_thread(process, pid), profile_metric(profile, 0),
                                       PERIOD_NANOSECONDS);
        process->rank = (int)pid - 1;
        while (series_length(series) < SAMPLES / PROCESSES + 1) {
            Sample sample = {series_length(series) * (PERIOD_NANOSECONDS / 1e9),
                             pick(random, STACKS), 1};
            series_add(series, sample);
            process_note_time(process, sample.time);
        }
    }
    return profile;
}

/* As PICL: an exchange with ever other partners, each millisecond. */
static void write_trace(const char *path)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int step = 0; step < TRACE_STEPS; step++) {
        int hop = 1 << step % TRACE_HOPS;
        for (int rank = 0; rank < PROCESSES; rank++) {
            double time = 1e-3 * (step + g_rand_double(random) / 2);
            picl_send(text, rank, time, time + 1e-5, (rank + hop) % PROCESSES, hop);
            picl_receive(text, rank, time + 2e-5, 1e-3 * (step + 0.6),
                         (rank + PROCESSES - hop) % PROCESSES, hop);
        }
    }
    write_file(path, text->str);
}

static void report(const char *interaction)
{
    driver_settle();
    Blockage blockage = driver_take_longest_blockage();
    g_print("%-48s %6.0f %10.0f\n", interaction, 1e3 * blockage.cpu_seconds,
            1e3 * blockage.elapsed_seconds);
    worst.cpu_seconds = fmax(worst.cpu_seconds, blockage.cpu_seconds);
    worst.elapsed_seconds = fmax(worst.elapsed_seconds, blockage.elapsed_seconds);
}

static void press(const char *interaction, const char *keys)
{
    driver_xdotool("key %s", keys);
    report(interaction);
}

static void search(VprofWindow *window, const char *interaction)
{
    driver_xdotool("key ctrl+f");
    driver_xdotool("type 123");
    WAIT_UNTIL(g_strcmp0(driver_table(window)->search, "123") == 0);
    driver_xdotool("key Return");
    driver_xdotool("key ctrl+f");
    press(interaction, "Escape");
}

static void visit_views(VprofWindow *window)
{
    for (const View *const *view = all_views() + 1; *view != NULL; view++) {
        g_autofree char *interaction = g_strdup_printf("open the view %s", (*view)->name);
        if ((*view)->has_data(driver_query(window))) {
            driver_click_view(window, (*view)->name);
            report(interaction);
        }
    }
}

static void work_the_table(VprofWindow *window)
{
    driver_click_view(window, "routines");
    driver_click_text(driver_page(window), "Rank mean");
    report("sort by a number");
    driver_click_text(vprof_page_get_table_view(driver_page(window)), "Routine");
    report("sort by name");
    search(window, "search the routines");
    press("page down", "Next");
    press("jump to the last row", "End");
    driver_point_at(vprof_page_get_table_view(driver_page(window)), (Point){100, 100});
    driver_xdotool("click --repeat 20 --delay 10 4");
    report("scroll the table");
    press("show that routine's source", "ctrl+u");
    driver_click_text(driver_page(window), "Routine");
    press("group the source view", "Down Down Return");
}

static void work_the_chart(VprofWindow *window, const char *view)
{
    g_autofree char *interaction = g_strdup_printf("point, pick, zoom and pan in %s", view);
    driver_click_view(window, view);
    VprofChartView *chart_view = vprof_page_get_chart_view(driver_page(window));
    Box plot = driver_chart(window)->plot;
    Point point = {plot.x + plot.width / 5, box_bottom(plot) - 3};

    driver_point_at(chart_view, point);
    driver_xdotool("click 1");
    driver_xdotool("click --repeat 4 4");
    driver_drag(chart_view, point, (Point){plot.x + 10, point.y});
    press(interaction, "0");
}

static void work_the_trees(VprofWindow *window)
{
    driver_click_view(window, "flame");
    search(window, "search the flame graph");
    driver_click_text(window, "Inverted");
    report("invert the flame graph");
    work_the_chart(window, "flame");
    driver_click_view(window, "tree");
    report("follow the selection into the tree");
    driver_click_text(window, "Bottom Up");
    report("turn the tree over");
    driver_click_text(driver_page(window), "solver::");
    press("open and close branches", "Right Right Right Left Left Left");
}

/* Each of these lists has the focus on its chosen entry when it opens. */
static void choose(VprofWindow *window, const char *interaction, const char *shown,
                   const char *keys)
{
    driver_click_text(vprof_page_get_controls(driver_page(window)), shown);
    press(interaction, keys);
}

static void work_the_controls(VprofWindow *window)
{
    driver_click_view(window, "hits");
    choose(window, "count hits by instruction", "Automatic", "Down Return");
    driver_click_view(window, "memory");
    driver_click_text(driver_page(window), "Sum");
    choose(window, "sum the memory, and plot another metric", "Resident", "Down Return");
    driver_click_view(window, "graph");
    if (vprof_page_get_chart_view(driver_page(window)) == NULL)
        return;

    choose(window, "lower the graph's threshold", "1.0%", "Up Up Return");
    driver_click_text(driver_page(window), "solver::");
    driver_click_text(driver_page(window), "Focus");
    report("focus the graph");
}

static void set_style(const char *name)
{
    g_action_group_activate_action(G_ACTION_GROUP(g_application_get_default()), STATE_STYLE,
                                   g_variant_new_string(name));
    driver_settle();
}

static void work_the_window(VprofWindow *window, const char *folder)
{
    driver_click_view(window, "routines");
    driver_xdotool("getwindowfocus windowsize 1024 600");
    driver_xdotool("getwindowfocus windowsize 1280 800");
    report("resize the window");
    set_style("dark");
    set_style("light");
    report("change the style");
    driver_show_view(window, "flame");
    press("copy a chart", "ctrl+c");

    g_autofree char *picture = g_build_filename(folder, "view.png", NULL);
    driver_xdotool("key ctrl+e");
    driver_answer_chooser(window, picture);
    report("export a view, through GTK's file chooser");
}

static void work_the_filters(VprofWindow *window)
{
    GtkWidget *timeline = driver_find_type(window, VPROF_TYPE_TIMELINE_VIEW);
    driver_click_view(window, "routines");
    driver_drag(timeline, (Point){400, 30}, (Point){800, 30});
    report("drag a range in the timeline");
    driver_drag(timeline, (Point){40, 30}, (Point){40, 60});
    report("pick rows in the timeline");
    driver_point_at(timeline, (Point){600, 30});
    driver_xdotool("keydown ctrl click --repeat 4 4 keyup ctrl click --repeat 10 5");
    report("zoom and scroll the timeline");
    press("only within a routine", "ctrl+i");
    press("go back", "alt+Left");
    press("lift the filters", "ctrl+l");
    press("return to the overview", "alt+1");
}

static void work_every_chart(VprofWindow *window)
{
    for (const View *const *view = all_views() + 1; *view != NULL; view++) {
        if (!(*view)->has_data(driver_query(window)))
            continue;
        driver_click_view(window, (*view)->name);
        if (vprof_page_get_chart_view(driver_page(window)) != NULL)
            work_the_chart(window, (*view)->name);
    }
}

static void measure_samples(const char *folder)
{
    Profile *profile = make_profile(folder, 1);
    profile->baseline = make_profile(folder, 2);
    profile_finish(profile->baseline);
    for (guint i = 0; i < PROCESSES; i++)
        made_up_memory(profile_process(profile, i), profile->baseline->duration, growing);

    VprofWindow *window = driver_show_profile(profile);
    g_print("%u routines with samples, %" G_GUINT64_FORMAT " samples, and a baseline as large\n",
            query_flat(driver_query(window))->functions->len,
            query_total(driver_query(window)).hits);
    driver_take_longest_blockage();

    visit_views(window);
    work_the_table(window);
    work_every_chart(window);
    work_the_trees(window);
    work_the_controls(window);
    work_the_window(window, folder);
    work_the_filters(window);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void measure_trace(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "ring.trf", NULL);
    write_trace(path);
    VprofWindow *window = driver_open_window(path);
    g_print("%d messages among %d ranks\n", TRACE_STEPS * PROCESSES, PROCESSES);
    driver_take_longest_blockage();

    visit_views(window);
    work_every_chart(window);
    driver_click_view(window, "spacetime");
    driver_click_text(driver_page(window), "Critical Path");
    report("show the critical path");
    gtk_window_destroy(GTK_WINDOW(window));
}

/* The window takes the run's name in the turn in which it shows the run. */
static double time_first_screen(void)
{
    const char *demo = driver_demo();
    double fastest = INFINITY;
    for (int i = 0; i < STARTS; i++) {
        g_autofree char *nanoseconds =
            shell_output("start=$(date +%%s%%N); vprof '%s' & until xdotool search --onlyvisible "
                         "--name '^heat ' "
                         "> /dev/null; do kill -0 $! || exit; sleep 0.01; done; echo $(($(date "
                         "+%%s%%N) - start)); kill $!; wait; true",
                         demo);
        fastest = fmin(fastest, g_ascii_strtod(nanoseconds, NULL) / 1e9);
    }
    shell_ok("rm -r '%s'", demo);
    return fastest;
}

int main(int argc, char **argv)
{
    g_autofree char *folder = g_dir_make_tmp("vprof-bench-XXXXXX", NULL);
    double first_screen = time_first_screen();
    g_print("From the command to a window with the demo: %.0f ms\n", 1e3 * first_screen);

    g_set_prgname("bench-window");
    driver_start();
    g_print("%-48s %6s %10s\n", "Longest blockage, in ms", "CPU", "Elapsed");
    measure_samples(folder);
    measure_trace(folder);
    g_print("%-48s %6.0f %10.0f\n", "The longest of all", 1e3 * worst.cpu_seconds,
            1e3 * worst.elapsed_seconds);

    shell_ok("rm -r '%s'", folder);
    return worst.cpu_seconds <= LIMIT_SECONDS && first_screen <= FIRST_SCREEN_LIMIT_SECONDS
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}
