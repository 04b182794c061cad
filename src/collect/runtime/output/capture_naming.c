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

static bool is_ours(const OutputFile *file)
{
    const CaptureHeader *own = &identity()->process;
    char bytes[CAPTURE_HEADER_SIZE];
    CaptureHeader found;

    return kernel_read_at(file->descriptor, bytes, sizeof bytes, 0) == sizeof bytes &&
           capture_header_decode(bytes, sizeof bytes, &found) && found.pid == own->pid &&
           found.start_boot_ns == own->start_boot_ns && found.run_id == own->run_id &&
           strcmp(found.host, own->host) == 0;
}

static bool open_own_again(OutputFile *file, const char *stem)
{
    char storage[NAME_SIZE];
    Buffer name = BUFFER_OVER(storage);

    for (unsigned use = 1; use <= MAX_USES_OF_ONE_PID; use++) {
        make_own_name(stem, use, &name);
        int error = output_file_open_existing(file, buffer_as_text(&name));
        if (error == 0 && is_ours(file))
            return true;
        if (error != 0 && error != ELOOP && error != EISDIR)
            break;
    }
    return false;
}

/* A launcher forks, and only then sets the rank and execs. Unlike a rename, a link cannot replace
 * a file that is already there, on NFS too. */
void capture_naming_move_to_rank(OutputFile *file, const char *stem, int32_t rank)
{
    char storage[NAME_SIZE];
    char old_path[PATH_MAX];
    char new_path[PATH_MAX];
    Buffer name = BUFFER_OVER(storage);
    make_first_name(stem, rank, &name);
    earlier_run_move_aside(buffer_as_text(&name));

    if (file->failed || !output_file_path_of(file->name, old_path) ||
        !output_file_path_of(buffer_as_text(&name), new_path) ||
        KERNEL_CALL(SYS_linkat, AT_FDCWD, (long)old_path, AT_FDCWD, (long)new_path, 0) != 0)
        return;

    KERNEL_CALL(SYS_unlinkat, AT_FDCWD, (long)old_path, 0);
    output_file_set_name(file, buffer_as_text(&name));
}

NamingResult capture_naming_open_first(OutputFile *file, const char *stem)
{
    if (identity()->is_fork)
        return NAMING_NOT_OPENED;

    int32_t rank = identity()->image.rank;
    if (open_own_again(file, stem)) {
        if (rank != CAPTURE_NO_RANK)
            capture_naming_move_to_rank(file, stem, rank);
        return NAMING_OPENED_AGAIN;
    }

    char storage[NAME_SIZE];
    Buffer name = BUFFER_OVER(storage);
    make_first_name(stem, rank, &name);
    earlier_run_move_aside(buffer_as_text(&name));

    int error = output_file_open_existing(file, buffer_as_text(&name));
    if (error == 0 && is_ours(file))
        return NAMING_OPENED_AGAIN;
    if (error == ENOENT && output_file_create(file, buffer_as_text(&name)) == 0)
        return NAMING_OPENED_NEW;
    output_file_close(file);
    return NAMING_NOT_OPENED;
}

NamingResult capture_naming_open_other(OutputFile *file, const char *stem)
{
    char storage[NAME_SIZE];
    Buffer name = BUFFER_OVER(storage);

    int error = EEXIST;
    for (unsigned use = 1; use <= MAX_USES_OF_ONE_PID && error == EEXIST; use++) {
        make_own_name(stem, use, &name);
        error = output_file_create(file, buffer_as_text(&name));
        if (error == EEXIST && output_file_open_existing(file, buffer_as_text(&name)) == 0 &&
            is_ours(file))
            return NAMING_OPENED_AGAIN;
    }
    if (error != 0)
        output_file_fail(file, error);
    return error == 0 ? NAMING_OPENED_NEW : NAMING_NOT_OPENED;
}
