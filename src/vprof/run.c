#include "vprof/run.h"

#include "vprof/background.h"

#include <glib-object.h>

static void clear_shared_profile(gpointer shared)
{
    profile_free(*(Profile **)shared);
}

/* Takes over one reference to the profile. */
static Run *analyse(Profile **shared_profile, const Filter *filter, GError **error)
{
    Analysis *analysis = analysis_new(*shared_profile, filter, error);
    if (analysis == NULL) {
        g_atomic_rc_box_release_full(shared_profile, clear_shared_profile);
        return NULL;
    }

    Run *run = g_rc_box_new(Run);
    *run = (Run){*shared_profile,     analysis, timeline_new(analysis), 0, shared_profile,
                 palette_of(analysis)};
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
        refiltered->palette = run->palette;
        palette_apply(&run->palette, refiltered->analysis);
    }
    return refiltered;
}

void run_inherit_colours(Run *run, const Run *earlier)
{
    Palette shown = palette_of(earlier->analysis);
    Palette inherited = palette_translate(&shown, earlier->profile, run->profile);

    palette_apply(&inherited, run->analysis);
    run->palette = palette_of(run->analysis);
}

Run *run_ref(Run *run)
{
    return g_rc_box_acquire(run);
}

static void free_contents(gpointer data)
{
    g_autofree Run *run = data;
    timeline_free(run->timeline);
    analysis_free(run->analysis);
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
