#include "analysis/routine_patterns.h"

static GPtrArray *compile(const char *list)
{
    GPtrArray *patterns = g_ptr_array_new_with_free_func((GDestroyNotify)g_pattern_spec_free);
    g_auto(GStrv) parts = g_strsplit_set(list != NULL ? list : "", ",;", -1);

    for (char **part = parts; *part != NULL; part++) {
        if (*g_strstrip(*part) == '\0')
            continue;
        g_autofree char *with_parameters = g_strconcat(*part, "(*", NULL);
        g_ptr_array_add(patterns, g_pattern_spec_new(*part));
        g_ptr_array_add(patterns, g_pattern_spec_new(with_parameters));
    }
    return patterns;
}

static gboolean matches_any(const GPtrArray *patterns, const char *name)
{
    for (guint i = 0; i < patterns->len; i++) {
        if (g_pattern_spec_match_string(g_ptr_array_index(patterns, i), name))
            return TRUE;
    }
    return FALSE;
}

gboolean *routine_patterns_hide(const Code *code, const char *included, const char *excluded)
{
    if (included == NULL && excluded == NULL)
        return NULL;

    g_autoptr(GPtrArray) wanted = compile(included);
    g_autoptr(GPtrArray) unwanted = compile(excluded);
    gboolean *is_hidden = g_new0(gboolean, code->functions->len + 1);

    for (FunctionId id = 0; id < code->functions->len; id++) {
        const Function *function = code_function(code, id);
        if (code_module(code, function->module)->kind != MODULE_MARKERS)
            is_hidden[id] = (wanted->len > 0 && !matches_any(wanted, function->name)) ||
                            matches_any(unwanted, function->name);
    }
    return is_hidden;
}
