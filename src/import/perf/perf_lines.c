#include "import/perf/perf_lines.h"

#include <math.h>

#define HEXADECIMAL_DIGITS "0123456789abcdefABCDEF"
#define MODE_LETTERS "KUHGgMESp" /* Of the field "misc". */
#define INLINED_MARK " (inlined)"

enum {
    SHORTEST_BARE_ADDRESS = 4,
    LONGEST_ADDRESS = 16,
    LONGEST_COMMAND = 256,
};

typedef struct {
    const char *start;
    const char *end;
} Word;

static Word word_at(const char *text)
{
    const char *start = text + strspn(text, " \t");
    return (Word){start, start + strcspn(start, " \t")};
}

static gboolean is_made_of(const char *start, const char *end, const char *characters)
{
    return start < end && start + strspn(start, characters) >= end;
}

static gboolean is_label(Word word)
{
    return word.end - word.start >= 2 && word.end[-1] == ':';
}

/* From the thread's id on. Which of the later fields are there depends on perf's -F option. */
static gboolean parse_fields(Word word, PerfHeading *heading, Word *event, const char **rest)
{
    if (!is_made_of(word.start, word.end, "-/" G_CSET_DIGITS))
        return FALSE;

    char *after_pid = NULL;
    *heading = (PerfHeading){.pid = g_ascii_strtoll(word.start, &after_pid, 10), .time = NAN};
    heading->tid = *after_pid == '/' ? g_ascii_strtoll(after_pid + 1, NULL, 10) : heading->pid;
    *rest = NULL;

    word = word_at(word.end);
    if (*word.start == '[' && is_made_of(word.start, word.end, "[-]" G_CSET_DIGITS))
        word = word_at(word.end);
    if (is_made_of(word.start, word.end, MODE_LETTERS))
        word = word_at(word.end);
    if (is_label(word) && is_made_of(word.start, word.end - 1, "." G_CSET_DIGITS)) {
        heading->time = g_ascii_strtod(word.start, NULL);
        *rest = word.end;
        word = word_at(word.end);
    }

    Word next = word_at(word.end);
    gboolean is_last = next.start == next.end;
    if (is_made_of(word.start, word.end, G_CSET_DIGITS) && (is_label(next) || is_last)) {
        heading->period = g_ascii_strtoull(word.start, NULL, 10);
        *rest = *rest != NULL ? word.end : NULL;
        word = next;
    }

    *event = (Word){0};
    if (is_label(word) && !is_made_of(word.start, word.end, ":." G_CSET_DIGITS)) {
        *event = word;
        *rest = word.end;
    }
    return *rest != NULL && !isinf(heading->time);
}

/* A command may hold spaces and numbers, so each word after the first is tried as the id. */
gboolean perf_parse_heading(char *line, PerfHeading *heading)
{
    Word command = word_at(line);
    Word event;
    const char *rest = NULL;

    while (!parse_fields(word_at(command.end), heading, &event, &rest)) {
        if (*command.end == '\0' || command.end - command.start > LONGEST_COMMAND)
            return FALSE;
        command.end = word_at(command.end).end;
    }

    line[command.end - line] = '\0';
    if (event.start != NULL)
        line[event.end - 1 - line] = '\0';
    heading->command = command.start;
    heading->event = event.start != NULL ? event.start : "";
    heading->rest = line + (rest - line);
    return TRUE;
}

/* Symbols and paths can both hold parentheses, so they are matched from the end. */
static char *cut_off_module(char *text)
{
    char *end = text + strlen(text);
    int depth = 0;
    if (end == text || end[-1] != ')')
        return NULL;

    for (char *next = end; next-- > text;) {
        depth += (*next == ')') - (*next == '(');
        if (depth > 0)
            continue;
        if (next > text && next[-1] != ' ')
            return NULL;
        *next = '\0';
        end[-1] = '\0';
        return next + 1;
    }
    return NULL;
}

