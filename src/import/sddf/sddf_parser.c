#include "import/sddf/sddf_parser.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    LONGEST_NAME = 60,
};

static void clear_field(gpointer field)
{
    g_free(((SddfField *)field)->name);
}

static void descriptor_free(SddfDescriptor *descriptor)
{
    g_free(descriptor->name);
    g_array_unref(descriptor->fields);
    g_free(descriptor);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SddfDescriptor, descriptor_free)

SddfParser *sddf_parser_new(ImportedTrace *imported)
{
    SddfParser *parser = g_new0(SddfParser, 1);
    parser->scanner = sddf_scanner_over(imported->input, imported);
    parser->descriptors =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)descriptor_free);
    parser->numbers = g_array_new(FALSE, FALSE, sizeof(SddfNumber));
    parser->texts = g_string_new(NULL);
    return parser;
}

void sddf_parser_free(SddfParser *parser)
{
    g_hash_table_unref(parser->descriptors);
    g_array_unref(parser->numbers);
    g_string_free(parser->texts, TRUE);
    g_free(parser);
}

/* Leaves it in the parser's texts, in lower case. */
static gboolean take_name(SddfParser *parser)
{
    g_string_truncate(parser->texts, 0);
    gboolean is_taken = sddf_take_string(&parser->scanner, -1, parser->texts);
    g_string_ascii_down(parser->texts);
    return is_taken;
}

static gboolean parse_field(SddfParser *parser, SddfDescriptor *descriptor)
{
    SddfScanner *scanner = &parser->scanner;
    SddfField field = {.is_text = sddf_accept(scanner, "char")};
    if ((!field.is_text && !sddf_take_word(scanner)) || !take_name(parser))
        return FALSE;

    for (; sddf_accept(scanner, "["); field.dimension_count++) {
        if (!sddf_expect(scanner, "]"))
            return FALSE;
    }
    if (field.dimension_count > SDDF_MOST_DIMENSIONS || descriptor->fields->len == SDDF_MOST_FIELDS)
        return imported_trace_stop(
            scanner->imported, scanner->line,
            _("a descriptor can have up to %d fields, of up to %d dimensions"), SDDF_MOST_FIELDS,
            SDDF_MOST_DIMENSIONS);

    field.name = g_strdup(parser->texts->str);
    g_array_append_val(descriptor->fields, field);
    return sddf_expect(scanner, ";");
}

static gboolean parse_descriptor(SddfParser *parser)
{
    SddfScanner *scanner = &parser->scanner;
    SddfNumber tag;
    if (!sddf_take_number(scanner, &tag) || !sddf_expect(scanner, ":") || !take_name(parser))
        return FALSE;

    g_autoptr(SddfDescriptor) descriptor = g_new0(SddfDescriptor, 1);
    descriptor->name = g_strdup(parser->texts->str);
    descriptor->fields = g_array_new(FALSE, FALSE, sizeof(SddfField));
    g_array_set_clear_func(descriptor->fields, clear_field);
    if (!sddf_expect(scanner, "{"))
        return FALSE;
    while (!sddf_accept(scanner, "}")) {
        if (!parse_field(parser, descriptor))
            return FALSE;
    }

    char *name = descriptor->name;
    g_hash_table_replace(parser->descriptors, name, g_steal_pointer(&descriptor));
    parser->descriptor_count++;
    return sddf_expect(scanner, ";;");
}

/* A lone character may be given as a number, or in single quotes. */
static gboolean parse_element(SddfParser *parser, const SddfField *field, gint64 length)
{
    SddfScanner *scanner = &parser->scanner;
    SddfNumber element = {.whole = (gint64)parser->texts->len};
    SddfNumber code;
    gboolean is_taken = FALSE;

    if (!field->is_text)
        is_taken = sddf_take_number(scanner, &element);
    else if (field->dimension_count > 0 || sddf_peek(scanner) == '"')
        is_taken = sddf_take_string(scanner, length, parser->texts);
    else if (sddf_accept(scanner, "'"))
        is_taken = sddf_skip_past(scanner, "'");
    else
        is_taken = sddf_take_number(scanner, &code);

    if (field->is_text)
        g_string_append_c(parser->texts, '\0');
    g_array_append_val(parser->numbers, element);
    return is_taken;
}

static gboolean parse_array(SddfParser *parser, const SddfField *field)
{
    SddfScanner *scanner = &parser->scanner;
    SddfNumber size = {0};
    double promised = 1;

    for (guint i = 0; i < field->dimension_count; i++) {
        if (!sddf_expect(scanner, "[") || !sddf_take_number(scanner, &size) ||
            !sddf_expect(scanner, "]"))
            return FALSE;
        promised *= size.real;
    }
    if (!sddf_expect(scanner, "{"))
        return FALSE;

    guint first = parser->numbers->len;
    while (!sddf_accept(scanner, "}")) {
        if (!parse_element(parser, field, field->dimension_count == 1 ? size.whole : -1) ||
            (sddf_peek(scanner) != '}' && !sddf_expect(scanner, ",")))
            return FALSE;
    }

    guint count = parser->numbers->len - first;
    if (promised == 0)
        g_array_set_size(parser->numbers, first);
    return field->is_text || promised == 0 || promised == count ||
           imported_trace_stop(scanner->imported, scanner->line,
                               _("the size of \"%.*s\" is given as %.0f, but is %u"), LONGEST_NAME,
                               field->name, promised, count);
}

