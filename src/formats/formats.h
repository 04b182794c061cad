/* The table of file formats. A file is known by its content, never by its name. */
#pragma once

#include "model/profile.h"

enum {
    FORMAT_HEAD_SIZE = 4096,
};

typedef struct {
    const char *path; /* For messages. */
    const char *bytes;
    gsize size;
} Input;

typedef struct {
    /* Sees at most the first FORMAT_HEAD_SIZE bytes. */
    gboolean (*recognises)(const Input *head);

    /* Fails only if nothing of the file can be used. Lesser damage is a warning in the profile. */
    gboolean (*read)(const Input *input, Profile *profile, GError **error);
} Format;

/* NULL if no format claims it. */
const Format *format_recognise(const Input *head);

/* What any reader may have to say. The first two set the error and return FALSE. */
gboolean format_refuse_newer(const Input *input, guint version, guint newest_known, GError **error);
gboolean format_refuse_second_copy(const Input *input, GError **error);
void format_warn_of_missing_end(const Input *input, Profile *profile, const Process *process);
