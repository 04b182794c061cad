/* Everything known about a run. Every reader fills this, and every view is drawn from it. */
#pragma once

#include "model/process.h"
#include "model/sources.h"
#include "model/trace/trace.h"

#define CPU_TIME_EVENT_NAME "PROF"

typedef struct {
    const char *name;
    Unit unit;
    double steps_per_unit; /* Weights are whole steps: 1e9 for nanoseconds. */
    guint64 lost;          /* Samples that the collector had to drop. */
    guint64 threshold;     /* The steps between two samples, where a user can choose them; or 0. */
    gboolean is_traced;    /* It is made of the threads' calls, and not of samples. */
} Event;

typedef struct {
    const char *kind; /* For scripts; not translated. */
    const char *text;
} Warning;

typedef struct Profile {
    Strings *strings;
    Code *code;
    Sources *sources;
    GArray *events;
    GPtrArray *processes;
    GHashTable *processes_by_key;
    GArray *warnings;
    Trace *trace; /* It has no lanes unless messages were traced. */

    /* The lists of patterns that calls were recorded with, or NULL. */
    const char *included_routines;
    const char *excluded_routines;

    struct Profile *baseline; /* The run to compare with, which it owns; or NULL. */

    /* Set by profile_finish(). */
    gint64 start_unix;
    double watched_from; /* Later than 0 if vmon attached to a running job. */
    double duration;
    guint host_count;
} Profile;

Profile *profile_new(void);
void profile_free(Profile *profile);

/* These make what is not there yet. */
EventId profile_add_event(Profile *profile, const char *name, Unit unit, double steps_per_unit);
Process *profile_add_process(Profile *profile, const ProcessKey *key);

/* NO_ID if there is none. */
EventId profile_find_event(const Profile *profile, const char *name);
EventId profile_traced_event(const Profile *profile);

void profile_warn(Profile *profile, const char *kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* After the last reader: puts the processes in order, on one time axis, and names them. */
void profile_finish(Profile *profile);

static inline Event *profile_event(const Profile *profile, EventId id)
{
    return &g_array_index(profile->events, Event, id);
}

static inline Process *profile_process(const Profile *profile, guint index)
{
    return g_ptr_array_index(profile->processes, index);
}

static inline const Warning *profile_warning(const Profile *profile, guint index)
{
    return &g_array_index(profile->warnings, Warning, index);
}

/* "CPU time", or the name of a counter. */
const char *event_title(const Event *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)