static gboolean parse_values(SddfParser *parser)
{
    SddfScanner *scanner = &parser->scanner;
    const SddfDescriptor *descriptor = parser->descriptor;

    for (guint i = 0; i < descriptor->fields->len; i++) {
        const SddfField *field = &g_array_index(descriptor->fields, SddfField, i);
        if (sddf_peek(scanner) == '}')
            return imported_trace_stop(scanner->imported, scanner->line,
                                       _("the record ends before its field \"%.*s\""), LONGEST_NAME,
                                       field->name);

        guint first = parser->numbers->len;
        if ((i > 0 && !sddf_expect(scanner, ",")) ||
            !(field->dimension_count > 0 ? parse_array(parser, field)
                                         : parse_element(parser, field, -1)))
            return FALSE;
        parser->values[i] = (SddfValue){first, parser->numbers->len - first};
    }
    if (sddf_accept(scanner, ",") && sddf_peek(scanner) != '}' && !sddf_is_at_end(scanner))
        return imported_trace_stop(scanner->imported, scanner->line,
                                   _("the record has more values than its descriptor has fields"));
    return TRUE;
}

static gboolean parse_record(SddfParser *parser)
{
    SddfScanner *scanner = &parser->scanner;
    parser->line = scanner->line;
    if (!take_name(parser))
        return FALSE;

    parser->descriptor = g_hash_table_lookup(parser->descriptors, parser->texts->str);
    if (parser->descriptor == NULL)
        return imported_trace_stop(scanner->imported, parser->line,
                                   _("no descriptor named \"%.*s\" comes before this record"),
                                   LONGEST_NAME, parser->texts->str);

    g_string_truncate(parser->texts, 0);
    g_array_set_size(parser->numbers, 0);
    return sddf_expect(scanner, "{") && parse_values(parser) && sddf_expect(scanner, "}") &&
           sddf_expect(scanner, ";;");
}

gboolean sddf_parser_advance(SddfParser *parser)
{
    SddfScanner *scanner = &parser->scanner;

    for (gboolean is_well = TRUE; is_well && !sddf_is_at_end(scanner);) {
        if (sddf_peek(scanner) == '"')
            return parse_record(parser);
        if (sddf_accept(scanner, "#"))
            is_well = parse_descriptor(parser);
        else if (sddf_accept(scanner, "/*"))
            is_well = sddf_skip_past(scanner, "*/") && sddf_expect(scanner, ";;");
        else if (!sddf_accept(scanner, "SDDFA"))
            is_well = sddf_complain(scanner, _("a descriptor or a record"));
    }
    return FALSE;
}

static guint32 find_field(const SddfParser *parser, const char *name)
{
    const GArray *fields = parser->descriptor->fields;

    for (guint i = 0; name != NULL && i < fields->len; i++) {
        const char *known = g_array_index(fields, SddfField, i).name;
        if (*known == g_ascii_tolower(*name) && g_ascii_strcasecmp(known, name) == 0)
            return i;
    }
    return NO_ID;
}

/* NULL if there is none of that type. */
static const SddfNumber *find_element(const SddfParser *parser, const char *name, guint index,
                                      gboolean is_text)
{
    guint32 field = find_field(parser, name);
    if (field == NO_ID || index >= parser->values[field].count ||
        g_array_index(parser->descriptor->fields, SddfField, field).is_text != is_text)
        return NULL;
    return &g_array_index(parser->numbers, SddfNumber, parser->values[field].first + index);
}

gboolean sddf_has(const SddfParser *parser, const char *field)
{
    return find_field(parser, field) != NO_ID;
}

guint sddf_count(const SddfParser *parser, const char *field)
{
    guint32 index = find_field(parser, field);
    return index != NO_ID ? parser->values[index].count : 0;
}

gint64 sddf_whole_at(const SddfParser *parser, const char *field, guint index, gint64 fallback)
{
    const SddfNumber *number = find_element(parser, field, index, FALSE);
    return number != NULL ? number->whole : fallback;
}

const char *sddf_text_at(const SddfParser *parser, const char *field, guint index)
{
    const SddfNumber *text = find_element(parser, field, index, TRUE);
    return text != NULL ? parser->texts->str + text->whole : "";
}

double sddf_real(const SddfParser *parser, const char *field)
{
    const SddfNumber *number = find_element(parser, field, 0, FALSE);
    return number != NULL ? number->real : NAN;
}

gboolean sddf_require(const SddfParser *parser, const char *field)
{
    return sddf_has(parser, field) ||
           imported_trace_stop(parser->scanner.imported, parser->line,
                               _("the descriptor \"%.*s\" lacks the field \"%s\""), LONGEST_NAME,
                               parser->descriptor->name, field);
}

gboolean sddf_refuse(const SddfParser *parser, const char *cause)
{
    return imported_trace_stop(parser->scanner.imported, parser->line, "%s", cause);
}
