/* Does many like tasks on all cores, and hands over their results in order, so that the outcome
 * does not depend on the threads' timing. */
#pragma once

#include <glib.h>

typedef struct {
    guint count;

    /* On any thread. The result must not be NULL. */
    gpointer (*work)(guint index, gpointer data);

    /* On the caller's thread, by rising index. FALSE stops the pipeline. May be NULL. */
    gboolean (*collect)(guint index, gpointer result, gpointer data);

    GDestroyNotify free_result; /* For every result, collected or not. May be NULL. */
    gpointer data;
    gsize stack_size; /* What `work` needs; 0 for no more than usual. */
} Pipeline;

/* FALSE if it was stopped. Only a few results wait at any time. */
gboolean pipeline_run(const Pipeline *pipeline);
