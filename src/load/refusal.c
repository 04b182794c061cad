#include "load/refusal.h"

#include "import/procmon/procmon_table.h"
#include "import/text_lines.h"

#include <glib/gi18n.h>

enum {
    FEWEST_WIDE_CHARACTERS = 8,
};

static const char *explain_by_signature(const Input *head)
{
    static const char *const compressed = N_("the file is compressed; unpack it first");
    const char *const kinds[][2] = {
        {"\x1f\x8b", compressed},
        {"BZh", compressed},
        {"\xfd\x37zXZ", compressed},
        {"\x28\xb5\x2f\xfd", compressed},
        {"PK\x03\x04", N_("it is a ZIP archive or a spreadsheet; unpack it, or save it as text")},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        gsize size = strlen(kinds[i][0]);
        if (head->size >= size && memcmp(head->bytes, kinds[i][0], size) == 0)
            return _(kinds[i][1]);
    }
    return NULL;
}

/* Without a mark, it shows by a NUL beside each of its first characters. */
static gboolean is_utf16(const Input *head)
{
    gsize count = 0;
    for (const char *pair = head->bytes; count < head->size / 2; pair += 2, count++) {
        char character = (char)(pair[0] | pair[1]);
        if ((pair[0] != '\0' && pair[1] != '\0') ||
            !(g_ascii_isprint(character) || g_ascii_isspace(character)))
            break;
    }
    return count >= FEWEST_WIDE_CHARACTERS || text_is_marked_as_utf16(head->bytes, head->size);
}

static gboolean names_procmon_columns(const char *line)
{
    ProcmonTable table = {0};
    gboolean has_names = procmon_table_read_names(&table, line);
    procmon_table_clear(&table);
    return has_names;
}

static gboolean is_stack_with_comma_in_weight(const char *line)
{
    return g_regex_match_simple(";.*\\s[\\d.]+,[\\d.,]+\\s*$", line, G_REGEX_RAW, 0);
}

static const char *explain_by_lines(const Input *head)
{
    g_auto(TextLines) lines;

    for (text_lines_init(&lines, head); text_lines_advance(&lines);) {
        if (names_procmon_columns(lines.line->str))
            return _("it looks like a procmon file that has lost its '#' lines, which say whose "
                     "rows these are; open the original, or put those lines back");
        if (is_stack_with_comma_in_weight(lines.line->str))
            return _("it looks like folded stacks with commas in their weights; write a weight as "
                     "1234 or 0.5");
    }
    return NULL;
}

const char *refusal_explain(const Input *head)
{
    if (is_utf16(head))
        return _("the file is in UTF-16; save it as UTF-8, or convert it with: "
                 "iconv -f UTF-16 -t UTF-8");

    const char *cause = explain_by_signature(head);
    if (cause == NULL)
        cause = explain_by_lines(head);
    return cause != NULL ? cause : _("it is neither a program nor a kind of file that VProf reads");
}
