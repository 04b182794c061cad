#include "symbols/demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

static gboolean is_clone_mark(const char *part)
{
    static const char *const marks[] = {"constprop", "isra",       "part",   "cold", "lto_priv",
                                        "llvm",      "localalias", "__uniq", NULL};
    return g_strv_contains(marks, part);
}

/* What follows the first dot, less the marks of clones and their numbers. A suffix such as
 * "._omp_fn.0" stays, since it names other code than its parent's. */
static char *meaningful_suffix(const char *suffix)
{
    g_auto(GStrv) parts = g_strsplit(suffix, ".", -1);
    GString *kept = g_string_new(NULL);
    gboolean is_keeping = FALSE;

    for (char **part = parts; *part != NULL; part++) {
        if (**part != '\0' && !g_ascii_isdigit(**part))
            is_keeping = !is_clone_mark(*part);
        if (is_keeping)
            g_string_append_printf(kept, ".%s", *part);
    }
    return g_string_free(kept, FALSE);
}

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

    if (setjmp(output->too_long) != 0)
        return FALSE;
    return cplus_demangle_v3_callback(name, options, append_piece, output);
}

static char *demangle_cplusplus(const char *name)
{
    if (!g_str_has_prefix(name, "_Z") || strlen(name) > DEMANGLE_LONGEST_SYMBOL)
        return NULL;

    Output output = {g_string_new(NULL)};
    gboolean is_valid = run_demangler(name, &output);
    return g_string_free(output.text, !is_valid);
}

char *demangle(const char *symbol, gboolean may_be_fortran)
{
    /* A version may follow, as in "memcpy@@GLIBC_2.14". */
    g_autofree char *unversioned = g_strndup(symbol, strcspn(symbol, "@"));
    gsize stem_length = strcspn(unversioned, ".");
    if (stem_length == 0)
        return g_strdup(symbol);

    g_autofree char *stem = g_strndup(unversioned, stem_length);
    g_autofree char *suffix = meaningful_suffix(unversioned + stem_length);
    g_autofree char *name = demangle_cplusplus(stem);
    if (name == NULL)
        name = demangle_fortran(stem, may_be_fortran);
    return g_strconcat(name, suffix, NULL);
}
