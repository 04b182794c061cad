#include "model/profile.h"

#include "model/loops/loops.h"
#include "model/order.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    STRING_BLOCK_SIZE = 64 * 1024,
};

static guint hash_key(gconstpointer data)
{
    const ProcessKey *key = data;
    return g_direct_hash(key->host) * 31 + key->pid;
}

static gboolean equal_keys(gconstpointer first, gconstpointer second)
{
    const ProcessKey *a = first;
    const ProcessKey *b = second;
    return a->host == b->host && a->pid == b->pid && a->start_since_boot == b->start_since_boot;
}

Profile *profile_new(void)
{
    Profile *profile = g_new0(Profile, 1);
    profile->strings = g_string_chunk_new(STRING_BLOCK_SIZE);
    profile->code = code_new(profile->strings);
    profile->loops = loops_new();
    profile->sources = sources_new(profile->code);
    profile->metrics = g_ptr_array_new_with_free_func(g_free);
    profile->runtime_transforms = g_ptr_array_new();
    profile->processes = g_ptr_array_new_with_free_func((GDestroyNotify)process_free);
    profile->processes_by_key = g_hash_table_new(hash_key, equal_keys);
    profile->warnings = g_array_new(FALSE, FALSE, sizeof(Warning));
    profile->trace = trace_new(profile->strings);
    return profile;
}

/* NOLINTNEXTLINE(misc-no-recursion): a baseline has none of its own. */
void profile_free(Profile *profile)
{
    trace_free(profile->trace);
    g_clear_pointer(&profile->baseline, profile_free);
    g_array_unref(profile->warnings);
    g_hash_table_unref(profile->processes_by_key);
    g_ptr_array_unref(profile->processes);
    g_ptr_array_unref(profile->runtime_transforms);
    if (profile->study != NULL)
        profile->free_study(profile->study);
    g_ptr_array_unref(profile->metrics);
    sources_free(profile->sources);
    loops_free(profile->loops);
    code_free(profile->code);
    g_string_chunk_free(profile->strings);
    g_free(profile);
}

static gboolean are_one_metric(const Metric *a, const Metric *b)
{
    return a->name == b->name && a->unit == b->unit && a->steps_per_unit == b->steps_per_unit &&
           a->meaning == b->meaning && a->aggregate == b->aggregate && a->origin == b->origin;
}

Metric *profile_add_metric(Profile *profile, Metric metric)
{
    metric.name = strings_text(profile->strings, metric.name);
    for (guint i = 0; i < profile->metrics->len; i++) {
        if (are_one_metric(profile_metric(profile, i), &metric))
            return g_ptr_array_index(profile->metrics, i);
    }

    Metric *added = g_memdup2(&metric, sizeof metric);
    g_ptr_array_add(profile->metrics, added);
    return added;
}

const Metric *profile_find_metric(const Profile *profile, MetricMeaning meaning)
{
    for (guint i = 0; i < profile->metrics->len; i++) {
        if (profile_metric(profile, i)->meaning == meaning)
            return profile_metric(profile, i);
    }
    return NULL;
}

static ProcessKey intern_key(const Profile *profile, ProcessKey key)
{
    key.host = strings_text(profile->strings, key.host);
    return key;
}

Process *profile_find_process(const Profile *profile, const ProcessKey *key)
{
    ProcessKey interned = intern_key(profile, *key);
    return g_hash_table_lookup(profile->processes_by_key, &interned);
}

Process *profile_add_process(Profile *profile, const ProcessKey *key)
{
    Process *process = profile_find_process(profile, key);
    if (process == NULL) {
        ProcessKey interned = intern_key(profile, *key);
        process = process_new(&interned);
        g_ptr_array_add(profile->processes, process);
        g_hash_table_insert(profile->processes_by_key, &process->key, process);
    }
    return process;
}

void profile_warn(Profile *profile, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    Warning warning = {kind, strings_text(profile->strings, text)};
    g_array_append_val(profile->warnings, warning);
}

