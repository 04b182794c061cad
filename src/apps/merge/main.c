/* cprof-merge: reduces a run's folder to one file, by itself or on the ranks of mpirun. */

#include "apps/command/startup.h"
#include "apps/command/terminal_progress.h"
#include "apps/merge/merged_output.h"
#include "apps/merge/share.h"
#include "config.h"
#include "model/error.h"

#include <glib/gi18n.h>

typedef struct {
    char *output;
    GStrv folders;
    gboolean shows_version;
} Options;

static void options_clear(Options *options)
{
    g_free(options->output);
    g_strfreev(options->folders);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static gboolean parse(char **arguments, Options *options, GError **error)
{
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output, N_("Write this file"),
         N_("FILE")},
        {"version", 0, 0, G_OPTION_ARG_NONE, &options->shows_version, N_("Print the version")},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->folders},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(_("-o FILE DIR..."));
    g_option_context_set_summary(
        context,
        _("Reduces a run's folder to one small file, which cprof and vprof open anywhere.\n\n"
          "  cprof-merge -o job.vmon run\n"
          "  mpirun -np 64 cprof-merge -o job.vmon run"));
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);

    g_auto(GStrv) copy = g_strdupv(arguments);
    if (!g_option_context_parse_strv(context, &copy, error))
        return FALSE;
    return options->shows_version || (options->output != NULL && options->folders != NULL) ||
           vprof_fail(error, VPROF_ERROR_USAGE,
                      _("name the file to write with -o, and a run's folder"));
}

static void write_part(GBytes *part, gpointer output)
{
    merged_output_add(output, part);
}

static void keep_path(GBytes *path, gpointer paths)
{
    g_ptr_array_add(paths, g_strdup(g_bytes_get_data(path, NULL)));
}

/* Those of all members on rank 0, and none elsewhere. */
static GPtrArray *collect_names_paths(Team team, const Share *share)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) own = share_list_names(share);
    team_collect(team, own, keep_path, paths);
    return paths;
}

static Detail agree_on_detail(Team team, const Share *share)
{
    RunSize size = bundling_measure(share->inputs->data_files);
    size.samples = team_sum(team, size.samples);
    size.readings = team_sum(team, size.readings);
    return bundling_detail(size);
}

/* Every member's captures go before anyone's other files, as when the folder itself is opened. */
static void merge_files(Team team, Share *share, MergedOutput *output)
{
    g_autoptr(TerminalProgress) terminal = terminal_progress_new();
    const Progress *progress = terminal_progress_get(terminal);
    Detail detail = agree_on_detail(team, share);

    g_autoptr(GPtrArray) captures = share_bundle(share, 0, share->capture_count, detail, progress);
    g_autoptr(GPtrArray) others =
        share_bundle(share, share->capture_count, share->inputs->data_files->len, detail, progress);
    g_autoptr(GPtrArray) left_out = share_list_left_out(share);
    team_collect(team, captures, write_part, output);
    team_collect(team, others, write_part, output);
    team_collect(team, left_out, write_part, output);
}

static gboolean finish_without_sources(MergedOutput *output, GError **error)
{
    if (!merged_output_add_names(output, error) || !merged_output_finish(output, error))
        return FALSE;
    startup_say(_("a run without stored names is merged without its sources; to include them, "
                  "run cprof --store-names on it first"));
    return TRUE;
}

/* A member that fails must not leave the others waiting. Only it has an error to tell. */
static gboolean merge(Team team, const Options *options, GError **error)
{
    g_autoptr(Share) share = share_new(team, options->folders, error);
    if (team_sum(team, share == NULL) > 0 || share == NULL)
        return FALSE;

    g_autoptr(GPtrArray) names_paths = collect_names_paths(team, share);
    g_autoptr(MergedOutput) output =
        team.rank == 0 ? merged_output_new(options->output, names_paths, error) : NULL;
    if (team_sum(team, team.rank == 0 && output == NULL) > 0)
        return FALSE;

    guint64 file_count = team_sum(team, share->inputs->data_files->len);
    merge_files(team, share, output);
    for (guint i = 0; i < share->profile->warnings->len; i++)
        startup_say(_("warning: %s"), profile_warning(share->profile, i)->text);

    if (team.rank > 0)
        return TRUE;
    if (file_count == names_paths->len)
        return vprof_fail(error, VPROF_ERROR_INPUT, _("%s: the folder holds no recorded files"),
                          options->folders[0]);
    return names_paths->len >= g_strv_length(options->folders)
               ? merged_output_finish(output, error)
               : finish_without_sources(output, error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(Options) options = {0};
    startup_init("cprof-merge");

    if (!parse(argv, &options, &error))
        return (int)startup_fail(error);
    if (options.shows_version) {
        startup_print_version();
        return EXIT_DONE;
    }

    Team team = team_join();
    ExitStatus status = EXIT_DONE;
    if (team.size > 0 && !merge(team, &options, &error))
        status = error != NULL ? startup_fail(error) : EXIT_UNUSABLE_INPUT;
    team_leave(team);
    return (int)status;
}
