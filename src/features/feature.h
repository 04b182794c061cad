/* A feature is one subject's analysis, findings, tables, charts and views. Its folder defines
 * NAME_feature, and features/meson.build has its name. Nothing else knows of it. */
#pragma once

#include "present/finding.h"
#include "present/view.h"

#include <stdio.h>

/* One of the JSON's lists. */
typedef struct {
    const char *key;
    Table *(*make)(const Query *query); /* It has fields. NULL stands for one without rows. */
} ReportList;

/* A value of cprof's --format. One that can be gigabytes long writes to the file instead. */
typedef struct {
    const char *name;
    gboolean (*render)(const Query *query, const ViewOptions *options, GString *output,
                       GError **error);
    gboolean (*write)(const Query *query, FILE *output, GError **error);
} Exporter;

/* The runs of a scaling study. Only the one that is shown outlives the call. */
typedef struct {
    Profile *shown;
    const Profile *const *profiles;
    const char *const *names;
    guint count;
    gboolean is_weak; /* The problem grows with the workers. */
} StudiedRuns;

/* Anything may be NULL. Each array is ended by NULL, or by an entry of zeros. */
typedef struct {
    const View *const *views;
    const Setting *const *settings;
    const ReportList *lists;
    const Exporter *exporters;
    Finder find;

    /* Once for each run, after its code is named: first every feature's `prepare`, which may change
     * the profile, and then every `check`, which may add warnings. `whole` has no filter. */
    void (*prepare)(Profile *profile);
    void (*check)(Profile *profile, const Query *whole);

    /* With --scaling, once all the runs are loaded. */
    gboolean (*study)(const StudiedRuns *runs, GError **error);

    /* After the output: fails if the options have asked for something that the run does not meet.
     */
    gboolean (*verify)(const Query *query, const ViewOptions *options, GError **error);
} Feature;