static guint64 cut_off_offset(char *symbol)
{
    char *plus = strrchr(symbol, '+');
    if (plus == NULL || !g_str_has_prefix(plus, "+0x") ||
        !is_made_of(plus + strlen("+0x"), plus + strlen(plus), HEXADECIMAL_DIGITS))
        return 0;

    *plus = '\0';
    return g_ascii_strtoull(plus + 1, NULL, 16);
}

/* As in "memcpy@@GLIBC_2.14". */
static void cut_off_version(char *symbol)
{
    char *version = strstr(symbol, "@@");
    if (version != NULL && version > symbol)
        *version = '\0';
}

gboolean perf_is_plainly_frame(const char *line)
{
    Word address = word_at(line);
    const char *rest = word_at(address.end).start;
    gboolean has_digit = address.start + strcspn(address.start, G_CSET_DIGITS) < address.end;

    return is_made_of(address.start, address.end, HEXADECIMAL_DIGITS) &&
           (g_str_has_suffix(rest, ")") || strstr(rest, "+0x") != NULL ||
            (has_digit && address.end - address.start >= SHORTEST_BARE_ADDRESS));
}

gboolean perf_parse_frame(char *line, PerfFrame *frame)
{
    Word address = word_at(line);
    if (!is_made_of(address.start, address.end, HEXADECIMAL_DIGITS) ||
        address.end - address.start > LONGEST_ADDRESS)
        return FALSE;

    *frame = (PerfFrame){.address = g_ascii_strtoull(address.start, NULL, 16)};
    char *symbol = g_strchomp(line + (word_at(address.end).start - line));
    const char *module = cut_off_module(symbol);
    frame->offset = cut_off_offset(g_strchomp(symbol));
    cut_off_version(symbol);
    frame->is_inlined = g_strcmp0(module, "inlined") == 0;
    frame->module = frame->is_inlined ? NULL : module;
    frame->symbol = *symbol != '\0' && strcmp(symbol, "[unknown]") != 0 ? symbol : NULL;
    return TRUE;
}

gboolean perf_parse_mapping(const char *line, PerfMapping *mapping)
{
    const char *record = strstr(line, "PERF_RECORD_MMAP");
    const char *start = record != NULL ? strstr(record, ": [") : NULL;
    const char *size = start != NULL ? strchr(start, '(') : NULL;
    const char *offset = size != NULL ? strstr(size, " @ ") : NULL;
    const char *access = offset != NULL ? strstr(offset, "]: ") : NULL;
    if (access == NULL)
        return FALSE;

    *mapping = (PerfMapping){
        .pid = g_ascii_strtoll(word_at(record).end, NULL, 10),
        .start = g_ascii_strtoull(start + strlen(": ["), NULL, 16),
        .size = g_ascii_strtoull(size + 1, NULL, 16),
        .file_offset = g_ascii_strtoull(offset + strlen(" @ "), NULL, 16),
        .path = word_at(word_at(access + strlen("]: ")).end).start,
    };
    return TRUE;
}

/* perf indents it by two spaces. Without those it is known by its end: "a.c:7", or "a.so[4f0]". */
static gboolean is_source(const char *line)
{
    if (g_str_has_prefix(line, "  ") && !g_ascii_isspace(line[strlen("  ")]))
        return TRUE;

    Word place = word_at(line);
    const char *colon = memrchr(place.start, ':', place.end - place.start);
    const char *bracket = memrchr(place.start, '[', place.end - place.start);
    if (*place.end != '\0' && strcmp(place.end, INLINED_MARK) != 0)
        return FALSE;
    return (colon != NULL && is_made_of(colon + 1, place.end, G_CSET_DIGITS)) ||
           (bracket != NULL && is_made_of(bracket + 1, place.end - 1, HEXADECIMAL_DIGITS));
}

gboolean perf_parse_source(char *line, const char **file, guint *number, gboolean *is_inlined)
{
    if (!is_source(line))
        return FALSE;

    *is_inlined = g_str_has_suffix(line, INLINED_MARK);
    char *colon = strrchr(line, ':');
    *number = colon != NULL ? g_ascii_strtoull(colon + 1, NULL, 10) : 0;
    *file = *number > 0 ? word_at(line).start : NULL;
    if (*number > 0)
        *colon = '\0';
    return TRUE;
}
