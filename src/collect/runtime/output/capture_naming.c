#include "collect/runtime/output/capture_naming.h"

#include "collect/runtime/identity.h"
#include "collect/runtime/output/earlier_run.h"
#include "collect/runtime/system/kernel.h"
#include "format/header.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

enum {
    NAME_SIZE = 256,
    MAX_USES_OF_ONE_PID = 1000,
};

static void make_first_name(const char *stem, int32_t rank, Buffer *name)
{
    buffer_add_text(name, stem);
    if (rank != CAPTURE_NO_RANK) {
        buffer_add_char(name, '.');
        buffer_add_decimal(name, (uint64_t)rank);
    }
}

static void make_own_name(const char *stem, unsigned use, Buffer *name)
{
    buffer_clear(name);
    buffer_add_text(name, stem);
    buffer_add_char(name, '.');
    buffer_add_text(name, identity()->process.host);
    buffer_add_char(name, '.');
    buffer_add_decimal(name, identity()->process.pid);
    if (use > 1) {
        buffer_add_char(name, '.');
        buffer_add_decimal(name, use);
    }
}

static bool open_if_ours(OutputFile *file, const char *name)
{
    const CaptureHeader *own = &identity()->process;
    char bytes[CAPTURE_HEADER_SIZE];
    CaptureHeader found;

    return output_file_open_existing(file, name) == 0 &&
           kernel_read_at(file->descriptor, bytes, sizeof bytes, 0) == sizeof bytes &&
           capture_header_decode(bytes, sizeof bytes, &found) && found.pid == own->pid &&
           found.start_boot_ns == own->start_boot_ns && found.run_id == own->run_id &&
           strcmp(found.host, own->host) == 0;
}

/* A launcher forks, and only then sets the rank and execs. Unlike a rename, a link cannot replace
 * a file that is already there, on NFS too. */
void capture_naming_move_to_rank(OutputFile *file, const char *stem, int32_t rank)
{
    char storage[NAME_SIZE];
    char path[PATH_MAX];
    Buffer name = BUFFER_OVER(storage);
    make_first_name(stem, rank, &name);
    earlier_run_move_aside(buffer_as_text(&name));

    if (file->failed || !output_file_path_of(buffer_as_text(&name), path) ||
        KERNEL_CALL(SYS_linkat, AT_FDCWD, (long)file->path, AT_FDCWD, (long)path, 0) != 0)
        return;

    KERNEL_CALL(SYS_unlinkat, AT_FDCWD, (long)file->path, 0);
    memcpy(file->path, path, sizeof path);
}

bool capture_naming_open(OutputFile *file, const char *stem)
{
    char first_storage[NAME_SIZE];
    char own_storage[NAME_SIZE];
    Buffer first = BUFFER_OVER(first_storage);
    Buffer own = BUFFER_OVER(own_storage);
    make_first_name(stem, identity()->image.rank, &first);
    make_own_name(stem, 1, &own);

    if (!identity()->is_fork) {
        if (open_if_ours(file, buffer_as_text(&own))) {
            if (identity()->image.rank != CAPTURE_NO_RANK)
                capture_naming_move_to_rank(file, stem, identity()->image.rank);
            return false;
        }
        earlier_run_move_aside(buffer_as_text(&first));
        if (output_file_create(file, buffer_as_text(&first)) == 0)
            return true;
        if (open_if_ours(file, buffer_as_text(&first)))
            return false;
    }

    int error = EEXIST;
    for (unsigned use = 1; use <= MAX_USES_OF_ONE_PID && error == EEXIST; use++) {
        make_own_name(stem, use, &own);
        error = output_file_create(file, buffer_as_text(&own));
        if (error == EEXIST && open_if_ours(file, buffer_as_text(&own)))
            return false;
    }
    if (error != 0)
        output_file_fail(file, error);
    return error == 0;
}
