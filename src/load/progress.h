/* Lets whoever started a long job watch it and cancel it. */
#pragma once

#include <gio/gio.h>

/* Every member may be NULL, and so may a pointer to the whole. */
typedef struct {
    GCancellable *cancellable;
    void (*report)(double fraction, const char *activity, gpointer data); /* On the job's thread. */
    gpointer data;
} Progress;

/* FALSE, with G_IO_ERROR_CANCELLED, if the job is to stop. */
gboolean progress_update(const Progress *progress, double fraction, const char *activity,
                         GError **error);
