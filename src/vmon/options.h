/* vmon's command line. */
#pragma once

#include <glib.h>

typedef struct {
    char *folder; /* NULL for a new one. */
    int rate;     /* 0 for the default. */
    gboolean watches_files;
    gboolean stores_names;
    int attach_pid; /* 0 to run the command. */
    gboolean shows_version;
    GStrv command;
} Options;

Options *options_parse(char **arguments, GError **error);
void options_free(Options *options);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)
