#include "features/summary/summary.h"

#include "features/overhead/overhead.h"
#include "present/warnings.h"
#include "query/costs.h"
#include "query/heap_error.h"
#include "query/sample_size.h"

#include <glib/gi18n.h>
#include <math.h>

/* Of a normal distribution, 95% lies within so many standard deviations. */
#define DEVIATIONS_FOR_95_PERCENT 1.96
#define LARGEST_SOUND_ERROR 0.1
#define SMALLEST_STATED_ERROR 0.001

/* Above this the samples are too few to be compared, which the precision says. */
#define LARGEST_TELLING_COVERAGE 1.5

#define SMALLEST_STATED_OVERHEAD 0.05

typedef enum {
    TOPIC_COVERAGE,
    TOPIC_PRECISION,
    TOPIC_OVERHEAD,
    TOPIC_STACKS,
    TOPIC_SYMBOLS,
    TOPIC_MESSAGES,
    TOPIC_RECORDS, /* Takes every other kind of warning. */
    TOPIC_COUNT,
} Topic;

static const char *const titles[TOPIC_COUNT] = {N_("Coverage"), N_("Precision"), N_("Overhead"),
                                                N_("Stacks"),   N_("Symbols"),   N_("Messages"),
                                                N_("Records")};

static Topic topic_of(const char *kind)
{
    static const struct {
        const char *kind;
        Topic topic;
    } topics[] = {
        {"unsampled-time", TOPIC_COVERAGE},
        {"missing-children", TOPIC_COVERAGE},
        {"unprofiled", TOPIC_COVERAGE},
        {"truncated-stacks", TOPIC_STACKS},
        {"wrong-program", TOPIC_SYMBOLS},
        {"missing-module", TOPIC_SYMBOLS},
        {"changed-module", TOPIC_SYMBOLS},
        {"no-debug-information", TOPIC_SYMBOLS},
        {"unreadable-debug-information", TOPIC_SYMBOLS},
        {"trigger", TOPIC_COVERAGE},
        {"threshold", TOPIC_PRECISION},
        {"undercounted-event", TOPIC_PRECISION},
        {"in-step", TOPIC_PRECISION},
        {"polled-event", TOPIC_PRECISION},
        {"flow-disagrees", TOPIC_PRECISION},
        {"clock-drift", TOPIC_MESSAGES},
        {"clock-shift", TOPIC_MESSAGES},
        {"totals-only", TOPIC_MESSAGES},
        {"unmatched-receives", TOPIC_MESSAGES},
        {"unmatched-sends", TOPIC_MESSAGES},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(topics); i++) {
        if (strcmp(topics[i].kind, kind) == 0)
            return topics[i].topic;
    }
    return TOPIC_RECORDS;
}

static void add(GArray *quality_notes, Topic topic, gboolean is_sound, const char *text)
{
    QualityNote quality_note = {_(titles[topic]), g_strdup(text), is_sound};
    g_array_append_val(quality_notes, quality_note);
}

/* FALSE if it has none. */
static gboolean add_warnings(GArray *quality_notes, const Profile *profile, Topic topic)
{
    g_autoptr(GHashTable) kinds = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) digest = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < profile->warnings->len; i++) {
        const char *kind = profile_warning(profile, i)->kind;
        if (topic_of(kind) == topic && g_hash_table_add(kinds, (gpointer)kind))
            warnings_digest_kind(digest, profile, kind);
    }
    for (guint i = 0; i < digest->len; i++)
        add(quality_notes, topic, FALSE, g_ptr_array_index(digest, i));
    return digest->len > 0;
}

/* 0 unless the samples are of CPU time, and of all that the kernel counted. */
static double counted_seconds(const Query *query)
{
    const Filter *filter = query->filter;
    if (!metric_means(query->metric, MEANING_CPU) || filter_limits_time(filter) ||
        filter->threads->len > 0 || filter->within != NULL)
        return 0;

    double seconds = 0;
    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        if (process->is_partly_measured)
            return 0;
        if (process->has_capture && !process_has_other_metrics_only(process, query->metric))
            seconds += process_cpu_seconds(process) - process->collector_seconds;
    }
    return seconds;
}

