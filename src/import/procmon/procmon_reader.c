#include "import/procmon/procmon_reader.h"

#include "import/procmon/procmon_notes.h"
#include "import/procmon/procmon_table.h"
#include "import/text_lines.h"
#include "model/error.h"
#include "model/order.h"

#include <glib/gi18n.h>

typedef struct {
    const Input *input;
    Profile *profile;
    TextLines lines;
    ProcmonTable table;
    ProcmonNotes *notes; /* Since the last row. */
    Process *process;
    guint row_count;
    guint bad_line_count;
    char *first_problem;
} Reader;

static void reader_clear(Reader *reader)
{
    text_lines_clear(&reader->lines);
    procmon_table_clear(&reader->table);
    g_hash_table_unref(reader->notes);
    g_free(reader->first_problem);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static gboolean recognises(const Input *head)
{
    g_autofree char *text = g_strndup(head->bytes, head->size);
    return strcasestr(text, "# " PROCMON_KEY_VERSION) != NULL;
}

static void skip_line(Reader *reader, const char *reason)
{
    if (reader->bad_line_count++ == 0)
        reader->first_problem = g_strdup_printf(_("%s, line %u: %s"), reader->input->path,
                                                reader->lines.number, reason);
}

static int compare_times(gconstpointer first, gconstpointer second)
{
    return ORDER_ASCENDING(((const Reading *)first)->time, ((const Reading *)second)->time);
}

/* The rows may have been sorted by another column. */
static void leave_process(Reader *reader)
{
    if (reader->process != NULL)
        g_array_sort(reader->process->readings, compare_times);
}

static void apply_exit_status(Reader *reader)
{
    double status = 0;
    if (reader->process == NULL || !g_hash_table_contains(reader->notes, PROCMON_KEY_EXIT_STATUS))
        return;

    /* The samples decide whether a process that has any is whole. */
    if (!reader->process->has_capture)
        reader->process->is_complete = TRUE;
    if (procmon_notes_number(reader->notes, PROCMON_KEY_EXIT_STATUS, &status) && status <= 255)
        reader->process->exit_status = (int)status;
    g_hash_table_remove(reader->notes, PROCMON_KEY_EXIT_STATUS);
}

/* Added by whoever has reaped a process. After an end, it is about a later owner of the pid. */
static void apply_signal(Reader *reader)
{
    double number = 0;
    if (reader->process != NULL && !reader->process->is_complete &&
        procmon_notes_number(reader->notes, PROCMON_KEY_SIGNAL, &number) && number >= 1 &&
        number <= HIGHEST_SIGNAL)
        reader->process->fatal_signal = (int)number;
    g_hash_table_remove(reader->notes, PROCMON_KEY_SIGNAL);
}

static gboolean check_version(const Reader *reader, GError **error)
{
    double version = 0;
    if (procmon_notes_number(reader->notes, PROCMON_KEY_VERSION, &version) &&
        version > PROCMON_VERSION)
        return format_refuse_newer(reader->input, (guint)MIN(version, G_MAXINT), PROCMON_VERSION,
                                   error);
    return TRUE;
}

static void add_reading(Reader *reader, const Reading *reading)
{
    const double *values = reading->values;
    Process *process = reader->process;

    g_array_append_vals(process->readings, reading, 1);
    process_note_time(process, reading->time);
    process_note_usage(process, values[GAUGE_USER_TIME], values[GAUGE_SYSTEM_TIME],
                       values[GAUGE_PEAK]);
    process_note_usage(process, 0, 0, values[GAUGE_RESIDENT]);
    reader->row_count++;
}

/* Notes that hold a pid begin a process, or the next program in it. */
static gboolean follow_notes(Reader *reader, GError **error)
{
    Process *described = procmon_notes_make_process(reader->notes, reader->profile);
    g_hash_table_remove_all(reader->notes);

    if (described == NULL && reader->process == NULL)
        return vprof_fail(error, VPROF_ERROR_INPUT,
                          _("%s, line %u: no '# pid:' line above says whose rows these are"),
                          reader->input->path, reader->lines.number);
    if (described == NULL || described == reader->process)
        return TRUE;
    if (described->readings->len > 0)
        return format_refuse_second_copy(reader->input, error);
    leave_process(reader);
    reader->process = described;
    return TRUE;
}

static gboolean read_row(Reader *reader, const char *line, GError **error)
{
    g_autoptr(GError) problem = NULL;
    Reading reading = {0};

    if (!procmon_table_read_row(&reader->table, line, &reading, &problem)) {
        skip_line(reader,
                  reader->lines.is_terminated ? problem->message : _("the line is cut off"));
        return TRUE;
    }
    if (!follow_notes(reader, error))
        return FALSE;

    /* Its last number may have lost digits, so a row must be seen to end. */
    if (reader->lines.is_terminated)
        add_reading(reader, &reading);
    else
        skip_line(reader, _("the line may be cut off"));
    return TRUE;
}

static gboolean read_line(Reader *reader, GError **error)
{
    const char *line = reader->lines.line->str;

    if (reader->lines.is_too_long)
        return vprof_fail(error, VPROF_ERROR_INPUT, _("%s, line %u: the line is over 1 MiB long"),
                          reader->input->path, reader->lines.number);
    if (procmon_notes_read_line(reader->notes, line)) {
        apply_exit_status(reader);
        apply_signal(reader);
        return check_version(reader, error);
    }

    gboolean is_blank = line[strspn(line, " \t\",;|")] == '\0';
    if (is_blank || procmon_table_read_names(&reader->table, line))
        return TRUE;

    /* Whatever stands above the column names is somebody's note. */
    return reader->table.columns == NULL || read_row(reader, line, error);
}

static gboolean conclude(const Reader *reader, GError **error)
{
    const char *path = reader->input->path;

    if (reader->table.columns == NULL)
        return vprof_fail(error, VPROF_ERROR_INPUT,
                          _("%s: no line names the columns; the file is cut off, or the line "
                            "that begins with '%s' was removed"),
                          path, procmon_columns[PROCMON_TIME].name);
    if (reader->row_count == 0 && reader->first_problem != NULL)
        return vprof_fail(error, VPROF_ERROR_INPUT, "%s", reader->first_problem);
    if (reader->row_count == 0)
        return vprof_fail(error, VPROF_ERROR_INPUT,
                          _("%s: the file has no rows: the process was killed or is still running, "
                            "and PROCMON_INTERVAL was not set"),
                          path);

    if (reader->bad_line_count > 0)
        profile_warn(reader->profile, "damaged",
                     ngettext("%s; %u line was left out", "%s; %u lines were left out",
                              reader->bad_line_count),
                     reader->first_problem, reader->bad_line_count);
    else if (!reader->process->is_complete && !reader->process->has_capture)
        format_warn_of_missing_end(reader->input, reader->profile, reader->process);
    return TRUE;
}

static gboolean read_procmon(const Input *input, Profile *profile, GError **error)
{
    g_auto(Reader) reader = {.input = input, .profile = profile, .notes = procmon_notes_new()};
    text_lines_init(&reader.lines, input);

    gboolean is_readable = TRUE;
    while (is_readable && text_lines_advance(&reader.lines))
        is_readable = read_line(&reader, error);
    leave_process(&reader);
    return is_readable && conclude(&reader, error);
}

const Format procmon_format = {recognises, read_procmon};
