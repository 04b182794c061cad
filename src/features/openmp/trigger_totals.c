#include "features/openmp/trigger_totals.h"

#include "model/order.h"
#include "present/finding.h"

#include <glib/gi18n.h>
#include <math.h>

/* The shell or launcher above the program never reaches the trigger, and its zeros mean nothing. */
static gboolean was_measured(const Process *process)
{
    for (guint i = 0; i < process->triggers->len; i++) {
        if (g_array_index(process->triggers, TriggerTally, i).seconds > 0)
            return TRUE;
    }
    return process->triggers->len == 0;
}

static void add_to_total(TriggerTotals *totals, const CountTally *tally)
{
    for (guint i = 0; i < totals->totals->len; i++) {
        CountTally *total = &g_array_index(totals->totals, CountTally, i);
        if (total->event == tally->event) {
            total->value += tally->value;
            return;
        }
    }
    g_array_append_vals(totals->totals, tally, 1);
}

static void add_counts(TriggerTotals *totals, const Filter *filter, const Process *process,
                       guint index)
{
    g_autoptr(IdMap) positions = id_map_new();

    for (guint i = 0; i < process->counts->len; i++) {
        const CountTally *tally = &g_array_index(process->counts, CountTally, i);
        guint64 key = id_pair(tally->tid, GPOINTER_TO_UINT(tally->event));
        if (!filter_keeps_tally(filter, process, tally->time) ||
            !filter_keeps_thread(filter, &(Thread){.tid = tally->tid}))
            continue;

        add_to_total(totals, tally);
        if (id_map_get(positions, key) != NO_ID) {
            g_array_index(totals->counts, ThreadCount, id_map_get(positions, key)).sum.value +=
                tally->value;
            continue;
        }
        id_map_set(positions, key, totals->counts->len);
        g_array_append_vals(totals->counts, &(ThreadCount){index, *tally}, 1);
    }
}

static void add_entries(TriggerTotals *totals, const Filter *filter, const Process *process)
{
    for (guint i = 0; i < process->triggers->len; i++) {
        const TriggerTally *tally = &g_array_index(process->triggers, TriggerTally, i);
        totals->trigger = tally->name;
        if (filter_keeps_tally(filter, process, tally->time)) {
            totals->entries += tally->entries;
            totals->seconds += tally->seconds;
        }
    }
}

static int compare_counts(gconstpointer first, gconstpointer second)
{
    const ThreadCount *a = first;
    const ThreadCount *b = second;
    return a->process != b->process ? ORDER_ASCENDING(a->process, b->process)
                                    : ORDER_ASCENDING(a->sum.tid, b->sum.tid);
}

static void trigger_totals_free(TriggerTotals *totals)
{
    g_array_unref(totals->counts);
    g_array_unref(totals->totals);
    g_free(totals);
}

static TriggerTotals *trigger_totals_new(const Query *query)
{
    TriggerTotals *totals = g_new0(TriggerTotals, 1);
    totals->counts = g_array_new(FALSE, FALSE, sizeof(ThreadCount));
    totals->totals = g_array_new(FALSE, FALSE, sizeof(CountTally));

    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        if (process->triggers->len + process->counts->len == 0 || !was_measured(process))
            continue;
        add_entries(totals, query->filter, process);
        add_counts(totals, query->filter, process, query_process_index(query, i));
    }
    g_array_sort(totals->counts, compare_counts);

    if (totals->trigger == NULL && totals->counts->len == 0)
        g_clear_pointer(&totals, trigger_totals_free);
    return totals;
}

QUERY_DEFINE_CACHED(const TriggerTotals *, query_trigger_totals, trigger_totals_new,
                    trigger_totals_free)

const char *trigger_totals_name(const TriggerTotals *totals)
{
    return totals->trigger != NULL ? totals->trigger : "[whole run]";
}

char *count_format(const CountTally *count)
{
    return unit_format(count->is_time ? UNIT_SECONDS : UNIT_COUNT, count->value);
}

void trigger_totals_add_finding(const Query *query, GArray *findings)
{
    const TriggerTotals *totals = query_trigger_totals(query);
    if (totals == NULL)
        return;

    GString *text = g_string_new(NULL);
    g_autofree char *entries = unit_format(UNIT_COUNT, totals->entries);
    g_autofree char *seconds = unit_format(UNIT_SECONDS, totals->seconds);
    if (totals->trigger == NULL)
        g_string_append(text, _("Each thread's events were counted."));
    else
        g_string_printf(text,
                        ngettext("Only %s was measured: %s entry, lasting %s.",
                                 "Only %s was measured: %s entries, lasting %s in all.",
                                 (gulong)MIN(totals->entries, G_MAXUINT)),
                        totals->trigger, entries, seconds);

    for (guint i = 0; i < totals->totals->len; i++) {
        const CountTally *total = &g_array_index(totals->totals, CountTally, i);
        g_autofree char *value = count_format(total);
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("%s over all threads: %s."), total->event, value);
    }

    /* What was measured frames all the rest. */
    Finding finding = {
        "counts", _("Measured span"),         "regions", g_string_free(text, FALSE), NO_ID,
        NO_ID,    .ranking_seconds = INFINITY};
    g_array_append_val(findings, finding);
}

static gboolean is_explained(const Profile *profile)
{
    for (guint i = 0; i < profile->warnings->len; i++) {
        if (strcmp(profile_warning(profile, i)->kind, "trigger") == 0)
            return TRUE;
    }
    return FALSE;
}

void trigger_totals_check(Profile *profile, const Query *whole)
{
    TriggerTally sum = {0};
    for (guint i = 0; i < profile->processes->len; i++) {
        const GArray *spans = profile_process(profile, i)->triggers;
        for (guint j = 0; j < spans->len; j++) {
            sum.name = g_array_index(spans, TriggerTally, j).name;
            sum.is_found |= g_array_index(spans, TriggerTally, j).is_found;
            sum.seconds += g_array_index(spans, TriggerTally, j).seconds;
        }
    }

    if (sum.name != NULL && !sum.is_found)
        profile_warn(profile, "trigger",
                     _("%s is in no program of this run, nor in a library that one started with, "
                       "so nothing was measured. If it is inlined, stripped or in a plugin, record "
                       "the whole run and use --within"),
                     sum.name);
    else if (sum.name != NULL && sum.seconds == 0 && !is_explained(profile))
        profile_warn(profile, "trigger",
                     _("%s was never reached, so nothing was measured. If the compiler has inlined "
                       "its calls, mark it noinline, or record the whole run and use --within"),
                     sum.name);
}
