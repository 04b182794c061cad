/* What makes it a desktop application: its state, help, clipboard, size, names and data files. */

#include "apps/vprof/driver.h"
#include "apps/vprof/state.h"
#include "apps/vprof/widgets/widgets.h"

enum {
    SMALL_WIDTH = 1024,
    SMALL_HEIGHT = 600,
};

static void test_state_is_remembered(void)
{
    shell_ok("cp -r '%s' '<b>my & run'", driver_demo());
    VprofWindow *window = driver_open_window("<b>my & run");
    driver_click_text(window, "Timeline");
    driver_xdotool("key F10");
    driver_click_text(window, "Dark");
    g_assert_true(widgets_current_theme() == &theme_dark);
    driver_xdotool("getwindowfocus windowsize --sync 1100 700");
    gtk_window_close(GTK_WINDOW(window));

    /* Another process knows it too. */
    shell_ok("timeout 60 vprof & id=$(timeout 60 xdotool search --sync --onlyvisible --pid $(sleep "
             "1; pgrep -P $!) --all --name VProf);"
             " xdotool getwindowgeometry $id > size; kill $!; grep 1100x700 size");
    shell_ok("grep -x style=dark ~/.local/state/vprof/state.ini");

    window = driver_open_window(NULL);
    driver_click_text(window, "<b>my & run");
    WAIT_UNTIL(driver_find_text(window, "seems to leak") != NULL);
    g_assert_cmpint(state_number(STATE_SHOWS_TIMELINE, TRUE), ==, FALSE);
    driver_click_text(window, "Timeline");
    gtk_window_destroy(GTK_WINDOW(window));
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void assert_buttons_have_names(GtkWidget *widget)
{
    if (!gtk_widget_get_mapped(widget) || GTK_IS_WINDOW_CONTROLS(widget) ||
        ADW_IS_SPLIT_BUTTON(widget))
        return;
    if (GTK_IS_BUTTON(widget) || GTK_IS_MENU_BUTTON(widget) || VPROF_IS_CHART_VIEW(widget)) {
        if (driver_find_text(widget, "") == NULL &&
            !gtk_test_accessible_has_property(GTK_ACCESSIBLE(widget),
                                              GTK_ACCESSIBLE_PROPERTY_LABEL))
            g_error("a %s has no name: %s", G_OBJECT_TYPE_NAME(widget),
                    gtk_widget_get_tooltip_text(widget));
        return;
    }

    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child))
        assert_buttons_have_names(child);
}

static void test_every_view_fits_a_small_screen_and_has_names(void)
{
    VprofWindow *window = driver_open_window(driver_demo());
    driver_xdotool("getwindowfocus windowsize %d %d", SMALL_WIDTH, SMALL_HEIGHT);

    for (const View *const *view = all_views(); *view != NULL; view++) {
        /* The click misses a tab that is out of sight. */
        if ((*view)->has_data(driver_query(window)))
            driver_click_view(window, (*view)->name);
        else
            driver_show_view(window, (*view)->name);
        g_assert_cmpstr(driver_view_name(window), ==, (*view)->name);

        GdkSurface *surface = gtk_native_get_surface(GTK_NATIVE(window));
        g_assert_cmpint(gdk_surface_get_width(surface), <=, SMALL_WIDTH);
        g_assert_cmpint(gdk_surface_get_height(surface), <=, SMALL_HEIGHT);
        assert_buttons_have_names(GTK_WIDGET(window));
    }
    gtk_window_destroy(GTK_WINDOW(window));
}

static const GValue *clipboard_value(VprofWindow *window, GValue *value, GType type)
{
    GdkContentProvider *content =
        gdk_clipboard_get_content(gtk_widget_get_clipboard(GTK_WIDGET(window)));
    g_assert_true(gdk_content_provider_get_value(content, g_value_init(value, type), NULL));
    return value;
}

