/* A buffered, append-only file in the run folder. For the writer thread.
 * After a failure nothing more is written, so the file is always a prefix of what was meant. */
#pragma once

#include "format/buffer.h"

#include <limits.h>

enum {
    OUTPUT_FILE_BUFFER_SIZE = 64 * 1024,
};

/* A file as it was when it was opened. */
typedef struct {
    uint64_t inode;
    uint64_t size;
    bool is_plain; /* Not a pipe, a device, or another name of some other file. */
} OpenedFile;

typedef struct {
    char name[NAME_MAX + 1];
    int descriptor;
    OpenedFile opened;
    bool failed;
    Buffer pending;
    char storage[OUTPUT_FILE_BUFFER_SIZE];
} OutputFile;

/* Forgets the descriptor without closing it: after a fork it belongs to another process. */
void output_file_init(OutputFile *file);

/* These return 0 or an error number, and never follow a symbolic link. */
int output_file_create(OutputFile *file, const char *name);
int output_file_open_existing(OutputFile *file, const char *name);

/* After the file has been renamed. */
void output_file_set_name(OutputFile *file, const char *name);

/* Gives the file up, with one warning. */
void output_file_fail(OutputFile *file, int error_number);

void output_file_write(OutputFile *file, const void *bytes, size_t size);
void output_file_flush(OutputFile *file);

/* A later flush opens the file again. */
void output_file_close(OutputFile *file);
void output_file_delete(OutputFile *file);

/* Puts the name after the run folder. False if the result is too long. */
bool output_file_path_of(const char *name, char path[PATH_MAX]);
