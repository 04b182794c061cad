#include "apps/command/filter_options.h"

#include "config.h"
#include "model/error.h"

#include <glib/gi18n.h>

static gboolean parse_number(char *text, guint32 *number)
{
    guint64 value = 0;
    gboolean is_valid =
        g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, G_MAXUINT32, &value, NULL);
    *number = value;
    return is_valid;
}

static gboolean parse_range(const char *text, NumberRange *range)
{
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    return ends[0] != NULL && parse_number(ends[0], &range->first) &&
           parse_number(ends[1] != NULL ? ends[1] : ends[0], &range->last) &&
           range->first <= range->last;
}

static gboolean parse_list(const char *option, const char *text, GArray *ranges, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    gboolean is_valid = parts[0] != NULL;

    for (char **part = parts; is_valid && *part != NULL; part++) {
        NumberRange range = {0};
        is_valid = parse_range(*part, &range);
        g_array_append_val(ranges, range);
    }
    return is_valid || vprof_fail(error, VPROF_ERROR_USAGE,
                                  _("%s takes numbers such as 3 or 0,4-7, not '%s'"), option, text);
}

static gboolean on_rank(const char *option, const char *text, gpointer filter, GError **error)
{
    return parse_list(option, text, ((Filter *)filter)->ranks, error);
}

static gboolean on_pid(const char *option, const char *text, gpointer filter, GError **error)
{
    return parse_list(option, text, ((Filter *)filter)->pids, error);
}

static gboolean on_thread(const char *option, const char *text, gpointer filter, GError **error)
{
    return parse_list(option, text, ((Filter *)filter)->threads, error);
}

/* An empty text leaves `*seconds` as it is. */
static gboolean parse_seconds(char *text, double *seconds)
{
    if (*g_strstrip(text) == '\0')
        return TRUE;

    char *end = NULL;
    *seconds = g_ascii_strtod(g_strdelimit(text, ",", '.'), &end);
    return end != text && (*end == '\0' || strcmp(end, "s") == 0) && *seconds >= 0;
}

static gboolean on_time(const char *option, const char *text, gpointer data, GError **error)
{
    Filter *filter = data;
    g_auto(GStrv) ends = g_strsplit(text, ":", -1);

    return (g_strv_length(ends) == 2 && parse_seconds(ends[0], &filter->from) &&
            parse_seconds(ends[1], &filter->to) && filter->from < filter->to) ||
           vprof_fail(error, VPROF_ERROR_USAGE,
                      _("%s takes a range of seconds such as 1.5:4, 10: or :10, not '%s'"), option,
                      text);
}

GOptionGroup *filter_options_new_group(Filter *filter)
{
    /* Names are taken as bytes, so that the locale of a batch job cannot reject them. */
    const GOptionEntry entries[] = {
        {"event", 0, 0, G_OPTION_ARG_FILENAME, &filter->metric,
         N_("Show this metric, such as wall or heap-peak"), N_("NAME")},
        {"rank", 0, 0, G_OPTION_ARG_CALLBACK, on_rank, N_("Only these ranks, as in 0,4-7"),
         N_("LIST")},
        {"pid", 0, 0, G_OPTION_ARG_CALLBACK, on_pid, N_("Only these processes"), N_("LIST")},
        {"thread", 0, 0, G_OPTION_ARG_CALLBACK, on_thread, N_("Only these thread ids"), N_("LIST")},
        {"time", 0, 0, G_OPTION_ARG_CALLBACK, on_time, N_("Only seconds A to B of the run"), "A:B"},
        {"within", 0, 0, G_OPTION_ARG_FILENAME, &filter->within,
         N_("Only what ran under this function"), N_("FUNCTION")},
        {"include", 0, 0, G_OPTION_ARG_FILENAME, &filter->included,
         N_("Show only these routines; charge the rest to their callers"), N_("PATTERNS")},
        {"exclude", 0, 0, G_OPTION_ARG_FILENAME, &filter->excluded,
         N_("Hide these routines, and charge them to their callers"), N_("PATTERNS")},
        {"own-code", 0, 0, G_OPTION_ARG_NONE, &filter->only_own_code,
         N_("Charge libraries to your own line that called them")},
        {"show-runtime", 0, 0, G_OPTION_ARG_NONE, &filter->shows_runtime,
         N_("Show the internal routines of MPI, OpenMP and Python")},
        {0},
    };

    GOptionGroup *group = g_option_group_new("main", "", "", filter, NULL);
    g_option_group_set_translation_domain(group, GETTEXT_PACKAGE);
    g_option_group_add_entries(group, entries);
    return group;
}
