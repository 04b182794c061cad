/* Turns the paths that a user gave into the files to read. */
#pragma once

#include "formats/formats.h"

typedef struct {
    char *path;
    const Format *format;
} DataFile;

typedef struct {
    Profile *profile; /* Takes a warning for each path that is of no use. */
    GArray *data_files;
    GPtrArray *programs; /* Paths of ELF files. */
    GHashTable *seen;
    guint recognised_count; /* With repeats. */
} Inputs;

Inputs *inputs_new(Profile *profile);
void inputs_free(Inputs *inputs);

/* A file of any known kind, a program, or a folder. A file that is named twice counts once. */
void inputs_add(Inputs *inputs, const char *path);

/* For a file that nobody has asked for by name, and whose absence is no fault. */
void inputs_add_if_present(Inputs *inputs, const char *path);

/* The distinct folders that hold the capture files. */
GPtrArray *inputs_folders_of_captures(const Inputs *inputs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inputs, inputs_free)
