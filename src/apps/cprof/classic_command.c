#include "apps/cprof/classic_command.h"

#include "apps/command/startup.h"
#include "export/classic/html.h"
#include "export/classic/text.h"
#include "model/error.h"

#include <glib/gi18n.h>

#define NOT_GIVEN G_MININT

enum {
    MOST_COMPLAINTS = 5,
};

void classic_command_init(ClassicCommand *command, GArray *entries)
{
    ClassicOptions *options = &command->options;
    *command = (ClassicCommand){.options.aggregate_from = NOT_GIVEN};

    const GOptionEntry own[] = {
        {"everything", 'e', 0, G_OPTION_ARG_NONE, &command->wants_everything,
         N_("All three summaries, and all annotated sources")},
        {"files", 'f', 0, G_OPTION_ARG_NONE, &options->shows_summary[GROUP_BY_FILE],
         N_("A summary by file")},
        {"funcs", 'r', 0, G_OPTION_ARG_NONE, &options->shows_summary[GROUP_BY_FUNCTION],
         N_("A summary by function")},
        {"lines", 'l', 0, G_OPTION_ARG_NONE, &options->shows_summary[GROUP_BY_LINE],
         N_("A summary by line")},
        {"annotate", 'a', 0, G_OPTION_ARG_FILENAME_ARRAY, &options->annotated,
         N_("This source file, with the cost of each line"), N_("FILE")},
        {"number", 'n', 0, G_OPTION_ARG_NONE, &options->shows_counts,
         N_("Sample counts in place of percentages")},
        {"show", 's', 0, G_OPTION_ARG_INT, &options->aggregate_from,
         N_("With N or more processes, print only min, max and sum"), "N"},
        {"html", 'H', 0, G_OPTION_ARG_FILENAME, &command->html_folder,
         N_("Write it all as web pages into a new folder"), N_("DIR")},
        {"force", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &command->is_ignored},
        {"debug", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &command->is_ignored},
    };
    g_array_append_vals(entries, own, G_N_ELEMENTS(own));
}

void classic_command_clear(ClassicCommand *command)
{
    g_strfreev(command->options.annotated);
    g_free(command->html_folder);
}

static gboolean names_a_section(const ClassicCommand *command)
{
    const gboolean *shows = command->options.shows_summary;
    return command->wants_everything || shows[GROUP_BY_FILE] || shows[GROUP_BY_FUNCTION] ||
           shows[GROUP_BY_LINE] || command->options.annotated != NULL;
}

gboolean classic_command_is_wanted(const ClassicCommand *command)
{
    return names_a_section(command) || command->html_folder != NULL ||
           command->options.shows_counts || command->options.aggregate_from != NOT_GIVEN;
}

gboolean classic_command_prints(const ClassicCommand *command)
{
    return classic_command_is_wanted(command) && command->html_folder == NULL;
}

gboolean classic_command_check(const ClassicCommand *command, GError **error)
{
    int count = command->options.aggregate_from;
    return count >= 0 || count == NOT_GIVEN ||
           vprof_fail(error, VPROF_ERROR_USAGE, _("-s takes a number of processes"));
}

static void complete_options(ClassicCommand *command, const Request *request)
{
    ClassicOptions *options = &command->options;

    options->shows_summary[GROUP_BY_FUNCTION] |= !names_a_section(command);
    for (Grouping grouping = 0; grouping <= GROUP_BY_LINE; grouping++)
        options->shows_summary[grouping] |= command->wants_everything;
    options->annotates_all =
        command->wants_everything || (command->html_folder != NULL && options->annotated == NULL);
    if (options->aggregate_from == NOT_GIVEN)
        options->aggregate_from = CLASSIC_USUAL_AGGREGATE_FROM;
    options->significance = request->significance;
}

/* A distribution records its sources by relative paths, and nobody expects to have those. */
static void complain_of_sources(const Classic *classic)
{
    guint count = 0;

    for (guint i = 0; i < classic->listings->len; i++) {
        const Listing *listing = classic_listing(classic, i);
        gboolean is_expected = classic->options->annotates_all && i > 0 &&
                               listing->path[0] != '/' && listing->source->state == SOURCE_MISSING;
        if (listing->source->problem != NULL && !is_expected && ++count <= MOST_COMPLAINTS)
            startup_say(_("warning: %s: %s"), listing->path, listing->source->problem);
    }
    if (count > MOST_COMPLAINTS)
        startup_say(ngettext("warning: %u more source is missing or has changed",
                             "warning: %u more sources are missing or have changed",
                             count - MOST_COMPLAINTS),
                    count - MOST_COMPLAINTS);
}

gboolean classic_command_run(ClassicCommand *command, const Request *request, const Query *query,
                             GString *output, GError **error)
{
    complete_options(command, request);
    g_autoptr(Classic) classic = classic_new(query, &command->options, error);
    if (classic == NULL)
        return FALSE;

    complain_of_sources(classic);
    if (command->html_folder != NULL)
        return classic_html_write(classic, command->html_folder, error);

    classic_text_render(classic, output);
    return TRUE;
}
