/* Recording from the window, and following a run that is still being written. */

#include "apps/vprof/driver.h"
#include "query/groups.h"
#include "support/made_up.h"

static double seconds_shown(VprofWindow *window)
{
    if (vprof_window_get_run_view(window) == NULL)
        return 0;
    return query_amount(driver_query(window), query_total(driver_query(window)));
}

static gboolean output_has(VprofWindow *window, const char *part)
{
    GtkWidget *view = driver_find_type(window, GTK_TYPE_TEXT_VIEW);
    g_autofree char *text = NULL;
    if (view != NULL)
        g_object_get(gtk_text_view_get_buffer(GTK_TEXT_VIEW(view)), "text", &text, NULL);
    return text != NULL && strstr(text, part) != NULL;
}

static void fill_in(GtkWindow *dialog, const char *title, const char *text)
{
    GtkWidget *row = gtk_widget_get_ancestor(driver_find_text(dialog, title), ADW_TYPE_ENTRY_ROW);
    g_autofree char *quoted = g_shell_quote(text);
    driver_click(row);
    driver_xdotool("key ctrl+a BackSpace type --delay 1 %s", quoted);
}

static void start(VprofWindow *window, RecordSettings settings)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(RecordPlan) plan = record_plan_new(&settings, &error);
    g_assert_no_error(error);
    g_assert_true(vprof_window_record(window, plan, &error));
}

static void test_dialog_to_live_run_to_stop(void)
{
    shell_ok("mkdir 'my work'");
    write_file("my work/job",
               "#!/bin/sh\necho \"<$1> <$2> $GREETING $LAUNCHED in ${PWD##*/}\"\nshares 600\n");
    shell_ok("chmod +x 'my work/job'");
    VprofWindow *window = driver_open_window(NULL);
    driver_click_text(window, "Record a Program");
    GtkWindow *dialog = driver_await_dialog(window);

    driver_xdotool("type job");
    driver_xdotool("key Return");
    g_assert_nonnull(driver_find_text(dialog, "“job” is not a program"));
    fill_in(dialog, "Arguments", "'a b' $HOME;");
    fill_in(dialog, "Working folder", "my work");
    fill_in(dialog, "Environment", "GREETING=hello");
    fill_in(dialog, "Launcher", "env LAUNCHED=yes");
    driver_click_text(dialog, "File I/O");
    driver_click_text(dialog, "Start");
    driver_focus(window);

    WAIT_UNTIL(output_has(window, "<a b> <$HOME;> hello yes in my work"));
    g_assert_true(output_has(window, " --io "));
    WAIT_UNTIL(seconds_shown(window) > 0);
    double earlier = seconds_shown(window);
    WAIT_UNTIL(seconds_shown(window) > earlier);

    driver_click_text(window, "Stop");
    WAIT_UNTIL(driver_find_text(window, "job was stopped") != NULL);
    WAIT_UNTIL(driver_find_text(window, "followed live") == NULL);
    shell_ok("cprof 'my work'/vmon-job-* | grep heavy");

    driver_xdotool("key ctrl+r");
    dialog = driver_await_dialog(window);
    g_assert_cmpstr(
        gtk_editable_get_text(GTK_EDITABLE(driver_find_type(dialog, ADW_TYPE_ENTRY_ROW))), ==,
        "job");
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_a_folder_is_followed_and_the_selection_stays(void)
{
    write_file("job", "shares 0.2; touch begun; until [ -e go ]; do sleep 0.2; done; shares 0.6");
    g_autoptr(GSubprocess) job =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE,
                         NULL, "timeout", "120", "vmon", "-o", "run", "sh", "job", NULL);
    WAIT_UNTIL(g_file_test("begun", G_FILE_TEST_EXISTS));
    VprofWindow *window = driver_open_window("run");
    driver_click_view(window, "flame");
    gtk_widget_activate_action(GTK_WIDGET(driver_page(window)), "run.show", "(suu)", "flame",
                               groups_find_routine(driver_query(window), "light"), NO_ID);
    driver_xdotool("key alt+i");
    WAIT_UNTIL(driver_find_text(window, "run, followed live") != NULL);

    write_file("go", "");
    WAIT_UNTIL(seconds_shown(window) > 0.75 && driver_find_text(window, "followed live") == NULL);
    g_assert_true(g_subprocess_wait_check(job, NULL, NULL));
    driver_settle();
    g_assert_cmpstr(driver_selected_name(window), ==, "light");
    g_assert_true(gtk_check_button_get_active(
        GTK_CHECK_BUTTON(driver_find_type(driver_page(window), GTK_TYPE_CHECK_BUTTON))));
    gtk_window_destroy(GTK_WINDOW(window));
}

static ColourIndex colour_of(VprofWindow *window, const char *routine)
{
    const Query *query = driver_query(window);
    return query_function_colour(query, groups_find_routine(query, routine));
}

