/* What the readers of other programs' traces share. A reader notes each task's events in any order;
 * they are then sorted by time and built into lanes. */
#pragma once

#include "import/formats.h"
#include "import/trace/trace_event.h"

typedef struct Task {
    Address address;
    gboolean is_rank;
    guint32 pid;
    guint32 parent_pid;
    guint32 tid;
    const char *name; /* These two are interned, or empty. */
    const char *host;
    struct Task *main_thread; /* Of its process, if it is a further one. */
    gboolean has_ended;
    int exit_status;
    double user_seconds;
    double system_seconds;

    GArray *events;
    GArray *totals;
    TraceEvent pending; /* For the reader: what a call's entry said, until its exit. */
    Process *process;
} Task;

typedef struct {
    const Input *input;
    Profile *profile;
    Trace *trace;
    gint64 origin_unix; /* In microseconds; 0 if the trace has no date. */
    GPtrArray *tasks;
    IdMap *task_ids;
    guint lanes_before;
    char *problem; /* What stopped the reading, with its place. */
    gboolean is_cut_off;
} ImportedTrace;

ImportedTrace *imported_trace_new(const Input *input, Profile *profile);
void imported_trace_free(ImportedTrace *imported);

/* Makes it if there is none by that key. NULL if there are too many. */
Task *imported_trace_task(ImportedTrace *imported, guint64 key, Address address, gboolean is_rank);

/* FALSE unless the time is one that a clock could show. */
gboolean imported_trace_is_time(double seconds);

void task_add(Task *task, TraceEvent event);

/* A negative size is an unknown one. */
TraceEvent event_with_size(TraceEvent event, gint64 bytes);

/* Frees the task's events early. A main thread goes before the others. */
void imported_trace_build_lane(ImportedTrace *imported, Task *task);

/* Each notes why reading stops, and returns FALSE. A line of 0 is left out. */
gboolean imported_trace_stop(ImportedTrace *imported, guint line, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
gboolean imported_trace_stop_at_cut(ImportedTrace *imported, guint line);

/* FALSE once it is stopped, or the loading is cancelled. */
gboolean imported_trace_goes_on(const ImportedTrace *imported);

/* Builds what is left. A problem is a warning if something came before it, and else the error. */
gboolean imported_trace_finish(ImportedTrace *imported, GError **error);

#define IMPORTED_TRACE_TOO_MANY_TASKS N_("a trace can have up to 262,144 processes and threads")

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ImportedTrace, imported_trace_free)
