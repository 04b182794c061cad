#include "binary/shared_code.h"

#include "binary/demangle.h"
#include "binary/symbol_parts.h"

enum {
    MOST_NAMES = 1000,
};

static gboolean is_mangled(const char *symbol)
{
    return symbol_is_mangled(symbol) || strstr(symbol, "_MOD_") != NULL;
}

/* Libraries give a function further names that are weak, reserved or of an old version. */
static gboolean may_be_a_function_of_its_own(const Routine *routine)
{
    if (symbol_is_obsolete(routine->symbol) || routine->symbol[0] == '.')
        return FALSE;
    return is_mangled(routine->symbol) || (!routine->is_weak && routine->symbol[0] != '_');
}

/* For Fortran's sake, one function may be there as MPI_SEND, mpi_send_ and pmpi_send__, and for the
 * sake of large files as glob and glob64. */
static char *without_spelling(const char *name)
{
    gsize length = strlen(name) - (g_str_has_suffix(name, "64") ? strlen("64") : 0);
    while (length > 0 && name[length - 1] == '_')
        length--;

    gsize skipped = length > 0 && g_ascii_strncasecmp(name, "pmpi_", strlen("pmpi_")) == 0 ? 1 : 0;
    return g_ascii_strdown(name + skipped, (gssize)(length - skipped));
}

static int compare_names(gconstpointer first, gconstpointer second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

static char *join(GPtrArray *names, const char *suffix)
{
    g_ptr_array_sort(names, compare_names);
    GString *text = g_string_new(names->pdata[0]);

    for (guint i = 1; i < MIN(names->len, MOST_NAMES); i++)
        g_string_append_printf(text, FUNCTION_SHARING_MARK "%s", (char *)names->pdata[i]);
    if (names->len > MOST_NAMES)
        g_string_append_printf(text, FUNCTION_SHARING_MARK "%u more", names->len - MOST_NAMES);
    return g_string_free(g_string_append(text, suffix), FALSE);
}

char *shared_code_name(const Routine *symbols, guint count, gboolean may_be_fortran)
{
    /* Where the best known name is an alias, as copysign is, the others are too. */
    if (count < 2 || !may_be_a_function_of_its_own(&symbols[count - 1]))
        return NULL;

    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = count; i-- > 0;) {
        if (!may_be_a_function_of_its_own(&symbols[i]))
            continue;

        g_auto(SymbolParts) parts = symbol_parts_split(symbols[i].symbol);
        g_autofree char *name = demangle_stem(parts.stem, may_be_fortran);
        char *key = is_mangled(parts.stem) ? g_strdup(name) : without_spelling(name);
        if (g_hash_table_add(seen, key))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }

    /* The body of an OpenMP construct stays one. */
    g_auto(SymbolParts) best = symbol_parts_split(symbols[count - 1].symbol);
    return names->len > 1 ? join(names, best.suffix) : NULL;
}
