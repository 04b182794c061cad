/* The source files that a run's lines are in: finds each, reads it once, and says whether its
 * lines are still those that were compiled. For one thread at a time. */
#pragma once

#include "model/code.h"
#include "model/source_search.h"

enum {
    SOURCE_MAX_SIZE = 64 * 1024 * 1024,
};

typedef enum {
    SOURCE_CURRENT,
    SOURCE_CHANGED, /* It has lines, but they may not be those that ran. */
    SOURCE_MISSING, /* It has no lines. */
} SourceState;

typedef struct {
    SourceState state;
    char *problem;    /* A sentence or two for the user, without the path; NULL if it is current. */
    char *path;       /* Of the file that was read, in bytes; NULL if it is missing or stored. */
    GBytes *bytes;    /* NULL if it is missing. */
    GPtrArray *lines; /* Valid UTF-8, without their ends or any control character but the tab. */
} SourceFile;

typedef struct Sources Sources;

/* Borrows the code, which need not be named yet. */
Sources *sources_new(const Code *code);
void sources_free(Sources *sources);

/* Copies the search. Every SourceFile from before is freed. */
void sources_set_search(Sources *sources, const SourceSearch *search);
const SourceSearch *sources_search(const Sources *sources);

/* A copy that was stored with the run. `was_changed` if it was newer than the program even then. */
void sources_add_stored(Sources *sources, const char *recorded, GBytes *bytes,
                        gboolean was_changed);

/* A file that stored copies may have come from. */
void sources_add_store(Sources *sources, const char *path);

void sources_forget_stored(Sources *sources);

/* `recorded` is a Site's or a Function's file. The result is never NULL, and stays the sources'. */
const SourceFile *sources_read(Sources *sources, const char *recorded);

/* Adds the paths, newly allocated, of the files that `file` may have been read from. */
void sources_list_originals(const Sources *sources, const SourceFile *file, GPtrArray *paths);

/* Lines count from 1. NULL if the file has no such line. */
static inline const char *source_file_line(const SourceFile *file, guint number)
{
    return number >= 1 && number <= file->lines->len ? file->lines->pdata[number - 1] : NULL;
}
