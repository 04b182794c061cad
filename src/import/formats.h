/* What a reader of a file format is, and what any reader may have to say. */
#pragma once

#include "model/names.h"
#include "model/profile.h"

#include <gio/gio.h>

enum {
    FORMAT_HEAD_SIZE = 4096,
    FORMAT_MAX_EVENTS = 256,
};

typedef struct {
    const char *path; /* For messages. */
    const char *bytes;
    gsize size;
    Names *stored_names;         /* Takes the names that were stored with a run. */
    GCancellable *cancellable;   /* May be NULL. */
    const GArray *shared_stacks; /* Of the bundle that it is in, or NULL. */
} Input;

typedef struct {
    /* Sees at most the first FORMAT_HEAD_SIZE bytes. */
    gboolean (*recognises)(const Input *head);

    /* Fails only if nothing of the file can be used. Lesser damage is a warning in the profile. */
    gboolean (*read)(const Input *input, Profile *profile, GError **error);

    gboolean is_foreign;        /* Another profiler's: it does not belong with any other file. */
    gboolean opens_file_itself; /* `read` is then given no bytes. */
} Format;

/* The first two set the error and return FALSE. */
gboolean format_refuse_newer(const Input *input, guint version, guint newest_known, GError **error);
gboolean format_refuse_second_copy(const Input *input, GError **error);
void format_warn_of_cut(const Input *input, Profile *profile);
void format_warn_of_damage(const Input *input, Profile *profile, gsize offset);

/* This one is put off until all files are read, since another may name the cause. */
void format_warn_of_missing_end(const Input *input, Profile *profile, Process *process);