static void add_coverage(GArray *quality_notes, const Query *query)
{
    double counted = counted_seconds(query);
    double sampled = query_amount(query, query_total(query));
    if (counted <= 0 || sampled > LARGEST_TELLING_COVERAGE * counted)
        return;

    g_autofree char *share = unit_format(UNIT_SHARE, sampled / counted);
    g_autofree char *text =
        g_strdup_printf(_("the samples come to %s of the CPU time that the kernel counted"), share);
    add(quality_notes, TOPIC_COVERAGE, TRUE, text);
}

/* The error is largest for a share of one half. */
static void add_precision(GArray *quality_notes, const Query *query)
{
    double independent = fmax((double)query_total(query).hits / variance_inflation_of(query), 1);
    double error = DEVIATIONS_FOR_95_PERCENT * 0.5 / sqrt(independent);
    gboolean is_sound = error <= LARGEST_SOUND_ERROR;
    g_autofree char *text = g_strdup_printf(
        is_sound ? _("shares are accurate to %.1f percentage points, with 95%% confidence")
                 : _("there are so few samples that a share may be off by %.0f percentage points; "
                     "record a longer run, sample at a higher rate, or widen any filter"),
        100 * fmax(error, SMALLEST_STATED_ERROR));
    add(quality_notes, TOPIC_PRECISION, is_sound, text);
}

static void add_heap_precision(GArray *quality_notes, const Query *query)
{
    double error = heap_error_of_variance(heap_variance_of(query, query_total(query)));
    g_autofree char *bytes = unit_format(UNIT_BYTES, error);
    g_autofree char *text =
        error > 0 ? g_strdup_printf(_("large blocks are exact and small ones are sampled; every "
                                      "figure is accurate to %s, with 95%% confidence"),
                                    bytes)
                  : g_strdup(_("these bytes are all in large blocks, which are exact"));
    add(quality_notes, TOPIC_PRECISION, TRUE, text);
}

static void add_overhead(GArray *quality_notes, const Query *query)
{
    if (overhead_share(query) < SMALLEST_STATED_OVERHEAD)
        return;

    g_autofree char *share = unit_format(UNIT_SHARE, overhead_share(query));
    g_autofree char *text = g_strdup_printf(
        _("%s of the samples fell while VProf was recording a call, such as malloc, so the lines "
          "that make such calls look slower than they are"),
        share);
    add(quality_notes, TOPIC_OVERHEAD, FALSE, text);
}

static gboolean was_recorded_by_vmon(const Query *query)
{
    for (guint i = 0; i < query->processes->len; i++) {
        if (query_process(query, i)->has_capture)
            return TRUE;
    }
    return FALSE;
}

/* Says nothing of what was not checked. */
static void add_findings_of_checks(GArray *quality_notes, const Query *query, Topic topic)
{
    gboolean has_samples = query_has_samples(query) && metric_is_sampled(query->metric);

    if (topic == TOPIC_RECORDS)
        add(quality_notes, topic, TRUE,
            _("every file was read to its end, and none reports a loss"));
    else if (topic == TOPIC_COVERAGE && has_samples)
        add_coverage(quality_notes, query);
    else if (topic == TOPIC_PRECISION && metric_is_of_heap(query->metric))
        add_heap_precision(quality_notes, query);
    else if (topic == TOPIC_PRECISION && has_samples)
        add_precision(quality_notes, query);
    else if (topic == TOPIC_PRECISION && metric_is_sampled(query->metric))
        add(quality_notes, topic, FALSE,
            _("there is no sample at all; record a longer run, sample at a higher rate, or widen "
              "any filter"));
    else if (topic == TOPIC_OVERHEAD && has_samples)
        add_overhead(quality_notes, query);
    else if (topic == TOPIC_STACKS && has_samples && was_recorded_by_vmon(query))
        add(quality_notes, topic, TRUE, _("few or none of the call stacks are cut short"));
    else if (topic == TOPIC_SYMBOLS && has_samples && was_recorded_by_vmon(query))
        add(quality_notes, topic, TRUE, _("the names come from the builds that ran"));
}

static void clear_quality_note(gpointer quality_note)
{
    g_free(((QualityNote *)quality_note)->text);
}

GArray *quality_notes_of(const Query *query)
{
    GArray *quality_notes = g_array_new(FALSE, FALSE, sizeof(QualityNote));
    g_array_set_clear_func(quality_notes, clear_quality_note);

    for (Topic topic = 0; topic < TOPIC_COUNT; topic++) {
        if (!add_warnings(quality_notes, query->profile, topic))
            add_findings_of_checks(quality_notes, query, topic);
    }
    return quality_notes;
}
