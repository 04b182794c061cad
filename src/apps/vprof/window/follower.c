#include "apps/vprof/window/follower.h"

enum {
    SHORTEST_PAUSE_MILLISECONDS = 1000,
    LONGEST_IDLE_PAUSE_MILLISECONDS = 10000,

    /* Loading then takes at most a fifth of a CPU from the program that is being measured. */
    PAUSE_PER_LOADING_TIME = 4,
};

struct Follower {
    RunInputs *inputs;
    const FollowerClient *client;
    gpointer data;

    gboolean has_writer;
    gboolean has_run;
    gboolean is_unfinished;
    gboolean is_being_written;
    guint idle_count; /* Looks in a row that found nothing new. */
    guint timer;
    RunLoader *loader;
    gint64 loading_since;
};

static gboolean look(gpointer data);

static gboolean is_unfinished(const Profile *profile)
{
    for (guint i = 0; i < profile->processes->len; i++) {
        const Process *process = profile_process(profile, i);
        if (!process->is_complete && process->fatal_signal == 0)
            return TRUE;
    }
    return FALSE;
}

static void note_run(Follower *follower, const Run *run)
{
    follower->has_run = TRUE;
    follower->is_unfinished = is_unfinished(run->profile);
    follower->is_being_written = run->is_live;
    follower->inputs->known_fingerprint = run->fingerprint;
}

static void plan_next_look(Follower *follower, gint64 loading_milliseconds)
{
    gint64 pause = MIN((gint64)SHORTEST_PAUSE_MILLISECONDS * MAX(follower->idle_count, 1),
                       LONGEST_IDLE_PAUSE_MILLISECONDS);
    if (follower->has_writer || follower->is_unfinished)
        follower->timer = g_timeout_add(MAX(pause, PAUSE_PER_LOADING_TIME * loading_milliseconds),
                                        look, follower);
}

static void on_loaded(Run *run, const GError *error, gpointer data)
{
    Follower *follower = data;
    g_clear_pointer(&follower->loader, run_loader_cancel);

    follower->idle_count = run != NULL ? 0 : follower->idle_count + 1;
    if (run != NULL)
        note_run(follower, run);
    plan_next_look(follower,
                   (g_get_monotonic_time() - follower->loading_since) / G_TIME_SPAN_MILLISECOND);

    if (run != NULL)
        follower->client->updated(run, follower->data);
    else if (error != NULL && !follower->has_run && !follower->has_writer)
        follower->client->failed(follower->data);
    else
        follower->client->unchanged(follower->data);
}

static gboolean look(gpointer data)
{
    Follower *follower = data;
    if (follower->timer != 0 && follower->client->is_busy(follower->data))
        return G_SOURCE_CONTINUE;

    follower->timer = 0;
    follower->loading_since = g_get_monotonic_time();
    follower->loader = run_loader_start(
        follower->inputs, follower->client->get_filter(follower->data), on_loaded, follower);
    return G_SOURCE_REMOVE;
}

static void stop(Follower *follower)
{
    g_clear_handle_id(&follower->timer, g_source_remove);
    g_clear_pointer(&follower->loader, run_loader_cancel);
}

Follower *follower_new(const RunInputs *inputs, const Run *run, const FollowerClient *client,
                       gpointer data)
{
    Follower *follower = g_new0(Follower, 1);
    *follower = (Follower){run_inputs_copy(inputs), client, data, run == NULL, .idle_count = 1};
    if (run != NULL)
        note_run(follower, run);
    plan_next_look(follower, 0);
    return follower;
}

void follower_free(Follower *follower)
{
    stop(follower);
    run_inputs_free(follower->inputs);
    g_free(follower);
}

void follower_writer_ended(Follower *follower)
{
    if (!follower->has_writer)
        return;
    follower->has_writer = FALSE;
    stop(follower);
    look(follower);
}

gboolean follower_is_live(const Follower *follower)
{
    return follower->is_unfinished && follower->is_being_written;
}
