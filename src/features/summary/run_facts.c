#include "features/summary/summary.h"

#include "present/facts.h"
#include "query/costs.h"
#include "query/job_account.h"
#include "query/transforms/routine_patterns.h"

#include <glib/gi18n.h>

enum {
    LONGEST_COMMAND = 300,
};

#define CLOCK_NOISE_SECONDS 0.005
#define SMALLEST_NAMED_COLLECTOR_SHARE 0.02

/* The one that the user started. */
static const Process *first_process(const Query *query)
{
    const Process *first = query_process(query, 0);
    for (guint i = 1; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        if (process->start < first->start - CLOCK_NOISE_SECONDS)
            first = process;
    }
    return first;
}

static char *describe_hosts(const Query *query)
{
    const char *host = first_process(query)->key.host;
    guint others = query->profile->host_count - 1;
    if (*host == '\0' && others > 0)
        host = _("unknown");
    if (others == 0)
        return g_strdup(host);
    return g_strdup_printf(ngettext("%s and %u other", "%s and %u others", others), host, others);
}

static char *describe_processes(const Query *query)
{
    guint count = query->processes->len;
    guint threads = 0;
    for (guint i = 0; i < count; i++)
        threads += query_process(query, i)->threads->len;

    if (threads == 0 || first_process(query)->only_file != NULL)
        return g_strdup_printf("%u", count);
    return g_strdup_printf(ngettext("%u, with %u thread", "%u, with %u threads", threads), count,
                           threads);
}

static double counted_cpu_seconds(const Query *query)
{
    double seconds = 0;
    for (guint i = 0; i < query->processes->len; i++)
        seconds += process_cpu_seconds(query_process(query, i));
    return seconds;
}

static char *describe_cpu_time(const Query *query)
{
    double user = 0;
    double collector = 0;
    for (guint i = 0; i < query->processes->len; i++) {
        user += query_process(query, i)->user_seconds;
        collector += query_process(query, i)->collector_seconds;
    }

    double total = counted_cpu_seconds(query);
    g_autofree char *total_text = unit_format(UNIT_SECONDS, total);
    g_autofree char *user_text = unit_format(UNIT_SECONDS, user);
    g_autofree char *system_text = unit_format(UNIT_SECONDS, MAX(total - user, 0));
    if (collector < SMALLEST_NAMED_COLLECTOR_SHARE * total)
        return g_strdup_printf(_("%s (%s user, %s system)"), total_text, user_text, system_text);

    /* The samples and the budget leave it out. */
    g_autofree char *collector_text = unit_format(UNIT_SECONDS, MIN(collector, total));
    return g_strdup_printf(_("%s (%s user, %s system), of which %s is VProf's"), total_text,
                           user_text, system_text, collector_text);
}

static char *describe_samples(const Query *query)
{
    Cost total = query_total(query);
    double amount = query_amount(query, total);
    const Metric *metric = query->metric;
    g_autofree char *hits = unit_format(UNIT_COUNT, (double)total.hits);
    g_autofree char *covered = unit_format(metric->unit, amount);

    if (metric->unit != UNIT_COUNT)
        return g_strdup_printf(_("%s, covering %s"), hits, covered);
    if (amount == (double)total.hits)
        return g_steal_pointer(&hits);
    /* Translators: "1,204, covering 120,400 page-faults" */
    return g_strdup_printf(_("%s, covering %s %s"), hits, covered, metric->name);
}

typedef struct {
    guint64 shortest_period;
    guint64 interruptions;
    double cpu_seconds;
} Pace;

static void add_to_pace(Pace *pace, const Process *process, const Metric *metric)
{
    pace->cpu_seconds += process_cpu_seconds(process) - process->collector_seconds;
    pace->interruptions += process_count_samples(process, metric);
    for (SeriesWalk walk = {process, metric}; series_walk_next(&walk);)
        pace->shortest_period = MIN(pace->shortest_period, walk.series->period);
}

/* A late interruption stands for several periods, so the hits alone would hide a shortfall.
 * NULL if the kernel's count is not known. */
static char *describe_rate(const Query *query)
{
    const Metric *metric = query->metric;
    Pace pace = {.shortest_period = G_MAXUINT64};

    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        if (process->has_capture && !process->is_partly_measured &&
            !process_has_other_metrics_only(process, query->metric))
            add_to_pace(&pace, process, query->metric);
    }
    if (!metric_is_processor_time(metric) || pace.interruptions == 0 || pace.cpu_seconds <= 0)
        return NULL;
    return g_strdup_printf(_("up to %.0f Hz, %.0f Hz on average"),
                           metric->steps_per_unit / (double)pace.shortest_period,
                           (double)pace.interruptions / pace.cpu_seconds);
}

static char *describe_peak(const Query *query)
{
    const Process *largest = query_process(query, 0);
    for (guint i = 1; i < query->processes->len; i++) {
        if (query_process(query, i)->peak_resident_bytes > largest->peak_resident_bytes)
            largest = query_process(query, i);
    }

    if (largest->peak_resident_bytes == 0)
        return NULL;

    g_autofree char *peak = unit_format(UNIT_BYTES, largest->peak_resident_bytes);
    if (query->processes->len == 1)
        return g_steal_pointer(&peak);
    return g_strdup_printf(_("%s, in %s"), peak, largest->label);
}

/* Other tools' files leave much unsaid. */
static void add_if_known(GArray *facts, const char *label, char *value)
{
    if (value != NULL && *value != '\0')
        facts_add(facts, label, value);
    else
        g_free(value);
}

static char *describe_executable(const Query *query)
{
    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        if (strcmp(process_name(process), query_main_program(query)) == 0 &&
            process->executable[0] == '/' && process->executable != process->only_file)
            return text_shorten(process->executable, LONGEST_COMMAND);
    }
    return NULL;
}

GArray *facts_of_run(const Query *query)
{
    const Profile *profile = query->profile;
    GArray *facts = facts_new();

    add_if_known(facts, _("Command"), text_shorten(first_process(query)->command, LONGEST_COMMAND));
    add_if_known(facts, _("Executable"), describe_executable(query));
    add_if_known(facts, _("Host"), describe_hosts(query));
    if (profile->start_unix != 0)
        facts_add(facts, _("Started"), facts_format_date(profile->start_unix));
    if (profile->duration > 0)
        facts_add(facts, _("Elapsed"), unit_format(UNIT_SECONDS, profile->duration));
    facts_add(facts, _("Processes"), describe_processes(query));
    if (counted_cpu_seconds(query) > 0)
        facts_add(facts, _("CPU time"), describe_cpu_time(query));
    if (query->metric != NULL) {
        facts_add(facts, metric_counts_calls(query->metric) ? _("Calls") : _("Samples"),
                  describe_samples(query));
        add_if_known(facts, _("Rate"), describe_rate(query));
    }
    if (first_process(query)->has_estimated_stacks)
        facts_add(facts, _("Stacks"),
                  g_strdup(_("estimated from the numbers of calls, as by gprof")));
    add_if_known(facts, _("Peak memory"), describe_peak(query));
    if (query->processes->len > 1 && query_has_readings(query))
        facts_add(facts, _("All together"), facts_describe_job_peak(query));

    char *filter = routine_patterns_describe_filter(query->profile, query->filter);
    if (filter != NULL)
        facts_add(facts, _("Filter"), filter);
    return facts;
}
