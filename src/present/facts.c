#include "present/facts.h"

#include "query/job_account.h"

#include <glib/gi18n.h>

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

char *facts_format_date(gint64 unix_microseconds)
{
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_local(unix_microseconds / G_USEC_PER_SEC);
    /* Translators: a date and time, in the notation of g_date_time_format(). */
    return date != NULL ? g_date_time_format(date, _("%Y-%m-%d %H:%M:%S %Z")) : g_strdup("");
}

char *facts_describe_job_peak(const Query *query)
{
    g_autofree char *peak = unit_format(UNIT_BYTES, query_job(query)->peak_bytes);
    if (query->processes->len == 1)
        return g_steal_pointer(&peak);
    if (!query_has_curves(query)) {
        g_autofree char *sum = unit_format(UNIT_BYTES, query_job(query)->summed_peak_bytes);
        return g_strdup_printf(
            _("between %s and %s, depending on whether the processes peaked at the same time"),
            peak, sum);
    }
    if (query_job(query)->counts_shared_pages_once)
        return g_strdup_printf(_("%s, with shared pages counted once"), peak);
    return g_strdup_printf(_("%s, with shared pages counted in each process"), peak);
}
