/* Walks several lists that are each in order of time, as one. Ties go to the lower source. */
#pragma once

#include <glib.h>

typedef struct {
    double time;
    guint32 source;
} MergeHead;

/* A heap of MergeHeads. */
typedef GArray Merge;

Merge *merge_new(void);

/* For each source, with the time of its first entry. INFINITY says that it has no more. */
void merge_add(Merge *merge, guint32 source, double time);

/* FALSE when all sources have ended. */
gboolean merge_peek(const Merge *merge, MergeHead *head);

/* Gives the source that was peeked at the time of its next entry. */
void merge_advance(Merge *merge, double time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Merge, g_array_unref)
