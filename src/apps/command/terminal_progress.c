#include "apps/command/terminal_progress.h"

#include "model/text.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#define RUB_OUT "\r\033[K"

enum {
    SILENT_MICROSECONDS = G_USEC_PER_SEC,
    REDRAW_MICROSECONDS = G_USEC_PER_SEC / 10,
    LONGEST_ACTIVITY = 60, /* A line that wraps cannot be rubbed out. */
};

/* A thread draws, because one step of the job may take many seconds. */
struct TerminalProgress {
    Progress progress;
    GThread *thread; /* NULL without a terminal. */
    gint64 first_drawing;

    GMutex mutex; /* For the rest. */
    GCond is_over;
    gboolean has_ended;
    double fraction;
    char *activity;
};

static void note_progress(double fraction, const char *activity, gpointer data)
{
    TerminalProgress *terminal = data;
    g_mutex_lock(&terminal->mutex);
    terminal->fraction = fraction;
    g_free(terminal->activity);
    terminal->activity = text_shorten(activity, LONGEST_ACTIVITY);
    g_mutex_unlock(&terminal->mutex);
}

static gpointer draw_until_the_end(gpointer data)
{
    TerminalProgress *terminal = data;
    gint64 next_drawing = terminal->first_drawing;
    gboolean has_drawn = FALSE;

    g_mutex_lock(&terminal->mutex);
    while (!terminal->has_ended) {
        if (g_cond_wait_until(&terminal->is_over, &terminal->mutex, next_drawing))
            continue;
        fprintf(stderr, RUB_OUT "%3.0f%% %s", 100 * terminal->fraction, terminal->activity);
        next_drawing = g_get_monotonic_time() + REDRAW_MICROSECONDS;
        has_drawn = TRUE;
    }
    g_mutex_unlock(&terminal->mutex);

    if (has_drawn)
        fputs(RUB_OUT, stderr);
    return NULL;
}

static gboolean is_watched(void)
{
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground == getpgrp() && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

TerminalProgress *terminal_progress_new(void)
{
    static gint64 first_use;
    if (first_use == 0)
        first_use = g_get_monotonic_time();

    TerminalProgress *terminal = g_new0(TerminalProgress, 1);
    terminal->first_drawing =
        MAX(first_use + SILENT_MICROSECONDS, g_get_monotonic_time() + REDRAW_MICROSECONDS);
    terminal->activity = g_strdup(_("Looking for the run's files"));
    g_mutex_init(&terminal->mutex);
    g_cond_init(&terminal->is_over);

    if (is_watched()) {
        terminal->progress = (Progress){.report = note_progress, .data = terminal};
        terminal->thread = g_thread_try_new("progress", draw_until_the_end, terminal, NULL);
    }
    return terminal;
}

const Progress *terminal_progress_get(TerminalProgress *terminal)
{
    return &terminal->progress;
}

void terminal_progress_free(TerminalProgress *terminal)
{
    g_mutex_lock(&terminal->mutex);
    terminal->has_ended = TRUE;
    g_cond_signal(&terminal->is_over);
    g_mutex_unlock(&terminal->mutex);
    if (terminal->thread != NULL)
        g_thread_join(terminal->thread);

    g_cond_clear(&terminal->is_over);
    g_mutex_clear(&terminal->mutex);
    g_free(terminal->activity);
    g_free(terminal);
}
