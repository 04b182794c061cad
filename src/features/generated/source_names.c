#include "features/generated/source_names.h"

#include "binary/demangle.h"

/* numba mangles a qualified name as C++ would, and tags it with a version and its options:
 * _ZN8__main__5solveB2v1B38c8tJ... NULL for any other symbol. */
static char *name_of_numba(const char *symbol)
{
    g_auto(GStrv) match = g_regex_split_simple("^_ZN(\\w+?)B[0-9]v[0-9]+B", symbol, 0, 0);
    if (g_strv_length(match) < 2)
        return NULL;

    g_autofree char *untagged = g_strconcat("_ZN", match[1], "E", NULL);
    g_autofree char *demangled = demangle(untagged, FALSE);
    GString *name = g_string_new(demangled);
    g_string_replace(name, "::", ".", 0);
    g_string_replace(name, "_3clocals_3e", "<locals>", 0);
    g_string_replace(name, "__main__.", "", 1);

    if (g_str_has_prefix(name->str, "cpython.")) {
        g_string_erase(name, 0, (gssize)strlen("cpython."));
        g_string_append(name, " [wrapper]");
    }
    return g_string_free(name, FALSE);
}

char *generated_source_name(const char *symbol)
{
    /* The first group is the name. */
    static const char *const patterns[] = {
        "^(?:julia_|japi[13]_)(.+)_[0-9]+(?:\\.[0-9]+)?$",
        "^(?:JS|Function|LazyCompile):[~^+*]?'?(.+)$", /* V8, with a mark for each of its tiers. */
    };

    for (gsize i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_auto(GStrv) match = g_regex_split_simple(patterns[i], symbol, 0, 0);
        if (g_strv_length(match) >= 2)
            return g_strstrip(g_strdup(match[1]));
    }

    char *numba = name_of_numba(symbol);
    if (numba != NULL)
        return numba;
    return symbol_is_mangled(symbol) ? demangle(symbol, FALSE) : g_strdup(symbol);
}
