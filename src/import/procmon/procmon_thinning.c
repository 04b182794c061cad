#include "import/procmon/procmon_thinning.h"

#include "format/procmon_writer.h"

#include <math.h>

enum {
    FEWEST_ROWS = 24, /* Enough to tell a leak. */
    LONGEST_NAMES = 1024,
};

/* With its end. */
typedef struct {
    const char *start;
    gsize size;
} Line;

static gboolean take_line(const Input *input, Line *line)
{
    const char *start = line->start + line->size;
    gsize left = input->bytes + input->size - start;
    const char *end = memchr(start, '\n', left);

    *line = (Line){start, end != NULL ? (gsize)(end + 1 - start) : left};
    return left > 0;
}

static gboolean is_row(Line line)
{
    return g_ascii_isdigit(*line.start) && line.start[line.size - 1] == '\n';
}

static gboolean has_own_columns(const Input *input)
{
    char storage[LONGEST_NAMES];
    Buffer names = BUFFER_OVER(storage);
    procmon_add_column_names(&names);
    return memmem(input->bytes, input->size, names.bytes, names.length) != NULL;
}

/* The row's own end stops the number. */
static guint64 resident_size(Line row)
{
    const char *next = row.start;
    for (int tabs = 0; tabs < PROCMON_RESIDENT && *next != '\n'; next++)
        tabs += *next == '\t';
    return g_ascii_isdigit(*next) ? g_ascii_strtoull(next, NULL, 10) : 0;
}

static void keep(GByteArray *output, Line line)
{
    g_byte_array_append(output, (const guint8 *)line.start, line.size);
}

/* Of each `group` rows between the first and the last, the largest. */
static void keep_some(GByteArray *output, const GArray *rows, guint group)
{
    const Line *row = (Line *)rows->data;

    for (guint start = 0, end = 0; start < rows->len; start = end) {
        guint largest = start;
        guint64 largest_size = 0;
        end = start == 0 || start == rows->len - 1 ? start + 1 : MIN(start + group, rows->len - 1);

        for (guint i = start; i < end; i++) {
            guint64 size = resident_size(row[i]);
            if (size >= largest_size) {
                largest = i;
                largest_size = size;
            }
        }
        keep(output, row[largest]);
    }
}

static void end_rows(GByteArray *output, GArray *rows, double detail)
{
    if (rows->len > 0)
        keep_some(output, rows, (guint)ceil(rows->len / fmax(detail * rows->len, FEWEST_ROWS)));
    g_array_set_size(rows, 0);
}

GByteArray *procmon_thin(const Input *input, double detail)
{
    if (!has_own_columns(input))
        return NULL;

    GByteArray *output = g_byte_array_new();
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Line));

    for (Line line = {input->bytes}; take_line(input, &line);) {
        if (is_row(line)) {
            g_array_append_val(rows, line);
        } else {
            end_rows(output, rows, detail);
            keep(output, line);
        }
    }
    end_rows(output, rows, detail);
    return output;
}
