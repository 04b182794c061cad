/* The file that the short processes of one host share, in place of two files for each. It is a row
 * of entries, each with a piece of one process's capture or procmon file. Signal-safe. */
#pragma once

#include "format/buffer.h"

#define SHORT_FILE_MAGIC "\x89VSHO\r\n\x1a"

enum {
    SHORT_FILE_MAGIC_SIZE = sizeof SHORT_FILE_MAGIC - 1,
    SHORT_FILE_VERSION = 1,
    SHORT_ENTRY_HEAD_SIZE = 48,
    SHORT_ENTRY_MOST_BYTES = 63 * 1024,
};

/* These numbers are in users' files: add to them, never change them. A program does not know
 * whether its process ran another before it. So each writes the parts that belong once in a file,
 * and only the first of those count. */
typedef enum {
    SHORT_PART_NONE = 0,
    SHORT_PART_CAPTURE_HEADER = 1, /* Once. */
    SHORT_PART_CAPTURE = 2,
    SHORT_PART_PROCMON_COLUMNS = 3, /* Once. */
    SHORT_PART_PROCMON = 4,
    SHORT_PART_SIGNAL = 5, /* Procmon text from the parent, which knows only the pid. */
    SHORT_PART_MOVED = 6,  /* The process has lived on, and copied its pieces to its own files. */
} ShortPart;

typedef struct {
    uint16_t version;
    ShortPart part;
    uint32_t pid;
    uint64_t start_boot_ns;

    /* At that time the file had at least that size. It tells a process that has started later how
     * far back its own entries can lie. */
    uint64_t seen_boot_ns;
    uint64_t seen_size;

    const char *bytes;
    size_t size;
} ShortEntry;

void short_file_add_name(Buffer *name, const char *host);

/* Sets the version itself. */
void short_entry_encode(const ShortEntry *entry, Buffer *buffer);

/* Finds the first intact entry from `*next` on, and moves past it. False if there is none. */
bool short_entry_take(const char **next, const char *end, ShortEntry *entry);
