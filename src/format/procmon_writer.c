#include "format/procmon_writer.h"

#include "format/escape.h"
#include "format/run_layout.h"

#include <string.h>

enum {
    MICROSECOND_DECIMALS = 6,
    MEANING_COLUMN = 26,
};

void procmon_add_file_name(Buffer *buffer, const CaptureHeader *process)
{
    buffer_add_text(buffer, RUN_PROCMON_PREFIX);
    buffer_add_text(buffer, process->host);
    buffer_add_char(buffer, '_');
    buffer_add_decimal(buffer, process->pid);
    buffer_add_text(buffer, RUN_PROCMON_SUFFIX);
}

static void begin_key(Buffer *buffer, const char *key)
{
    buffer_add_text(buffer, "# ");
    buffer_add_text(buffer, key);
    buffer_add_text(buffer, ": ");
}

static void add_number_line(Buffer *buffer, const char *key, uint64_t value, unsigned decimals)
{
    begin_key(buffer, key);
    buffer_add_fixed_point(buffer, value, decimals);
    buffer_add_char(buffer, '\n');
}

/* A NUL separates arguments. Octal escapes keep the text on one line, and inside one field for a
 * spreadsheet that takes quotes seriously. */
static void add_text_line(Buffer *buffer, const char *key, const char *text, size_t size)
{
    begin_key(buffer, key);
    for (size_t start = 0; start < size;) {
        size_t length = strnlen(text + start, size - start);
        buffer_add_text(buffer, start > 0 ? " " : "");
        escape_add(buffer, text + start, length, "\\\"");
        start += length + 1;
    }
    buffer_add_char(buffer, '\n');
}

void procmon_add_introduction(Buffer *buffer)
{
    add_number_line(buffer, PROCMON_KEY_VERSION, PROCMON_VERSION, 0);
    buffer_add_text(buffer, "# One process over time. Open it with vprof, cprof, gnuplot or "
                            "pandas.\n#\n");

    for (unsigned i = 0; i < PROCMON_COLUMN_COUNT; i++) {
        size_t line_start = buffer->length;
        buffer_add_text(buffer, i + 1 < 10 ? "#  " : "# ");
        buffer_add_decimal(buffer, i + 1);
        buffer_add_char(buffer, ' ');
        buffer_add_text(buffer, procmon_columns[i].name);
        for (size_t column = buffer->length - line_start; column < MEANING_COLUMN; column++)
            buffer_add_char(buffer, ' ');
        buffer_add_text(buffer, procmon_columns[i].meaning);
        buffer_add_char(buffer, '\n');
    }
    buffer_add_text(buffer, "#\n");
}

void procmon_add_process(Buffer *buffer, const CaptureHeader *process, const CaptureImage *image)
{
    add_text_line(buffer, PROCMON_KEY_HOST, process->host, strlen(process->host));
    add_number_line(buffer, PROCMON_KEY_PID, process->pid, 0);
    add_number_line(buffer, PROCMON_KEY_PARENT, process->parent_pid, 0);
    if (image->rank != CAPTURE_NO_RANK)
        add_number_line(buffer, PROCMON_KEY_RANK, (uint64_t)image->rank, 0);
    if (process->run_id != 0) {
        begin_key(buffer, PROCMON_KEY_RUN);
        buffer_add_hex(buffer, process->run_id, 16);
        buffer_add_char(buffer, '\n');
    }
    add_number_line(buffer, PROCMON_KEY_START, process->start_unix_ns / 1000, MICROSECOND_DECIMALS);
    add_number_line(buffer, PROCMON_KEY_START_SINCE_BOOT, process->start_boot_ns / 1000,
                    MICROSECOND_DECIMALS);
    add_text_line(buffer, PROCMON_KEY_EXECUTABLE, image->executable, strlen(image->executable));
    add_text_line(buffer, PROCMON_KEY_COMMAND, image->arguments, image->arguments_size);
}

static void end_field(Buffer *buffer, unsigned column)
{
    buffer_add_char(buffer, column + 1 < PROCMON_COLUMN_COUNT ? '\t' : '\n');
}

void procmon_add_column_names(Buffer *buffer)
{
    for (unsigned i = 0; i < PROCMON_COLUMN_COUNT; i++) {
        buffer_add_text(buffer, procmon_columns[i].name);
        end_field(buffer, i);
    }
}

void procmon_add_row(Buffer *buffer, const ProcmonRow *row)
{
    for (unsigned i = 0; i < PROCMON_COLUMN_COUNT; i++) {
        bool is_time = procmon_columns[i].unit == PROCMON_UNIT_SECONDS;
        buffer_add_fixed_point(buffer, row->values[i], is_time ? MICROSECOND_DECIMALS : 0);
        end_field(buffer, i);
    }
}

void procmon_add_watched_from(Buffer *buffer, uint64_t time)
{
    add_number_line(buffer, PROCMON_KEY_WATCHED_FROM, time, MICROSECOND_DECIMALS);
}

void procmon_add_summary(Buffer *buffer, uint64_t sample_count, const ProcmonRow *peaks)
{
    add_number_line(buffer, "samples", sample_count, 0);
    add_number_line(buffer, "peak rss_kib", peaks->values[PROCMON_PEAK], 0);
    add_number_line(buffer, "peak virtual_kib", peaks->values[PROCMON_VIRTUAL], 0);
    add_number_line(buffer, "peak swap_kib", peaks->values[PROCMON_SWAP], 0);
    add_number_line(buffer, "peak threads", peaks->values[PROCMON_THREADS], 0);
}

void procmon_add_exit_status(Buffer *buffer, int status)
{
    if (status == CAPTURE_UNKNOWN_STATUS)
        add_text_line(buffer, PROCMON_KEY_EXIT_STATUS, "unknown", strlen("unknown"));
    else
        add_number_line(buffer, PROCMON_KEY_EXIT_STATUS, (uint64_t)status, 0);
}

void procmon_add_signal(Buffer *buffer, int signal_number)
{
    add_number_line(buffer, PROCMON_KEY_SIGNAL, (uint64_t)signal_number, 0);
}
