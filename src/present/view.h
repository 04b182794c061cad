/* A view composes a document from a query. The terminal, the report and the window all show that.
 */
#pragma once

#include "model/error.h"
#include "present/control.h"

#include <glib/gi18n.h>

/* The window has a page for each, whose tabs are its views. */
typedef enum {
    SECTION_SUMMARY,
    SECTION_TIME,
    SECTION_SOURCE,
    SECTION_MEMORY,
    SECTION_FILES,
    SECTION_PARALLEL,
    SECTION_MESSAGES,
    SECTION_COMPARE,
    SECTION_COUNT,
} Section;

/* What the short report has of a view: its first chart and the top of its first table. All zeros
 * stands for nothing. */
typedef struct {
    double chart_height; /* At most. */
    guint rows;
    gboolean is_only_for_browser;

    /* In place of those two, if it is not NULL. */
    void (*compose)(Document *document, const Query *query, const ViewOptions *options);
} ReportPart;

typedef struct {
    const char *name;
    gboolean has_chart_beside_table; /* In the window; otherwise it is above. */
    gboolean lists_processes;        /* Its items are process indexes. */
    Section section;
    const char *title;        /* This and the next are untranslated. */
    const char *without_data; /* What would collect some. */

    /* It is asked of every view at every filter, and so must be quick. */
    gboolean (*has_data)(const Query *query);
    void (*compose)(Document *document, const Query *query, const ViewOptions *options);

    /* The rest may be NULL. These four are for the window. */
    const Control *controls; /* Ended by one without a label. */
    ItemId (*first_selected)(const Table *table);
    void (*pick_in_chart)(ShownView *view);  /* Before the table follows the selection. */
    void (*activate_chart)(ShownView *view); /* In place of zooming to the selection. */

    /* What the overview shows of it: a headline if it has data, and a chart unless that is NULL. */
    char *(*headline)(const Query *query);
    Chart *(*overview_chart)(const Query *query);
    void (*add_to_overview)(Document *document, const Query *query, const ViewOptions *options);
    const char *headline_title;

    ReportPart in_report;
} View;

#define VIEW_WITHOUT_SAMPLES N_("There are no CPU samples here. Record some with: vmon PROGRAM")
#define VIEW_WITHOUT_READINGS                                                                      \
    N_("There are no memory readings here. vmon PROGRAM writes them into files named "             \
       "procmon_*.txt; open the whole folder.")
#define VIEW_WITHOUT_CURVES                                                                        \
    N_("These files hold only a summary of each process. For curves, record with vmon, or set "    \
       "PROCMON_TIME=100 and PROCMON_INTERVAL=1.")

static inline gboolean view_check_has_samples(const Query *query, GError **error)
{
    return query_has_samples(query) ||
           vprof_fail(error, VPROF_ERROR_INPUT, "%s", _(VIEW_WITHOUT_SAMPLES));
}
