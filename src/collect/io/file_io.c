#include "collect/io/file_io.h"

#include "collect/io/descriptors.h"
#include "collect/io/stdio_hooks.h"
#include "collect/runtime/output/capture_file.h"
#include "collect/runtime/system/kernel.h"

#include <fcntl.h>
#include <sys/stat.h>

/* Past the first minutes the counts are written less often, or a day's run would be all counts. */
enum {
    WRITES_PER_AGE = 200,
};

static uint64_t next_write_time;
static bool is_announced;

static void begin_process(void)
{
    next_write_time = 0;
    is_announced = false;
    if (file_table_reset() && descriptors_start())
        stdio_hooks_install();

    /* daemon() and forkpty() replace descriptors just after their fork, unseen. */
    descriptors_forget(0, UINT32_MAX);
}

/* For a process that is killed with the file still open. No server is asked. */
static void measure_by_path(FileEntry *entry)
{
    struct statx status = {0};
    if (entry->path[0] == '/' && KERNEL_CALL(SYS_statx, AT_FDCWD, (long)entry->path,
                                             AT_STATX_DONT_SYNC, STATX_SIZE, (long)&status) == 0)
        file_entry_note_size(entry, status.stx_size);
}

static void write_entry(CaptureWriter *writer, FileEntry *entry)
{
    if (!atomic_load(&entry->has_news))
        return;
    if (atomic_load(&entry->traffic[CAPTURE_WRITING].bytes) > 0)
        measure_by_path(entry);
    atomic_store(&entry->has_news, false);

    CaptureFileIo record = {
        .path = entry->path,
        .access = atomic_load(&entry->access),
        .largest_size = atomic_load(&entry->largest_size),
    };
    for (int direction = 0; direction < CAPTURE_DIRECTION_COUNT; direction++) {
        FileTraffic *traffic = &entry->traffic[direction];
        record.traffic[direction].bytes = atomic_exchange(&traffic->bytes, 0);
        record.traffic[direction].calls = atomic_exchange(&traffic->calls, 0);
        record.traffic[direction].nanoseconds = atomic_exchange(&traffic->nanoseconds, 0);
    }
    capture_write_file_io(writer, &record);
}

static uint64_t serve(const WriterPass *pass)
{
    CaptureWriter *writer = &pass->capture->writer;

    /* A record without a path says that files were watched, even if none is ever used. */
    if (!is_announced)
        capture_write_file_io(writer, &(CaptureFileIo){.path = ""});
    is_announced = true;

    if (pass->kind == PASS_PERIODIC && (!pass->flush || pass->time < next_write_time))
        return PASS_NEVER;

    next_write_time = pass->time + pass->time / WRITES_PER_AGE;
    for (size_t i = 0; i < file_table_count(); i++)
        write_entry(writer, file_table_entry(i));
    return PASS_NEVER;
}

const Collector file_io_collector = {
    .begin_process = begin_process,
    .end_program = descriptors_measure_all,
    .serve = serve,
};
