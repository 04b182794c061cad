#include "collect/monitor/monitor.h"

#include "collect/monitor/killed_children.h"
#include "collect/monitor/readings.h"
#include "collect/monitor/schedule.h"
#include "collect/runtime/identity.h"
#include "collect/runtime/output/output_file.h"
#include "collect/runtime/output/short_output.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/warning.h"
#include "format/pacing.h"

#include <errno.h>

enum {
    NAME_SIZE = 256,
    PARTS_OF_LEEWAY = 4,
    /* With rows this far apart each is written at once: the out-of-memory killer gives no notice.
     */
    PERIOD_WORTH_A_WRITE = 100000,
};

typedef struct {
    bool has_begun;
    bool has_own_file;
    uint64_t sample_count;
    uint64_t next_sample_time;
    ProcmonRow last_printed;
    ProcmonRow peaks;
} Progress;

static THREAD_LOCAL bool is_ending_program;
static Schedule schedule;
static Progress progress;
static LARGE_VARIABLE OutputFile file;
static LARGE_VARIABLE char text_storage[PROCMON_MAX_BLOCK_SIZE];

static void begin_process(void)
{
    if (!identity()->is_fork)
        schedule = schedule_from_environment();
    progress = (Progress){0};
    if (schedule.fewest_kept > 0)
        short_output_forbid();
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

/* True if it is new. It is already there after an exec, and when the kernel has reused a pid. */
static bool open_file(void)
{
    char storage[NAME_SIZE];
    Buffer name = BUFFER_OVER(storage);
    procmon_add_file_name(&name, &identity()->process);
    output_file_init(&file);

    int error = output_file_create(&file, buffer_as_text(&name));
    bool is_new = error == 0;
    if (error == EEXIST) {
        error = output_file_open_existing(&file, buffer_as_text(&name));
        if (error == 0 && !file.opened.is_plain)
            error = ELOOP;
        warning_forget_settings();
    }
    if (error != 0)
        output_file_fail(&file, error);
    return is_new;
}

static void write_text(Buffer *text, ShortPart part)
{
    if (progress.has_own_file)
        output_file_write(&file, text->bytes, text->length);
    else if (text->length > 0)
        short_output_add(part, text->bytes, text->length);
    buffer_clear(text);
}

/* True if it has no more than its introduction. */
static bool begin_own_file(Buffer *text, uint64_t time)
{
    bool is_new = open_file();
    progress.has_own_file = true;
    if (!is_new && !progress.has_begun)
        progress.sample_count = schedule.period > 0 ? time / schedule.period : 0;

    if (is_new)
        procmon_add_introduction(text);
    write_text(text, SHORT_PART_NONE);
    if (short_output_has_moved())
        short_output_move_procmon(&file, is_new);
    return is_new && !short_output_has_moved();
}

static void begin_program(Buffer *text, bool needs_column_names)
{
    procmon_add_process(text, &identity()->process, &identity()->image);
    write_text(text, SHORT_PART_PROCMON);
    if (needs_column_names)
        procmon_add_column_names(text);
    write_text(text, SHORT_PART_PROCMON_COLUMNS);
    progress.has_begun = true;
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
        return time + pacing_sparing_reading_pause(time);
    if (schedule.period == 0)
        return PASS_NEVER;

    /* On a fixed grid, so that lateness does not add up. */
    return time + schedule.period - (time - identity()->image.time) % schedule.period;
}

/* Waking costs as much as a sample does. So where the user has chosen no period, a sample may come
 * this much early or late, to go with another collector's pass. */
static uint64_t leeway(uint64_t time)
{
    return schedule.follows_age ? pacing_sparing_reading_pause(time) / PARTS_OF_LEEWAY : 0;
}

static bool is_sample_due(const WriterPass *pass)
{
    return pass->kind == PASS_EXIT || pass->kind == PASS_EXEC ||
           pass->time + leeway(pass->time) >= progress.next_sample_time ||
           (pass->flush && schedule.follows_age);
}

static void write_out(const WriterPass *pass)
{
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
    bool is_empty = !progress.has_begun;
    if (!progress.has_own_file && !short_output_is_in_use())
        is_empty = begin_own_file(&text, pass->time);
    if (!progress.has_begun || is_empty)
        begin_program(&text, is_empty);

    if (is_sample_due(pass)) {
        take_sample(&text, pass);
        progress.next_sample_time = plan_next_sample(pass->time);
    }
    if (pass->kind == PASS_EXIT) {
        procmon_add_summary(&text, progress.sample_count, &progress.peaks);
        procmon_add_exit_status(&text, pass->exit_status);
    }

    write_text(&text, SHORT_PART_PROCMON);
    if (progress.has_own_file)
        write_out(pass);
    killed_children_write();
    if (pass->kind != PASS_PERIODIC)
        readings_forget_files();
    return progress.next_sample_time + leeway(pass->time);
}

const Collector monitor_collector = {
    .begin_process = begin_process,
    .end_thread = end_thread,
    .end_program = end_program,
    .serve = serve,
};
