/* The job's account, after Cray's ja: times, CPUs, memory and I/O, by command, and a verdict. */

#include "analysis/job.h"
#include "analysis/facts.h"
#include "analysis/verdict.h"
#include "charts/multitasking.h"
#include "report/views.h"
#include "tables/commands_table.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    CHART_HEIGHT = 210,
    ROWS_ON_PAPER = 40,
    MOST_LEVELS_IN_WORDS = 12,
};

static char *describe_moment(const Analysis *analysis, double seconds)
{
    return facts_format_date(analysis->profile->start_unix +
                             llround(fmin(seconds, 1e12) * G_USEC_PER_SEC));
}

static char *describe_average(const Analysis *analysis)
{
    double elapsed = analysis->to - analysis->from;
    return g_strdup_printf("%.2f",
                           elapsed > 0 ? job_cpu_seconds(analysis->job->counts) / elapsed : 0);
}

/* For the terminal, which has no chart. Many levels are gathered into ranges. */
static char *describe_multitasking(const Job *job)
{
    guint count = job->busy_seconds->len;
    guint width = (count + MOST_LEVELS_IN_WORDS - 1) / MOST_LEVELS_IN_WORDS;
    GString *text = g_string_new(NULL);

    for (guint first = 0; first < count; first += width) {
        guint last = MIN(first + width, count) - 1;
        double seconds = 0;
        for (guint cpus = first; cpus <= last; cpus++)
            seconds += g_array_index(job->busy_seconds, double, cpus);

        g_autofree char *time = unit_format(UNIT_SECONDS, seconds);
        g_autofree char *level =
            first == last ? g_strdup_printf("%u", first) : g_strdup_printf("%u-%u", first, last);
        g_string_append(text, first > 0 ? ", " : "");
        /* Translators: "1.24 s with 2", of the CPUs that were busy. */
        g_string_append_printf(text, _("%s with %s"), time, level);
    }
    return g_string_free(text, FALSE);
}

static char *describe_integral(const Job *job)
{
    g_autofree char *bytes = unit_format(UNIT_BYTES, job->byte_seconds);
    return g_strdup_printf(_("%s-seconds"), bytes);
}

static char *describe_count(const Job *job, Metric metric)
{
    /* Between two readings a count is interpolated. */
    Unit unit = metric_unit(metric);
    double amount = unit == UNIT_COUNT ? round(job->counts[metric]) : job->counts[metric];
    return job->is_recorded[metric] ? unit_format(unit, amount) : g_strdup("?");
}

static char *describe_pair(const Job *job, Metric read, Metric written)
{
    g_autofree char *read_text = describe_count(job, read);
    g_autofree char *written_text = describe_count(job, written);

    if (metric_unit(read) == UNIT_COUNT)
        return g_strdup_printf(_("%s to read, %s to write"), read_text, written_text);
    return g_strdup_printf(_("%s read, %s written"), read_text, written_text);
}

static GArray *gather_facts(const Analysis *analysis, const ViewOptions *options)
{
    const Job *job = analysis->job;
    GArray *facts = facts_new();

    facts_add(facts, _("Started"), describe_moment(analysis, analysis->from));
    facts_add(facts, _("Ended"), describe_moment(analysis, analysis->to));
    facts_add(facts, _("Elapsed"), unit_format(UNIT_SECONDS, analysis->to - analysis->from));
    facts_add(facts, _("User CPU time"), describe_count(job, METRIC_USER_TIME));
    facts_add(facts, _("System CPU time"), describe_count(job, METRIC_SYSTEM_TIME));
    facts_add(facts, _("Wait for a free CPU"), describe_count(job, METRIC_CPU_WAIT));
    facts_add(facts, _("Average CPUs busy"), describe_average(analysis));
    if (options->medium == MEDIUM_TERMINAL && analysis_has_curves(analysis))
        facts_add(facts, _("CPUs busy at once"), describe_multitasking(job));

    facts_add(facts, _("Peak memory"), facts_describe_job_peak(analysis));
    if (analysis_has_curves(analysis))
        facts_add(facts, _("Memory over time"), describe_integral(job));
    facts_add(facts, _("Data moved"),
              unit_format(UNIT_BYTES,
                          job->counts[METRIC_BYTES_READ] + job->counts[METRIC_BYTES_WRITTEN]));
    facts_add(facts, _("Logical I/O"), describe_pair(job, METRIC_BYTES_READ, METRIC_BYTES_WRITTEN));
    facts_add(facts, _("I/O calls"), describe_pair(job, METRIC_READ_CALLS, METRIC_WRITE_CALLS));
    facts_add(facts, _("Physical I/O"),
              describe_pair(job, METRIC_DISK_BYTES_READ, METRIC_DISK_BYTES_WRITTEN));
    facts_add(facts, _("I/O wait"), describe_count(job, METRIC_DISK_WAIT));
    return facts;
}

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    Verdict verdict = verdict_of(analysis);
    g_autofree char *text = verdict_describe(&verdict, analysis);

    document_add_facts(document, gather_facts(analysis, options));
    if (analysis_has_curves(analysis))
        document_add_chart(document, multitasking_new(analysis), CHART_HEIGHT);
    else
        document_add_text(document, BLOCK_BULLET, _(VIEW_WITHOUT_CURVES));
    document_add_table(document, commands_table_new(analysis),
                       view_row_limit(options, ROWS_ON_PAPER));
    document_add_text(document, BLOCK_HEADING, _("Verdict"));
    document_add_text(document, BLOCK_BULLET, text);
}

const View job_view = {
    .name = "job",
    .group = N_("Memory and I/O"),
    .title = N_("Job"),
    .without_data = VIEW_WITHOUT_READINGS,
    .has_data = analysis_has_readings,
    .compose = compose,
};
