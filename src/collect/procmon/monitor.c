#include "collect/procmon/monitor.h"

#include "collect/procmon/readings.h"
#include "collect/runtime/identity.h"
#include "collect/runtime/output_file.h"

#include <errno.h>

/* Rows thin out with age, but a real change of size always gets one soon. */
enum {
    ROWS_PER_AGE = 300,
    CHANGE_WORTH_A_ROW_PERCENT = 2,
    NAME_SIZE = 256,
};

static OutputFile file;
static bool is_open;
static ProcmonRow last_row;
static char text_storage[PROCMON_MAX_BLOCK_SIZE];

static void begin_process(void)
{
    output_file_init(&file);
    is_open = false;
    last_row = (ProcmonRow){0};
}

/* The file is already there after an exec, and when the kernel has reused a pid. */
static void open_file(Buffer *text)
{
    char storage[NAME_SIZE];
    Buffer name = BUFFER_OVER(storage);
    procmon_add_file_name(&name, &identity()->process);

    int error = output_file_create(&file, buffer_as_text(&name));
    bool is_new = error == 0;
    if (error == EEXIST)
        error = output_file_open_existing(&file, buffer_as_text(&name));
    if (error != 0)
        output_file_fail(&file, error);

    if (is_new)
        procmon_add_introduction(text);
    procmon_add_process(text, &identity()->process, &identity()->image);
    if (is_new)
        procmon_add_column_names(text);
}

static bool deserves_a_row(const ProcmonRow *row, const Round *round)
{
    uint64_t last_size = last_row.values[PROCMON_RESIDENT];
    uint64_t size = row->values[PROCMON_RESIDENT];
    uint64_t change = size > last_size ? size - last_size : last_size - size;

    return round->kind != ROUND_PERIODIC ||
           round->time - last_row.values[PROCMON_TIME] >= round->time / ROWS_PER_AGE ||
           (round->flush && change * 100 > last_size * CHANGE_WORTH_A_ROW_PERCENT);
}

static void serve(const Round *round)
{
    Buffer text = BUFFER_OVER(text_storage);
    if (!is_open)
        open_file(&text);
    is_open = true;

    ProcmonRow row = {.values[PROCMON_TIME] = round->time};
    if (readings_take(&row) && deserves_a_row(&row, round)) {
        procmon_add_row(&text, &row);
        last_row = row;
    }
    if (round->kind == ROUND_EXIT)
        procmon_add_exit_status(&text, round->exit_status);

    output_file_write(&file, text.bytes, text.length);
    if (round->kind != ROUND_PERIODIC)
        output_file_close(&file);
    else if (round->flush)
        output_file_flush(&file);
}

const Collector monitor_collector = {
    .begin_process = begin_process,
    .serve = serve,
};
