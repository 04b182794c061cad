/* The job's account, after Cray's ja: times, CPUs, memory and I/O, by command, and a verdict. */

#include "features/budget/budget.h"
#include "features/feature.h"
#include "features/job/commands_table.h"
#include "features/job/multitasking.h"
#include "features/job/verdict.h"
#include "present/facts.h"
#include "query/job_account.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    CHART_HEIGHT = 210,
    ROWS_ON_PAPER = 40,
    MOST_LEVELS_IN_WORDS = 12,
};

#define SHORTEST_JUDGED_SECONDS 0.5
#define RANK_OF_A_SUMMARY 0.1

static char *describe_moment(const Query *query, double seconds)
{
    return facts_format_date(query->profile->start_unix +
                             llround(fmin(seconds, 1e12) * G_USEC_PER_SEC));
}

static char *describe_average(const Query *query)
{
    double elapsed = query->to - query->from;
    return g_strdup_printf("%.2f",
                           elapsed > 0 ? job_cpu_seconds(query_job(query)->counts) / elapsed : 0);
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

static char *describe_count(const Job *job, Gauge gauge)
{
    /* Between two readings a count is interpolated. */
    Unit unit = gauge_unit(gauge);
    double amount = unit == UNIT_COUNT ? round(job->counts[gauge]) : job->counts[gauge];
    return job->is_recorded[gauge] ? unit_format(unit, amount) : g_strdup("?");
}

static char *describe_pair(const Job *job, Gauge read, Gauge written)
{
    g_autofree char *read_text = describe_count(job, read);
    g_autofree char *written_text = describe_count(job, written);

    if (gauge_unit(read) == UNIT_COUNT)
        return g_strdup_printf(_("%s to read, %s to write"), read_text, written_text);
    return g_strdup_printf(_("%s read, %s written"), read_text, written_text);
}

static GArray *gather_facts(const Query *query, const ViewOptions *options)
{
    const Job *job = query_job(query);
    GArray *facts = facts_new();

    facts_add(facts, _("Started"), describe_moment(query, query->from));
    facts_add(facts, _("Ended"), describe_moment(query, query->to));
    facts_add(facts, _("Elapsed"), unit_format(UNIT_SECONDS, query->to - query->from));
    facts_add(facts, _("User CPU time"), describe_count(job, GAUGE_USER_TIME));
    facts_add(facts, _("System CPU time"), describe_count(job, GAUGE_SYSTEM_TIME));
    if (job->collector_seconds > 0)
        facts_add(facts, _("VProf's part of those"),
                  unit_format(UNIT_SECONDS, job->collector_seconds));
    facts_add(facts, _("Wait for a free CPU"), describe_count(job, GAUGE_CPU_WAIT));
    facts_add(facts, _("Average CPUs busy"), describe_average(query));
    if (options->medium == MEDIUM_TERMINAL && query_has_curves(query))
        facts_add(facts, _("CPUs busy at once"), describe_multitasking(job));

    facts_add(facts, _("Peak memory"), facts_describe_job_peak(query));
    if (query_has_curves(query))
        facts_add(facts, _("Memory over time"), describe_integral(job));
    facts_add(
        facts, _("Data moved"),
        unit_format(UNIT_BYTES, job->counts[GAUGE_BYTES_READ] + job->counts[GAUGE_BYTES_WRITTEN]));
    facts_add(facts, _("Logical I/O"), describe_pair(job, GAUGE_BYTES_READ, GAUGE_BYTES_WRITTEN));
    facts_add(facts, _("I/O calls"), describe_pair(job, GAUGE_READ_CALLS, GAUGE_WRITE_CALLS));
    facts_add(facts, _("Physical I/O"),
              describe_pair(job, GAUGE_DISK_BYTES_READ, GAUGE_DISK_BYTES_WRITTEN));
    facts_add(facts, _("I/O wait"), describe_count(job, GAUGE_DISK_WAIT));
    return facts;
}

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    Verdict verdict = verdict_of(query);
    g_autofree char *text = verdict_describe(&verdict, query);

    document_add_facts(document, gather_facts(query, options));
    if (query_has_curves(query))
        document_add_chart(document, multitasking_new(query), CHART_HEIGHT);
    else
        document_add_text(document, BLOCK_BULLET, _(VIEW_WITHOUT_CURVES));
    document_add_table(document, commands_table_new(query), view_row_limit(options, ROWS_ON_PAPER));
    document_add_text(document, BLOCK_HEADING, _("Verdict"));
    document_add_text(document, BLOCK_BULLET, text);
}

static const View job_view = {
    .name = "job",
    .section = SECTION_SUMMARY,
    .title = N_("Job"),
    .without_data = VIEW_WITHOUT_READINGS,
    .has_data = query_has_readings,
    .compose = compose,
};

/* That a job is CPU-bound goes without saying, and the hot spots say where. That it is starved
 * has a finding of its own. */
static void add_verdict(const Query *query, GArray *findings)
{
    Verdict verdict = verdict_of(query);
    if (verdict.bound == BOUND_BY_CPU || !query_has_readings(query) ||
        query->to - query->from < SHORTEST_JUDGED_SECONDS)
        return;

    Finding finding = {
        verdict_kind(&verdict),
        verdict_title(&verdict),
        "job",
        verdict_describe(&verdict, query),
        NO_ID,
        NO_ID,
        budget_run_seconds(query, verdict.shares[verdict.bound] * query_budget(query)->total)};

    /* The findings that name the waits' lines say more. */
    if (query_has_waits(query) && verdict.bound != BOUND_BY_MEMORY)
        finding.ranking_seconds = finding.seconds * RANK_OF_A_SUMMARY;
    g_array_append_val(findings, finding);
}

const Feature job_feature = {
    .views = (const View *const[]){&job_view, NULL},
    .find = add_verdict,
};
