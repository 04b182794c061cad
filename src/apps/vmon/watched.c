#include "apps/vmon/watched.h"

#include "apps/vmon/proc.h"
#include "format/pacing.h"
#include "format/proc_row.h"
#include "format/proc_text.h"
#include "format/rank.h"
#include "format/shared_pages.h"
#include "model/error.h"
#include "model/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct Watched {
    pid_t pid;
    CaptureHeader process;
    guint64 start_ticks;
    char *path;
    char *arguments; /* As last written; they change at an exec. */
    gsize arguments_size;

    /* Not a kept descriptor: a tree can have more processes than we may open files. */
    GString *pending;
    int write_error;

    IoAccount io;
    DiskWaitEstimate disk_wait;
    CpuWaitAccount cpu_wait;
    SharedPages shared_pages;
    guint64 reaped_faults;
    ProcmonRow last_printed;
    ProcmonRow latest;
};

static char block_storage[PROCMON_MAX_BLOCK_SIZE];

static guint64 microseconds_per_tick(void)
{
    return G_USEC_PER_SEC / sysconf(_SC_CLK_TCK);
}

static guint64 age_of(const Watched *watched)
{
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000 - watched->process.start_boot_ns / 1000;
}

static void keep(Watched *watched, const Buffer *text)
{
    g_string_append_len(watched->pending, text->bytes, (gssize)text->length);
}

/* Others may write in the folder, and can plant a link or a pipe under the name. */
static int open_plain_file(const char *path)
{
    struct stat status;
    int file =
        open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
    if (file < 0 || (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 1))
        return file;

    close(file);
    errno = EEXIST;
    return -1;
}

static void write_pending(Watched *watched)
{
    GString *pending = watched->pending;
    if (pending->len == 0)
        return;

    int file = open_plain_file(watched->path);
    errno = file < 0 ? errno : ENOSPC;
    if (file < 0 || write(file, pending->str, pending->len) != (gssize)pending->len)
        watched->write_error = errno;
    if (file >= 0)
        close(file);
    g_string_truncate(pending, 0);
}

static int find_rank(pid_t pid, const char *executable)
{
    g_auto(GStrv) environment = proc_read_list(pid, "environ");
    return rank_of_program(text_base_name(executable), environment).rank;
}

static void describe_program_if_new(Watched *watched, Buffer *text)
{
    gsize size = 0;
    g_autofree char *arguments = proc_read(watched->pid, "cmdline", &size);
    if (watched->arguments != NULL &&
        (size == 0 ||
         (size == watched->arguments_size && memcmp(arguments, watched->arguments, size) == 0)))
        return;

    /* Only its owner may see which file a process runs. */
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", watched->pid);
    g_autofree char *target = g_file_read_link(link, NULL);
    g_autofree char *executable = g_strndup(target != NULL ? target : arguments, CAPTURE_MAX_TEXT);
    CaptureImage image = {0, find_rank(watched->pid, executable), executable, arguments,
                          MIN(size, CAPTURE_MAX_TEXT)};
    procmon_add_process(text, &watched->process, &image);

    g_free(watched->arguments);
    watched->arguments = g_steal_pointer(&arguments);
    watched->arguments_size = size;
}

static void identify(Watched *watched, guint64 run_id)
{
    g_autofree char *stat = proc_read(watched->pid, "stat", NULL);
    CaptureHeader *process = &watched->process;

    watched->start_ticks = proc_stat_number(stat, PROC_STAT_START_TICKS);
    process->run_id = run_id;
    process->pid = watched->pid;
    process->parent_pid = proc_stat_number(stat, PROC_STAT_PARENT);
    process->start_boot_ns = watched->start_ticks * microseconds_per_tick() * 1000;
    process->start_unix_ns = (g_get_real_time() - age_of(watched)) * 1000;
    proc_name_host(process);
}

Watched *watched_new(pid_t pid, const char *folder, guint64 run_id, gboolean was_running)
{
    Watched *watched = g_new0(Watched, 1);
    watched->pid = pid;
    watched->pending = g_string_new(NULL);
    identify(watched, run_id);

    Buffer text = BUFFER_OVER(block_storage);
    procmon_add_file_name(&text, &watched->process);
    watched->path = g_build_filename(folder, buffer_as_text(&text), NULL);

    buffer_clear(&text);
    procmon_add_introduction(&text);
    describe_program_if_new(watched, &text);
    if (was_running)
        procmon_add_watched_from(&text, age_of(watched));
    procmon_add_column_names(&text);
    keep(watched, &text);
    return watched;
}

void watched_free(Watched *watched)
{
    g_string_free(watched->pending, TRUE);
    g_free(watched->arguments);
    g_free(watched->path);
    g_free(watched);
}

/* Memory is read from any thread that is alive, since the first may have ended. */
static gboolean read_threads(const Watched *watched, ProcmonRow *row, IoCounts *io)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d/task", watched->pid);
    g_autoptr(GArray) threads = proc_list_numbers(folder);
    gboolean has_memory = FALSE;

    for (guint i = 0; i < threads->len; i++) {
        pid_t tid = g_array_index(threads, pid_t, i);
        g_autofree char *status = proc_read(tid, "status", NULL);
        guint64 voluntary = 0;
        guint64 forced = 0;

        has_memory = has_memory || proc_row_read_status(row, status);
        proc_keyed_number(status, "voluntary_ctxt_switches", &voluntary);
        proc_keyed_number(status, "nonvoluntary_ctxt_switches", &forced);
        row->values[PROCMON_VOLUNTARY_SWITCHES] += voluntary;
        row->values[PROCMON_FORCED_SWITCHES] += forced;

        g_autofree char *name = g_strdup_printf("task/%d/io", tid);
        g_autofree char *text = io != NULL ? proc_read(watched->pid, name, NULL) : NULL;
        if (text != NULL)
            io_counts_add(io, text);
    }
    return has_memory;
}

