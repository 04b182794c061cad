#include "apps/vprof/driver.h"

#include "apps/vprof/application.h"
#include "apps/vprof/background.h"
#include "apps/vprof/page/overview.h"
#include "apps/vprof/run/sidebar.h"
#include "apps/vprof/run/tabs.h"
#include "apps/vprof/widgets/cell_view.h"

#include <gdk/x11/gdkx.h>
#include <math.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#define PATIENCE_MICROSECONDS (G_GINT64_CONSTANT(60) * G_USEC_PER_SEC)

static GtkApplication *application;
static char *demo;
static Blockage longest_blockage;

#ifdef __SANITIZE_ADDRESS__
/* GLib abandons its first table of quarks once that has to grow. It is made before main(), so what
 * the libraries' constructors allocate is not checked for leaks. */
__attribute__((used, section(".preinit_array"))) static void (*const before_libraries)(void) =
    __lsan_disable;
__attribute__((used,
               section(".init_array"))) static void (*const after_libraries)(void) = __lsan_enable;
#endif

void driver_start(void)
{
    application = application_new();
    g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));

    /* Clicks in a row would otherwise count as double ones, or not, as the machine's load has it.
     */
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE,
                 "gtk-double-click-time", 0, NULL);
}

int driver_run_tests(void)
{
    driver_start();
    int status = g_test_run();

    WAIT_UNTIL(background_is_idle());
    if (demo != NULL)
        shell_ok("rm -r '%s'", demo);
    return status;
}

const char *driver_demo(void)
{
    if (demo == NULL) {
        demo = g_dir_make_tmp("vprof-demo-XXXXXX", NULL);
        shell_ok("OMP_WAIT_POLICY=passive vmon -o '%s' heat", demo);
    }
    return demo;
}

static double cpu_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* FALSE if there was nothing to do. */
static gboolean iterate(void)
{
    double cpu_before = cpu_seconds();
    gint64 before = g_get_monotonic_time();
    gboolean has_worked = g_main_context_iteration(NULL, FALSE);
    double elapsed = (double)(g_get_monotonic_time() - before) / G_USEC_PER_SEC;

    longest_blockage.cpu_seconds = fmax(longest_blockage.cpu_seconds, cpu_seconds() - cpu_before);
    longest_blockage.elapsed_seconds = fmax(longest_blockage.elapsed_seconds, elapsed);
    return has_worked;
}

Blockage driver_take_longest_blockage(void)
{
    Blockage blockage = longest_blockage;
    longest_blockage = (Blockage){0};
    return blockage;
}

