#include "model/draft.h"

#include "model/audience.h"
#include "model/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

#define MODE_FOR_OWNER 0600
#define MODE_FOR_GROUP 0640
#define MODE_FOR_EVERYONE 0666

struct Draft {
    char *path;
    char *temporary_path; /* NULL while there is no such file. */
    int descriptor;
    int cause; /* Of the first failure. */
};

static void note_outcome(Draft *draft, gboolean has_succeeded)
{
    if (!has_succeeded && draft->cause == 0)
        draft->cause = errno;
}

static gboolean check(const Draft *draft, GError **error)
{
    return draft->cause == 0 || vprof_fail(error, VPROF_ERROR_OUTPUT, _("cannot write %s: %s"),
                                           draft->path, g_strerror(draft->cause));
}

static gboolean create(Draft *draft, int mode)
{
    g_autofree char *path = g_strconcat(draft->path, ".XXXXXX", NULL);
    draft->descriptor = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, mode);
    note_outcome(draft, draft->descriptor >= 0);
    if (draft->descriptor >= 0)
        draft->temporary_path = g_steal_pointer(&path);
    return draft->descriptor >= 0;
}

static void discard(Draft *draft)
{
    if (draft->descriptor >= 0)
        close(draft->descriptor);
    if (draft->temporary_path != NULL)
        g_unlink(draft->temporary_path);
    draft->descriptor = -1;
    g_clear_pointer(&draft->temporary_path, g_free);
}

static gboolean has_group(const Draft *draft, gid_t group)
{
    struct stat status;
    return fstat(draft->descriptor, &status) == 0 && status.st_gid == group;
}

/* The folder decides on a new file's group and ACL. If they are wrong, narrowing the mode would
 * come too late for someone who has opened the file already, so another is made. */
static void create_for(Draft *draft, Audience audience)
{
    if (audience.kind == AUDIENCE_GROUP && create(draft, MODE_FOR_GROUP)) {
        if (has_group(draft, audience.group) && audience_find_acl(draft->temporary_path) == NULL)
            return;
        discard(draft);
    }
    create(draft, audience.kind == AUDIENCE_EVERYONE ? MODE_FOR_EVERYONE : MODE_FOR_OWNER);
}

/* That sets the mode too. */
static void copy_acl(const Draft *draft, const char *name)
{
    g_autofree char *acl = g_malloc(XATTR_SIZE_MAX);
    gssize size = getxattr(draft->path, name, acl, XATTR_SIZE_MAX);
    if (size > 0)
        fsetxattr(draft->descriptor, name, acl, size, 0);
}

static mode_t permitted_bits(Audience audience, gid_t group)
{
    if (audience.kind == AUDIENCE_EVERYONE)
        return S_IRWXU | S_IRWXG | S_IRWXO;
    return audience.kind == AUDIENCE_GROUP && audience.group == group ? S_IRWXU | S_IRWXG : S_IRWXU;
}

/* The draft begins as its owner's alone, and stays so if a step fails. */
static void take_over_access(const Draft *draft, const struct stat *replaced, Audience audience)
{
    const char *acl = audience_find_acl(draft->path);
    mode_t mode = replaced->st_mode & permitted_bits(audience, replaced->st_gid);

    /* With another group, its members and all others get only what both had. */
    if (fchown(draft->descriptor, (uid_t)-1, replaced->st_gid) != 0) {
        mode_t shared = mode & (mode >> 3) & S_IRWXO;
        mode = (mode & S_IRWXU) | shared << 3 | shared;
    }

    if (acl == NULL) {
        const char *inherited = audience_find_acl(draft->temporary_path);
        if (inherited == NULL || fremovexattr(draft->descriptor, inherited) == 0)
            fchmod(draft->descriptor, mode);
    } else if (audience.kind == AUDIENCE_EVERYONE && has_group(draft, replaced->st_gid)) {
        copy_acl(draft, acl);
    }
}

/* Root may write anything, but a file without any write bit is meant to stay. */
static gboolean is_write_protected(const char *path, const struct stat *status)
{
    return !(status->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) ||
           (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0 && errno == EACCES);
}

Draft *draft_new(const char *path, DraftKind kind, const GPtrArray *originals, GError **error)
{
    struct stat replaced;
    gboolean is_replacing =
        kind == DRAFT_USERS_FILE && stat(path, &replaced) == 0 && S_ISREG(replaced.st_mode);
    if (is_replacing && is_write_protected(path, &replaced)) {
        vprof_fail(error, VPROF_ERROR_OUTPUT,
                   _("%s: the file is write-protected, so it is not replaced"), path);
        return NULL;
    }

    Audience audience = audience_of_copy(path, originals);
    g_autoptr(Draft) draft = g_new0(Draft, 1);
    draft->path = g_strdup(path);

    if (!is_replacing)
        create_for(draft, audience);
    else if (create(draft, MODE_FOR_OWNER))
        take_over_access(draft, &replaced, audience);
    return check(draft, error) ? g_steal_pointer(&draft) : NULL;
}

void draft_write(Draft *draft, const void *bytes, gsize size)
{
    for (gsize done = 0; done < size && draft->cause == 0;) {
        gssize written = write(draft->descriptor, (const char *)bytes + done, size - done);
        note_outcome(draft, written >= 0 || errno == EINTR);
        done += MAX(written, 0);
    }
}

const char *draft_path(const Draft *draft, GError **error)
{
    return check(draft, error) ? draft->temporary_path : NULL;
}

gboolean draft_finish(Draft *draft, GError **error)
{
    /* A crash must not leave an empty file in the place of a good one. */
    if (g_file_test(draft->path, G_FILE_TEST_EXISTS))
        note_outcome(draft, g_fsync(draft->descriptor) == 0 || errno == EINVAL);
    note_outcome(draft, close(draft->descriptor) == 0);
    draft->descriptor = -1;

    if (draft->cause == 0)
        note_outcome(draft, g_rename(draft->temporary_path, draft->path) == 0);
    if (draft->cause == 0)
        g_clear_pointer(&draft->temporary_path, g_free);
    return check(draft, error);
}

void draft_free(Draft *draft)
{
    discard(draft);
    g_free(draft->path);
    g_free(draft);
}

gboolean draft_save(const char *path, DraftKind kind, const GPtrArray *originals, const void *bytes,
                    gsize size, GError **error)
{
    g_autoptr(Draft) draft = draft_new(path, kind, originals, error);
    if (draft == NULL)
        return FALSE;

    draft_write(draft, bytes, size);
    return draft_finish(draft, error);
}
