/* Loads a run anew whenever its files have grown, for as long as any of its processes has not
 * ended. It looks at their sizes, since a file that another host writes sends no notice. */
#pragma once

#include "apps/vprof/run/run_loader.h"

typedef struct {
    /* For the next load; NULL keeps everything. */
    const Filter *(*get_filter)(gpointer data);

    /* Newer data would get in the user's way just now. */
    gboolean (*is_busy)(gpointer data);

    /* Takes over the run. */
    void (*updated)(Run *run, gpointer data);

    /* A look has found nothing new. */
    void (*unchanged)(gpointer data);

    /* The writer has ended, and there has never been anything to load. */
    void (*failed)(gpointer data);
} FollowerClient;

typedef struct Follower Follower;

/* `run` is what is open now. With NULL, a writer has just been started: it then goes on trying,
 * until it is told that the writer has ended. */
Follower *follower_new(const RunInputs *inputs, const Run *run, const FollowerClient *client,
                       gpointer data);
void follower_free(Follower *follower);

void follower_writer_ended(Follower *follower);

/* Whether the run is unfinished, and has grown just now. */
gboolean follower_is_live(const Follower *follower);
