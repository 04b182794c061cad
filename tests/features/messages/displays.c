/* The displays of a trace as charts and exports, and Chrome's format. */

#include "features/composition.h"
#include "features/messages/traces.h"
#include "features/messages/views/display.h"

#include <math.h>

#define RELEASED "\"$VPROF_SOURCE\"/tests/data/version-1-messages"

enum {
    WIDTH = 900,
    HEIGHT = 400,
};

static const char *const names[] = {"spacetime", "gantt",  "utilization", "concurrency",
                                    "kiviat",    "matrix", "traffic",     "queues"};

typedef struct {
    cairo_surface_t *image;
    Canvas canvas;
} Picture;

static Picture draw(Chart *chart, double width, double height)
{
    Picture picture = {cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT)};
    canvas_init(&picture.canvas, cairo_create(picture.image), &theme_light);
    canvas_fill(&picture.canvas, (Box){0, 0, WIDTH, HEIGHT}, theme_light.background);
    chart_draw(chart, &picture.canvas, width, height);
    g_assert_cmpint(cairo_status(picture.canvas.cr), ==, CAIRO_STATUS_SUCCESS);
    cairo_surface_flush(picture.image);
    return picture;
}

static void picture_clear(Picture *picture)
{
    cairo_destroy(picture->canvas.cr);
    canvas_clear(&picture->canvas);
    cairo_surface_destroy(picture->image);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picture, picture_clear)

static void lay_out(Chart *chart, double width, double height)
{
    Picture picture = draw(chart, width, height);
    picture_clear(&picture);
}

static gboolean has_colour(const Picture *picture, Point at, ColourIndex index)
{
    const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(picture->image);
    guint32 pixel = pixels[(int)at.y * WIDTH + (int)at.x];
    Colour colour = theme_series(&theme_light, index);
    return fabs((pixel >> 16 & 0xff) - 255 * colour.red) < 2 &&
           fabs((pixel & 0xff) - 255 * colour.blue) < 2;
}

static void test_each_is_exported_and_in_the_report(void)
{
    static const char *const labels[] = {
        "Critical path", "Overhead", "Share of its time",  "Processes busy at once",
        "Load in the",   "Receiver", "Messages in flight", "A full row is"};
    g_autofree char *report = shell_output(
        "cprof --critical-path --view all --export all.pdf " RELEASED " && pdftotext all.pdf -");

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *page = shell_output(
            "cprof --critical-path --view %s --export one.pdf " RELEASED " && pdftotext one.pdf -",
            names[i]);
        assert_contains(page, labels[i]);
        assert_contains(report, labels[i]);
    }
    shell_ok("cprof --view spacetime --export one.svg " RELEASED
             " && cprof --view matrix --export one.png " RELEASED);
}

static void test_a_released_trace_still_opens(void)
{
    g_autoptr(Report) report = report_of(RELEASED);
    assert_pairs(report, "0>1 56 672255, 1>2 56 672255, 2>3 56 672255, 3>0 56 672255");
    assert_all_matched(report);

    g_autofree char *empty =
        shell_output("cprof --view gantt \"$VPROF_SOURCE\"/tests/data/version-1");
    assert_contains(empty, "vmon --messages");
}

