/* The command line that cprof and vprof share, and doing what it asks without a window. */
#pragma once

#include "features/composition.h"
#include "load/load.h"
#include "present/significance.h"

typedef struct {
    GStrv paths;          /* Never NULL. */
    GStrv baseline_paths; /* NULL without a baseline. */
    StudyKind study;
    Filter *filter;
    SourceSearch *source_search;
    GPtrArray *views;         /* Those that were named, if any. */
    gboolean wants_all_views; /* That have data. */
    ViewOptions view_options;
    char *routine; /* The view options borrow it. */
    char *sort_key;
    const char *table_name; /* Of the one to print as CSV, or NULL for the view's first. */
    char *export_path;
    Significance significance;
    guint *stored_source_count; /* Unless it is NULL, the names are stored, and this is set. */
    const char *warning_kinds;  /* Print only these, a list with commas; NULL for all. */
    gboolean is_answered;       /* --version or --list-views has been dealt with. */
} Request;

/* `own_entries`, which may be NULL, are the program's further options. */
Request *request_parse(char **arguments, const char *summary, const GOptionEntry *own_entries,
                       GError **error);
void request_free(Request *request);

/* Loads the paths, and prints the warnings. */
Profile *request_load(const Request *request, GError **error);

gboolean request_names_views(const Request *request);

/* The Views that were named; it is empty if none was. */
GPtrArray *request_list_views(const Request *request, const Query *query);

/* With no Views, the short report. */
Document *request_compose(const Request *request, const GPtrArray *views, Medium medium,
                          const Query *query, GError **error);

gboolean request_export(const Request *request, const Query *query, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)
