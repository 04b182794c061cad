/* Formats the lines of a procmon file. Signal-safe, and the same in every locale. */
#pragma once

#include "format/buffer.h"
#include "format/format.h"
#include "format/procmon_format.h"

enum {
    /* Holds what any one function below adds, with every byte of a command escaped. */
    PROCMON_MAX_BLOCK_SIZE = 12 * CAPTURE_MAX_TEXT,
};

/* Times are in microseconds here, and in seconds in the file. */
typedef struct {
    uint64_t values[PROCMON_COLUMN_COUNT];
} ProcmonRow;

void procmon_add_file_name(Buffer *buffer, const CaptureHeader *process);

/* A file is an introduction, a process, the column names and rows. After exec, another process
 * block and more rows follow. */
void procmon_add_introduction(Buffer *buffer);
void procmon_add_process(Buffer *buffer, const CaptureHeader *process, const CaptureImage *image);
void procmon_add_column_names(Buffer *buffer);
void procmon_add_row(Buffer *buffer, const ProcmonRow *row);
void procmon_add_summary(Buffer *buffer, uint64_t sample_count, const ProcmonRow *peaks);
void procmon_add_exit_status(Buffer *buffer, int status);

/* For whoever has reaped the process. */
void procmon_add_signal(Buffer *buffer, int signal_number);

/* For a process that was already running: its age when watching began. */
void procmon_add_watched_from(Buffer *buffer, uint64_t time);