static void test_routines_keep_their_colours_when_another_overtakes(void)
{
    Profile *early = made_up_profile();
    made_up_samples(early, made_up_process(early, 1), "main;first", 30, 0.1);
    VprofWindow *window = driver_show_profile(early);
    g_assert_cmpint(colour_of(window, "first"), ==, 0);

    Profile *later = made_up_profile();
    made_up_samples(later, made_up_process(later, 1), "main;second", 90, 0.2);
    made_up_samples(later, made_up_process(later, 1), "main;first", 30, 0.3);
    profile_finish(later);
    g_autoptr(Filter) everything = filter_new();
    vprof_run_view_update(vprof_window_get_run_view(window), run_new(later, everything, NULL));
    driver_settle();

    g_assert_cmpint(colour_of(window, "first"), ==, 0);
    g_assert_cmpint(colour_of(window, "second"), ==, 1);
    gtk_window_destroy(GTK_WINDOW(window));
}

static gboolean shows_end_of_output(VprofWindow *window)
{
    GtkAdjustment *scrolling = gtk_scrollable_get_vadjustment(
        GTK_SCROLLABLE(driver_find_type(window, GTK_TYPE_TEXT_VIEW)));
    double value = gtk_adjustment_get_value(scrolling);
    return value > 0 &&
           value + gtk_adjustment_get_page_size(scrolling) >= gtk_adjustment_get_upper(scrolling);
}

static void test_output_is_followed_to_its_end(void)
{
    VprofWindow *window = driver_open_window(NULL);
    start(window, (RecordSettings){.program = "sh",
                                   .arguments = "-c 'seq 300; sleep 1; seq 1000 1300; sleep 100'"});
    WAIT_UNTIL(output_has(window, "1299"));
    WAIT_UNTIL(shows_end_of_output(window));

    driver_click_text(window, "Stop");
    WAIT_UNTIL(driver_find_text(window, "sh was stopped") != NULL);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_a_failure_shows_its_output(void)
{
    VprofWindow *window = driver_open_window(NULL);
    start(window, (RecordSettings){.program = "shares", .rate = "many"});

    WAIT_UNTIL(driver_find_text(window, "shares failed with status 2") != NULL);
    WAIT_UNTIL(output_has(window, "--rate takes a whole number"));
    WAIT_UNTIL(driver_find_text(window, "Nothing Was Recorded") != NULL);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_a_stubborn_program_is_killed_and_closing_asks(void)
{
    VprofWindow *window = driver_open_window(NULL);
    start(window, (RecordSettings){.program = "sh",
                                   .arguments =
                                       "-c 'trap \"\" TERM; printf \"\\377%s\" ready; sleep 100'"});
    WAIT_UNTIL(output_has(window, "\uFFFDready"));

    driver_xdotool("key ctrl+w");
    driver_click_text(driver_await_dialog(window), "Cancel");
    driver_focus(window);
    driver_click_text(window, "Stop");
    driver_click_text(window, "Kill");
    WAIT_UNTIL(driver_find_text(window, "sh was stopped") != NULL);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_wrong_settings_name_their_field(void)
{
    static const struct {
        RecordSettings settings;
        const char *message;
    } cases[] = {
        {{" "}, "Name the program"},
        {{"/etc/passwd"}, "not a program"},
        {{"true", "'open"}, "Arguments: "},
        {{"true", .folder = "nowhere"}, "Working folder: "},
        {{"true", .environment = "A=1 B"}, "“B” is not of the form"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(record_plan_new(&cases[i].settings, &error));
        assert_contains(error->message, cases[i].message);
    }
}

static void test_demo_is_recorded_and_opened(void)
{
    VprofWindow *window = driver_open_window(NULL);
    driver_click_text(window, "Try the Demo");

    WAIT_UNTIL(driver_find_text(window, "heat has finished") != NULL);
    WAIT_UNTIL(driver_find_text(window, "Its hottest line is heat.c:") != NULL &&
               driver_find_text(window, "seems to leak") != NULL &&
               driver_find_text(window, "every file was read to its end") != NULL);
    gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/record/output", test_output_is_followed_to_its_end);
    test_add("/record/dialog", test_dialog_to_live_run_to_stop);
    test_add("/record/colours", test_routines_keep_their_colours_when_another_overtakes);
    test_add("/record/follow", test_a_folder_is_followed_and_the_selection_stays);
    test_add("/record/failure", test_a_failure_shows_its_output);
    test_add("/record/stubborn", test_a_stubborn_program_is_killed_and_closing_asks);
    test_add("/record/settings", test_wrong_settings_name_their_field);
    test_add("/record/demo", test_demo_is_recorded_and_opened);
    return driver_run_tests();
}
