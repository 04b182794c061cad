#include "import/sddf/sddf_scanner.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    LONGEST_NUMBER = 64,
    LONGEST_QUOTATION = 24,
};

static gboolean continues_with(const SddfScanner *scanner, const char *text)
{
    gsize length = strlen(text);
    return (gsize)(scanner->end - scanner->next) >= length &&
           g_ascii_strncasecmp(scanner->next, text, length) == 0;
}

static gboolean is_line_end(char character)
{
    return character == '\n' || character == '\r';
}

static void step(SddfScanner *scanner)
{
    char passed = *scanner->next++;
    gboolean is_half_of_pair =
        passed == '\r' && scanner->next < scanner->end && *scanner->next == '\n';
    scanner->line += is_line_end(passed) && !is_half_of_pair;
}

static void skip_line(SddfScanner *scanner)
{
    while (scanner->next < scanner->end && !is_line_end(*scanner->next))
        scanner->next++;
}

gboolean sddf_is_at_end(SddfScanner *scanner)
{
    while (scanner->next < scanner->end) {
        if (g_ascii_isspace(*scanner->next))
            step(scanner);
        else if (*scanner->next == '/' && continues_with(scanner, "//"))
            skip_line(scanner);
        else
            return FALSE;
    }
    return TRUE;
}

char sddf_peek(SddfScanner *scanner)
{
    return sddf_is_at_end(scanner) ? '\0' : *scanner->next;
}

static gboolean is_at_opening(const SddfScanner *scanner)
{
    gboolean is_at_tag = scanner->end - scanner->next > 1 && scanner->next[0] == '#' &&
                         g_ascii_isdigit(scanner->next[1]);
    return is_at_tag || continues_with(scanner, "SDDF") || continues_with(scanner, "/*");
}

SddfScanner sddf_scanner_over(const Input *input, ImportedTrace *imported)
{
    SddfScanner scanner = {imported, text_after_byte_order_mark(input->bytes, input->size),
                           input->bytes + input->size, 1};

    while (!sddf_is_at_end(&scanner) && !is_at_opening(&scanner))
        skip_line(&scanner);
    return scanner;
}

gboolean sddf_accept(SddfScanner *scanner, const char *text)
{
    if (g_ascii_tolower(sddf_peek(scanner)) != g_ascii_tolower(*text) ||
        (text[1] != '\0' && !continues_with(scanner, text)))
        return FALSE;
    scanner->next += strlen(text);
    return TRUE;
}

gboolean sddf_complain(SddfScanner *scanner, const char *expected)
{
    sddf_is_at_end(scanner);
    const char *token_end = scanner->next;
    while (token_end < scanner->end && !g_ascii_isspace(*token_end))
        token_end++;
    if (token_end == scanner->end && !continues_with(scanner, "}"))
        return imported_trace_stop_at_cut(scanner->imported, scanner->line);

    int length = (int)MIN(token_end - scanner->next, LONGEST_QUOTATION);
    return imported_trace_stop(scanner->imported, scanner->line, _("expected %s, but found '%.*s'"),
                               expected, length, scanner->next);
}

gboolean sddf_expect(SddfScanner *scanner, const char *text)
{
    if (sddf_accept(scanner, text))
        return TRUE;
    g_autofree char *quoted = g_strdup_printf("'%s'", text);
    return sddf_complain(scanner, quoted);
}

gboolean sddf_take_number(SddfScanner *scanner, SddfNumber *number)
{
    char digits[LONGEST_NUMBER + 1];
    gsize length = 0;
    gboolean is_whole = TRUE;

    sddf_is_at_end(scanner);
    for (const char *next = scanner->next; next < scanner->end && length < LONGEST_NUMBER; next++) {
        if (!g_ascii_isalnum(*next) && *next != '-' && *next != '+' && *next != '.')
            break;
        is_whole = is_whole && (g_ascii_isdigit(*next) || length == 0);
        digits[length++] = *next;
    }
    digits[length] = '\0';

    char *end = NULL;
    if (is_whole && digits[0] != '.') {
        number->whole = g_ascii_strtoll(digits, &end, 10);
        number->real = (double)number->whole;
    } else {
        number->real = g_ascii_strtod(digits, &end);
        number->whole = fabs(number->real) < 0x1p62 ? (gint64)number->real : 0;
    }
    if (length == 0 || *end != '\0')
        return sddf_complain(scanner, _("a number"));
    scanner->next += length;
    return TRUE;
}

gboolean sddf_take_word(SddfScanner *scanner)
{
    if (!g_ascii_isalpha(sddf_peek(scanner)))
        return sddf_complain(scanner, _("a type"));
    while (scanner->next < scanner->end && g_ascii_isalnum(*scanner->next))
        scanner->next++;
    return TRUE;
}

gboolean sddf_skip_past(SddfScanner *scanner, const char *text)
{
    while (scanner->next < scanner->end && !continues_with(scanner, text))
        step(scanner);
    return sddf_expect(scanner, text);
}

/* Returns where it ends, or NULL if its line ends first. */
static const char *read_with_escapes(const char *next, const char *end, GString *text)
{
    for (; next < end && !is_line_end(*next); next++) {
        if (*next == '"')
            return next + 1;
        if (*next == '\\' && next + 1 < end && (next[1] == '"' || next[1] == '\\'))
            next++;
        g_string_append_c(text, *next);
    }
    return NULL;
}

/* PVM writes a task's output as it is, quotes and all, and counts the NUL in its length. */
static gboolean take_counted(SddfScanner *scanner, gint64 length, GString *text)
{
    if (length < 1 || length >= scanner->end - scanner->next || scanner->next[length] != '"')
        return FALSE;

    SddfScanner after = *scanner;
    while (after.next <= scanner->next + length)
        step(&after);
    if (sddf_peek(&after) != '}')
        return FALSE;

    g_string_append_len(text, scanner->next + 1, length - 1);
    *scanner = after;
    return TRUE;
}

gboolean sddf_take_string(SddfScanner *scanner, gint64 length, GString *text)
{
    if (sddf_peek(scanner) != '"')
        return sddf_complain(scanner, _("a text in quotes"));

    gsize start = text->len;
    const char *end = read_with_escapes(scanner->next + 1, scanner->end, text);
    if (length >= 0 && (end == NULL || (gint64)(text->len - start) != length - 1)) {
        gsize escaped_length = text->len - start;
        if (take_counted(scanner, length, text)) {
            g_string_erase(text, (gssize)start, (gssize)escaped_length);
            return TRUE;
        }
    }
    if (end != NULL) {
        scanner->next = end;
        return TRUE;
    }

    skip_line(scanner);
    if (scanner->next == scanner->end)
        return imported_trace_stop_at_cut(scanner->imported, scanner->line);
    return imported_trace_stop(scanner->imported, scanner->line, _("a text has no closing quote"));
}
