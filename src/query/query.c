#include "query/query.h"

#include "model/error.h"
#include "query/filter_edits.h"
#include "query/transforms/chain.h"
#include "query/transforms/within.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct CacheEntry {
    gconstpointer key;
    gsize is_made;
    gpointer result;
    GDestroyNotify free_result;
    struct CacheEntry *next;
} CacheEntry;

/* Entries are only ever put in front, so finding one takes no lock. */
typedef struct QueryCache {
    GMutex adding;
    CacheEntry *first;
} QueryCache;

static gboolean choose_metric(const Profile *profile, const char *name, const Metric **metric,
                              GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);

    for (guint i = 0; i < profile->metrics->len; i++) {
        *metric = profile_metric(profile, i);
        if (name == NULL || g_ascii_strcasecmp(name, (*metric)->name) == 0)
            return TRUE;
        g_string_append_printf(known, i > 0 ? ", %s" : "%s", (*metric)->name);
    }

    if (name != NULL && g_ascii_strcasecmp(name, traced_calls_metric.name) == 0)
        return vprof_fail(error, VPROF_ERROR_INPUT,
                          _("the run has no traced calls; compile the program with "
                            "-finstrument-functions, and record it again"));
    return name == NULL ||
           vprof_fail(error, VPROF_ERROR_INPUT, _("the run has no event %s; its events are: %s"),
                      name, known->len > 0 ? known->str : _("none"));
}

static GArray *choose_processes(const Profile *profile, const Filter *filter, GError **error)
{
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < profile->processes->len; i++) {
        if (filter_keeps_process(filter, profile_process(profile, i)))
            g_array_append_val(kept, i);
    }
    if (kept->len > 0 && filter->from <= profile->duration)
        return g_steal_pointer(&kept);

    g_autofree char *description = filter_describe(filter);
    vprof_fail(error, VPROF_ERROR_INPUT, _("nothing in the run matches the filter (%s)"),
               description != NULL ? description : "");
    return NULL;
}

/* Takes over the processes and the stacks. */
static Query *assemble(const Profile *profile, const Filter *filter, const Metric *metric,
                       GArray *processes, ShownStacks *transformed)
{
    Query *query = g_new(Query, 1);
    double from = fmax(filter->from, profile->watched_from);

    *query = (Query){
        .profile = profile,
        .filter = filter_copy(filter),
        .metric = metric,
        .processes = processes,
        .from = from,
        .to = fmax(fmin(filter->to, profile->duration), from),
        .code = transformed->code,
        .shown_stacks = transformed->by_recorded,
        .transformed = transformed,
        .cache = g_new0(QueryCache, 1),
    };
    g_mutex_init(&query->cache->adding);
    return query;
}

Query *query_new(const Profile *profile, const Filter *wanted, GError **error)
{
    g_autoptr(Filter) filter = filter_copy(wanted);
    const Metric *metric = NULL;
    if (!choose_metric(profile, filter->metric, &metric, error) ||
        !within_resolve(filter, profile->code, error))
        return NULL;

    GArray *processes = choose_processes(profile, filter, error);
    if (processes == NULL)
        return NULL;
    return assemble(profile, filter, metric, processes, chain_run(profile, filter, metric, NULL));
}

Query *query_new_of_whole(const Profile *profile)
{
    g_autoptr(Filter) everything = filter_new();
    return query_new(profile, everything, NULL);
}

Query *query_new_like(const Query *query, const Metric *metric, const Filter *filter)
{
    return assemble(query->profile, filter, metric, g_array_ref(query->processes),
                    chain_run(query->profile, filter, metric, query->transformed));
}

Query *query_new_without_patterns(const Query *query)
{
    g_autoptr(Filter) filter = filter_copy(query->filter);
    filter_clear(filter, FILTER_PART_PATTERNS | FILTER_PART_OWN_CODE);
    return query_new_like(query, query->metric, filter);
}

void query_free(Query *query)
{
    while (query->cache->first != NULL) {
        g_autofree CacheEntry *entry = query->cache->first;
        query->cache->first = entry->next;
        if (entry->result != NULL)
            entry->free_result(entry->result);
    }
    g_mutex_clear(&query->cache->adding);
    g_free(query->cache);

    shown_stacks_unref(query->transformed);
    g_array_unref(query->processes);
    filter_free(query->filter);
    g_free(query);
}

static CacheEntry *find_entry(QueryCache *cache, gconstpointer key)
{
    CacheEntry *entry = g_atomic_pointer_get(&cache->first);
    while (entry != NULL && entry->key != key)
        entry = entry->next;
    return entry;
}

static CacheEntry *add_entry(QueryCache *cache, gconstpointer key, GDestroyNotify free_result)
{
    g_mutex_lock(&cache->adding);
    CacheEntry *entry = find_entry(cache, key);
    if (entry == NULL) {
        entry =
            g_memdup2(&(CacheEntry){key, .free_result = free_result, cache->first}, sizeof *entry);
        g_atomic_pointer_set(&cache->first, entry);
    }
    g_mutex_unlock(&cache->adding);
    return entry;
}

/* A thread waits only for the result that it asks for, so the window is not held up by others. */
gpointer query_cache(const Query *query, gconstpointer key,
                     gpointer (*make)(const Query *query, gconstpointer key),
                     GDestroyNotify free_result)
{
    CacheEntry *entry = find_entry(query->cache, key);
    if (entry == NULL)
        entry = add_entry(query->cache, key, free_result);

    if (g_once_init_enter(&entry->is_made)) {
        entry->result = make(query, key);
        g_once_init_leave(&entry->is_made, TRUE);
    }
    return entry->result;
}

guint query_most_readings(const Query *query)
{
    guint most = 0;
    for (guint i = 0; i < query->processes->len; i++)
        most = MAX(most, query_process(query, i)->readings->len);
    return most;
}

gboolean query_has_readings(const Query *query)
{
    return query_most_readings(query) > 0;
}

gboolean query_has_curves(const Query *query)
{
    /* Two from vmon mean a very short run, and not a lack of settings. */
    return query_most_readings(query) > (query->metric != NULL ? 1 : 2);
}

gboolean query_has_files(const Query *query)
{
    for (guint i = 0; i < query->processes->len; i++) {
        if (query_process(query, i)->files != NULL)
            return TRUE;
    }
    return FALSE;
}
