/* cprof: prints a recorded run. */

#include "apps/command/startup.h"
#include "apps/command/terminal_progress.h"
#include "apps/cprof/classic_command.h"
#include "apps/cprof/printers.h"
#include "model/error.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

typedef struct {
    char *format;
    char *table;
    gboolean stores_names;
    gboolean counts_sources;
    char *warning_kinds;
    ClassicCommand classic;
} Options;

static void options_clear(Options *options)
{
    g_free(options->format);
    g_free(options->table);
    g_free(options->warning_kinds);
    classic_command_clear(&options->classic);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static Request *parse(char **arguments, Options *options, GError **error)
{
    g_autofree char *formats = printers_list();
    const GOptionEntry own[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &options->format, formats, N_("FORMAT")},
        {"table", 0, 0, G_OPTION_ARG_FILENAME, &options->table, N_("Print this table as CSV"),
         N_("NAME")},
        {"store-names", 0, 0, G_OPTION_ARG_NONE, &options->stores_names,
         N_("Store routine names and hot source files with the run")},
        {"count-sources", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &options->counts_sources},
        {"warnings", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &options->warning_kinds},
    };
    const char *summary =
        _("Prints a run that vmon has recorded, or another profiler's file.\n\n"
          "  cprof run                      a summary\n"
          "  cprof --view tree run          the call tree\n"
          "  cprof -e -D src run            with annotated sources from below src\n"
          "  cprof --format json run        everything, for scripts\n"
          "  cprof --export report.pdf run  the report, with charts");

    g_autoptr(GArray) entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    classic_command_init(&options->classic, entries);
    g_array_append_vals(entries, own, G_N_ELEMENTS(own));

    Request *request =
        request_parse(arguments, summary, &g_array_index(entries, GOptionEntry, 0), error);
    if (request == NULL)
        return NULL;

    request->warning_kinds = options->warning_kinds;
    request->table_name = options->table;
    if (options->table != NULL && options->format == NULL)
        options->format = g_strdup("csv");
    return request;
}

static gboolean is_for_people(const Options *options)
{
    return options->format == NULL || g_ascii_strcasecmp(options->format, "text") == 0;
}

static gboolean check_one_output(const Options *options, const Request *request, GError **error)
{
    gboolean is_text = is_for_people(options);
    gboolean prints_view = request_names_views(request) && request->export_path == NULL;

    if (options->table != NULL && g_ascii_strcasecmp(options->format, "csv") != 0)
        return vprof_fail(error, VPROF_ERROR_USAGE, _("--table goes only with --format csv"));
    return !classic_command_is_wanted(&options->classic) || (is_text && !prints_view) ||
           vprof_fail(error, VPROF_ERROR_USAGE,
                      _("-e, -f, -r, -l, -a, -n, -s and -H print a report of their own, which "
                        "cannot be combined with --format or --view"));
}

/* If the run is loaded again afterwards, its warnings come then. */
static gboolean store_names(const Options *options, const Request *request, gboolean is_quiet,
                            GError **error)
{
    Request storing = *request;
    guint source_count = 0;
    storing.stored_source_count = &source_count;
    if (is_quiet)
        storing.warning_kinds = "";

    g_autoptr(Profile) profile = request_load(&storing, error);
    if (profile != NULL && options->counts_sources)
        printf("%u\n", source_count);
    return profile != NULL;
}

static Query *sum_samples(const Profile *profile, const Request *request, GError **error)
{
    g_autoptr(TerminalProgress) terminal = terminal_progress_new();
    progress_update(terminal_progress_get(terminal), 1, _("Adding up the samples"), NULL);

    Query *query = query_new(profile, request->filter, error);
    if (query != NULL)
        query_costs(query);
    return query;
}

static gboolean print(Options *options, const Request *request, const Query *query, GError **error)
{
    g_autoptr(GString) output = g_string_new(NULL);
    if (classic_command_is_wanted(&options->classic)
            ? !classic_command_run(&options->classic, request, query, output, error)
            : !printers_print(options->format, request, query, output, error))
        return FALSE;

    return (fwrite(output->str, 1, output->len, stdout) == output->len && fflush(stdout) == 0 &&
            !ferror(stdout)) ||
           vprof_fail(error, VPROF_ERROR_OUTPUT, _("cannot write the output: %s"),
                      g_strerror(errno));
}

static gboolean run(char **arguments, GError **error)
{
    g_auto(Options) options = {0};
    g_autoptr(Request) request = parse(arguments, &options, error);
    if (request == NULL || request->is_answered)
        return request != NULL;

    if (!printers_check(options.format, error) || !classic_command_check(&options.classic, error) ||
        !check_one_output(&options, request, error))
        return FALSE;

    if (!is_for_people(&options) || classic_command_prints(&options.classic))
        startup_write_for_scripts();

    gboolean exports = request->export_path != NULL;
    gboolean prints = options.format != NULL || classic_command_is_wanted(&options.classic) ||
                      (!exports && (!options.stores_names || request_names_views(request)));

    if (options.stores_names && !store_names(&options, request, prints || exports, error))
        return FALSE;
    if (!prints && !exports)
        return TRUE;

    g_autoptr(Profile) profile = request_load(request, error);
    if (profile == NULL)
        return FALSE;

    g_autoptr(Query) query = sum_samples(profile, request, error);
    return query != NULL && (!exports || request_export(request, query, error)) &&
           (!prints || print(&options, request, query, error)) &&
           features_verify(query, &request->view_options, error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    startup_init("cprof");
    startup_use_own_fonts();
    return run(argv, &error) ? EXIT_DONE : (int)startup_fail(error);
}
