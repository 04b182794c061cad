/* Walks several lists that are each in order of time, as one. Ties go to the lower source. */
#pragma once

#include <glib.h>

typedef struct {
    double time;
    guint32 source;
} TimeMergeHead;

/* A heap of MergeHeads. */
typedef GArray TimeMerge;

TimeMerge *time_merge_new(void);

/* For each source, with the time of its first entry. INFINITY says that it has no more. */
void time_merge_add(TimeMerge *merge, guint32 source, double time);

/* FALSE when all sources have ended. */
gboolean time_merge_peek(const TimeMerge *merge, TimeMergeHead *head);

/* Gives the source that was peeked at the time of its next entry. */
void time_merge_advance(TimeMerge *merge, double time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TimeMerge, g_array_unref)
