#include "model/audience.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <sys/xattr.h>

static const Audience owner = {AUDIENCE_OWNER};
static const Audience everyone = {AUDIENCE_EVERYONE};

const char *audience_find_acl(const char *path)
{
    static const char *const names[] = {"system.posix_acl_access", "system.nfs4_acl",
                                        "system.gpfs_nfs4_acl", "system.cifs_acl", "afs.acl"};

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        if (getxattr(path, names[i], NULL, 0) > 0)
            return names[i];
    }
    return NULL;
}

static Audience intersect(Audience first, Audience second)
{
    if (first.kind == AUDIENCE_GROUP && second.kind == AUDIENCE_GROUP)
        return first.group == second.group ? first : owner;
    return first.kind < second.kind ? first : second;
}

/* Those who may read this file, or search this folder. */
static Audience audience_of_entry(const char *path)
{
    struct stat status;
    if (audience_find_acl(path) != NULL || stat(path, &status) != 0)
        return owner;

    /* What others may do does not hold for the group's members. */
    gboolean is_folder = S_ISDIR(status.st_mode);
    if (!(status.st_mode & (is_folder ? S_IXGRP : S_IRGRP)))
        return owner;
    if (!(status.st_mode & (is_folder ? S_IXOTH : S_IROTH)))
        return (Audience){AUDIENCE_GROUP, status.st_gid};
    return everyone;
}

/* Both paths are canonical. */
static gboolean lies_within(const char *path, const char *folder)
{
    gsize length = strlen(folder);
    return g_str_has_prefix(path, folder) && (path[length] == '/' || path[length] == '\0');
}

/* A folder that holds both the original and the copy keeps the same people from each. */
static Audience audience_of_original(const char *original, const char *copy_folder)
{
    g_autofree char *path = realpath(original, NULL);
    if (path == NULL)
        return owner;

    Audience audience = everyone;
    while (!lies_within(copy_folder, path)) {
        audience = intersect(audience, audience_of_entry(path));
        *strrchr(path, '/') = '\0';
    }
    return audience;
}

Audience audience_of_copy(const char *copy_path, const GPtrArray *originals)
{
    g_autofree char *given_folder = g_path_get_dirname(copy_path);
    g_autofree char *folder = realpath(given_folder, NULL);
    if (folder == NULL)
        return owner;

    Audience audience = everyone;
    for (guint i = 0; originals != NULL && i < originals->len; i++)
        audience = intersect(audience, audience_of_original(originals->pdata[i], folder));
    return audience;
}
