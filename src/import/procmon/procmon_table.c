#include "import/procmon/procmon_table.h"

#include "import/plain_number.h"
#include "model/error.h"

#include <glib/gi18n.h>
#include <math.h>

#define UNKNOWN_COLUMN (-1)
#define LARGEST_VALUE 1e18

static const Gauge gauge_of_column[PROCMON_COLUMN_COUNT] = {
    [PROCMON_VIRTUAL] = GAUGE_VIRTUAL,
    [PROCMON_RESIDENT] = GAUGE_RESIDENT,
    [PROCMON_ANONYMOUS] = GAUGE_ANONYMOUS,
    [PROCMON_FILE] = GAUGE_FILE_BACKED,
    [PROCMON_SHARED] = GAUGE_SHARED,
    [PROCMON_PEAK] = GAUGE_PEAK,
    [PROCMON_SWAP] = GAUGE_SWAP,
    [PROCMON_ALLOCATED] = GAUGE_ALLOCATED,
    [PROCMON_USER_TIME] = GAUGE_USER_TIME,
    [PROCMON_SYSTEM_TIME] = GAUGE_SYSTEM_TIME,
    [PROCMON_THREADS] = GAUGE_THREADS,
    [PROCMON_MINOR_FAULTS] = GAUGE_MINOR_FAULTS,
    [PROCMON_MAJOR_FAULTS] = GAUGE_MAJOR_FAULTS,
    [PROCMON_VOLUNTARY_SWITCHES] = GAUGE_VOLUNTARY_SWITCHES,
    [PROCMON_FORCED_SWITCHES] = GAUGE_FORCED_SWITCHES,
    [PROCMON_READ_BYTES] = GAUGE_BYTES_READ,
    [PROCMON_WRITE_BYTES] = GAUGE_BYTES_WRITTEN,
    [PROCMON_READ_CALLS] = GAUGE_READ_CALLS,
    [PROCMON_WRITE_CALLS] = GAUGE_WRITE_CALLS,
    [PROCMON_DISK_READ_BYTES] = GAUGE_DISK_BYTES_READ,
    [PROCMON_DISK_WRITE_BYTES] = GAUGE_DISK_BYTES_WRITTEN,
    [PROCMON_DISK_WAIT] = GAUGE_DISK_WAIT,
    [PROCMON_CPU_WAIT] = GAUGE_CPU_WAIT,
    [PROCMON_PROPORTIONAL] = GAUGE_PROPORTIONAL,
    [PROCMON_STACK] = GAUGE_STACK,
    [PROCMON_HUGE] = GAUGE_HUGE,
};

void procmon_table_clear(ProcmonTable *table)
{
    g_clear_pointer(&table->columns, g_array_unref);
}

static void end_field(GPtrArray *fields, GString *field, char separator)
{
    char *text = g_strstrip(g_strdup(field->str));
    g_string_truncate(field, 0);
    if (separator == ' ' && *text == '\0')
        g_free(text);
    else
        g_ptr_array_add(fields, text);
}

/* A spreadsheet pads rows, so empty fields at the end count only up to `expected_count`. */
static GPtrArray *split(const char *line, char separator, guint expected_count)
{
    GPtrArray *fields = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) field = g_string_new(NULL);
    gboolean is_quoted = FALSE;

    for (const char *next = line; *next != '\0'; next++) {
        gboolean separates = *next == separator || (separator == ' ' && *next == '\t');
        if (*next == '"')
            is_quoted = !is_quoted;
        else if (separates && !is_quoted)
            end_field(fields, field, separator);
        else
            g_string_append_c(field, *next);
    }
    end_field(fields, field, separator);

    while (fields->len > expected_count &&
           *(char *)g_ptr_array_index(fields, fields->len - 1) == '\0')
        g_ptr_array_remove_index(fields, fields->len - 1);
    return fields;
}

static int column_named(const char *name)
{
    for (int column = 0; column < PROCMON_COLUMN_COUNT; column++) {
        if (g_ascii_strcasecmp(name, procmon_columns[column].name) == 0)
            return column;
    }
    return UNKNOWN_COLUMN;
}

