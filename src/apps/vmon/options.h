/* vmon's command line. */
#pragma once

#include <glib.h>

typedef struct {
    char *folder; /* NULL for a new one. */
    int rate;     /* 0 for the default. */
    gboolean watches_files;
    gboolean omits_blocked;
    gboolean omits_python;
    gboolean stores_names;
    gboolean profiles_heap;
    gboolean times_every_call;
    int threshold; /* 0 for each event's usual one. */

    /* These are NULL if they were not given. */
    char *events;
    char *counted;
    char *trigger;
    char *start;
    char *stop;
    char *included;
    char *excluded;

    gboolean lists_events;
    gboolean traces_messages;
    int attach_pid; /* 0 to run the command. */
    gboolean shows_version;
    gboolean has_shown_help; /* Nothing else is then filled in. */
    GStrv command;
} Options;

Options *options_parse(char **arguments, GError **error);
void options_free(Options *options);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)
