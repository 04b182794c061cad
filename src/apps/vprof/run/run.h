/* A run that is open in the window, seen through one filter. It does not change: another filter
 * makes another Run, which shares the profile. */
#pragma once

#include "query/palette.h"
#include "query/timeline.h"

typedef struct {
    Profile *profile;
    Query *query;
    Timeline *timeline;
    guint64 fingerprint;      /* Of the files as they were when loading began. */
    Profile **shared_profile; /* Counts the Runs that use the profile. */
    Palette palette;    /* The colours that the first of them gave, so far as they are known. */
    GArray *focus_path; /* FunctionIds: the costliest way to the filter's routine, if it has one. */
    gboolean is_live;   /* Its files were still being written. */
} Run;

/* These two are slow. The first takes over the profile, also when it fails. */
Run *run_new(Profile *profile, const Filter *filter, GError **error);
Run *run_new_refiltered(const Run *run, const Filter *filter, GError **error);

/* For a run that has been loaded anew, before anything shows it. */
void run_inherit_colours(Run *run, const Run *earlier);

/* On the window's thread only. */
Run *run_ref(Run *run);
void run_unref(Run *run);

/* Keeps the run for as long as the object lives. */
void run_attach(Run *run, gpointer object);