static void test_charts_and_rows_are_copied(void)
{
    VprofWindow *window = driver_open_window(driver_demo());
    g_auto(GValue) picture = G_VALUE_INIT;
    g_auto(GValue) text = G_VALUE_INIT;

    driver_xdotool("key alt+2");
    driver_xdotool("key ctrl+c");
    GdkTexture *texture = g_value_get_object(clipboard_value(window, &picture, GDK_TYPE_TEXTURE));
    g_assert_cmpint(gdk_texture_get_width(texture), ==, 2 * driver_chart(window)->bounds.width);

    driver_point_at(driver_find_text(driver_page(window), "relax"), (Point){5, 5});
    driver_xdotool("click 3");
    driver_click_text(window, "Copy the Row");
    g_assert_true(g_str_has_prefix(
        g_value_get_string(clipboard_value(window, &text, G_TYPE_STRING)), "relax\t"));

    /* GTK leaks a list when a program that starts later asks what the clipboard holds. */
    gdk_clipboard_set_content(gtk_widget_get_clipboard(GTK_WIDGET(window)), NULL);
    gtk_window_destroy(GTK_WINDOW(window));
}

/* The browser and the editor are one program, which copies its file to "seen". */
static void install_viewer(void)
{
    shell_ok("mkdir -p ~/.local/share/applications ~/.config && cd ~ &&"
             " printf '[Desktop Entry]\\nType=Application\\nName=Viewer\\nExec=cp %%%%f seen\\n'"
             " > .local/share/applications/viewer.desktop &&"
             " printf '[Default Applications]\\ntext/html=viewer.desktop\\n"
             "text/plain=viewer.desktop\\n' > .config/mimeapps.list");
}

static void test_source_opens_in_the_editor(void)
{
    VprofWindow *window = driver_open_window(driver_demo());
    driver_click_text(window, "Its hottest line");
    driver_click_text(window, "Open in Editor");
    WAIT_UNTIL(g_file_test("seen", G_FILE_TEST_EXISTS));
    driver_settle();
    shell_ok("cmp seen \"$VPROF_SOURCE/data/examples/heat.c\"");
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_help_and_shortcuts_open(void)
{
    VprofWindow *window = driver_open_window(NULL);

    driver_xdotool("key F1");
    WAIT_UNTIL(g_file_test("seen", G_FILE_TEST_EXISTS));
    driver_xdotool("key ctrl+question");
    g_assert_nonnull(driver_find_text(driver_await_dialog(window), "Lift all filters"));
    shell_ok("cmp seen \"$VPROF_SOURCE/help/window.html\"");
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_help_is_valid_and_names_real_controls(void)
{
    g_autofree char *broken_links =
        shell_output("xmllint --nonet --xpath 'count(//a[not(substring(@href, 2) = //@id)])'"
                     " \"$VPROF_BUILD/help/window.html\"");
    g_assert_cmpstr(g_strchomp(broken_links), ==, "0");

    g_autofree char *unknown =
        shell_output("cd \"$VPROF_SOURCE\" && cat ui/*.ui $(find src -name '*.c') | tr -d _ > "
                     "\"$OLDPWD/texts\" &&"
                     " grep -oP '(?<=<b>)[^<]*' help/window.html |"
                     " while read -r label; do grep -qF -e \">$label<\" -e \"\\\"$label\\\"\" "
                     "\"$OLDPWD/texts\" || echo \"$label\"; done");
    g_assert_cmpstr(unknown, ==, "");
}

static void test_desktop_files_are_valid_and_know_a_run(void)
{
    shell_ok("desktop-file-validate \"$VPROF_BUILD\"/data/*.desktop &&"
             " appstreamcli validate --no-net \"$VPROF_BUILD\"/data/*.metainfo.xml");
    shell_ok("mkdir -p mime/packages && cp \"$VPROF_BUILD\"/data/*.VProf.xml mime/packages &&"
             " update-mime-database mime && cp '%s/vmon.out' renamed",
             driver_demo());

    shell_ok(
        "XDG_DATA_HOME=$PWD gio info renamed | grep 'content-type: application/x-vmon-capture'");
}

int main(int argc, char **argv)
{
    /* Without it, widgets keep no accessible names. */
    g_setenv("GTK_A11Y", "test", TRUE);
    g_test_init(&argc, &argv, NULL);
    install_viewer();
    test_add("/desktop/help", test_help_and_shortcuts_open);
    test_add("/desktop/editor", test_source_opens_in_the_editor);
    test_add("/desktop/clipboard", test_charts_and_rows_are_copied);
    test_add("/desktop/small-screen", test_every_view_fits_a_small_screen_and_has_names);
    test_add("/desktop/state", test_state_is_remembered);
    test_add("/desktop/help-pages", test_help_is_valid_and_names_real_controls);
    test_add("/desktop/files", test_desktop_files_are_valid_and_know_a_run);
    return driver_run_tests();
}
