/* What the readers of other programs' traces share. A reader notes each task's events in any order;
 * they are then sorted by time and played into lanes. */
#pragma once

#include "formats/formats.h"

typedef enum {
    CUE_PRESENT, /* The task was alive then. */
    CUE_ENTER,
    CUE_LEAVE,
    CUE_BLOCK, /* It is idle from here... */
    CUE_WAKE,  /* ...to here. */
    CUE_ENTER_REGION,
    CUE_LEAVE_REGION,
    CUE_SEND,
    CUE_RECEIVE,
    CUE_COLLECTIVE,
    CUE_DEFER_SEND, /* The latest send goes on, as `request`. */
    CUE_POST,       /* A receive or a collective operation begins, as `request`. */
    CUE_COMPLETE_SEND,
    CUE_CANCEL, /* Of `request`, or without one of the latest send. */
} CueKind;

typedef struct {
    double time; /* In seconds since the script's origin. */
    CueKind kind;
    TraceSiteId site; /* What happens outside any call gets one of this name, and of no length. */
    Address peer;     /* Or the root. */
    gint32 tag;
    guint32 context;
    Pattern pattern : 8;
    guint has_size : 1;
    guint has_request : 1;
    guint64 bytes;
    guint64 request;
} Cue;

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

    GArray *cues;
    GArray *totals;
    Cue pending; /* For the reader: what a call's entry said, until its exit. */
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
} Script;

Script *script_new(const Input *input, Profile *profile);
void script_free(Script *script);

/* Makes it if there is none by that key. NULL if there are too many. */
Task *script_task(Script *script, guint64 key, Address address, gboolean is_rank);

/* FALSE unless the time is one that a clock could show. */
gboolean script_is_time(double seconds);

void task_add(Task *task, Cue cue);

/* A negative size is an unknown one. */
Cue cue_with_size(Cue cue, gint64 bytes);

/* Frees the task's cues early. A main thread goes before the others. */
void script_play(Script *script, Task *task);

/* Each notes why reading stops, and returns FALSE. A line of 0 is left out. */
gboolean script_stop(Script *script, guint line, const char *format, ...) G_GNUC_PRINTF(3, 4);
gboolean script_stop_at_cut(Script *script, guint line);

/* FALSE once it is stopped, or the loading is cancelled. */
gboolean script_goes_on(const Script *script);

/* Plays what is left. A problem is a warning if something came before it, and else the error. */
gboolean script_finish(Script *script, GError **error);

#define SCRIPT_TOO_MANY_TASKS N_("a trace can have up to 262,144 processes and threads")

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)
