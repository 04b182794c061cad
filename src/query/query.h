/* One metric of a profile, seen through a filter: all that tables and charts are made from.
 *
 * Nothing is summed until it is asked for, and then it is kept. Any thread may ask. */
#pragma once

#include "query/filter.h"

typedef struct {
    const Profile *profile;
    Filter *filter;
    const Metric *metric; /* NULL if the run has no samples. */

    GArray *processes; /* Indexes of those that the filter keeps. */
    double from;       /* The part of the run that it keeps. */
    double to;

    /* After the transforms. The stacks are the query's own; all other ids are also the profile's.
     */
    const Code *code;
    const StackId *shown_stacks; /* By recorded stack: where its cost goes, or NO_ID for nowhere. */

    struct ShownStacks *transformed;
    struct QueryCache *cache;
} Query;

/* Borrows the profile. Fails if the filter asks for something that the run does not have. */
Query *query_new(const Profile *profile, const Filter *filter, GError **error);

/* Without a filter. The profile must have a process. */
Query *query_new_of_whole(const Profile *profile);

/* With the same processes and times. `filter` may differ in how it rewrites stacks. */
Query *query_new_like(const Query *query, const Metric *metric, const Filter *filter);

/* For telling activities apart: charged to their callers, MPI's calls would seem to be computing.
 */
Query *query_new_without_patterns(const Query *query);
void query_free(Query *query);

/* Makes the result at the first call with that key, and frees it with the query. It may be NULL. */
gpointer query_cache(const Query *query, gconstpointer key,
                     gpointer (*make)(const Query *query, gconstpointer key),
                     GDestroyNotify free_result);

/* Defines `Type name(const Query *)`, which gives the cached result of `make(query)`. */
#define QUERY_DEFINE_CACHED(Type, name, make, free_result)                                         \
    static gpointer make_##name(const Query *query, gconstpointer key)                             \
    {                                                                                              \
        return (gpointer)make(query);                                                              \
    }                                                                                              \
    Type name(const Query *query)                                                                  \
    {                                                                                              \
        static const char key;                                                                     \
        return query_cache(query, &key, make_##name, (GDestroyNotify)free_result);                 \
    }

/* Of any one process. */
guint query_most_readings(const Query *query);
gboolean query_has_readings(const Query *query);

/* They were watched in some process. */
gboolean query_has_files(const Query *query);

/* Readings of some process between its start and its end. */
gboolean query_has_curves(const Query *query);

static inline Unit query_unit(const Query *query)
{
    return query->metric != NULL ? query->metric->unit : UNIT_SECONDS;
}

/* The profile's index of the `position`th process that is kept. */
static inline guint query_process_index(const Query *query, guint position)
{
    return g_array_index(query->processes, guint, position);
}

static inline const Process *query_process(const Query *query, guint position)
{
    return profile_process(query->profile, query_process_index(query, position));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)
