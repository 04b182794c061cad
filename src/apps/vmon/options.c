#include "apps/vmon/options.h"

#include "apps/command/brief_help.h"
#include "config.h"
#include "model/error.h"

#include <glib/gi18n.h>

enum {
    HIGHEST_RATE = 100000,
};

static const char *const common_options[] = {
    "output", "io", "messages", "rate", "event", "list-events", "trigger", "attach", NULL,
};

void options_free(Options *options)
{
    g_free(options->folder);
    g_free(options->events);
    g_free(options->counted);
    g_free(options->trigger);
    g_free(options->start);
    g_free(options->stop);
    g_free(options->included);
    g_free(options->excluded);
    g_strfreev(options->command);
    g_free(options);
}

static gboolean parse_positive(const char *option, const char *text, int highest, int *number,
                               GError **error)
{
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(text, 10, 1, highest, &value, NULL))
        return vprof_fail(error, VPROF_ERROR_USAGE,
                          _("%s takes a whole number from 1 to %d, not '%s'"), option, highest,
                          text);
    *number = (int)value;
    return TRUE;
}

static gboolean on_rate(const char *option, const char *text, gpointer options, GError **error)
{
    return parse_positive(option, text, HIGHEST_RATE, &((Options *)options)->rate, error);
}

static gboolean on_threshold(const char *option, const char *text, gpointer options, GError **error)
{
    return parse_positive(option, text, G_MAXINT, &((Options *)options)->threshold, error);
}

/* The option may be repeated. */
static gboolean add_to_list(char **list, const char *text)
{
    g_autofree char *before = *list;
    *list = before != NULL ? g_strjoin(",", before, text, NULL) : g_strdup(text);
    return TRUE;
}

static gboolean on_event(const char *option, const char *text, gpointer options, GError **error)
{
    return add_to_list(&((Options *)options)->events, text);
}

static gboolean on_count(const char *option, const char *text, gpointer options, GError **error)
{
    return add_to_list(&((Options *)options)->counted, text);
}

static gboolean on_attach(const char *option, const char *text, gpointer options, GError **error)
{
    return parse_positive(option, text, G_MAXINT, &((Options *)options)->attach_pid, error);
}

static GOptionGroup *make_group(Options *options, const char *name, const char *title,
                                const char *help, const GOptionEntry *entries)
{
    GOptionGroup *group = g_option_group_new(name, title, help, options, NULL);
    g_option_group_set_translation_domain(group, GETTEXT_PACKAGE);
    g_option_group_add_entries(group, entries);
    return group;
}

static GOptionGroup *make_rarer_group(Options *options)
{
    const GOptionEntry entries[] = {
        {"start", 0, 0, G_OPTION_ARG_FILENAME, &options->start,
         N_("Start measuring at each call of this function"), N_("FUNCTION")},
        {"stop", 0, 0, G_OPTION_ARG_FILENAME, &options->stop,
         N_("Stop measuring at each call of this function"), N_("FUNCTION")},
        {"time-every-call", 0, 0, G_OPTION_ARG_NONE, &options->times_every_call,
         N_("When tracing, time every call, even of very short routines")},
        {"include", 0, 0, G_OPTION_ARG_FILENAME, &options->included,
         N_("When tracing, charge all other routines to their callers"), N_("PATTERNS")},
        {"exclude", 0, 0, G_OPTION_ARG_FILENAME, &options->excluded,
         N_("When tracing, charge these routines to their callers"), N_("PATTERNS")},
        {0},
    };
    return make_group(options, "more", N_("More options:"), N_("Show the rarer options"), entries);
}

