#include "analysis/span.h"

#include "analysis/findings.h"
#include "model/order.h"

#include <glib/gi18n.h>

/* The shell or launcher above the program never reaches the trigger, and its zeros mean nothing. */
static gboolean was_measured(const Process *process)
{
    for (guint i = 0; i < process->spans->len; i++) {
        if (g_array_index(process->spans, SpanTally, i).seconds > 0)
            return TRUE;
    }
    return process->spans->len == 0;
}

static void add_to_total(Span *span, const CountTally *tally)
{
    for (guint i = 0; i < span->totals->len; i++) {
        CountTally *total = &g_array_index(span->totals, CountTally, i);
        if (total->event == tally->event) {
            total->value += tally->value;
            return;
        }
    }
    g_array_append_vals(span->totals, tally, 1);
}

static void add_counts(Span *span, const Filter *filter, const Process *process, guint index)
{
    g_autoptr(IdMap) positions = id_map_new();

    for (guint i = 0; i < process->counts->len; i++) {
        const CountTally *tally = &g_array_index(process->counts, CountTally, i);
        guint64 key = id_pair(tally->tid, GPOINTER_TO_UINT(tally->event));
        if (!filter_keeps_tally(filter, process, tally->time) ||
            !filter_keeps_thread(filter, &(Thread){.tid = tally->tid}))
            continue;

        add_to_total(span, tally);
        if (id_map_get(positions, key) != NO_ID) {
            g_array_index(span->counts, ThreadCount, id_map_get(positions, key)).sum.value +=
                tally->value;
            continue;
        }
        id_map_set(positions, key, span->counts->len);
        g_array_append_vals(span->counts, &(ThreadCount){index, *tally}, 1);
    }
}

static void add_entries(Span *span, const Filter *filter, const Process *process)
{
    for (guint i = 0; i < process->spans->len; i++) {
        const SpanTally *tally = &g_array_index(process->spans, SpanTally, i);
        span->trigger = tally->name;
        if (filter_keeps_tally(filter, process, tally->time)) {
            span->entries += tally->entries;
            span->seconds += tally->seconds;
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

Span *span_new(const Analysis *analysis)
{
    Span *span = g_new0(Span, 1);
    span->counts = g_array_new(FALSE, FALSE, sizeof(ThreadCount));
    span->totals = g_array_new(FALSE, FALSE, sizeof(CountTally));

    for (guint i = 0; i < analysis->processes->len; i++) {
        const Process *process = analysis_process(analysis, i);
        if (process->spans->len + process->counts->len == 0 || !was_measured(process))
            continue;
        add_entries(span, analysis->filter, process);
        add_counts(span, analysis->filter, process, analysis_process_index(analysis, i));
    }
    g_array_sort(span->counts, compare_counts);

    if (span->trigger == NULL && span->counts->len == 0)
        g_clear_pointer(&span, span_free);
    return span;
}

void span_free(Span *span)
{
    g_array_unref(span->counts);
    g_array_unref(span->totals);
    g_free(span);
}

const char *span_name(const Span *span)
{
    return span->trigger != NULL ? span->trigger : "[whole run]";
}

char *count_format(const CountTally *count)
{
    return unit_format(count->is_time ? UNIT_SECONDS : UNIT_COUNT, count->value);
}

void span_add_finding(const Analysis *analysis, GArray *findings)
{
    const Span *span = analysis->span;
    if (span == NULL)
        return;

    GString *text = g_string_new(NULL);
    g_autofree char *entries = unit_format(UNIT_COUNT, span->entries);
    g_autofree char *seconds = unit_format(UNIT_SECONDS, span->seconds);
    if (span->trigger == NULL)
        g_string_append(text, _("Each thread's events were counted."));
    else
        g_string_printf(text,
                        ngettext("Only %s was measured: %s entry, lasting %s.",
                                 "Only %s was measured: %s entries, lasting %s in all.",
                                 (gulong)MIN(span->entries, G_MAXUINT)),
                        span->trigger, entries, seconds);

    for (guint i = 0; i < span->totals->len; i++) {
        const CountTally *total = &g_array_index(span->totals, CountTally, i);
        g_autofree char *value = count_format(total);
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("%s over all threads: %s."), total->event, value);
    }

    Finding finding = {"counts", _("Measured span"), "regions", g_string_free(text, FALSE), NO_ID,
                       NO_ID};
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

void span_check(Profile *profile)
{
    SpanTally sum = {0};
    for (guint i = 0; i < profile->processes->len; i++) {
        const GArray *spans = profile_process(profile, i)->spans;
        for (guint j = 0; j < spans->len; j++) {
            sum.name = g_array_index(spans, SpanTally, j).name;
            sum.is_found |= g_array_index(spans, SpanTally, j).is_found;
            sum.seconds += g_array_index(spans, SpanTally, j).seconds;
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
