/* Loads a run on a thread of its own, with progress and cancelling. */
#pragma once

#include "apps/vprof/run/run.h"
#include "load/load.h"
#include "model/source_search.h"

/* What to load. */
typedef struct {
    GStrv paths;
    GStrv baseline_paths; /* May be NULL. */
    SourceSearch *source_search;
    StudyKind study;

    /* If the files still have this one, loading ends with neither a run nor an error. */
    guint64 known_fingerprint;
} RunInputs;

/* Copies its arguments, of which the last two may be NULL. */
RunInputs *run_inputs_new(const char *const *paths, const char *const *baseline_paths,
                          const SourceSearch *source_search);
RunInputs *run_inputs_copy(const RunInputs *inputs);
void run_inputs_free(RunInputs *inputs);

/* For display: the name of the folder that the paths are in. */
char *run_name_of(const char *const *paths);

typedef struct RunLoader RunLoader;

/* `done` is called on this thread, and not at all once the loader is cancelled. It is given the run
 * to keep, or else an error. */
typedef void (*RunLoaded)(Run *run, const GError *error, gpointer data);

/* `filter` may be NULL. */
RunLoader *run_loader_start(const RunInputs *inputs, const Filter *filter, RunLoaded done,
                            gpointer data);

/* Returns what it is doing now. */
char *run_loader_progress(RunLoader *loader, double *fraction);

/* Also the way to let go of one that has finished. */
void run_loader_cancel(RunLoader *loader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunInputs, run_inputs_free)
