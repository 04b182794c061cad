#include "vprof/driver.h"

#include "vprof/application.h"
#include "vprof/background.h"
#include "vprof/sidebar.h"

#include <gdk/x11/gdkx.h>

#define PATIENCE_MICROSECONDS (G_GINT64_CONSTANT(60) * G_USEC_PER_SEC)

static GtkApplication *application;
static char *demo;

int driver_run_tests(void)
{
    demo = g_dir_make_tmp("vprof-demo-XXXXXX", NULL);
    shell_ok("OMP_WAIT_POLICY=passive vmon -o '%s' heat", demo);

    application = application_new();
    g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));

    /* Clicks in a row would otherwise count as double ones, or not, as the machine's load has it.
     */
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE,
                 "gtk-double-click-time", 0, NULL);
    int status = g_test_run();

    shell_ok("rm -r '%s'", demo);
    return status;
}

const char *driver_demo(void)
{
    return demo;
}

void driver_turn_once(gint64 since, const char *awaited)
{
    if (g_get_monotonic_time() - since > PATIENCE_MICROSECONDS)
        g_error("waited in vain for %s", awaited);
    if (!g_main_context_iteration(NULL, FALSE))
        g_usleep(2000);
}

static gboolean count_frame(GtkWidget *widget, GdkFrameClock *clock, gpointer remaining)
{
    return --*(int *)remaining > 0;
}

/* A tick comes before its frame is drawn, so the third shows that two are done. */
static void await_frames(void)
{
    GtkWidget *window = GTK_WIDGET(gtk_application_get_active_window(application));
    int remaining = 3;
    gtk_widget_add_tick_callback(window, count_frame, &remaining, NULL);
    WAIT_UNTIL(g_atomic_int_get(&remaining) == 0);
}

void driver_settle(void)
{
    gdk_display_sync(gdk_display_get_default());
    while (g_main_context_iteration(NULL, FALSE))
        continue;

    do {
        WAIT_UNTIL(background_is_idle());
        await_frames();
    } while (!background_is_idle());
}

void driver_xdotool(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    shell_ok("xdotool %s", command);
    driver_settle();
}

static gulong window_id(gpointer widget)
{
    return gdk_x11_surface_get_xid(gtk_native_get_surface(gtk_widget_get_native(widget)));
}

void driver_focus(gpointer window)
{
    WAIT_UNTIL(gtk_widget_get_mapped(window) && gtk_widget_get_width(window) > 0);
    driver_settle();
    driver_xdotool("windowfocus --sync %lu", window_id(window));
    WAIT_UNTIL(gtk_window_is_active(window));
}

VprofWindow *driver_open_window(const char *path)
{
    VprofWindow *window = vprof_window_new(application);
    gtk_window_present(GTK_WINDOW(window));
    driver_focus(window);

    if (path != NULL) {
        vprof_window_open(window, (const char *[]){path, NULL}, NULL);
        WAIT_UNTIL(vprof_window_get_run_view(window) != NULL ||
                   driver_find_text(window, "Could Not Open") != NULL);
        driver_settle();
    }
    return window;
}

void driver_point_at(gpointer widget, Point point)
{
    GtkNative *native = gtk_widget_get_native(widget);
    Point border = {0};
    gtk_native_get_surface_transform(native, &border.x, &border.y);
    g_assert_true(gtk_widget_translate_coordinates(widget, GTK_WIDGET(native), point.x, point.y,
                                                   &point.x, &point.y));
    driver_xdotool("mousemove --window %lu %d %d", window_id(widget), (int)(border.x + point.x),
                   (int)(border.y + point.y));
}

void driver_click(gpointer widget)
{
    driver_settle();
    driver_point_at(
        widget, (Point){gtk_widget_get_width(widget) / 2.0, gtk_widget_get_height(widget) / 2.0});
    driver_xdotool("click 1");
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static GtkWidget *find(GtkWidget *widget, GType type, const char *text)
{
    if (!gtk_widget_get_mapped(widget))
        return NULL;
    if (G_TYPE_CHECK_INSTANCE_TYPE(widget, type) &&
        (text == NULL || strstr(gtk_label_get_text(GTK_LABEL(widget)), text) != NULL))
        return widget;

    GtkWidget *found = NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL && found == NULL;
         child = gtk_widget_get_next_sibling(child))
        found = find(child, type, text);
    return found;
}

GtkWidget *driver_find_text(gpointer root, const char *text)
{
    return find(root, GTK_TYPE_LABEL, text);
}

GtkWidget *driver_find_type(gpointer root, GType type)
{
    return find(root, type, NULL);
}

void driver_click_text(gpointer root, const char *text)
{
    WAIT_UNTIL(driver_find_text(root, text) != NULL);
    driver_click(driver_find_text(root, text));
}

static GtkWindow *find_dialog(gpointer parent)
{
    GListModel *windows = gtk_window_get_toplevels();

    for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
        g_autoptr(GtkWindow) window = g_list_model_get_item(windows, i);
        if (gtk_window_get_transient_for(window) == parent &&
            gtk_widget_get_mapped(GTK_WIDGET(window)))
            return window;
    }
    return NULL;
}

GtkWindow *driver_await_dialog(gpointer parent)
{
    WAIT_UNTIL(find_dialog(parent) != NULL);
    driver_focus(find_dialog(parent));
    return find_dialog(parent);
}

void driver_click_view(VprofWindow *window, const char *name)
{
    driver_click_text(driver_find_type(window, VPROF_TYPE_SIDEBAR), view_named(name)->title);
}

VprofPage *driver_page(VprofWindow *window)
{
    return VPROF_PAGE(vprof_run_view_get_page(vprof_window_get_run_view(window)));
}

Chart *driver_chart(VprofWindow *window)
{
    return vprof_chart_view_get_chart(vprof_page_get_chart_view(driver_page(window)));
}

Table *driver_table(VprofWindow *window)
{
    return vprof_table_view_get_table(vprof_page_get_table_view(driver_page(window)));
}

const char *driver_selected_name(VprofWindow *window)
{
    const Table *table = driver_table(window);
    ItemId item = vprof_table_view_get_selected(vprof_page_get_table_view(driver_page(window)));
    return item != NO_ID ? table_column(table, 0)->cell(table, item).text : "";
}