static GArray *read_names_with(const char *line, char separator)
{
    g_autoptr(GPtrArray) names = split(line, separator, 0);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(int));
    gboolean has_time = FALSE;

    for (guint i = 0; i < names->len; i++) {
        int column = column_named(g_ptr_array_index(names, i));
        has_time |= column == PROCMON_TIME;
        g_array_append_val(columns, column);
    }
    return has_time && columns->len > 1 ? g_steal_pointer(&columns) : NULL;
}

gboolean procmon_table_read_names(ProcmonTable *table, const char *line)
{
    if (strcasestr(line, procmon_columns[PROCMON_TIME].name) == NULL)
        return FALSE;

    for (const char *separator = "\t;,| "; *separator != '\0'; separator++) {
        GArray *columns = read_names_with(line, *separator);
        if (columns != NULL) {
            procmon_table_clear(table);
            *table = (ProcmonTable){*separator, columns};
            return TRUE;
        }
    }
    return FALSE;
}

gboolean procmon_parse_decimal(const char *text, double *value)
{
    g_autofree char *with_point = g_strdelimit(g_strdup(text), ",", '.');
    char *end = NULL;
    *value = g_ascii_strtod(with_point, &end);
    return end != with_point && *end == '\0' && *value >= 0 && *value < LARGEST_VALUE;
}

/* "12.000" could be twelve or twelve thousand, while "12.0" and "1.2E+04" are plain. */
static gboolean may_group_thousands(const char *text)
{
    const char *mark = strpbrk(text, ".,");
    return mark != NULL && strlen(mark + 1) == 3 && strspn(mark + 1, "0123456789") == 3;
}

static void store(ProcmonColumn column, double value, Reading *reading)
{
    if (column == PROCMON_TIME)
        reading->time = value;
    else
        reading->values[gauge_of_column[column]] =
            procmon_columns[column].unit == PROCMON_UNIT_KIB ? value * 1024 : value;
}

static gboolean read_field(ProcmonColumn column, const char *text, Reading *reading, GError **error)
{
    const ProcmonColumnInfo *info = &procmon_columns[column];
    double value = 0;
    gboolean is_number = procmon_parse_decimal(text, &value);

    if (*text == '\0')
        return vprof_fail(error, VPROF_ERROR_INPUT,
                          _("%s is empty; fill it in, or remove the whole column"), info->name);
    if (info->unit == PROCMON_UNIT_SECONDS && !is_number)
        return vprof_fail(error, VPROF_ERROR_INPUT, _("%s is '%.40s', not a number of seconds"),
                          info->name, text);
    if (info->unit != PROCMON_UNIT_SECONDS &&
        (!is_number || value != floor(value) || may_group_thousands(text)))
        return vprof_fail(error, VPROF_ERROR_INPUT,
                          _("%s is '%.40s', not a whole number without separators"), info->name,
                          text);

    store(column, value, reading);
    return TRUE;
}

/* A row as the monitor writes it takes no allocation; a large run has millions. */
static gboolean read_plain_row(const ProcmonTable *table, const char *line, Reading *reading)
{
    for (guint i = 0; i < table->columns->len; i++) {
        int column = g_array_index(table->columns, int, i);
        double value = 0;
        if (column == UNKNOWN_COLUMN ||
            !plain_number_take(&line, procmon_columns[column].unit == PROCMON_UNIT_SECONDS,
                               &value) ||
            *line++ != (i + 1 < table->columns->len ? table->separator : '\0'))
            return FALSE;
        store(column, value, reading);
    }
    return TRUE;
}

gboolean procmon_table_read_row(const ProcmonTable *table, const char *line, Reading *reading,
                                GError **error)
{
    for (int gauge = 0; gauge < GAUGE_COUNT; gauge++)
        reading->values[gauge] = NAN;
    if (read_plain_row(table, line, reading))
        return TRUE;

    g_autoptr(GPtrArray) fields = split(line, table->separator, table->columns->len);
    if (fields->len != table->columns->len)
        return vprof_fail(error, VPROF_ERROR_INPUT,
                          ngettext("there is %u value, and the header names %u",
                                   "there are %u values, and the header names %u", fields->len),
                          fields->len, table->columns->len);

    for (guint i = 0; i < fields->len; i++) {
        int column = g_array_index(table->columns, int, i);
        if (column != UNKNOWN_COLUMN &&
            !read_field(column, g_ptr_array_index(fields, i), reading, error))
            return FALSE;
    }
    return TRUE;
}
