/* What was done to one file. */
#pragma once

#include <glib.h>

typedef enum {
    FILE_ACCESS_READ = 1 << 0,
    FILE_ACCESS_WRITE = 1 << 1,
    FILE_ACCESS_APPEND = 1 << 2,
} FileAccess;

typedef struct {
    double bytes;
    double calls;
    double seconds; /* Elapsed inside the calls. */
} FileTraffic;

typedef struct {
    const char *path; /* Interned. What has no path is in angle brackets, as "<stdout>". */
    FileAccess access;
    double largest_size;
    FileTraffic reading;
    FileTraffic writing;
} FileUse;

/* FileUses by path. */
GHashTable *file_uses_new(void);
void file_uses_add(GHashTable *uses, const FileUse *use);

void file_use_add(FileUse *sum, const FileUse *part);

/* As "r", "w", "rw" or "a". */
const char *file_access_name(FileAccess access);

static inline double file_use_seconds(const FileUse *use)
{
    return use->reading.seconds + use->writing.seconds;
}

static inline double file_use_bytes(const FileUse *use)
{
    return use->reading.bytes + use->writing.bytes;
}

/* A pipe or a terminal: time in it is spent waiting for someone else. */
static inline gboolean file_use_is_stream(const FileUse *use)
{
    return use->path[0] != '/';
}
