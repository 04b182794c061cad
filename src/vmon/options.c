#include "vmon/options.h"

#include "config.h"
#include "model/error.h"

#include <glib/gi18n.h>

enum {
    HIGHEST_RATE = 100000,
};

void options_free(Options *options)
{
    g_free(options->folder);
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

static gboolean on_attach(const char *option, const char *text, gpointer options, GError **error)
{
    return parse_positive(option, text, G_MAXINT, &((Options *)options)->attach_pid, error);
}

static GOptionContext *make_context(Options *options)
{
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->folder,
         N_("Record into this folder (default: a new one)"), N_("DIR")},
        {"rate", 0, 0, G_OPTION_ARG_CALLBACK, on_rate,
         N_("Samples per second of each thread's CPU time"), N_("HZ")},
        {"io", 0, 0, G_OPTION_ARG_NONE, &options->watches_files,
         N_("Also count bytes, calls and time for each file")},
        {"attach", 0, 0, G_OPTION_ARG_CALLBACK, on_attach,
         N_("Watch the memory and CPU use of a running process tree"), N_("PID")},
        {"no-names", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &options->stores_names,
         N_("Do not store names and hot sources with the run")},
        {"version", 0, 0, G_OPTION_ARG_NONE, &options->shows_version, N_("Print the version")},
        {0},
    };

    GOptionContext *context = g_option_context_new(_("[--] PROGRAM [ARGUMENT...]"));
    g_option_context_set_summary(
        context,
        _("Runs a program, and records where its time and memory go, in every thread and child.\n\n"
          "  vmon -o run ./myprog input.dat     then open it with: vprof run\n"
          "  mpirun -np 4 vmon -o run ./myprog  every rank, on any number of hosts"));
    g_option_context_set_strict_posix(context, TRUE);
    g_option_context_set_main_group(context, g_option_group_new("main", "", "", options, NULL));
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    return context;
}

static gboolean check(const Options *options, GError **error)
{
    if (options->folder != NULL && options->folder[0] == '\0')
        return vprof_fail(error, VPROF_ERROR_USAGE, _("the name after -o is empty"));
    if (options->attach_pid != 0 &&
        (options->command[0] != NULL || options->watches_files || options->rate != 0))
        return vprof_fail(error, VPROF_ERROR_USAGE,
                          _("--attach watches from outside, and takes no program, --io or --rate"));
    if (options->command[0] == NULL && options->attach_pid == 0 && !options->shows_version)
        return vprof_fail(error, VPROF_ERROR_USAGE, _("name the program to run"));
    return TRUE;
}

Options *options_parse(char **arguments, GError **error)
{
    g_autoptr(Options) options = g_new0(Options, 1);
    options->stores_names = TRUE;
    g_autoptr(GOptionContext) context = make_context(options);
    g_auto(GStrv) rest = g_strdupv(arguments);
    if (!g_option_context_parse_strv(context, &rest, error))
        return NULL;

    char **command = rest + 1;
    if (g_strcmp0(*command, "--") == 0)
        command++;
    options->command = g_strdupv(command);
    return check(options, error) ? g_steal_pointer(&options) : NULL;
}
