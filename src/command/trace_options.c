#include "command/trace_options.h"

#include "config.h"
#include "model/error.h"

#include <glib/gi18n.h>
#include <math.h>

static gboolean on_cursor(const char *option, const char *text, gpointer data, GError **error)
{
    SceneOptions *options = data;
    char *end = NULL;
    options->cursor = g_ascii_strtod(text, &end);
    options->has_cursor = TRUE;

    return (end != text && *end == '\0' && isfinite(options->cursor) && options->cursor >= 0) ||
           vprof_fail(error, VPROF_ERROR_USAGE,
                      _("%s takes seconds since the start, as 1.5, not '%s'"), option, text);
}

static gboolean on_measure(const char *option, const char *text, gpointer data, GError **error)
{
    SceneOptions *options = data;
    for (options->measure = 0; options->measure < MEASURE_COUNT; options->measure++) {
        if (g_ascii_strcasecmp(text, measure_name(options->measure)) == 0)
            return TRUE;
    }
    return vprof_fail(error, VPROF_ERROR_USAGE, _("%s takes messages, bytes or waiting, not '%s'"),
                      option, text);
}

GOptionGroup *trace_options_new_group(SceneOptions *options)
{
    const GOptionEntry entries[] = {
        {"cursor", 0, 0, G_OPTION_ARG_CALLBACK, on_cursor, N_("Put the time cursor here"),
         N_("SECONDS")},
        {"critical-path", 0, 0, G_OPTION_ARG_NONE, &options->shows_critical_path,
         N_("Show the critical path in spacetime")},
        {"user-regions", 0, 0, G_OPTION_ARG_NONE, &options->shows_regions,
         N_("Show regions in gantt, instead of states")},
        {"measure", 0, 0, G_OPTION_ARG_CALLBACK, on_measure,
         N_("Count messages, bytes or waiting in matrix, traffic and queues"), N_("WHAT")},
        {0},
    };

    GOptionGroup *group =
        g_option_group_new("messages", N_("Message traces:"),
                           N_("Show the options for message traces"), options, NULL);
    g_option_group_add_entries(group, entries);
    g_option_group_set_translation_domain(group, GETTEXT_PACKAGE);
    return group;
}
