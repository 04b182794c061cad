#include "query/transforms/routine_patterns.h"

#include "query/transforms/hiding.h"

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
        if (g_pattern_match_string(g_ptr_array_index(patterns, i), name))
            return TRUE;
    }
    return FALSE;
}

static gboolean *find_hidden_functions(const Code *code, const Filter *filter)
{
    g_autoptr(GPtrArray) wanted = compile(filter->included);
    g_autoptr(GPtrArray) unwanted = compile(filter->excluded);
    gboolean *is_hidden = g_new0(gboolean, code->functions->len + 1);

    for (FunctionId id = 0; id < code->functions->len; id++) {
        const Function *function = code_function(code, id);
        if (code_module(code, function->module)->kind != MODULE_MARKERS)
            is_hidden[id] = (wanted->len > 0 && !matches_any(wanted, function->name)) ||
                            matches_any(unwanted, function->name);
    }
    return is_hidden;
}

static gboolean is_of_hidden_function(const Code *code, const Site *site, gconstpointer is_hidden)
{
    return ((const gboolean *)is_hidden)[site->function];
}

static void hide_routines(const Rewriting *rewriting, StackId *rewritten)
{
    g_autofree gboolean *is_hidden = find_hidden_functions(rewriting->from, rewriting->filter);
    hiding_rewrite(rewriting, is_of_hidden_function, is_hidden, rewritten);
}

const Transform routine_patterns_transform = {hide_routines};
