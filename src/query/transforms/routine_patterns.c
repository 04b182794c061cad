#include "query/transforms/routine_patterns.h"

#include "query/transforms/hiding.h"

#include <glib/gi18n.h>

typedef struct {
    GPatternSpec *plain;
    GPatternSpec *with_parameters;
} NamePattern;

static NamePattern pattern_new(const char *text)
{
    g_autofree char *with_parameters = g_strconcat(text, "(*", NULL);
    return (NamePattern){g_pattern_spec_new(text), g_pattern_spec_new(with_parameters)};
}

static void pattern_clear(NamePattern *pattern)
{
    g_pattern_spec_free(pattern->plain);
    g_pattern_spec_free(pattern->with_parameters);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NamePattern, pattern_clear)

static gboolean matches_full_name(const NamePattern *pattern, const char *name)
{
    return g_pattern_match_string(pattern->plain, name) ||
           g_pattern_match_string(pattern->with_parameters, name);
}

/* The pattern is in lower case. A "::" inside brackets is that of a parameter's type. */
static gboolean matches_short_name(const NamePattern *pattern, const char *name)
{
    g_autofree char *lowered = g_ascii_strdown(name, -1);
    int depth = 0;

    for (const char *next = lowered; *next != '\0'; next++) {
        depth += (*next == '(' || *next == '<') - (*next == ')' || *next == '>');
        if (depth == 0 && g_str_has_prefix(next, "::") && matches_full_name(pattern, next + 2))
            return TRUE;
    }
    return matches_full_name(pattern, lowered);
}

static gboolean mark_by(gboolean (*matches)(const NamePattern *, const char *), const char *text,
                        const Code *code, gboolean *is_matched)
{
    g_auto(NamePattern) pattern = pattern_new(text);
    gboolean has_found = FALSE;

    for (FunctionId id = 0; id < code->functions->len; id++) {
        if (matches(&pattern, code_function(code, id)->name))
            has_found = is_matched[id] = TRUE;
    }
    return has_found;
}

/* Full names come first, so that "relax" can mean the one outside every module. Returns whether the
 * pattern matches any function. */
static gboolean mark_matches(const char *text, const Code *code, gboolean *is_matched)
{
    g_autofree char *lowered = g_ascii_strdown(text, -1);
    return mark_by(matches_full_name, text, code, is_matched) ||
           mark_by(matches_short_name, lowered, code, is_matched);
}

static GPtrArray *split(const char *list)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) parts = g_strsplit_set(list != NULL ? list : "", ",;", -1);

    for (char **part = parts; *part != NULL; part++) {
        if (*g_strstrip(*part) != '\0')
            g_ptr_array_add(texts, g_strdup(*part));
    }
    return texts;
}

/* By function. An empty list gives each of them `if_empty`. */
static gboolean *find_matches(const Code *code, const char *list, gboolean if_empty)
{
    g_autoptr(GPtrArray) texts = split(list);
    gboolean *is_matched = g_new0(gboolean, code->functions->len + 1);

    for (FunctionId id = 0; texts->len == 0 && id < code->functions->len; id++)
        is_matched[id] = if_empty;
    for (guint i = 0; i < texts->len; i++)
        mark_matches(texts->pdata[i], code, is_matched);
    return is_matched;
}

static gboolean *find_hidden_functions(const Code *code, const Filter *filter)
{
    g_autofree gboolean *is_wanted = find_matches(code, filter->included, TRUE);
    g_autofree gboolean *is_unwanted = find_matches(code, filter->excluded, FALSE);
    gboolean *is_hidden = g_new0(gboolean, code->functions->len + 1);

    for (FunctionId id = 0; id < code->functions->len; id++) {
        if (code_module(code, code_function(code, id)->module)->kind != MODULE_MARKERS)
            is_hidden[id] = !is_wanted[id] || is_unwanted[id];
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

static gboolean matches_any_routine(const char *text, const Profile *profile)
{
    if (profile == NULL)
        return FALSE;
    g_autofree gboolean *is_matched = g_new0(gboolean, profile->code->functions->len + 1);
    return mark_matches(text, profile->code, is_matched);
}

static void add_unmatched(GString *unmatched, const Profile *profile, const char *list)
{
    g_autoptr(GPtrArray) texts = split(list);

    for (guint i = 0; i < texts->len; i++) {
        if (matches_any_routine(texts->pdata[i], profile) ||
            matches_any_routine(texts->pdata[i], profile->baseline))
            continue;
        g_autofree char *printable = text_make_printable(texts->pdata[i]);
        g_string_append_printf(unmatched, unmatched->len > 0 ? ", '%s'" : "'%s'", printable);
    }
}

char *routine_patterns_describe_unmatched(const Profile *profile, const Filter *filter)
{
    gboolean are_given = filter_has_patterns(filter);
    g_autoptr(GString) unmatched = g_string_new(NULL);
    add_unmatched(unmatched, profile, are_given ? filter->included : profile->included_routines);
    add_unmatched(unmatched, profile, are_given ? filter->excluded : profile->excluded_routines);

    return unmatched->len > 0 ? g_strdup_printf(_("no recorded routine matches %s"), unmatched->str)
                              : NULL;
}

char *routine_patterns_describe_filter(const Profile *profile, const Filter *filter)
{
    g_autofree char *description = filter_describe(filter);
    g_autofree char *unmatched =
        filter_has_patterns(filter) ? routine_patterns_describe_unmatched(profile, filter) : NULL;
    return unmatched != NULL ? g_strdup_printf("%s (%s)", description, unmatched)
                             : g_steal_pointer(&description);
}
