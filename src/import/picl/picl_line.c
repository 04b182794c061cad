#include "import/picl/picl_line.h"

#include "import/plain_number.h"

#include <glib/gi18n.h>
#include <math.h>

#define BLANKS " \t\f\v"

enum {
    OLD_HEAD_SIZE = 4, /* Type, seconds, microseconds, node. */
    NEW_HEAD_SIZE = 6, /* Type, event, seconds, node, process, count. */
    INTEGERS_DESCRIPTOR = 2,
};

/* By type, as the verbose form of the old format begins its lines. */
static const char *const verbose_names[PICL_LAST_TYPE + 1] = {
    NULL,
    "trace_start",
    "open",
    "load",
    "send",
    "probe",
    "recv",
    "recv_blocking",
    "recv_waking",
    "message",
    "sync",
    "compstats",
    "commstats",
    "close",
    "trace_level",
    "trace_mark",
    "trace_message",
    "trace_stop",
    "trace_flush",
    "trace_exit",
    "block_begin",
    "block_end",
    "trace_mark_array",
    NULL,
    "trace_files",
};

/* Moves only past a number that is written in the usual way, after at most one space. */
static inline gboolean take_plain_number(const char **text, double *number)
{
    const char *next = *text + (**text == ' ');
    gboolean is_negative = *next == '-';
    next += is_negative;
    if (!plain_number_take(&next, TRUE, number) || (*next != ' ' && *next != '\0'))
        return FALSE;

    *number = is_negative ? -*number : *number;
    *text = next;
    return TRUE;
}

/* Moves past the word, and is FALSE if that is no number. */
static gboolean take_number(const char **text, double *number)
{
    if (take_plain_number(text, number))
        return TRUE;

    const char *word = *text + strspn(*text, BLANKS);
    char *end = NULL;
    *text = word + strcspn(word, BLANKS);
    *number = g_ascii_strtod(word, &end);
    return end != word && end == *text && fabs(*number) < 0x1p62;
}

static gboolean is_blank(const char *text)
{
    while (g_ascii_isspace(*text) || *text == '\v')
        text++;
    return *text == '\0';
}

static gboolean is_int(double number)
{
    return fabs(number) <= G_MAXINT32 && number == (gint32)number;
}

static PiclLine refuse(const char *problem)
{
    return (PiclLine){PICL_NOT_A_RECORD, .problem = problem};
}

static void add_value(PiclLine *line, double value)
{
    if (line->value_count < PICL_MOST_VALUES)
        line->values[line->value_count++] = (gint64)value;
}

/* In the verbose form, a label comes before each number. */
static PiclLine parse_old(int type, const char *text, gboolean is_verbose)
{
    PiclLine line = {PICL_OLD, type};
    double head[OLD_HEAD_SIZE] = {type};
    guint count = 1;

    while (!is_blank(text)) {
        double number = 0;
        gboolean is_number = take_number(&text, &number) && number == floor(number);
        if (is_number && count < OLD_HEAD_SIZE)
            head[count++] = number;
        else if (is_number)
            add_value(&line, number);
        else if (!is_verbose && (count < OLD_HEAD_SIZE || type == PICL_SEND ||
                                 type == PICL_RECEIVE || type == PICL_RECEIVE_WAKING))
            return refuse(N_("a value is not a whole number"));
    }
    if (count < OLD_HEAD_SIZE || !is_int(head[3]))
        return refuse(N_("a record needs a type, seconds, microseconds and a node"));

    line.time = head[1] + head[2] / G_USEC_PER_SEC;
    line.node = (Address)head[3];
    return line;
}

/* Values that are not plain integers, such as texts, are of no use here. */
static PiclLine parse_new_values(PiclLine line, const char *text, double count)
{
    double number = 0;
    if (count == 0 || !picl_line_is_event(&line))
        return line;
    if (is_blank(text))
        return refuse(N_("the record has fewer values than it says"));
    if (!take_number(&text, &number) || number != INTEGERS_DESCRIPTOR)
        return line;

    for (int i = 0; i < count; i++) {
        if (is_blank(text))
            return refuse(N_("the record has fewer values than it says"));
        if (!take_number(&text, &number) || number != floor(number))
            return refuse(N_("a value is not a whole number"));
        add_value(&line, number);
    }
    return is_blank(text) ? line : refuse(N_("the record has more values than it says"));
}

static PiclLine parse_new(int type, const char *text)
{
    double head[NEW_HEAD_SIZE] = {type};
    for (guint i = 1; i < NEW_HEAD_SIZE; i++) {
        if (!take_number(&text, &head[i]) || (i != 2 && !is_int(head[i])))
            return refuse(N_("a record needs a type, an event, seconds, a processor, a process "
                             "and a count, as numbers"));
    }
    PiclLine line = {PICL_NEW, type, (int)head[1], head[2], (Address)head[3]};
    return parse_new_values(line, text, head[5]);
}

PiclLine picl_line_parse(const char *text)
{
    text += strspn(text, BLANKS);
    gsize length = g_ascii_isalpha(*text) ? strcspn(text, BLANKS) : 0;

    for (int type = 1; length > 0 && type <= PICL_LAST_TYPE; type++) {
        const char *name = verbose_names[type];
        if (name != NULL && strlen(name) == length && g_ascii_strncasecmp(text, name, length) == 0)
            return parse_old(type, text + length, TRUE);
    }

    double type = 0;
    if (!take_number(&text, &type) || !is_int(type) || type == 0 || type > PICL_LAST_TYPE)
        return refuse(N_("the line does not begin with the type of a record"));
    return type < 0 ? parse_new((int)type, text) : parse_old((int)type, text, FALSE);
}

gboolean picl_line_is_event(const PiclLine *line)
{
    return line->version == PICL_OLD || line->type == PICL_ENTRY || line->type == PICL_EXIT;
}
