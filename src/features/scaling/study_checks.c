#include "features/scaling/study_checks.h"

#include "features/compare/compare.h"
#include "features/scaling/run_summary.h"

#define WARNING_KIND "scaling"

enum {
    LONGEST_COMMAND = 100,
};

typedef struct {
    const Query *query;
    const RunSummary *summary;
    const Process *main; /* Its busiest process, which is a rank if there are any. */
} Run;

static const Process *find_main_process(const Query *query)
{
    const Process *main = query_process(query, 0);
    for (guint i = 1; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        gboolean is_rank = process->rank != NO_RANK;
        if (is_rank != (main->rank != NO_RANK)
                ? is_rank
                : process_cpu_seconds(process) > process_cpu_seconds(main))
            main = process;
    }
    return main;
}

static const char *build_of(const Run *run)
{
    const Code *code = run->query->profile->code;
    for (ModuleId id = 0; id < code->modules->len; id++) {
        if (g_strcmp0(code_module(code, id)->path, run->main->executable) == 0)
            return code_module(code, id)->build_id;
    }
    return NULL;
}

/* Makes "-t#" of "-t4" in a run of four threads. */
static char *mask_counts(const char *word, const RunSummary *run)
{
    GString *masked = g_string_new(NULL);

    while (*word != '\0') {
        gsize length = strspn(word, G_CSET_DIGITS);
        guint64 number = length > 0 ? g_ascii_strtoull(word, NULL, 10) : 0;
        if (number > 0 &&
            (number == run->workers || number == run->ranks || number == run_threads_per_rank(run)))
            g_string_append_c(masked, '#');
        else
            g_string_append_len(masked, word, (gssize)MAX(length, 1));
        word += MAX(length, 1);
    }
    return g_string_free(masked, FALSE);
}

/* A layout such as "-grid 4 2" is no count, and so is taken for a difference. */
static gboolean have_other_arguments(const Run *first, const Run *second)
{
    g_auto(GStrv) a = g_strsplit(first->main->command, " ", -1);
    g_auto(GStrv) b = g_strsplit(second->main->command, " ", -1);
    if (g_strv_length(a) != g_strv_length(b))
        return TRUE;

    for (guint i = 1; i < g_strv_length(a); i++) {
        g_autofree char *own = mask_counts(a[i], first->summary);
        g_autofree char *others = mask_counts(b[i], second->summary);
        if (strcmp(a[i], b[i]) != 0 && strcmp(own, others) != 0)
            return TRUE;
    }
    return FALSE;
}

static void check_program(const StudiedRuns *runs, const Run *run, const Run *model)
{
    const char *name = run->summary->name;
    const char *other = model->summary->name;
    gboolean has_builds = build_of(run) != NULL && build_of(model) != NULL;
    gboolean is_same_build = has_builds && strcmp(build_of(run), build_of(model)) == 0;

    if (!is_same_build && strcmp(process_name(run->main), process_name(model->main)) != 0) {
        profile_warn(runs->shown, WARNING_KIND,
                     _("%s is a run of %s, but %s is a run of a different program, %s"), name,
                     process_name(run->main), other, process_name(model->main));
    } else if (has_builds && !is_same_build) {
        profile_warn(runs->shown, WARNING_KIND, _("%s and %s are runs of different builds of %s"),
                     name, other, process_name(run->main));
    } else if (!runs->is_weak && have_other_arguments(run, model)) {
        g_autofree char *own = text_shorten(run->main->command, LONGEST_COMMAND);
        g_autofree char *others = text_shorten(model->main->command, LONGEST_COMMAND);
        profile_warn(runs->shown, WARNING_KIND,
                     _("%s ran '%s' and %s ran '%s', which may be different problems; if the "
                       "problem grows with the workers, add --weak"),
                     name, own, other, others);
    }
}

static void check_cpus(const StudiedRuns *runs, const Run *run)
{
    const RunSummary *summary = run->summary;
    guint cpus = profile_count_cpus(run->query->profile);
    gboolean needs_cpus = summary->parts[PART_COMPUTATION] > summary->parts[PART_WAITS];

    if (cpus > 0 && summary->workers > cpus && needs_cpus) {
        profile_warn(runs->shown, WARNING_KIND,
                     _("%s has more workers than CPUs, %u on %u, so they take turns"),
                     summary->name, summary->workers, cpus);
    } else if (summary->was_busy) {
        g_autofree char *share = unit_format(UNIT_SHARE, query_elapsed(run->query)->ready_share);
        profile_warn(runs->shown, WARNING_KIND,
                     _("the workers of %s waited for a CPU for %s of their time: the machine was "
                       "busy, or the job had fewer CPUs than workers"),
                     summary->name, share);
    }
}

static void check_end(const StudiedRuns *runs, const Run *run, const Run *model)
{
    g_autofree char *failure = profile_describe_failure(run->query->profile, model->query->profile);
    if (failure != NULL)
        profile_warn(runs->shown, WARNING_KIND, _("%s has failed, or is incomplete: %s"),
                     run->summary->name, failure);
}

static void check_twin(const StudiedRuns *runs, const Run *run, const Run *other)
{
    if (run->main->start_unix == other->main->start_unix &&
        run->main->key.pid == other->main->key.pid &&
        run->summary->workers == other->summary->workers)
        profile_warn(runs->shown, WARNING_KIND, _("%s and %s are the same run"),
                     other->summary->name, run->summary->name);
}

void study_check(const StudiedRuns *runs, const GPtrArray *queries, const GPtrArray *summaries)
{
    g_autofree Run *all = g_new0(Run, runs->count);
    const Run *smallest = all;
    gboolean has_two_sizes = FALSE;

    for (guint i = 0; i < runs->count; i++) {
        all[i] =
            (Run){queries->pdata[i], summaries->pdata[i], find_main_process(queries->pdata[i])};
        has_two_sizes |= all[i].summary->workers != all[0].summary->workers;
        if (all[i].summary->workers < smallest->summary->workers)
            smallest = &all[i];
    }

    for (guint i = 0; i < runs->count; i++) {
        check_program(runs, &all[i], smallest);
        check_cpus(runs, &all[i]);
        check_end(runs, &all[i], smallest);
        for (guint j = 0; j < i; j++)
            check_twin(runs, &all[i], &all[j]);
    }
    if (!has_two_sizes)
        profile_warn(
            runs->shown, WARNING_KIND,
            _("every run has the same number of workers, %u, so there is no scaling to see"),
            smallest->summary->workers);
}
