#include "analysis/facts.h"

#include "analysis/job.h"

#include <glib/gi18n.h>

enum {
    LONGEST_COMMAND = 300,
};

#define CLOCK_NOISE_SECONDS 0.005

static void clear_fact(gpointer fact)
{
    g_free(((Fact *)fact)->value);
}

GArray *facts_new(void)
{
    GArray *facts = g_array_new(FALSE, FALSE, sizeof(Fact));
    g_array_set_clear_func(facts, clear_fact);
    return facts;
}

void facts_add(GArray *facts, const char *label, char *value)
{
    Fact fact = {.label = label};
    fact.value = value;
    g_array_append_val(facts, fact);
}

const char *facts_main_program(const Analysis *analysis)
{
    return g_array_index(analysis->job->commands, CommandAccount, 0).name;
}

/* The one that the user started. */
static const Process *first_process(const Analysis *analysis)
{
    const Process *first = analysis_process(analysis, 0);
    for (guint i = 1; i < analysis->processes->len; i++) {
        const Process *process = analysis_process(analysis, i);
        if (process->start < first->start - CLOCK_NOISE_SECONDS)
            first = process;
    }
    return first;
}

char *facts_format_date(gint64 unix_microseconds)
{
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_local(unix_microseconds / G_USEC_PER_SEC);
    /* Translators: a date and time, in the notation of g_date_time_format(). */
    return date != NULL ? g_date_time_format(date, _("%Y-%m-%d %H:%M:%S %Z")) : g_strdup("");
}

static char *describe_hosts(const Analysis *analysis)
{
    const char *host = first_process(analysis)->key.host;
    guint others = analysis->profile->host_count - 1;
    if (others == 0)
        return g_strdup(host);
    return g_strdup_printf(ngettext("%s and %u other", "%s and %u others", others), host, others);
}

static char *describe_processes(const Analysis *analysis)
{
    guint count = analysis->processes->len;
    guint threads = 0;
    for (guint i = 0; i < count; i++)
        threads += analysis_process(analysis, i)->threads->len;

    if (threads == 0)
        return g_strdup_printf("%u", count);
    return g_strdup_printf(ngettext("%u, with %u thread", "%u, with %u threads", threads), count,
                           threads);
}

static char *describe_cpu_time(const Analysis *analysis)
{
    double user = 0;
    double system = 0;
    for (guint i = 0; i < analysis->processes->len; i++) {
        user += analysis_process(analysis, i)->user_seconds;
        system += analysis_process(analysis, i)->system_seconds;
    }

    g_autofree char *total_text = unit_format(UNIT_SECONDS, user + system);
    g_autofree char *user_text = unit_format(UNIT_SECONDS, user);
    g_autofree char *system_text = unit_format(UNIT_SECONDS, system);
    return g_strdup_printf(_("%s (%s user, %s system)"), total_text, user_text, system_text);
}

static char *describe_samples(const Analysis *analysis)
{
    Cost total = analysis->costs->total;
    double amount = analysis_amount(analysis, total);
    g_autofree char *hits = unit_format(UNIT_COUNT, (double)total.hits);
    g_autofree char *covered = unit_format(analysis_unit(analysis), amount);

    if (total.weight == 0 || analysis_unit(analysis) != UNIT_SECONDS)
        return g_strdup_printf(_("%s, covering %s"), hits, covered);
    return g_strdup_printf(_("%s at %.0f Hz, covering %s"), hits, (double)total.hits / amount,
                           covered);
}

static char *describe_peak(const Analysis *analysis)
{
    const Process *largest = analysis_process(analysis, 0);
    for (guint i = 1; i < analysis->processes->len; i++) {
        if (analysis_process(analysis, i)->peak_resident_bytes > largest->peak_resident_bytes)
            largest = analysis_process(analysis, i);
    }

    g_autofree char *peak = unit_format(UNIT_BYTES, largest->peak_resident_bytes);
    if (analysis->processes->len == 1)
        return g_steal_pointer(&peak);
    return g_strdup_printf(_("%s, in %s"), peak, largest->label);
}

char *facts_describe_job_peak(const Analysis *analysis)
{
    g_autofree char *peak = unit_format(UNIT_BYTES, analysis->job->peak_bytes);
    if (analysis->processes->len == 1)
        return g_steal_pointer(&peak);
    if (!analysis_has_curves(analysis)) {
        g_autofree char *sum = unit_format(UNIT_BYTES, analysis->job->summed_peak_bytes);
        return g_strdup_printf(_("between %s and %s; summaries do not say which peaks coincide"),
                               peak, sum);
    }
    return g_strdup_printf(_("%s, with shared pages counted in each process"), peak);
}

GArray *facts_of_run(const Analysis *analysis)
{
    const Profile *profile = analysis->profile;
    GArray *facts = facts_new();

    facts_add(facts, _("Command"), text_shorten(first_process(analysis)->command, LONGEST_COMMAND));
    facts_add(facts, _("Host"), describe_hosts(analysis));
    facts_add(facts, _("Started"), facts_format_date(profile->start_unix));
    facts_add(facts, _("Elapsed"), unit_format(UNIT_SECONDS, profile->duration));
    facts_add(facts, _("Processes"), describe_processes(analysis));
    facts_add(facts, _("CPU time"), describe_cpu_time(analysis));
    if (analysis->event != NO_ID)
        facts_add(facts, _("Samples"), describe_samples(analysis));
    facts_add(facts, _("Peak memory"), describe_peak(analysis));
    if (analysis->processes->len > 1 && analysis_has_readings(analysis))
        facts_add(facts, _("All together"), facts_describe_job_peak(analysis));

    char *filter = filter_describe(analysis->filter);
    if (filter != NULL)
        facts_add(facts, _("Filter"), filter);
    return facts;
}
