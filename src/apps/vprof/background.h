/* Keeps slow work off the window's thread.
 *
 * There is one worker, which takes jobs in order. So a job may use whatever is not released before
 * it is started, and libraries that cannot be entered twice. */
#pragma once

#include <glib.h>

typedef struct BackgroundJob BackgroundJob;

typedef void (*BackgroundDone)(gpointer owner, gpointer result, const GError *error);

typedef struct {
    gpointer (*work)(gpointer input, GError **error); /* On the worker. */

    /* The rest run on the window's thread. This one takes over the result. */
    BackgroundDone done;
    GDestroyNotify free_result; /* For a job that was cancelled. */
    GDestroyNotify free_input;
} BackgroundKind;

/* `*slot` holds the job until it is done. One that is there already is cancelled. */
void background_start(BackgroundJob **slot, const BackgroundKind *kind, gpointer input,
                      gpointer owner);

/* Its `done` is then never called. An owner must do this before it goes. */
void background_cancel(BackgroundJob **slot);

/* Frees it on the worker, after all jobs that have been started. */
void background_release(gpointer data, GDestroyNotify free_data);

gboolean background_is_idle(void);
