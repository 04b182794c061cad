#include "features/registry.h"

#include "features/feature_list.h"

#define DECLARE(name) extern const Feature name##_feature;
#define ADDRESS(name) &name##_feature,

EACH_FEATURE(DECLARE)
const Feature *const features[] = {EACH_FEATURE(ADDRESS) NULL};

const View *const *all_views(void)
{
    static GPtrArray *views;

    if (g_once_init_enter(&views)) {
        GPtrArray *listed = g_ptr_array_new();
        for (const Feature *const *feature = features; *feature != NULL; feature++) {
            for (const View *const *view = (*feature)->views; view != NULL && *view != NULL; view++)
                g_ptr_array_add(listed, (gpointer)*view);
        }
        g_ptr_array_add(listed, NULL);
        g_once_init_leave(&views, listed);
    }
    return (const View *const *)views->pdata;
}

const View *view_named(const char *name)
{
    for (const View *const *view = all_views(); *view != NULL; view++) {
        if (g_ascii_strcasecmp((*view)->name, name) == 0)
            return *view;
    }
    return NULL;
}

/* Their texts stay the features'. */
static GArray *gather_findings(const Query *query)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Finding));

    for (const Feature *const *feature = features; *feature != NULL; feature++) {
        const GArray *own = (*feature)->find != NULL ? findings_of(query, (*feature)->find) : NULL;
        if (own != NULL)
            g_array_append_vals(all, own->data, own->len);
    }
    findings_sort(all);
    return all;
}

QUERY_DEFINE_CACHED(const GArray *, query_findings, gather_findings, g_array_unref)

void features_interpret(Profile *profile)
{
    for (const Feature *const *feature = features; *feature != NULL; feature++) {
        if ((*feature)->prepare != NULL)
            (*feature)->prepare(profile);
    }

    g_autoptr(Query) whole = query_new_of_whole(profile);
    for (const Feature *const *feature = features; *feature != NULL; feature++) {
        if ((*feature)->check != NULL)
            (*feature)->check(profile, whole);
    }
}

gboolean features_study(const StudiedRuns *runs, GError **error)
{
    for (const Feature *const *feature = features; *feature != NULL; feature++) {
        if ((*feature)->study != NULL && !(*feature)->study(runs, error))
            return FALSE;
    }
    return TRUE;
}

gboolean features_verify(const Query *query, const ViewOptions *options, GError **error)
{
    for (const Feature *const *feature = features; *feature != NULL; feature++) {
        if ((*feature)->verify != NULL && !(*feature)->verify(query, options, error))
            return FALSE;
    }
    return TRUE;
}