/* Processes without a rank, such as the launcher, come first. */
static int compare_processes(gconstpointer first, gconstpointer second)
{
    const Process *a = *(Process *const *)first;
    const Process *b = *(Process *const *)second;

    if (a->rank != b->rank)
        return ORDER_ASCENDING(a->rank, b->rank);
    if (a->key.host != b->key.host)
        return strcmp(a->key.host, b->key.host);
    if (a->key.start_since_boot != b->key.start_since_boot)
        return ORDER_ASCENDING(a->key.start_since_boot, b->key.start_since_boot);
    return ORDER_ASCENDING(a->key.pid, b->key.pid);
}

static char *make_label(const Process *process, gboolean with_host, gboolean with_rank)
{
    const char *name = process_name(process);

    if (with_rank && *name == '\0')
        return g_strdup_printf(_("rank %d"), process->rank);
    if (with_rank)
        return g_strdup_printf(_("%s (rank %d)"), name, process->rank);
    if (process->only_file != NULL)
        return g_strdup(name);
    if (with_host)
        return g_strdup_printf(_("%s (pid %d on %s)"), name, (gint32)process->key.pid,
                               process->key.host);
    return g_strdup_printf(_("%s (pid %d)"), name, (gint32)process->key.pid);
}

static void label_processes(Profile *profile)
{
    int previous_rank = NO_RANK;

    for (guint i = 0; i < profile->processes->len; i++) {
        Process *process = profile_process(profile, i);

        /* A rank's children inherit its number, and go by their pids. */
        gboolean with_rank = process->rank != previous_rank;
        g_autofree char *label = make_label(process, profile->host_count > 1, with_rank);
        process->label = strings_text(profile->strings, label);
        previous_rank = process->rank;
    }
}

/* The processor's come first, in the order in which they were asked for. */
static int compare_metrics(gconstpointer first, gconstpointer second)
{
    const Metric *a = *(Metric *const *)first;
    const Metric *b = *(Metric *const *)second;
    return ORDER_ASCENDING(MAX(a->meaning, MEANING_COUNTER), MAX(b->meaning, MEANING_COUNTER));
}

/* Other programs' files may have no date, and count from 0. They are taken to begin with the rest.
 */
static void date_the_undated(Profile *profile)
{
    static const gint64 earliest_date = G_GINT64_CONSTANT(365) * G_TIME_SPAN_DAY;
    gint64 start = G_MAXINT64;

    for (guint i = 0; i < profile->processes->len; i++) {
        if (profile_process(profile, i)->start_unix >= earliest_date)
            start = MIN(start, profile_process(profile, i)->start_unix);
    }
    for (guint i = 0; i < profile->processes->len && start < G_MAXINT64 - earliest_date; i++) {
        if (profile_process(profile, i)->start_unix < earliest_date)
            profile_process(profile, i)->start_unix += start;
    }
}

void profile_finish(Profile *profile)
{
    g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
    g_ptr_array_sort(profile->processes, compare_processes);
    date_the_undated(profile);

    for (guint i = 0; i < profile->processes->len; i++) {
        const Process *process = profile_process(profile, i);
        g_hash_table_add(hosts, (gpointer)process->key.host);
        if (i == 0 || process->start_unix < profile->start_unix)
            profile->start_unix = process->start_unix;
    }
    profile->host_count = g_hash_table_size(hosts);

    for (guint i = 0; i < profile->processes->len; i++) {
        Process *process = profile_process(profile, i);
        process->start = (double)(process->start_unix - profile->start_unix) / G_USEC_PER_SEC;
        if (i == 0 || process->start + process->watched_from < profile->watched_from)
            profile->watched_from = process->start + process->watched_from;
        profile->duration = fmax(profile->duration, process_end(process));
    }
    label_processes(profile);
    g_ptr_array_sort(profile->metrics, compare_metrics);
}
