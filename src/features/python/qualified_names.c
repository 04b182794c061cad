#include "features/python/qualified_names.h"

/* What is open at the end of a line, and makes the next one part of the same statement. */
typedef struct {
    const char *quotes; /* Those that end the string, or NULL. */
    int brackets;
    gboolean has_backslash;
} Lexer;

/* A class or a function. */
typedef struct {
    gsize indentation;
    gsize outer_prefix_length;
} Block;

static const char *quotes_at(const char *text)
{
    static const char *const kinds[] = {"\"\"\"", "'''", "\"", "'"};

    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_str_has_prefix(text, kinds[i]))
            return kinds[i];
    }
    return NULL;
}

static void scan_line(Lexer *lexer, const char *next)
{
    lexer->has_backslash = FALSE;

    while (*next != '\0' && (*next != '#' || lexer->quotes != NULL)) {
        if (*next == '\\') {
            lexer->has_backslash = next[1] == '\0';
            next += lexer->has_backslash ? 1 : 2;
        } else if (lexer->quotes != NULL && g_str_has_prefix(next, lexer->quotes)) {
            next += strlen(g_steal_pointer(&lexer->quotes));
        } else if (lexer->quotes != NULL) {
            next++;
        } else if (*next == '"' || *next == '\'') {
            lexer->quotes = quotes_at(next);
            next += strlen(lexer->quotes);
        } else {
            lexer->brackets += (strchr("([{", *next) != NULL) - (strchr(")]}", *next) != NULL);
            next++;
        }
    }
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

/* What follows the keyword, or NULL. */
static const char *after_keyword(const char *text, const char *keyword)
{
    if (!g_str_has_prefix(text, keyword) || !g_ascii_isspace(text[strlen(keyword)]))
        return NULL;
    return skip_blanks(text + strlen(keyword));
}

static void close_blocks(GArray *blocks, GString *prefix, gsize indentation)
{
    while (blocks->len > 0) {
        const Block *innermost = &g_array_index(blocks, Block, blocks->len - 1);
        if (innermost->indentation < indentation)
            return;
        g_string_truncate(prefix, innermost->outer_prefix_length);
        g_array_set_size(blocks, blocks->len - 1);
    }
}

static void open_block(GArray *blocks, GString *prefix, const char *statement, gsize indentation)
{
    const char *after_async = after_keyword(statement, "async");
    const char *function = after_keyword(after_async != NULL ? after_async : statement, "def");
    const char *name = function != NULL ? function : after_keyword(statement, "class");
    if (name == NULL)
        return;

    g_array_append_vals(blocks, &(Block){indentation, prefix->len}, 1);
    g_string_append_len(prefix, name, (gssize)strcspn(name, "(: \t\\"));
    g_string_append(prefix, function != NULL ? ".<locals>." : ".");
}

GPtrArray *python_prefixes_by_line(const GPtrArray *lines)
{
    GPtrArray *prefixes = g_ptr_array_new_with_free_func((GDestroyNotify)g_ref_string_release);
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(Block));
    g_autoptr(GString) prefix = g_string_new(NULL);
    Lexer lexer = {0};

    for (guint i = 0; i < lines->len; i++) {
        const char *line = lines->pdata[i];
        const char *text = skip_blanks(line);
        gboolean begins_statement = lexer.quotes == NULL && lexer.brackets <= 0 &&
                                    !lexer.has_backslash && *text != '\0' && *text != '#';
        if (begins_statement)
            close_blocks(blocks, prefix, text - line);

        g_ptr_array_add(prefixes, g_ref_string_new_intern(prefix->str));
        if (begins_statement)
            open_block(blocks, prefix, text, text - line);
        scan_line(&lexer, text);
    }
    return prefixes;
}

static const GPtrArray *prefixes_of(GHashTable *by_file, Sources *sources, const char *file)
{
    if (!g_hash_table_contains(by_file, file)) {
        const SourceFile *source = sources_read(sources, file);
        g_hash_table_insert(by_file, (gpointer)file,
                            source->state == SOURCE_CURRENT ? python_prefixes_by_line(source->lines)
                                                            : g_ptr_array_new());
    }
    return g_hash_table_lookup(by_file, file);
}

static FunctionId qualify(Profile *profile, GHashTable *prefixes_by_file, FunctionId id)
{
    Function function = *code_function(profile->code, id);
    if (!code_module(profile->code, function.module)->has_plain_names || function.file == NULL)
        return id;

    const GPtrArray *prefixes = prefixes_of(prefixes_by_file, profile->sources, function.file);
    if (function.line == 0 || function.line > prefixes->len || strchr(function.name, '.') != NULL)
        return id;

    g_autofree char *name = g_strconcat(prefixes->pdata[function.line - 1], function.name, NULL);
    function.name = name;
    return code_add_function(profile->code, &function);
}

void python_qualify_names(Profile *profile)
{
    Code *code = profile->code;
    g_autoptr(GHashTable) prefixes_by_file =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);

    for (FrameId id = 0; id < code->frames->len; id++) {
        if (code_module(code, code_frame(code, id)->module)->kind != MODULE_SCRIPT)
            continue;

        Site site = *code_site(code, id, 0);
        site.function = qualify(profile, prefixes_by_file, site.function);
        code_name_frame(code, id, &site, 1);
    }
}