static void test_an_arrow_tells_of_its_message(void)
{
    g_autofree char *path =
        g_build_filename(g_getenv("VPROF_SOURCE"), "tests/fuzz/seeds/picl-new.trf", NULL);
    g_autoptr(Loaded) run = loaded_new(path);
    TraceState *trace_state = trace_state_of(run->query, &(ViewOptions){0});
    g_autoptr(Chart) chart = spacetime_new(run->query, trace_state);
    g_auto(Picture) picture = draw(chart, WIDTH, HEIGHT);
    const TraceChart *trace_chart = (TraceChart *)chart;

    g_assert_true(has_colour(
        &picture, (Point){trace_chart_x(trace_chart, 0.05), trace_chart_row_middle(trace_chart, 0)},
        COLOUR_BUSY));
    g_assert_true(has_colour(
        &picture, (Point){trace_chart_x(trace_chart, 0.05), trace_chart_row_middle(trace_chart, 1)},
        COLOUR_WAITING));
    g_assert_true(has_colour(
        &picture,
        (Point){trace_chart_x(trace_chart, 0.104), trace_chart_row_middle(trace_chart, 1)},
        COLOUR_OVERHEAD));

    chart_point_at(
        chart, (Point){trace_chart_x(trace_chart, 0.105), (trace_chart_row_middle(trace_chart, 0) +
                                                           trace_chart_row_middle(trace_chart, 1)) /
                                                              2});
    g_assert_cmpuint(chart->kind->item_at(chart, chart->pointer), ==, 0);
    g_autoptr(Readout) readout = chart_read_out(chart);
    g_autofree char *text = readout_as_text(readout);
    static const char *const parts[] = {"rank 0 to rank 1", "64 B",       "10.0 ms",
                                        "80.0 ms",          "start send", "complete receive"};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_contains(text, parts[i]);

    /* With neither of its ends in view. */
    viewport_show(&trace_state->playhead.time, 0.1049, 0.1051);
    lay_out(chart, WIDTH, HEIGHT);
    Point middle = {trace_chart_x(trace_chart, 0.105), chart->pointer.y};
    g_assert_cmpuint(chart->kind->item_at(chart, middle), ==, 0);
}

/* There are many calls to each pixel, and a quarter of the time is theirs. */
static void test_dense_states_keep_their_shares(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 40000; i++)
        picl_barrier(text, 0, i, i + 0.25);
    write_file("dense.trf", text->str);

    g_autoptr(Loaded) run = loaded_new("dense.trf");
    g_autoptr(Chart) chart = gantt_new(run->query, trace_state_of(run->query, &(ViewOptions){0}));
    g_auto(Picture) picture = draw(chart, WIDTH, HEIGHT);

    double busy = 0;
    double overhead = 0;
    for (int y = (int)chart->plot.y; y < box_bottom(chart->plot); y++) {
        busy += has_colour(&picture, (Point){WIDTH / 2.0, y}, COLOUR_BUSY);
        overhead += has_colour(&picture, (Point){WIDTH / 2.0, y}, COLOUR_OVERHEAD);
    }
    assert_near(overhead / (busy + overhead), 0.25, 0.03);
}

static void work_chart(Chart *chart, GRand *random)
{
    for (int turn = 0; turn < 6; turn++) {
        lay_out(chart, turn == 0 ? 0 : WIDTH, turn == 0 ? 0 : HEIGHT);
        Point point = {g_rand_double(random) * WIDTH, g_rand_double(random) * HEIGHT};
        chart_point_at(chart, point);
        chart_select(chart, chart->kind->item_at(chart, point));
        trace_state_pick(((TraceChart *)chart)->trace_state, ((TraceChart *)chart)->picks,
                         chart->selected);
        chart_zoom(chart, 30);
        if (turn % 2 == 0)
            chart->kind->step(chart, g_rand_int_range(random, 0, CHART_STEP_DOWN + 1));
    }
    chart_reset_zoom(chart);
}

static void test_any_trace_is_drawn_at_any_zoom(void)
{
    enum {
        MANY = 700
    };
    static double offsets[MANY];
    static double rates[MANY];
    for (int rank = 0; rank < MANY; rank++)
        rates[rank] = 1;
    write_random_trace("wide.trf", 5, MANY, offsets, rates);
    write_file("instant.trf", "-3 -21 1 0 0 3 2 8 1 5\n-4 -21 1 0 0 0\n");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (const char *const *path = (const char *[]){"wide.trf", "instant.trf", NULL}; *path != NULL;
         path++) {
        g_autoptr(Loaded) run = loaded_new(*path);
        ViewOptions options = {MEDIUM_WINDOW};
        options_set(&options, &cursor_setting, 0);
        options_set(&options, &critical_path_setting, TRUE);

        for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
            g_autoptr(Document) document =
                view_make_document(view_named(names[i]), run->query, &options);
            for (guint b = 0; b < document->blocks->len; b++) {
                if (document_block(document, b)->kind == BLOCK_CHART)
                    work_chart(document_block(document, b)->chart, random);
            }
        }
    }
}

