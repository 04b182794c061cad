/* A scaling study: runs of one program on different numbers of workers. */

#include "features/budget/budget.h"
#include "features/scaling/scaling_chart.h"
#include "features/scaling/scaling_finding.h"
#include "features/scaling/scaling_tables.h"
#include "features/scaling/study.h"

enum {
    POINTS_ON_PAPER = 24,
    ROUTINES_ON_PAPER = 10,
    ROUTINES_ON_TERMINAL = 15,
    ROUTINES_IN_REPORT = 5,
    CHART_HEIGHT_IN_REPORT = 280,
};

typedef enum {
    TABLE_POINTS,
    TABLE_LOSSES,
    TABLE_ROUTINES,
    TABLE_REGIONS,
} TableChoice;

/* The window has room for one. */
static const Setting table_setting = {.usual = TABLE_POINTS};

static const Setting plot_setting = {"plot-only", N_("Export only the plots of a scaling study"),
                                     .group = &views_group};

static gboolean has_data(const Query *query)
{
    return query->profile->study != NULL;
}

static void list_tables(const ShownView *view, GArray *choices)
{
    choices_add(choices, g_strdup(_("Speed-up")), TABLE_POINTS);
    choices_add(choices, g_strdup(_("Losses")), TABLE_LOSSES);
    choices_add(choices, g_strdup(_("Routines")), TABLE_ROUTINES);
    if (view->query->profile->study->regions->len > 0)
        choices_add(choices, g_strdup(_("Regions")), TABLE_REGIONS);
}

static Table *make_table(const Query *query, TableChoice choice)
{
    static Table *(*const makers[])(const Query *) = {
        [TABLE_POINTS] = scaling_points_table_new,
        [TABLE_LOSSES] = scaling_losses_table_new,
        [TABLE_ROUTINES] = scaling_routines_table_new,
        [TABLE_REGIONS] = scaling_regions_table_new,
    };
    return makers[choice](query);
}

static const char *title_of(const Study *study, TableChoice choice)
{
    static const struct {
        const char *usual;
        const char *with_clock;
    } titles[] = {
        [TABLE_POINTS] = {N_("Speed-up"), N_("Speed-up, as measured")},
        [TABLE_LOSSES] = {N_("Where the workers' time is lost"),
                          N_("Where the workers' time is lost, as measured")},
        [TABLE_ROUTINES] =
            {N_("Routines, by the elapsed time that they lose"),
             N_("Routines, by the time that they would lose with a CPU for each worker")},
        [TABLE_REGIONS] = {N_("Parallel regions"), N_("Parallel regions, as measured")},
    };
    return _(study->was_busy ? titles[choice].with_clock : titles[choice].usual);
}

/* The chart's items are points, and it must not take a routine's for one. */
static void show_table(ShownView *view, double choice)
{
    view->new_table = make_table(view->query, (TableChoice)choice);
    view->hides_chart = choice >= TABLE_ROUTINES;
}

static const Control controls[] = {
    {CONTROL_CHOICE, N_("_Table"), .setting = &table_setting, show_table, list_tables},
    {0},
};

static void add_notes_on_clocks(Document *document, const Study *study)
{
    if (!study->was_busy)
        return;

    document_add_text(document, BLOCK_BULLET,
                      _("Workers had to wait for a CPU, so there are two clocks. The speed-up, the "
                        "efficiency, the losses and the regions go by the measured elapsed time. "
                        "The serial fraction and the routines go by an estimate of the time with a "
                        "CPU for each worker."));
    if (study_last(study)->ranks > 1)
        document_add_text(
            document, BLOCK_BULLET,
            _("Ranks spin while another has no CPU, so the time in MPI is overstated."));
    if (study_last(study)->is_rough)
        document_add_text(document, BLOCK_BULLET,
                          _("A wait for a lock lasts longer while its holder has no CPU, so the "
                            "time of routines that wait for one is overstated."));
}

static void add_notes(Document *document, const Query *query)
{
    g_autofree char *filter = filter_describe(query->filter);
    add_notes_on_clocks(document, query->profile->study);
    if (filter != NULL)
        document_add_text(document, BLOCK_BULLET,
                          _("A scaling study always covers whole runs, and ignores the filter."));
}

/* A paper has a caption of its own. Beside other views, the headings stay. */
static void compose_plots(Document *document, const Query *query)
{
    if (document->blocks->len == 1) {
        g_array_set_size(document->blocks, 0);
        document->is_untitled = TRUE;
    }
    document_add_chart(document, scaling_chart_new(query), SCALING_CHART_HEIGHT);
}

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    if (options->medium == MEDIUM_PAPER && options_is_on(options, &plot_setting)) {
        compose_plots(document, query);
        return;
    }

    g_autofree char *summary = scaling_describe(query);
    document_add_text(document, BLOCK_BULLET, summary);
    findings_add_to_document(document, findings_of(query, scaling_add_findings), "scaling");
    add_notes(document, query);
    document_add_chart(document, scaling_chart_new(query), SCALING_CHART_HEIGHT);

    guint points = view_row_limit(options, POINTS_ON_PAPER);
    if (options->medium == MEDIUM_WINDOW) {
        document_add_table(document,
                           make_table(query, (TableChoice)options_get(options, &table_setting)),
                           ALL_ROWS);
        return;
    }

    guint routines = options->medium == MEDIUM_PAPER ? ROUTINES_ON_PAPER : ROUTINES_ON_TERMINAL;
    for (TableChoice choice = TABLE_POINTS; choice <= TABLE_REGIONS; choice++)
        document_add_titled_table(document, title_of(query->profile->study, choice),
                                  make_table(query, choice),
                                  choice < TABLE_ROUTINES ? points : routines);
}

/* The summary has its sentences already. */
static void compose_for_report(Document *document, const Query *query, const ViewOptions *options)
{
    add_notes_on_clocks(document, query->profile->study);
    document_add_chart(document, scaling_chart_new(query),
                       options->is_for_browser ? SCALING_CHART_HEIGHT : CHART_HEIGHT_IN_REPORT);
    document_add_table(document, make_table(query, TABLE_POINTS), POINTS_ON_PAPER);
    document_add_table(document, make_table(query, TABLE_ROUTINES), ROUTINES_IN_REPORT);
}

static const View scaling_view = {
    .name = "scaling",
    .section = SECTION_PARALLEL,
    .title = N_("Scaling"),
    .without_data = N_("A study needs runs on different numbers of threads or ranks. Open them "
                       "from the window's Open menu, or name them all: --scaling RUN RUN..."),
    .has_data = has_data,
    .compose = compose,
    .controls = controls,
    .in_report = {.compose = compose_for_report},
    .headline = scaling_describe,
    .headline_title = N_("Scaling"),
};

static gboolean make_study(const StudiedRuns *runs, GError **error)
{
    for (guint i = 0; i < runs->count; i++) {
        g_autoptr(Query) whole = query_new_of_whole(runs->profiles[i]);
        if (!query_has_budget(whole) || whole->to <= whole->from)
            return vprof_fail(error, VPROF_ERROR_INPUT,
                              _("%s does not say how long the run took; --scaling needs the whole "
                                "folders that vmon has recorded"),
                              runs->names[i]);
    }

    runs->shown->study = study_new(runs);
    runs->shown->free_study = (GDestroyNotify)study_free;
    return TRUE;
}

const Feature scaling_feature = {
    .views = (const View *const[]){&scaling_view, NULL},
    .settings = (const Setting *const[]){&plot_setting, NULL},
    .lists = (const ReportList[]){{"scaling", scaling_list_new}, {0}},
    .find = scaling_add_findings,
    .study = make_study,
};
