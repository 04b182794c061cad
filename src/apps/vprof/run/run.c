#include "apps/vprof/run/run.h"

#include "apps/vprof/background.h"
#include "features/registry.h"
#include "query/call_tree.h"
#include "query/job_account.h"

#include <glib-object.h>

static void clear_shared_profile(gpointer shared)
{
    profile_free(*(Profile **)shared);
}

static GArray *find_focus_path(const Query *query)
{
    GArray *path = g_array_new(FALSE, FALSE, sizeof(FunctionId));
    if (query->filter->within == NULL || !query_has_samples(query))
        return path;

    CallTree *tree = query_tree(query);
    g_autoptr(GArray) roots = call_tree_find_focus(query);
    NodeId id = roots->len > 0 ? g_array_index(roots, NodeId, 0) : CALL_TREE_ROOT;
    for (; id != CALL_TREE_ROOT; id = call_tree_node(tree, id)->parent)
        g_array_prepend_vals(path, &call_tree_node(tree, id)->function, 1);
    return path;
}

/* Takes over one reference to the profile. */
static Run *analyse(Profile **shared_profile, const Filter *filter, GError **error)
{
    Query *query = query_new(*shared_profile, filter, error);
    if (query == NULL) {
        g_atomic_rc_box_release_full(shared_profile, clear_shared_profile);
        return NULL;
    }

    /* What the window's own thread asks for, whichever view is shown. */
    query_flat(query);
    query_run_name(query);
    for (const View *const *view = all_views(); *view != NULL; view++)
        (*view)->has_data(query);

    Run *run = g_rc_box_new(Run);
    *run = (Run){*shared_profile, query,           timeline_new(query),   0,
                 shared_profile,  palette_empty(), find_focus_path(query)};
    return run;
}

Run *run_new(Profile *profile, const Filter *filter, GError **error)
{
    return analyse(g_atomic_rc_box_dup(sizeof(Profile *), &profile), filter, error);
}

Run *run_new_refiltered(const Run *run, const Filter *filter, GError **error)
{
    Run *refiltered = analyse(g_atomic_rc_box_acquire(run->shared_profile), filter, error);
    if (refiltered != NULL) {
        Palette shown = palette_of(run->query);
        refiltered->is_live = run->is_live;
        refiltered->palette = run->palette;
        palette_fill_gaps(&refiltered->palette, &shown);
        palette_keep(refiltered->query, &refiltered->palette);
    }
    return refiltered;
}

void run_inherit_colours(Run *run, const Run *earlier)
{
    Palette shown = palette_of(earlier->query);
    Palette inherited = palette_translate(&shown, earlier->profile, run->profile);

    palette_keep(run->query, &inherited);
}

Run *run_ref(Run *run)
{
    return g_rc_box_acquire(run);
}

static void free_contents(gpointer data)
{
    g_autofree Run *run = data;
    g_array_unref(run->focus_path);
    timeline_free(run->timeline);
    query_free(run->query);
    g_atomic_rc_box_release_full(run->shared_profile, clear_shared_profile);
}

/* Freeing a large run takes long, and a job may still be reading it. */
static void release_contents(gpointer run)
{
    background_release(g_memdup2(run, sizeof(Run)), free_contents);
}

void run_unref(Run *run)
{
    g_rc_box_release_full(run, release_contents);
}

void run_attach(Run *run, gpointer object)
{
    g_object_set_data_full(object, "vprof-run", run_ref(run), (GDestroyNotify)run_unref);
}
