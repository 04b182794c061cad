/* Turns the paths that a user gave into the files to read. */
#pragma once

#include "import/formats.h"

typedef struct {
    char *path;
    const Format *format;
    guint64 size;
    char *identity; /* The same for every path to the file. */
} DataFile;

typedef struct {
    Profile *profile; /* Takes a warning for each path that is of no use. */
    GArray *data_files;
    GPtrArray *programs; /* Paths of ELF files. */
    GHashTable *seen;
} Inputs;

Inputs *inputs_new(Profile *profile);
void inputs_free(Inputs *inputs);

/* Files of any known kind, programs, or folders. A file that is named twice counts once, and a
 * capture file brings the procmon file beside it along. */
void inputs_add(Inputs *inputs, const char *const *paths, guint count);

/* For files that nobody has asked for by name, and whose absence is no fault. Returns how many of
 * them hold data, new or not. */
guint inputs_add_if_present(Inputs *inputs, const char *const *paths, guint count);

/* The distinct folders that hold the capture files. */
GPtrArray *inputs_folders_of_captures(const Inputs *inputs);

/* The names that were stored in those folders. */
void inputs_add_stored_names(Inputs *inputs);

/* Captures go first, because what they say of a process outranks an editable text file. Returns
 * their number. */
guint inputs_sort(Inputs *inputs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inputs, inputs_free)
