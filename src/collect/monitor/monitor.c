#include "collect/monitor/monitor.h"

#include "collect/monitor/killed_children.h"
#include "collect/monitor/readings.h"
#include "collect/monitor/schedule.h"
#include "collect/runtime/identity.h"
#include "collect/runtime/output/output_file.h"
#include "collect/runtime/warning.h"
#include "format/pacing.h"

#include <errno.h>

enum {
    NAME_SIZE = 256,
    /* With rows this far apart each is written at once: the out-of-memory killer gives no notice.
     */
    PERIOD_WORTH_A_WRITE = 100000,
};

typedef struct {
    bool is_open;
    uint64_t sample_count;
    uint64_t next_sample_time;
    ProcmonRow last_printed;
    ProcmonRow peaks;
} Progress;

static THREAD_LOCAL bool is_ending_program;
static Schedule schedule;
static Progress progress;
static OutputFile file;
static char text_storage[PROCMON_MAX_BLOCK_SIZE];

static void begin_process(void)
{
    if (!identity()->is_fork)
        schedule = schedule_from_environment();
    progress = (Progress){0};
    output_file_init(&file);
    readings_reset();
    killed_children_forget();
}

static void end_program(void)
{
    is_ending_program = true;
}

/* The thread that calls exit is still there for the last reading. */
static void end_thread(void)
{
    if (!is_ending_program)
        readings_note_thread_end();
}

/* The file is already there after an exec, and when the kernel has reused a pid. */
static void open_file(Buffer *text, uint64_t time)
{
    char storage[NAME_SIZE];
    Buffer name = BUFFER_OVER(storage);
    procmon_add_file_name(&name, &identity()->process);

    int error = output_file_create(&file, buffer_as_text(&name));
    bool is_new = error == 0;
    if (error == EEXIST) {
        error = output_file_open_existing(&file, buffer_as_text(&name));
        if (error == 0 && !output_file_is_plain(&file))
            error = ELOOP;
        warning_forget_settings();
        progress.sample_count = schedule.period > 0 ? time / schedule.period : 0;
    }
    if (error != 0)
        output_file_fail(&file, error);

    if (is_new)
        procmon_add_introduction(text);
    procmon_add_process(text, &identity()->process, &identity()->image);
    if (is_new)
        procmon_add_column_names(text);
}

static bool deserves_printing(const ProcmonRow *row, const WriterPass *pass)
{
    if (pass->kind == PASS_EXIT || pass->kind == PASS_EXEC)
        return true;
    if (schedule.print_every == 0 || progress.sample_count % schedule.print_every != 0)
        return false;
    return !schedule.follows_age ||
           pacing_deserves_row(&progress.last_printed, row, pass->time, pass->flush);
}

static void take_sample(Buffer *text, const WriterPass *pass)
{
    ProcmonRow row = {.values[PROCMON_TIME] = pass->time};
    if (!readings_take(&row))
        return;

    for (int i = 0; i < PROCMON_COLUMN_COUNT; i++) {
        if (row.values[i] > progress.peaks.values[i])
            progress.peaks.values[i] = row.values[i];
    }

    /* The kernel notes its own peak lazily, and can miss one that a sample has seen. */
    row.values[PROCMON_PEAK] = progress.peaks.values[PROCMON_PEAK];
    if (deserves_printing(&row, pass)) {
        procmon_add_row(text, &row);
        progress.last_printed = row;
    }
    progress.sample_count++;
}

static uint64_t plan_next_sample(uint64_t time)
{
    if (schedule.follows_age)
        return time + pacing_reading_pause(time);
    if (schedule.period == 0)
        return PASS_NEVER;

    /* On a fixed grid, so that lateness does not add up. */
    return time + schedule.period - (time - identity()->image.time) % schedule.period;
}

static void write_out(const Buffer *text, const WriterPass *pass)
{
    output_file_write(&file, text->bytes, text->length);

    if (pass->kind == PASS_EXIT && progress.sample_count < schedule.fewest_kept)
        output_file_delete(&file);
    else if (pass->kind != PASS_PERIODIC)
        output_file_close(&file);
    else if (pass->flush || schedule.period * schedule.print_every >= PERIOD_WORTH_A_WRITE)
        output_file_flush(&file);
}

static uint64_t serve(const WriterPass *pass)
{
    Buffer text = BUFFER_OVER(text_storage);
    if (!progress.is_open)
        open_file(&text, pass->time);
    progress.is_open = true;

    bool is_last = pass->kind == PASS_EXIT || pass->kind == PASS_EXEC;
    if (is_last || pass->time >= progress.next_sample_time) {
        take_sample(&text, pass);
        progress.next_sample_time = plan_next_sample(pass->time);
    }
    if (pass->kind == PASS_EXIT) {
        procmon_add_summary(&text, progress.sample_count, &progress.peaks);
        procmon_add_exit_status(&text, pass->exit_status);
    }

    write_out(&text, pass);
    killed_children_write();
    if (pass->kind != PASS_PERIODIC)
        readings_forget_files();
    return progress.next_sample_time;
}

const Collector monitor_collector = {
    .begin_process = begin_process,
    .end_thread = end_thread,
    .end_program = end_program,
    .serve = serve,
};
