/* Everything known about a run. Every reader fills this, and every view is drawn from it. */
#pragma once

#include "model/process.h"
#include "model/sources.h"
#include "model/trace/trace.h"

typedef struct {
    const char *kind; /* For scripts; not translated. */
    const char *text;
    gboolean is_normal_while_running;
} Warning;

typedef struct Profile {
    Strings *strings;
    Code *code;
    struct Loops *loops;
    Sources *sources;
    GPtrArray *metrics; /* The first is the one that is shown unless another is chosen. */
    GPtrArray *processes;
    GHashTable *processes_by_key;
    GArray *warnings;
    Trace *trace; /* It has no lanes unless messages were traced. */

    /* The lists of patterns that calls were recorded with, or NULL. */
    const char *included_routines;
    const char *excluded_routines;

    /* The Transforms that take a runtime's own frames out of the stacks, in order. */
    GPtrArray *runtime_transforms;

    /* Likewise the Transform, or NULL, that ends the heap's stacks at their owners. */
    gconstpointer allocator_transform;

    struct Profile *baseline; /* The run to compare with, which it owns; or NULL. */

    /* What a feature has made of the runs that this is the largest of; or NULL. */
    struct Study *study;
    GDestroyNotify free_study;

    /* Set by profile_finish(). */
    gint64 start_unix;
    double watched_from; /* Later than 0 if vmon attached to a running job. */
    double duration;
    guint host_count;
} Profile;

Profile *profile_new(void);
void profile_free(Profile *profile);

/* NULL if there is none. */
Process *profile_find_process(const Profile *profile, const ProcessKey *key);

/* These make what is not there yet. */
Metric *profile_add_metric(Profile *profile, Metric metric);
Process *profile_add_process(Profile *profile, const ProcessKey *key);

/* The first that has this meaning, or NULL. */
const Metric *profile_find_metric(const Profile *profile, MetricMeaning meaning);

void profile_warn(Profile *profile, const char *kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* After the last reader: puts the processes in order, on one time axis, and names them. */
void profile_finish(Profile *profile);

static inline const Metric *profile_metric(const Profile *profile, guint index)
{
    return g_ptr_array_index(profile->metrics, index);
}

static inline Process *profile_process(const Profile *profile, guint index)
{
    return g_ptr_array_index(profile->processes, index);
}

static inline const Warning *profile_warning(const Profile *profile, guint index)
{
    return &g_array_index(profile->warnings, Warning, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)