static GOptionContext *make_context(Options *options)
{
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->folder,
         N_("Record into this folder (default: a new one)"), N_("DIR")},
        {"rate", 0, 0, G_OPTION_ARG_CALLBACK, on_rate,
         N_("Samples per second of each thread's CPU time"), N_("HZ")},
        {"event", 0, 0, G_OPTION_ARG_CALLBACK, on_event,
         N_("Sample on these PAPI or kernel events"), "A,B"},
        {"threshold", 0, 0, G_OPTION_ARG_CALLBACK, on_threshold,
         N_("Take one sample for every N events"), "N"},
        {"list-events", 0, 0, G_OPTION_ARG_NONE, &options->lists_events,
         N_("Show the events that work on this machine")},
        {"trigger", 0, 0, G_OPTION_ARG_FILENAME, &options->trigger,
         N_("Measure all threads only while this function runs"), N_("FUNCTION")},
        {"count", 0, 0, G_OPTION_ARG_CALLBACK, on_count,
         N_("Count these events exactly, for each thread"), "A,B"},
        {"io", 0, 0, G_OPTION_ARG_NONE, &options->watches_files,
         N_("Also count bytes, calls and time for each file")},
        {"messages", 0, 0, G_OPTION_ARG_NONE, &options->traces_messages,
         N_("Also trace every MPI call and message")},
        {"attach", 0, 0, G_OPTION_ARG_CALLBACK, on_attach,
         N_("Watch the memory and CPU use of a running process tree"), N_("PID")},
        {"no-blocked", 0, 0, G_OPTION_ARG_NONE, &options->omits_blocked,
         N_("Do not record where and why threads wait")},
        {"no-python", 0, 0, G_OPTION_ARG_NONE, &options->omits_python,
         N_("Do not record Python's functions and lines")},
        {"no-heap", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &options->profiles_heap,
         N_("Do not record which lines allocate memory")},
        {"no-names", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &options->stores_names,
         N_("Do not store routine names and source files with the run")},
        {"version", 0, 0, G_OPTION_ARG_NONE, &options->shows_version, N_("Print the version")},
        {0},
    };

    GOptionContext *context = g_option_context_new(_("[--] PROGRAM [ARGUMENT...]"));
    g_option_context_set_summary(
        context, _("Records where a program's time and memory go, in every thread and child.\n\n"
                   "  vmon -o run ./myprog input.dat     then open it with: vprof run\n"
                   "  mpirun -np 4 vmon -o run ./myprog  every rank, on any number of hosts"));
    g_option_context_set_strict_posix(context, TRUE);
    g_option_context_set_main_group(context, g_option_group_new("main", "", "", options, NULL));
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    g_option_context_add_group(context, make_rarer_group(options));
    return context;
}

static gboolean needs_collector(const Options *options)
{
    return options->watches_files || options->rate != 0 || options->events != NULL ||
           options->counted != NULL || options->trigger != NULL || options->start != NULL ||
           options->stop != NULL;
}

static gboolean check(const Options *options, GError **error)
{
    if (options->folder != NULL && options->folder[0] == '\0')
        return vprof_fail(error, VPROF_ERROR_USAGE, _("the name after -o is empty"));
    if (options->attach_pid != 0 && (options->command[0] != NULL || needs_collector(options)))
        return vprof_fail(error, VPROF_ERROR_USAGE,
                          _("--attach watches from outside, and takes no program, --io, --rate, "
                            "events or triggers"));
    if (options->attach_pid != 0 && options->traces_messages)
        return vprof_fail(error, VPROF_ERROR_USAGE, _("--attach cannot trace messages"));
    if (options->trigger != NULL && (options->start != NULL || options->stop != NULL))
        return vprof_fail(
            error, VPROF_ERROR_USAGE,
            _("--trigger starts and stops by itself, and takes no --start or --stop"));
    if (options->command[0] == NULL && options->attach_pid == 0 && !options->shows_version &&
        !options->lists_events)
        return vprof_fail(error, VPROF_ERROR_USAGE, _("name the program to run"));
    return TRUE;
}

Options *options_parse(char **arguments, GError **error)
{
    g_autoptr(Options) options = g_new0(Options, 1);
    options->stores_names = TRUE;
    options->profiles_heap = TRUE;
    g_autoptr(GOptionContext) context = make_context(options);
    options->has_shown_help = brief_help_answer(context, arguments, common_options);
    if (options->has_shown_help)
        return g_steal_pointer(&options);

    g_auto(GStrv) rest = g_strdupv(arguments);
    if (!g_option_context_parse_strv(context, &rest, error))
        return NULL;

    char **command = rest + 1;
    if (g_strcmp0(*command, "--") == 0)
        command++;
    options->command = g_strdupv(command);
    return check(options, error) ? g_steal_pointer(&options) : NULL;
}