void driver_turn_once(gint64 since, const char *awaited)
{
    if (g_get_monotonic_time() - since > PATIENCE_MICROSECONDS)
        g_error("waited in vain for %s", awaited);
    if (!iterate())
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

/* NOLINTNEXTLINE(misc-no-recursion) */
static gboolean are_tables_settled(GtkWidget *widget)
{
    if (VPROF_IS_TABLE_VIEW(widget))
        return vprof_table_view_is_settled(VPROF_TABLE_VIEW(widget));

    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        if (gtk_widget_get_mapped(child) && !are_tables_settled(child))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_settled(void)
{
    return background_is_idle() &&
           are_tables_settled(GTK_WIDGET(gtk_application_get_active_window(application)));
}

void driver_settle(void)
{
    gdk_display_sync(gdk_display_get_default());
    while (iterate())
        continue;

    do {
        WAIT_UNTIL(is_settled());
        await_frames();
    } while (!is_settled());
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

VprofWindow *driver_show_profile(Profile *profile)
{
    VprofWindow *window = driver_open_window(NULL);
    g_autoptr(RunInputs) inputs = run_inputs_new((const char *[]){"made-up", NULL}, NULL, NULL);
    g_autoptr(Filter) everything = filter_new();

    profile_finish(profile);
    vprof_window_show_run(window, inputs, run_new(profile, everything, NULL));
    driver_settle();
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

void driver_drag(gpointer widget, Point from, Point to)
{
    driver_point_at(widget, from);
    driver_xdotool("mousedown 1");
    driver_point_at(widget, (Point){(from.x + to.x) / 2, (from.y + to.y) / 2});
    driver_point_at(widget, to);
    driver_xdotool("mouseup 1");
}

static gboolean has_text(GtkWidget *widget, const char *text)
{
    if (VPROF_IS_CELL_VIEW(widget))
        return strstr(vprof_cell_view_get_text(VPROF_CELL_VIEW(widget)), text) != NULL;
    return GTK_IS_LABEL(widget) && strstr(gtk_label_get_text(GTK_LABEL(widget)), text) != NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static GtkWidget *find(GtkWidget *widget, GType type, const char *text)
{
    if (!gtk_widget_get_mapped(widget))
        return NULL;
    if (text != NULL ? has_text(widget, text) : G_TYPE_CHECK_INSTANCE_TYPE(widget, type))
        return widget;

    GtkWidget *found = NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL && found == NULL;
         child = gtk_widget_get_next_sibling(child))
        found = find(child, type, text);
    return found;
}

GtkWidget *driver_find_text(gpointer root, const char *text)
{
    return find(root, G_TYPE_NONE, text);
}

GtkWidget *driver_find_type(gpointer root, GType type)
{
    return find(root, type, NULL);
}

/* On a busy machine there are more findings, which can push one out of sight. */
static void scroll_overview_to(GtkWidget *label)
{
    GtkWidget *overview = gtk_widget_get_ancestor(label, VPROF_TYPE_OVERVIEW);
    graphene_rect_t bounds;
    if (overview == NULL || !gtk_widget_compute_bounds(label, overview, &bounds))
        return;

    GtkAdjustment *scrolling = gtk_scrolled_window_get_vadjustment(
        GTK_SCROLLED_WINDOW(gtk_widget_get_first_child(overview)));
    double top = gtk_adjustment_get_value(scrolling) + bounds.origin.y;
    gtk_adjustment_clamp_page(scrolling, top, top + bounds.size.height);
    driver_settle();
}

void driver_click_text(gpointer root, const char *text)
{
    WAIT_UNTIL(driver_find_text(root, text) != NULL);
    scroll_overview_to(driver_find_text(root, text));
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

void driver_expect_chooser(void)
{
#ifdef __SANITIZE_ADDRESS__
    __lsan_do_leak_check();
#endif
}

void driver_answer_chooser(gpointer parent, const char *typed)
{
    GtkWindow *chooser = driver_await_dialog(parent);
    driver_xdotool("key ctrl+l ctrl+a");
    driver_xdotool("type '%s'", typed);

    /* The chooser takes its time to accept a name that has been typed. */
    while (gtk_widget_get_mapped(GTK_WIDGET(chooser)))
        driver_xdotool("sleep 0.3 key Return sleep 0.3");
    driver_focus(parent);
}

static guint count_selected(GtkWindow *chooser)
{
    G_GNUC_BEGIN_IGNORE_DEPRECATIONS
    g_autoptr(GListModel) files = gtk_file_chooser_get_files(GTK_FILE_CHOOSER(chooser));
    G_GNUC_END_IGNORE_DEPRECATIONS
    g_autoptr(GFile) first = g_list_model_get_item(files, 0);
    g_autoptr(GFile) folder = g_file_new_for_path(".");

    /* Without a selection, the folder itself is chosen. */
    return first != NULL && !g_file_equal(first, folder) ? g_list_model_get_n_items(files) : 0;
}

void driver_choose_first_folders(gpointer parent, guint count)
{
    GtkWindow *chooser = driver_await_dialog(parent);

    /* Its list is filled in the background. */
    WAIT_UNTIL((driver_xdotool("key Down Home"), count_selected(chooser) == 1));
    for (guint i = 1; i < count; i++)
        driver_xdotool("key shift+Down");
    g_assert_cmpuint(count_selected(chooser), ==, count);
    driver_click_text(chooser, "Open");
    WAIT_UNTIL(!gtk_widget_get_mapped(GTK_WIDGET(chooser)));
}

const Query *driver_query(VprofWindow *window)
{
    return vprof_run_view_get_run(vprof_window_get_run_view(window))->query;
}

const char *driver_view_name(VprofWindow *window)
{
    return vprof_run_view_get_view(vprof_window_get_run_view(window))->name;
}

void driver_click_view(VprofWindow *window, const char *name)
{
    const View *view = view_named(name);
    if (vprof_run_view_get_view(vprof_window_get_run_view(window))->section != view->section)
        driver_click_text(driver_find_type(window, VPROF_TYPE_SIDEBAR),
                          section_title(view->section));
    if (strcmp(driver_view_name(window), name) != 0)
        driver_click_text(driver_find_type(window, VPROF_TYPE_TABS), view->title);
}

void driver_show_view(VprofWindow *window, const char *name)
{
    vprof_run_view_show(vprof_window_get_run_view(window), view_named(name));
    driver_settle();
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