static guint64 sum_other_threads_waits(pid_t pid)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d/task", pid);
    g_autoptr(GArray) threads = proc_list_numbers(folder);
    guint64 sum_ns = 0;

    for (guint i = 0; i < threads->len; i++) {
        pid_t tid = g_array_index(threads, pid_t, i);
        g_autofree char *schedstat = proc_read(tid, "schedstat", NULL);
        sum_ns += tid != pid ? proc_second_number(schedstat) : 0;
    }
    return sum_ns;
}

static void read_shared_pages(Watched *watched, ProcmonRow *row)
{
    /* Nobody has seen whether it was forked. */
    watched->shared_pages.has_forked = watched->shared_pages.time_counted == 0;

    if (shared_pages_are_due(&watched->shared_pages, row)) {
        gint64 start = g_get_monotonic_time();
        g_autofree char *rollup = proc_read(watched->pid, "smaps_rollup", NULL);
        shared_pages_update(&watched->shared_pages, row, rollup, g_get_monotonic_time() - start);
    }
    shared_pages_fill(&watched->shared_pages, row);
}

static gboolean take_reading(Watched *watched, const char *stat, ProcmonRow *row)
{
    g_autofree char *schedstat = proc_read(watched->pid, "schedstat", NULL);
    g_autofree char *io = proc_read(watched->pid, "io", NULL);
    g_autofree char *later_stat = proc_read(watched->pid, "stat", NULL);
    gboolean has_reaped =
        proc_stat_number(later_stat, PROC_STAT_REAPED_FAULTS) != watched->reaped_faults;
    IoCounts whole = {0};
    IoCounts live_threads = {0};

    row->values[PROCMON_TIME] = age_of(watched);
    if (!read_threads(watched, row, has_reaped ? &live_threads : NULL))
        return FALSE;

    row->values[PROCMON_USER_TIME] =
        proc_stat_number(stat, PROC_STAT_USER_TICKS) * microseconds_per_tick();
    row->values[PROCMON_SYSTEM_TIME] =
        proc_stat_number(stat, PROC_STAT_SYSTEM_TICKS) * microseconds_per_tick();
    row->values[PROCMON_MINOR_FAULTS] = proc_stat_number(stat, PROC_STAT_MINOR_FAULTS);
    row->values[PROCMON_MAJOR_FAULTS] = proc_stat_number(stat, PROC_STAT_MAJOR_FAULTS);
    read_shared_pages(watched, row);
    proc_row_read_waits(row, &watched->disk_wait, stat, schedstat, microseconds_per_tick());
    if (cpu_wait_account_is_due(&watched->cpu_wait, row))
        cpu_wait_account_update(&watched->cpu_wait, sum_other_threads_waits(watched->pid));
    row->values[PROCMON_CPU_WAIT] += watched->cpu_wait.microseconds;

    /* A thread that has ended takes its switches with it, but totals must not fall. */
    for (int i = PROCMON_VOLUNTARY_SWITCHES; i <= PROCMON_FORCED_SWITCHES; i++)
        row->values[i] = MAX(row->values[i], watched->latest.values[i]);

    io_counts_add(&whole, io);
    io_account_update(&watched->io, &whole, has_reaped ? &live_threads : NULL, row);
    watched->reaped_faults = proc_stat_number(stat, PROC_STAT_REAPED_FAULTS);
    return TRUE;
}

/* Only a zombie that its parent has not yet reaped can tell. */
static int exit_status_in(const char *stat)
{
    if (*proc_stat_field(stat, PROC_STAT_STATE) != 'Z')
        return CAPTURE_UNKNOWN_STATUS;

    int status = (int)proc_stat_number(stat, PROC_STAT_WAIT_STATUS);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

gboolean watched_update(Watched *watched, guint64 age, gboolean flush)
{
    g_autofree char *stat = proc_read(watched->pid, "stat", NULL);
    gboolean is_same =
        *stat != '\0' && proc_stat_number(stat, PROC_STAT_START_TICKS) == watched->start_ticks;
    Buffer text = BUFFER_OVER(block_storage);
    ProcmonRow row = {0};

    gboolean is_alive = is_same && take_reading(watched, stat, &row);
    if (is_alive) {
        describe_program_if_new(watched, &text);
        watched->latest = row;
    }

    gboolean is_unprinted =
        watched->latest.values[PROCMON_TIME] > watched->last_printed.values[PROCMON_TIME];
    if (is_unprinted &&
        (!is_alive || pacing_deserves_row(&watched->last_printed, &row, age, flush))) {
        procmon_add_row(&text, &watched->latest);
        watched->last_printed = watched->latest;
    }
    if (!is_alive)
        procmon_add_exit_status(&text, is_same ? exit_status_in(stat) : CAPTURE_UNKNOWN_STATUS);
    keep(watched, &text);

    /* One that was gone before its first reading leaves no file. */
    if ((flush || !is_alive) && watched->latest.values[PROCMON_TIME] > 0)
        write_pending(watched);
    return is_alive;
}

gboolean watched_check(const Watched *watched, GError **error)
{
    return watched->write_error == 0 || vprof_fail(error, VPROF_ERROR_OUTPUT, "%s: %s",
                                                   watched->path, g_strerror(watched->write_error));
}
