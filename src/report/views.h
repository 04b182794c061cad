/* The table of views. The command line, the report and the window's sidebar all follow it. */
#pragma once

#include "analysis/groups.h"
#include "charts/trace/scene.h"
#include "report/document.h"

typedef enum {
    MEDIUM_PAPER,    /* Tables must be short. */
    MEDIUM_TERMINAL, /* Charts are not shown. */
    MEDIUM_WINDOW,   /* One chart and one table, which share their selection. */
} Medium;

typedef struct {
    Medium medium;
    Metric metric;
    gboolean is_bottom_up; /* Only that tree is wanted. */
    guint64 bucket_size;
    const char *routine; /* The one to show the source of, or NULL for the hottest. */
    double least_share;  /* For a routine to be in the call graph, or 0 for the usual. */
    gboolean has_focus;  /* The call graph has only what passes through `focus`. */
    FunctionId focus;
    GroupKind grouping;
    Paper paper;
    SceneOptions scene;
} ViewOptions;

typedef struct {
    const char *name;
    gboolean has_chart_beside_table; /* In the window; otherwise it is above. */
    gboolean lists_processes;        /* Its items are process indexes. */
    const char *group;               /* The next three are untranslated. */
    const char *title;
    const char *without_data; /* What would collect some. */
    gboolean (*has_data)(const Analysis *analysis);
    void (*compose)(Document *document, const Analysis *analysis, const ViewOptions *options);
} View;

/* Ended by NULL; the first is the overview. */
extern const View *const views[];

/* NULL if there is none. */
const View *view_named(const char *name);

/* One view, or with NULL every view that has data. */
Document *view_make_document(const View *view, const Analysis *analysis,
                             const ViewOptions *options);

/* As bullets: those whose evidence is the view of this name. */
void view_add_own_findings(Document *document, const Analysis *analysis, const char *name);

double view_graph_threshold(const ViewOptions *options);

#define VIEW_WITHOUT_SAMPLES N_("There are no CPU samples here. Record some with: vmon PROGRAM")
#define VIEW_WITHOUT_READINGS                                                                      \
    N_("There are no memory readings here. vmon PROGRAM writes them into files named "             \
       "procmon_*.txt; open the whole folder.")
#define VIEW_WITHOUT_CURVES                                                                        \
    N_("These files hold only a summary of each process. For curves, record with vmon, or set "    \
       "PROCMON_TIME=100 and PROCMON_INTERVAL=1.")

/* How many rows a table gets, given the number that suit a page. */
static inline guint view_row_limit(const ViewOptions *options, guint on_paper)
{
    return options->medium == MEDIUM_PAPER ? on_paper : ALL_ROWS;
}
