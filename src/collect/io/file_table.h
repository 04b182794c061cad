/* Counters for each file that the process has used. Lock-free and signal-safe. */
#pragma once

#include "format/format.h"

#include <stdatomic.h>

/* Since the writer thread last took them. */
typedef struct {
    _Atomic uint64_t bytes;
    _Atomic uint64_t calls;
    _Atomic uint64_t nanoseconds;
} FileTraffic;

typedef struct {
    const char *path;
    atomic_bool has_news;
    atomic_uint access; /* CaptureAccess bits. */
    _Atomic uint64_t largest_size;
    FileTraffic traffic[CAPTURE_DIRECTION_COUNT];
} FileEntry;

/* After a fork, keeps the files but forgets the parent's counts. False if memory has run out. */
bool file_table_reset(void);

/* NULL once the table is full; that I/O then shows as a remainder. */
FileEntry *file_table_find_or_add(const char *path);

size_t file_table_count(void);
FileEntry *file_table_entry(size_t index);

void file_entry_note_size(FileEntry *entry, uint64_t size);
