/* Finds out what is at each of many paths, on all cores: a cluster's file system takes a
 * millisecond for each. */
#pragma once

#include "import/formats.h"

#include <sys/stat.h>

typedef enum {
    PROBE_ABSENT,
    PROBE_FOLDER,
    PROBE_SPECIAL, /* A pipe or a device, which is not opened. */
    PROBE_UNREADABLE,
    PROBE_EMPTY,
    PROBE_PROGRAM,
    PROBE_UNKNOWN,
    PROBE_DATA,
} ProbeKind;

typedef struct {
    const char *path;
    ProbeKind kind;
    int cause;           /* Why it is absent or unreadable. */
    const char *refusal; /* Why it is of no known kind. */
    dev_t device;
    ino_t inode;
    guint64 size;
    const Format *format;
    char *procmon_name; /* Of the file that a capture's process has written too, or NULL. */
} Probe;

/* An array of Probes in the order of `paths`, which it borrows. */
GArray *probe_paths(const char *const *paths, guint count);

/* The paths in a folder, with numbers in their order. NULL, with errno set, on failure. */
GPtrArray *probe_list_folder(const char *path);
