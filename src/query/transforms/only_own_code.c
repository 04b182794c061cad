#include "query/transforms/only_own_code.h"

#include "query/transforms/hiding.h"

static gboolean is_under_any(const char *path, const char *const *folders)
{
    for (; *folders != NULL; folders++) {
        if (g_str_has_prefix(path, *folders))
            return TRUE;
    }
    return FALSE;
}

/* Templates and inline functions are compiled into their users, from wherever a compiler or a
 * package manager has put them. A project's own headers lie in "include" too, so that alone says
 * nothing. */
static gboolean is_installed_header(const char *path)
{
    static const char *const folders[] = {"/usr/include/", "/usr/local/include/", "/usr/lib/",
                                          "/usr/lib64/", NULL};
    static const char *const parts[] = {"/include/c++/", "/sysroot/usr/include/", "/lib/gcc/",
                                        "/lib/clang/", "/opt/spack/"};

    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (strstr(path, parts[i]) != NULL)
            return TRUE;
    }
    return is_under_any(path, folders);
}

/* A library is the user's if it was built with lines, and lies outside the system's folders. */
static gboolean is_own_library(const Module *module, const Site *site)
{
    static const char *const folders[] = {"/usr/lib", "/usr/local/lib", "/lib", NULL};
    return site->file != NULL && !is_under_any(module->path, folders) &&
           strstr(module->path, "/opt/spack/") == NULL;
}

static gboolean is_foreign(const Code *code, const Site *site, gconstpointer unused)
{
    const Function *function = code_function(code, site->function);
    const Module *module = code_module(code, function->module);
    if (module->kind == MODULE_MARKERS)
        return strcmp(function->name, marker_name(MARKER_TRUNCATED)) != 0;
    if (site->file != NULL && is_installed_header(site->file))
        return TRUE;

    switch (code_site_category(code, site)) {
    case CATEGORY_PROGRAM:
    case CATEGORY_GENERATED:
        return FALSE;
    case CATEGORY_LIBRARY:
        /* Folded stacks do not say where their routines are. */
        return *module->path != '\0' && !is_own_library(module, site);
    default:
        return TRUE;
    }
}

gboolean only_own_code_keeps(const Code *code, const Site *site)
{
    return !is_foreign(code, site, NULL);
}

static void hide_foreign_code(const Rewriting *rewriting, StackId *rewritten)
{
    hiding_rewrite(rewriting, is_foreign, NULL, rewritten);
}

const Transform only_own_code_transform = {hide_foreign_code};
