/* Works the real window with a real pointer and keyboard, through xdotool. */
#pragma once

#include "apps/vprof/page/page.h"
#include "apps/vprof/window/window.h"
#include "support/harness.h"

void driver_start(void);

/* Starts GTK too. Returns main's status. */
int driver_run_tests(void);

/* The folder of the demo, which is recorded once for all tests. */
const char *driver_demo(void);

/* A window with the keyboard's focus. With a path, it returns when loading has ended. */
VprofWindow *driver_open_window(const char *path);

/* Finishes and takes over the profile. */
VprofWindow *driver_show_profile(Profile *profile);

/* Lets the window work until the condition holds, and fails if it never does. */
#define WAIT_UNTIL(condition)                                                                      \
    for (gint64 since = g_get_monotonic_time(); !(condition);)                                     \
    driver_turn_once(since, G_STRLOC ": " #condition)
void driver_turn_once(gint64 since, const char *awaited);

/* These return when the window has dealt with the input and its work, and has been drawn. */
void driver_settle(void);
void driver_xdotool(const char *format, ...) G_GNUC_PRINTF(1, 2);
void driver_point_at(gpointer widget, Point point);
void driver_click(gpointer widget);
void driver_drag(gpointer widget, Point from, Point to);

/* A label or a cell on screen that contains the text, or NULL. */
GtkWidget *driver_find_text(gpointer root, const char *text);
GtkWidget *driver_find_type(gpointer root, GType type);

/* Waits for such a label. */
void driver_click_text(gpointer root, const char *text);

/* Waits for a window other than `parent`, and gives it the focus. */
GtkWindow *driver_await_dialog(gpointer parent);
void driver_focus(gpointer window);

/* GTK's file chooser leaks, on several threads. So the first call of this is the program's check
 * for leaks, and the tests that open a chooser come last. */
void driver_expect_chooser(void);
void driver_answer_chooser(gpointer parent, const char *typed);
void driver_choose_first_folders(gpointer parent, guint count);

const Query *driver_query(VprofWindow *window);
const char *driver_view_name(VprofWindow *window);

/* Its page in the sidebar, and then its tab. */
void driver_click_view(VprofWindow *window, const char *name);

/* As --view does, so also one without data. The focus moves into it. */
void driver_show_view(VprofWindow *window, const char *name);

VprofPage *driver_page(VprofWindow *window);
Chart *driver_chart(VprofWindow *window);
Table *driver_table(VprofWindow *window);

/* The first cell of the selected row; "" if there is none. */
const char *driver_selected_name(VprofWindow *window);

/* The longest single turn of the main loop, during which the window could not answer. */
typedef struct {
    double cpu_seconds;
    double elapsed_seconds;
} Blockage;

/* Since the last call. */
Blockage driver_take_longest_blockage(void);
