/* Opening runs in the window, and exporting them. */

#include "apps/vprof/driver.h"

static guint process_count(VprofWindow *window)
{
    VprofRunView *run_view = vprof_window_get_run_view(window);
    return run_view != NULL ? vprof_run_view_get_run(run_view)->profile->processes->len : 0;
}

static void test_open_by_dialog(void)
{
    VprofWindow *window = driver_open_window(NULL);
    g_assert_nonnull(driver_find_text(window, "vmon -o run"));

    driver_expect_chooser();
    driver_xdotool("key ctrl+o");
    driver_answer_chooser(window, driver_demo());
    WAIT_UNTIL(process_count(window) == 4);

    g_autofree char *file = g_build_filename(driver_demo(), "vmon.out", NULL);
    driver_xdotool("key ctrl+shift+o");
    driver_answer_chooser(window, file);
    WAIT_UNTIL(process_count(window) == 1);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_open_by_drop(void)
{
    VprofWindow *window = driver_open_window(NULL);
    GtkWidget *handle = driver_find_text(window, "vmon -o run");
    g_autoptr(GFile) folder = g_file_new_for_path(driver_demo());
    g_autofree char *uri = g_file_get_uri(folder);
    g_autofree char *list = g_strconcat(uri, "\r\n", NULL);
    g_autoptr(GBytes) bytes = g_bytes_new(list, strlen(list));

    /* What a file manager offers. */
    g_autoptr(GdkContentProvider) content =
        gdk_content_provider_new_for_bytes("text/uri-list", bytes);
    GtkDragSource *source = gtk_drag_source_new();
    gtk_drag_source_set_content(source, content);
    gtk_widget_add_controller(handle, GTK_EVENT_CONTROLLER(source));

    driver_point_at(handle, (Point){10, 5});
    driver_xdotool("mousedown 1 sleep 0.3");
    for (int i = 0; i < 8; i++)
        driver_xdotool("mousemove_relative 20 0 sleep 0.1");
    driver_xdotool("mouseup 1");
    WAIT_UNTIL(process_count(window) == 4);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_cancel_keeps_the_open_run(void)
{
    VprofWindow *window = driver_open_window(driver_demo());
    g_autofree char *file = g_build_filename(driver_demo(), "vmon.out", NULL);

    vprof_window_open(window, (const char *[]){file, NULL}, NULL);
    g_assert_nonnull(driver_find_type(window, GTK_TYPE_PROGRESS_BAR));
    g_assert_true(gtk_widget_activate_action(GTK_WIDGET(window), "win.cancel", NULL));
    driver_xdotool("sleep 1");
    g_assert_cmpuint(process_count(window), ==, 4);
    g_assert_null(driver_find_type(window, GTK_TYPE_PROGRESS_BAR));

    /* Closing in the middle of loading is as good as cancelling. */
    vprof_window_open(window, (const char *[]){file, NULL}, NULL);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_bad_inputs_are_named(void)
{
    write_file("<b>empty & bad", "");
    VprofWindow *window = driver_open_window("<b>empty & bad");
    g_assert_nonnull(driver_find_text(window, "<b>empty & bad: the file is empty"));

    vprof_window_open(window, (const char *[]){"/bin/true", "<b>missing", driver_demo(), NULL},
                      NULL);
    WAIT_UNTIL(driver_find_text(window, "<b>missing: No such file") != NULL);
    g_assert_nonnull(driver_find_text(window, "/bin/true: not used"));
    g_assert_cmpuint(process_count(window), ==, 4);

    vprof_window_open(window, (const char *[]){"<b>missing", NULL}, NULL);
    g_assert_nonnull(driver_find_text(driver_await_dialog(window), "<b>missing: No such file"));
    driver_xdotool("key Return");
    g_assert_cmpuint(process_count(window), ==, 4);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_view_without_data_says_what_to_run(void)
{
    shell_ok("mkdir run && cp '%s'/procmon_* run", driver_demo());
    VprofWindow *window = driver_open_window("run");

    driver_show_view(window, "routines");
    g_assert_nonnull(driver_find_text(window, "Record some with:\nvmon"));
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_export_from_the_menu(void)
{
    VprofWindow *window = driver_open_window(driver_demo());
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *view_path = g_build_filename(folder, "view.pdf", NULL);
    g_autofree char *report_path = g_build_filename(folder, "report.pdf", NULL);

    driver_xdotool("key alt+2");
    driver_xdotool("key ctrl+f");
    driver_xdotool("type residual");
    WAIT_UNTIL(driver_table(window)->search != NULL &&
               strcmp(driver_table(window)->search, "residual") == 0);

    driver_click_text(window, "Export");
    driver_expect_chooser();
    driver_click_text(window, "This View");
    driver_answer_chooser(window, view_path);
    WAIT_UNTIL(driver_find_text(window, "Exported view.pdf") != NULL);
    shell_ok("pdftotext view.pdf text && grep Routines text && ! grep -w main text");

    driver_xdotool("key ctrl+shift+e");
    driver_answer_chooser(window, report_path);
    WAIT_UNTIL(g_file_test(report_path, G_FILE_TEST_EXISTS));
    shell_ok("pdftotext report.pdf text && grep Findings text && grep -w relax text");
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_program_opens_a_window_and_quits(void)
{
    shell_ok("timeout 60 vprof --view memory '%s' &"
             " id=$(timeout 60 xdotool search --sync --onlyvisible --name '^heat ') &&"
             " xdotool windowfocus --sync $id sleep 0.5 key ctrl+q && wait $!",
             driver_demo());
}

static void test_program_without_a_display(void)
{
    shell_ok(
        "env -u DISPLAY vprof --export report.pdf '%s' && pdftotext report.pdf - | grep -c relax",
        driver_demo());

    g_autoptr(Outcome) outcome = shell("env -u DISPLAY vprof '%s'", driver_demo());
    g_assert_cmpint(outcome->status, ==, 1);
    assert_contains(outcome->errors, "use cprof");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/window/drop", test_open_by_drop);
    test_add("/window/cancel", test_cancel_keeps_the_open_run);
    test_add("/window/bad-inputs", test_bad_inputs_are_named);
    test_add("/window/no-data", test_view_without_data_says_what_to_run);
    test_add("/window/program", test_program_opens_a_window_and_quits);
    test_add("/window/no-display", test_program_without_a_display);
    test_add("/window/dialog", test_open_by_dialog);
    test_add("/window/export", test_export_from_the_menu);
    return driver_run_tests();
}
