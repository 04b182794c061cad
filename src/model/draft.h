/* Writes a file under another name, and gives it its own only once it is whole. From its first
 * byte on, nobody can read it who cannot read the files that it copies from. */
#pragma once

#include <glib.h>

typedef enum {
    /* The user chose the name. A file that is there passes on its mode, group and ACL, and is not
     * replaced if it is write-protected. */
    DRAFT_USERS_FILE,

    /* We chose the name, so what is there may have been planted, and counts for nothing. */
    DRAFT_OWN_FILE,
} DraftKind;

typedef struct Draft Draft;

/* `originals` holds the paths of the files that it will copy from, and may be NULL. */
Draft *draft_new(const char *path, DraftKind kind, const GPtrArray *originals, GError **error);

/* A failure shows in the next two functions. */
void draft_write(Draft *draft, const void *bytes, gsize size);

/* Where what has been written so far can be read. */
const char *draft_path(const Draft *draft, GError **error);

gboolean draft_finish(Draft *draft, GError **error);

/* Removes a file that is not finished. */
void draft_free(Draft *draft);

/* All of the above. */
gboolean draft_save(const char *path, DraftKind kind, const GPtrArray *originals, const void *bytes,
                    gsize size, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)
