/* A run that is open in the window, and its loading on another thread. */
#pragma once

#include "analysis/analysis.h"

#include <gio/gio.h>

typedef struct {
    char *name; /* For display: the path that was opened. */
    Profile *profile;
    Analysis *analysis;
} Run;

void run_free(Run *run);

typedef struct RunLoader RunLoader;

/* `done` is called on this thread, and not at all once the loader is cancelled. It is given the run
 * to keep, or else an error. */
typedef void (*RunLoaded)(Run *run, const GError *error, gpointer data);

RunLoader *run_loader_start(const char *const *paths, const Filter *filter, RunLoaded done,
                            gpointer data);

/* Returns what it is doing now. */
char *run_loader_progress(RunLoader *loader, double *fraction);

/* Also the way to let go of one that has finished. */
void run_loader_cancel(RunLoader *loader);
