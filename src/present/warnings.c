#include "present/warnings.h"

#include <glib/gi18n.h>

enum {
    MOST_OF_A_KIND = 5,
};

void warnings_digest_kind(GPtrArray *digest, const Profile *profile, const char *kind)
{
    guint count = 0;

    for (guint i = 0; i < profile->warnings->len; i++) {
        const Warning *warning = profile_warning(profile, i);
        if (strcmp(warning->kind, kind) == 0 && ++count <= MOST_OF_A_KIND)
            g_ptr_array_add(digest, g_strdup(warning->text));
    }
    if (count <= MOST_OF_A_KIND)
        return;

    guint rest = count - MOST_OF_A_KIND;
    g_ptr_array_add(
        digest, g_strdup_printf(
                    ngettext("%u more warning of that kind; cprof --format json lists all",
                             "%u more warnings of that kind; cprof --format json lists all", rest),
                    rest));
}

GPtrArray *warnings_digest(const Profile *profile)
{
    GPtrArray *digest = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) kinds = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < profile->warnings->len; i++) {
        const char *kind = profile_warning(profile, i)->kind;
        if (g_hash_table_add(kinds, (gpointer)kind))
            warnings_digest_kind(digest, profile, kind);
    }
    return digest;
}
