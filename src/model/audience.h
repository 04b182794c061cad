/* Who may read a file that holds copies of others, such as sources: nobody who cannot read them. */
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef enum {
    AUDIENCE_OWNER,
    AUDIENCE_GROUP,
    AUDIENCE_EVERYONE,
} AudienceKind;

typedef struct {
    AudienceKind kind;
    gid_t group; /* For AUDIENCE_GROUP. */
} Audience;

/* `originals` holds paths, and may be NULL. In doubt, as under an ACL, it is the owner alone. */
Audience audience_of_copy(const char *copy_path, const GPtrArray *originals);

/* The extended attribute that holds the file's access control list, or NULL if it has none. */
const char *audience_find_acl(const char *path);
