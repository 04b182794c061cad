#include "features/heap/allocators.h"

#include <string.h>

/* Without its namespaces, template arguments and parameters, and in lower case. */
static char *plain_name_of(const char *name)
{
    GString *plain = g_string_new(NULL);
    int depth = 0;

    for (const char *next = name; *next != '\0'; next++) {
        if (depth == 0 && next > name && (*next == '(' || g_str_has_prefix(next, " [")))
            break;
        if (*next == '<' || *next == '(')
            depth++;
        else if (*next == '>' || *next == ')')
            depth--;
        else if (depth == 0 && *next == ':')
            g_string_truncate(plain, 0);
        else if (depth == 0)
            g_string_append_c(plain, g_ascii_tolower(*next));
    }
    return g_string_free(plain, FALSE);
}

static gboolean has_any_of(const char *name, const char *const *parts)
{
    for (; *parts != NULL; parts++) {
        if (strstr(name, *parts) != NULL)
            return TRUE;
    }
    return FALSE;
}

static const char *const allocating_parts[] = {"malloc",   "calloc",       "realloc",
                                               "memalign", "operator new", NULL};

/* "allocate_grid" and "reallocate_halo" say what the memory is for, and so are owners. */
static gboolean sounds_like_wrapper(const char *name)
{
    if (strstr(name, "allocat") != NULL)
        return strcmp(name, "allocate") == 0 || strcmp(name, "reallocate") == 0;
    return has_any_of(name, allocating_parts) || g_str_has_suffix(name, "alloc") ||
           g_str_has_suffix(name, "strdup");
}

static gboolean is_usual_wrapper(const char *name)
{
    return g_regex_match_simple("^_*(x|e|z|ck|my|mem|safe|check|checked|try|must|aligned)?_?"
                                "((m|c|re)?alloc|(re)?allocate|memalign|strdup)_?$|^operator new",
                                name, 0, 0);
}

NameHint allocators_judge_name(const Function *function)
{
    g_autofree char *name = plain_name_of(function->name);
    if (!sounds_like_wrapper(name))
        return NAME_OF_ANY_ROUTINE;
    return is_usual_wrapper(name) ? NAME_OF_USUAL_WRAPPER : NAME_LIKE_WRAPPER;
}

gboolean allocators_include(const Code *code, FunctionId function)
{
    const Module *module = code_module(code, code_function(code, function)->module);
    gboolean is_allocator_library = strstr(module->name, "malloc") != NULL;
    if (is_allocator_library)
        return module->category != CATEGORY_PROGRAM;
    if (module->category != CATEGORY_SYSTEM && module->category != CATEGORY_LANGUAGE)
        return FALSE;

    g_autofree char *name = plain_name_of(code_function(code, function)->name);
    return has_any_of(name, allocating_parts) || g_str_has_suffix(name, "free") ||
           g_str_has_prefix(name, "operator delete");
}
