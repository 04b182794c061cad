/* What the original cprof printed: a legend, summaries by file, function and line, and annotated
 * sources. Scripts read it, so only the web pages translate these titles. */
#pragma once

#include "export/classic/columns.h"
#include "present/significance.h"

#include <glib/gi18n.h>

#define CLASSIC_LEGEND_TITLE N_("Columns correspond to the following events")

enum {
    CLASSIC_SUMMARY_COUNT = GROUP_BY_LINE + 1,
    CLASSIC_USUAL_AGGREGATE_FROM = 4,
};

typedef struct {
    gboolean shows_summary[CLASSIC_SUMMARY_COUNT]; /* By Grouping. */
    gboolean annotates_all;
    GStrv annotated; /* Files as the user has named them, or NULL. */
    gboolean shows_counts;
    int aggregate_from;
    Significance significance;
} ClassicOptions;

typedef struct {
    const char *path; /* As recorded. */
    const SourceFile *source;
    GHashTable *costs_by_line; /* Of each line that has some, by shown column. */
    guint last_line;           /* Past the end of a source that has shrunk. */
} Listing;

typedef struct {
    const Query *query;
    const ClassicOptions *options;
    Columns *columns;
    GArray *summaries[CLASSIC_SUMMARY_COUNT]; /* Of ColumnRows. */
    GArray *listings;
} Classic;

/* Borrows both. Fails without samples, or if a file that is to be annotated is unknown. */
Classic *classic_new(const Query *query, const ClassicOptions *options, GError **error);
void classic_free(Classic *classic);

/* As "rank 0" or "(max)"; empty if the run has one process. */
char *classic_column_origin(const Classic *classic, const CostColumn *column);

/* A line for each column, such as "PROF - Time, rank 0 (71 samples)". */
GPtrArray *classic_legend(const Classic *classic);

const char *classic_summary_title(Grouping grouping);

/* Those that matter, as pointers to ColumnRows. */
GPtrArray *classic_summary_rows(const Classic *classic, Grouping grouping);

char *classic_row_name(const Classic *classic, Grouping grouping, const ColumnRow *row);

/* A count or a percentage, for the shown column with that index. */
char *classic_cell(const Classic *classic, guint column, Cost cost);
double classic_share(const Classic *classic, guint column, Cost cost);

static inline const Listing *classic_listing(const Classic *classic, guint index)
{
    return &g_array_index(classic->listings, Listing, index);
}

/* NULL if the line has no cost. */
static inline const Cost *listing_costs(const Listing *listing, guint line)
{
    return g_hash_table_lookup(listing->costs_by_line, GUINT_TO_POINTER(line));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Classic, classic_free)
