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
    if (*host == '\0' && others > 0)
        host = _("unknown");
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

    if (threads == 0 || first_process(analysis)->only_file != NULL)
        return g_strdup_printf("%u", count);
    return g_strdup_printf(ngettext("%u, with %u thread", "%u, with %u threads", threads), count,
                           threads);
}

static double counted_cpu_seconds(const Analysis *analysis)
{
    double seconds = 0;
    for (guint i = 0; i < analysis->processes->len; i++)
        seconds += process_cpu_seconds(analysis_process(analysis, i));
    return seconds;
}

static char *describe_cpu_time(const Analysis *analysis)
{
    double user = 0;
    for (guint i = 0; i < analysis->processes->len; i++)
        user += analysis_process(analysis, i)->user_seconds;

    double total = counted_cpu_seconds(analysis);
    g_autofree char *total_text = unit_format(UNIT_SECONDS, total);
    g_autofree char *user_text = unit_format(UNIT_SECONDS, user);
    g_autofree char *system_text = unit_format(UNIT_SECONDS, MAX(total - user, 0));
    return g_strdup_printf(_("%s (%s user, %s system)"), total_text, user_text, system_text);
}

static char *describe_samples(const Analysis *analysis)
{
    Cost total = analysis->costs->total;
    double amount = analysis_amount(analysis, total);
    const Event *event = profile_event(analysis->profile, analysis->event);
    g_autofree char *hits = unit_format(UNIT_COUNT, (double)total.hits);
    g_autofree char *covered = unit_format(event->unit, amount);

    if (event->unit == UNIT_SECONDS)
        return g_strdup_printf(_("%s, covering %s"), hits, covered);
    if (amount == (double)total.hits)
        return g_steal_pointer(&hits);
    /* Translators: "1,204, covering 120,400 page-faults" */
    return g_strdup_printf(_("%s, covering %s %s"), hits, covered, event->name);
}

typedef struct {
    guint64 shortest_period;
    guint64 interruptions;
    double cpu_seconds;
} Pace;

static void add_to_pace(Pace *pace, const Process *process, EventId event)
{
    pace->cpu_seconds += process_cpu_seconds(process) - process->collector_seconds;

    for (guint i = 0; i < process->threads->len; i++) {
        const Thread *thread = g_ptr_array_index(process->threads, i);
        for (guint j = 0; j < thread->series->len; j++) {
            const SampleSeries *series = g_ptr_array_index(thread->series, j);
            if (series->event == event) {
                pace->shortest_period = MIN(pace->shortest_period, series->period);
                pace->interruptions += series_length(series) + series->summed_away;
            }
        }
    }
}

/* A late interruption stands for several periods, so the hits alone would hide a shortfall.
 * NULL if the kernel's count is not known. */
static char *describe_rate(const Analysis *analysis)
{
    const Event *event = profile_event(analysis->profile, analysis->event);
    Pace pace = {.shortest_period = G_MAXUINT64};

    for (guint i = 0; i < analysis->processes->len; i++) {
        const Process *process = analysis_process(analysis, i);
        if (process->has_capture && !process->is_partly_measured &&
            !process_has_other_events_only(process, analysis->event))
            add_to_pace(&pace, process, analysis->event);
    }
    if (event->unit != UNIT_SECONDS || pace.interruptions == 0 || pace.cpu_seconds <= 0)
        return NULL;
    return g_strdup_printf(_("%.0f Hz asked, %.0f Hz achieved"),
                           event->steps_per_unit / (double)pace.shortest_period,
                           (double)pace.interruptions / pace.cpu_seconds);
}

static char *describe_peak(const Analysis *analysis)
{
    const Process *largest = analysis_process(analysis, 0);
    for (guint i = 1; i < analysis->processes->len; i++) {
        if (analysis_process(analysis, i)->peak_resident_bytes > largest->peak_resident_bytes)
            largest = analysis_process(analysis, i);
    }

    if (largest->peak_resident_bytes == 0)
        return NULL;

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

/* Other tools' files leave much unsaid. */
static void add_if_known(GArray *facts, const char *label, char *value)
{
    if (value != NULL && *value != '\0')
        facts_add(facts, label, value);
    else
        g_free(value);
}

static char *describe_executable(const Analysis *analysis)
{
    for (guint i = 0; i < analysis->processes->len; i++) {
        const Process *process = analysis_process(analysis, i);
        if (strcmp(process_name(process), facts_main_program(analysis)) == 0 &&
            process->executable[0] == '/' && process->executable != process->only_file)
            return text_shorten(process->executable, LONGEST_COMMAND);
    }
    return NULL;
}

GArray *facts_of_run(const Analysis *analysis)
{
    const Profile *profile = analysis->profile;
    GArray *facts = facts_new();

    add_if_known(facts, _("Command"),
                 text_shorten(first_process(analysis)->command, LONGEST_COMMAND));
    add_if_known(facts, _("Executable"), describe_executable(analysis));
    add_if_known(facts, _("Host"), describe_hosts(analysis));
    if (profile->start_unix != 0)
        facts_add(facts, _("Started"), facts_format_date(profile->start_unix));
    if (profile->duration > 0)
        facts_add(facts, _("Elapsed"), unit_format(UNIT_SECONDS, profile->duration));
    facts_add(facts, _("Processes"), describe_processes(analysis));
    if (counted_cpu_seconds(analysis) > 0)
        facts_add(facts, _("CPU time"), describe_cpu_time(analysis));
    if (analysis->event != NO_ID) {
        facts_add(facts, analysis_is_traced(analysis) ? _("Calls") : _("Samples"),
                  describe_samples(analysis));
        add_if_known(facts, _("Rate"), describe_rate(analysis));
    }
    if (first_process(analysis)->has_estimated_stacks)
        facts_add(facts, _("Stacks"),
                  g_strdup(_("estimated from the numbers of calls, as by gprof")));
    add_if_known(facts, _("Peak memory"), describe_peak(analysis));
    if (analysis->processes->len > 1 && analysis_has_readings(analysis))
        facts_add(facts, _("All together"), facts_describe_job_peak(analysis));

    char *filter = filter_describe(analysis->filter);
    if (filter != NULL)
        facts_add(facts, _("Filter"), filter);
    return facts;
}
