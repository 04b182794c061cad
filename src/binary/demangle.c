#include "binary/demangle.h"

#include "binary/symbol_parts.h"

#include <setjmp.h>

/* What we use of libiberty. Its header lies in a different place on each system, and some have only
 * the library. */
typedef void (*DemangleSink)(const char *piece, size_t length, void *data);
int cplus_demangle_v3_callback(const char *symbol, int options, DemangleSink sink, void *data);
int rust_demangle_callback(const char *symbol, int options, DemangleSink sink, void *data);

enum {
    DMGL_NO_OPTS = 0,
    DMGL_PARAMS = 1 << 0,
    DMGL_ANSI = 1 << 1,
    DMGL_RET_DROP = 1 << 6,
    DMGL_NO_RECURSE_LIMIT = 1 << 18,
};

/* gfortran writes __mod_MOD_sub. */
static char *demangle_fortran(const char *name, gboolean may_be_fortran)
{
    const char *mark = strstr(name, "_MOD_");
    if (g_str_has_prefix(name, "__") && mark != NULL && mark > name + 2)
        return g_strdup_printf("%.*s::%s", (int)(mark - name - 2), name + 2,
                               mark + strlen("_MOD_"));

    gsize length = strlen(name);
    if (may_be_fortran && g_ascii_islower(name[0]) && name[length - 1] == '_')
        return g_strndup(name, length - 1);
    return g_strdup(name);
}

typedef struct {
    GString *text;
    jmp_buf too_long;
} Output;

/* Back references let a short symbol stand for terabytes. The demangler allocates nothing, so it
 * can be left by a jump. */
static void append_piece(const char *piece, size_t length, void *data)
{
    Output *output = data;
    if (output->text->len + length > DEMANGLE_LONGEST_NAME)
        longjmp(output->too_long, 1);
    g_string_append_len(output->text, piece, (gssize)length);
}

static gboolean run_demangler(const char *name, Output *output)
{
    /* Its own limit of 1,024 characters is too low for templates. */
    static const int options = DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP | DMGL_NO_RECURSE_LIMIT;
    gsize length = strlen(name);

    if (setjmp(output->too_long) != 0)
        return FALSE;

    /* Rust's older symbols are also valid as C++, and would keep their hash and escapes. */
    if (g_str_has_prefix(name, "_R") || symbol_length_without_hash(name, length) < length)
        return rust_demangle_callback(name, DMGL_NO_OPTS, append_piece, output);
    return cplus_demangle_v3_callback(name, options, append_piece, output);
}

static char *demangle_cplusplus(const char *name)
{
    if (!symbol_is_mangled(name) || strlen(name) > DEMANGLE_LONGEST_SYMBOL)
        return NULL;

    Output output = {g_string_new(NULL)};
    gboolean is_valid = run_demangler(name, &output);
    return g_string_free(output.text, !is_valid);
}

gboolean symbol_is_mangled(const char *symbol)
{
    return g_str_has_prefix(symbol, "_Z") || g_str_has_prefix(symbol, "_R");
}

char *demangle_stem(const char *stem, gboolean may_be_fortran)
{
    char *name = demangle_cplusplus(stem);
    return name != NULL ? name : demangle_fortran(stem, may_be_fortran);
}

char *demangle(const char *symbol, gboolean may_be_fortran)
{
    g_auto(SymbolParts) parts = symbol_parts_split(symbol);
    g_autofree char *name = demangle_stem(parts.stem, may_be_fortran);
    gboolean is_stub = symbol[0] != '@' && g_str_has_suffix(symbol, PLT_SUFFIX);
    return g_strconcat(name, parts.suffix, is_stub ? PLT_SUFFIX : "", NULL);
}