static void test_options(void)
{
    g_autofree char *loads =
        shell_output("cprof --view kiviat --cursor 0.05 --format csv " SEEDS "picl-new.trf");
    assert_contains(loads, "rank 0,1,");
    assert_contains(loads, "rank 1,0,");

    static const WrongCall calls[] = {
        {"--cursor soon " SEEDS "picl-new.trf", 2, "takes seconds"},
        {"--measure litres " SEEDS "picl-new.trf", 2, "messages, bytes or waiting"},
        {"--format sddf \"$VPROF_SOURCE\"/tests/data/version-1", 1, "no message trace"},
        {"--format chrome " SEEDS "folded.txt", 1, "no timeline"},
        {"--format chrome " SEEDS "picl-new.trf > /dev/full", 1, "cannot write"},
        {"--format sddf " RELEASED " > /dev/full", 1, "cannot write"},
    };
    assert_wrong_calls("cprof", calls, G_N_ELEMENTS(calls));
}

static JsonNode *chrome_of(const char *arguments)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = shell_output("cprof --format chrome %s", arguments);
    JsonNode *root = json_from_string(text, &error);
    g_assert_no_error(error);
    return root;
}

/* Of `key` in the events of that phase and name; with no key, their number. */
static double sum_over(JsonNode *root, const char *phase, const char *name, const char *key)
{
    JsonArray *events = json_object_get_array_member(json_node_get_object(root), "traceEvents");
    double sum = 0;

    for (guint i = 0; i < json_array_get_length(events); i++) {
        JsonObject *event = json_array_get_object_element(events, i);
        if (strcmp(row_text(event, "ph"), phase) == 0 && strcmp(row_text(event, "name"), name) == 0)
            sum += key != NULL ? row_number(event, key) : 1;
    }
    return sum;
}

static void test_chrome_has_states_regions_and_messages(void)
{
    g_autoptr(JsonNode) root = chrome_of(SEEDS "picl-new.trf");
    assert_near(sum_over(root, "X", "Busy", "dur"), 265000, 0.01);
    assert_near(sum_over(root, "X", "Idle", "dur"), 120000, 0.01);
    assert_near(sum_over(root, "X", "barrier", "dur"), 42000, 0.01);
    assert_near(sum_over(root, "X", "task 7", "dur"), 100000, 0.01);
    assert_near(sum_over(root, "s", "message", "ts"), 100000, 0.01);
    assert_near(sum_over(root, "f", "message", "ts"), 110000, 0.01);
}

static void test_chrome_has_stacks_over_time_and_memory(void)
{
    g_autoptr(Report) report = report_of_recording("shares");
    g_autoptr(JsonNode) root = chrome_of("run");
    const char *hottest = row_text(report_row(report, "functions", 0), "name");

    /* The slices are elapsed time, which is longer wherever the machine is busy. */
    double seconds =
        (sum_over(root, "E", hottest, "ts") - sum_over(root, "B", hottest, "ts")) / 1e6;
    g_assert_cmpfloat(seconds, >, 0.7 * report_total(report, hottest));
    g_assert_cmpfloat(seconds, <, 2.6 * report_total(report, hottest));
    g_assert_cmpfloat(sum_over(root, "B", "main", NULL), ==, sum_over(root, "E", "main", NULL));
    g_assert_cmpfloat(sum_over(root, "C", gauge_title(GAUGE_RESIDENT), NULL), >=, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/displays/exports", test_each_is_exported_and_in_the_report);
    test_add("/displays/released", test_a_released_trace_still_opens);
    test_add("/displays/arrow", test_an_arrow_tells_of_its_message);
    test_add("/displays/dense", test_dense_states_keep_their_shares);
    test_add("/displays/any-zoom", test_any_trace_is_drawn_at_any_zoom);
    test_add("/displays/options", test_options);
    test_add("/chrome/trace", test_chrome_has_states_regions_and_messages);
    test_add("/chrome/samples", test_chrome_has_stacks_over_time_and_memory);
    return g_test_run();
}
