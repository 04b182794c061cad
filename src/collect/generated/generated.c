#include "collect/generated/generated.h"

#include "collect/generated/debugger_list.h"
#include "collect/generated/jitdump.h"
#include "collect/generated/perf_map.h"
#include "collect/runtime/identity.h"
#include "collect/runtime/modules/generated_routines.h"
#include "collect/runtime/output/capture_file.h"
#include "collect/runtime/output/generated_names.h"
#include "collect/runtime/output/writer_thread.h"
#include "collect/runtime/system/kernel.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

enum {
    /* A process's start is known only roughly on the clock that dates files. */
    DATE_TOLERANCE_SECONDS = 2,

    /* In microseconds. Listing the mappings takes a millisecond in a large process. */
    SHORTEST_SEARCH_PAUSE = 50 * 1000,
    SEARCH_PAUSES_PER_AGE = 4,
};

static atomic_bool is_running;
static atomic_bool has_met_unknown;
static atomic_bool may_wake;

typedef struct {
    bool has_ever_run;
    uint64_t next_search_time;
    off_t map_offset;
    off_t dump_offset;
    bool has_dump_path;
} Sources;

static Sources sources;
static LARGE_VARIABLE char dump_path[PATH_MAX];

/* Callers can be found only in a routine that is known, so the writer thread should look soon. */
static void on_meeting(bool is_known)
{
    if (!is_running)
        is_running = true;
    if (is_known)
        return;

    has_met_unknown = true;
    if (atomic_exchange(&may_wake, false))
        writer_thread_wake();
}

static const char *name_with_pid(Buffer name, const char *start, const char *end)
{
    buffer_add_text(&name, start);
    buffer_add_decimal(&name, identity()->process.pid);
    buffer_add_text(&name, end);
    return buffer_as_text(&name);
}

/* An earlier process with the same number may have left one, and anybody can write into /tmp. */
static int open_if_ours(const char *path, off_t *size)
{
    int descriptor = kernel_open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW);
    struct stat status = {0};
    if (descriptor < 0)
        return -1;

    KERNEL_CALL(SYS_fstat, descriptor, (long)&status);
    *size = status.st_size;
    if (S_ISREG(status.st_mode) && status.st_uid == KERNEL_CALL(SYS_geteuid, 0) &&
        nanoseconds_of(status.st_mtim) + DATE_TOLERANCE_SECONDS * NANOSECONDS_PER_SECOND >=
            identity()->process.start_unix_ns)
        return descriptor;

    kernel_close(descriptor);
    return -1;
}

static void read_perf_map(bool is_finished)
{
    char path[64];
    off_t size = 0;
    int descriptor = open_if_ours(name_with_pid(BUFFER_OVER(path), "/tmp/perf-", ".map"), &size);
    if (descriptor < 0)
        return;

    off_t offset = sources.map_offset <= size ? sources.map_offset : 0;
    sources.map_offset = perf_map_read(descriptor, offset, is_finished);
    kernel_close(descriptor);
}

/* One that is not mapped may still be in a usual place. */
static int open_jitdump(off_t *size)
{
    if (sources.has_dump_path)
        return open_if_ours(dump_path, size);

    char path[64];
    int descriptor =
        open_if_ours(name_with_pid(BUFFER_OVER(path), "/proc/self/cwd/jit-", ".dump"), size);
    return descriptor >= 0
               ? descriptor
               : open_if_ours(name_with_pid(BUFFER_OVER(path), "/tmp/jit-", ".dump"), size);
}

static void read_jitdump(void)
{
    off_t size = 0;
    int descriptor = open_jitdump(&size);
    if (descriptor < 0)
        return;

    sources.dump_offset = jitdump_read(descriptor, sources.dump_offset, size);
    kernel_close(descriptor);
}

/* A compiler tells where its jitdump file is by mapping it. */
static bool look_at_mapping(const Mapping *mapping, void *dump_name)
{
    size_t size = strlen(mapping->path) + 1;
    if (strcmp(strrchr(mapping->path, '/'), dump_name) != 0) {
        debugger_list_look_in(mapping);
    } else if (size <= sizeof dump_path) {
        memcpy(dump_path, mapping->path, size);
        sources.has_dump_path = true;
    }
    return true;
}

static void search_mappings(const WriterPass *pass)
{
    if ((pass->kind == PASS_PERIODIC && pass->time < sources.next_search_time) ||
        !atomic_exchange(&has_met_unknown, false))
        return;

    char dump_name[64];
    name_with_pid(BUFFER_OVER(dump_name), "/jit-", ".dump");
    mappings_visit(look_at_mapping, dump_name);
    sources.next_search_time =
        pass->time + SHORTEST_SEARCH_PAUSE + pass->time / SEARCH_PAUSES_PER_AGE;
}

static uint64_t serve(const WriterPass *pass)
{
    bool is_last = pass->kind == PASS_EXIT || pass->kind == PASS_EXEC;
    bool has_run = atomic_exchange(&is_running, false);
    sources.has_ever_run |= has_run;
    if (!has_run && !(sources.has_ever_run && (is_last || pass->flush)))
        return PASS_NEVER;

    size_t known = generated_routines_count();
    search_mappings(pass);
    read_perf_map(is_last);
    read_jitdump();
    debugger_list_read();

    bool has_learnt = generated_routines_count() > known;
    if (has_learnt)
        generated_names_write_late(&pass->capture->writer);

    /* Code that nobody names must not wake this thread at every sample. */
    if (has_learnt || pass->flush)
        may_wake = true;
    return PASS_NEVER;
}

/* A child keeps its parent's routines, and has files of its own. */
static void begin_process(void)
{
    sources = (Sources){0};
    may_wake = true;
    generated_names_forget();
    generated_routines_listen(on_meeting);
}

const Collector generated_collector = {
    .begin_process = begin_process,
    .serve = serve,
};
