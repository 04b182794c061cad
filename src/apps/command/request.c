#include "apps/command/request.h"

#include "apps/command/brief_help.h"
#include "apps/command/feature_options.h"
#include "apps/command/filter_options.h"
#include "apps/command/source_options.h"
#include "apps/command/startup.h"
#include "apps/command/terminal_progress.h"
#include "config.h"
#include "load/load.h"
#include "model/error.h"
#include "present/render/export.h"
#include "present/warnings.h"
#include "query/transforms/routine_patterns.h"

#include <glib/gi18n.h>
#include <stdio.h>

static const char *const common_options[] = {
    "view", "list-views", "format", "export", "rank", "time", "within", "baseline", "scaling", NULL,
};

void request_free(Request *request)
{
    g_strfreev(request->paths);
    g_ptr_array_unref(request->views);
    filter_free(request->filter);
    source_search_free(request->source_search);
    g_strfreev(request->baseline_paths);
    g_free(request->routine);
    g_free(request->sort_key);
    g_free(request->export_path);
    g_free(request);
}

static char *list_views(const char *separator)
{
    GString *list = g_string_new(all_views()[0]->name);
    for (const View *const *view = all_views() + 1; *view != NULL; view++)
        g_string_append_printf(list, "%s%s", separator, (*view)->name);
    return g_string_free(list, FALSE);
}

static gboolean add_view(Request *request, const char *name, GError **error)
{
    const View *view = view_named(name);
    if (g_ascii_strcasecmp(name, "all") == 0) {
        request->wants_all_views = TRUE;
    } else if (view == NULL) {
        g_autofree char *known = list_views(", ");
        return vprof_fail(error, VPROF_ERROR_USAGE, _("there is no view '%s'; the views are: %s"),
                          name, known);
    } else if (!g_ptr_array_find(request->views, view, NULL)) {
        g_ptr_array_add(request->views, (gpointer)view);
    }
    return TRUE;
}

static gboolean choose_views(Request *request, const char *list, GError **error)
{
    if (list == NULL)
        return TRUE;

    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name != NULL; name++) {
        if (*g_strstrip(*name) != '\0' && !add_view(request, *name, error))
            return FALSE;
    }
    return request_names_views(request) || add_view(request, list, error);
}

gboolean request_names_views(const Request *request)
{
    return request->views->len > 0 || request->wants_all_views;
}

GPtrArray *request_list_views(const Request *request, const Query *query)
{
    return request->wants_all_views ? views_with_data(query)
                                    : g_ptr_array_copy(request->views, NULL, NULL);
}

static gboolean choose_grouping(Request *request, const char *name, GError **error)
{
    for (GroupKind grouping = 0; name != NULL && grouping < GROUP_KIND_COUNT; grouping++) {
        request->view_options.grouping = grouping;
        if (g_ascii_strcasecmp(name, grouping_name(grouping)) == 0)
            return TRUE;
    }
    return name == NULL ||
           vprof_fail(error, VPROF_ERROR_USAGE,
                      _("--group takes routine, line, file or module, not '%s'"), name);
}

static gboolean choose_paper(Request *request, const char *name, GError **error)
{
    request->view_options.paper = export_paper_named(name != NULL ? name : "");
    return name == NULL || request->view_options.paper != PAPER_OF_LOCALE ||
           vprof_fail(error, VPROF_ERROR_USAGE, _("--paper takes a4 or letter, not '%s'"), name);
}

/* Some options can only be meant for one view. An export is still the report. */
static void imply_view(Request *request, gboolean has_grouping)
{
    if (request_names_views(request) || request->export_path != NULL)
        return;
    if (request->routine != NULL || has_grouping)
        add_view(request, "source", NULL);
    else if (request->study != STUDY_NONE)
        add_view(request, "scaling", NULL);
    else if (request->baseline_paths != NULL)
        add_view(request, "compare", NULL);
}

static void answer_at_once(Request *request, gboolean lists_views, gboolean shows_version)
{
    if (shows_version) {
        startup_print_version();
    } else if (lists_views) {
        g_autofree char *list = list_views("\n");
        puts(list);
    }
    request->is_answered = lists_views || shows_version;
}

/* What the command line has said, before it is checked. */
typedef struct {
    char *view;
    char *grouping;
    char *paper;
    gboolean is_study;
    gboolean is_weak;
    gboolean lists_views;
    gboolean shows_version;
} Words;

static void words_clear(Words *words)
{
    g_free(words->view);
    g_free(words->grouping);
    g_free(words->paper);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Words, words_clear)

static gboolean choose_study(Request *request, const Words *words, GError **error)
{
    if (!words->is_study)
        return !words->is_weak ||
               vprof_fail(error, VPROF_ERROR_USAGE, _("--%s needs --%s"), "weak", "scaling");

    request->study = words->is_weak ? STUDY_WEAK : STUDY_STRONG;
    return (request->paths != NULL && g_strv_length(request->paths) >= 2) ||
           vprof_fail(error, VPROF_ERROR_USAGE,
                      _("--scaling needs two runs or more, each in a folder of its own"));
}

static gboolean take_words(Request *request, const Words *words, GError **error)
{
    if (!choose_views(request, words->view, error) ||
        !significance_check(&request->significance, error) ||

        !choose_grouping(request, words->grouping, error) ||
        !choose_paper(request, words->paper, error) ||

        (request->export_path != NULL && !export_check_name(request->export_path, error)))
        return FALSE;

    const char *needy = feature_options_needing_baseline(&request->view_options);
    if (needy != NULL && request->baseline_paths == NULL)
        return vprof_fail(error, VPROF_ERROR_USAGE, _("--%s needs a --baseline"), needy);
    if (!feature_options_check(&request->view_options, error) ||
        !choose_study(request, words, error))
        return FALSE;

    if (request->paths == NULL)
        request->paths = g_new0(char *, 1);
    request->view_options.least_share = request->significance.threshold / 100;
    request->view_options.routine = request->routine;
    imply_view(request, words->grouping != NULL);
    answer_at_once(request, words->lists_views, words->shows_version);
    return TRUE;
}

Request *request_parse(char **arguments, const char *summary, const GOptionEntry *own_entries,
                       GError **error)
{
    g_autoptr(Request) request = g_new0(Request, 1);
    request->views = g_ptr_array_new();
    request->filter = filter_new();
    request->source_search = source_search_new();

    g_auto(Words) words = {0};
    const GOptionEntry entries[] = {
        {"view", 0, 0, G_OPTION_ARG_FILENAME, &words.view, N_("Show this view, several, or all"),
         N_("NAME")},
        {"list-views", 0, 0, G_OPTION_ARG_NONE, &words.lists_views,
         N_("Print the names of the views")},
        {"export", 0, 0, G_OPTION_ARG_FILENAME, &request->export_path,
         N_("Write a .pdf, .html, .png or .svg file"), N_("FILE")},
        {"paper", 0, 0, G_OPTION_ARG_FILENAME, &words.paper, N_("Make the PDF a4 or letter"),
         N_("SIZE")},
        {"routine", 0, 0, G_OPTION_ARG_FILENAME, &request->routine,
         N_("Show the source of this routine"), N_("NAME")},
        {"group", 0, 0, G_OPTION_ARG_FILENAME, &words.grouping,
         N_("Sum by routine, line, file or module"), N_("KIND")},
        {"sort", 0, 0, G_OPTION_ARG_FILENAME, &request->sort_key,
         N_("Sort a printed or exported table"), N_("COLUMN")},
        {"threshold", 0, 0, G_OPTION_ARG_DOUBLE, &request->significance.threshold,
         N_("Leave out rows with less than this share"), N_("PERCENT")},
        {"cutoff", 0, 0, G_OPTION_ARG_DOUBLE, &request->significance.cutoff,
         N_("End a table when its rows add up to this share"), N_("PERCENT")},
        {"scaling", 0, 0, G_OPTION_ARG_NONE, &words.is_study,
         N_("Show how the program scales over these runs")},
        {"weak", 0, 0, G_OPTION_ARG_NONE, &words.is_weak,
         N_("With --scaling: the problem grows with the workers")},
        {"version", 'v', 0, G_OPTION_ARG_NONE, &words.shows_version, N_("Print the version")},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->paths},
        {0},
    };

    g_autoptr(GOptionContext) context = g_option_context_new(_("[PROGRAM] INPUT..."));
    g_option_context_set_summary(context, summary);
    g_option_context_set_main_group(context, filter_options_new_group(request->filter));
    if (own_entries != NULL)
        g_option_context_add_main_entries(context, own_entries, GETTEXT_PACKAGE);
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    g_option_context_add_group(context, source_options_new_group(request->source_search));
    feature_options_add(context, &request->view_options, &request->baseline_paths);

    request->is_answered = brief_help_answer(context, arguments, common_options);
    g_auto(GStrv) copy = g_strdupv(arguments);
    if (!request->is_answered && (!g_option_context_parse_strv(context, &copy, error) ||
                                  !take_words(request, &words, error)))
        return NULL;
    return g_steal_pointer(&request);
}

static Profile *load(const Request *request, GError **error)
{
    const char *const *paths = (const char *const *)request->paths;
    g_autoptr(TerminalProgress) terminal = terminal_progress_new();
    const Progress *progress = terminal_progress_get(terminal);

    return request->stored_source_count != NULL
               ? load_and_store_names(paths, request->source_search, progress,
                                      request->stored_source_count, error)
               : load_runs(paths, request->study, progress, error);
}

static void keep_warnings(GArray *warnings, const char *kinds)
{
    g_auto(GStrv) wanted = g_strsplit(kinds, ",", -1);
    for (guint i = warnings->len; i-- > 0;) {
        if (!g_strv_contains((const char *const *)wanted, g_array_index(warnings, Warning, i).kind))
            g_array_remove_index(warnings, i);
    }
}

Profile *request_load(const Request *request, GError **error)
{
    if (request->paths[0] == NULL) {
        vprof_fail(error, VPROF_ERROR_USAGE,
                   _("name a run folder, or files that vmon has written"));
        return NULL;
    }

    g_autoptr(Profile) profile = load(request, error);
    if (profile == NULL ||
        !load_baseline(profile, (const char *const *)request->baseline_paths, NULL, error))
        return NULL;
    sources_set_search(profile->sources, request->source_search);
    if (request->warning_kinds != NULL)
        keep_warnings(profile->warnings, request->warning_kinds);

    g_autoptr(GPtrArray) warnings = warnings_digest(profile);
    for (guint i = 0; i < warnings->len; i++)
        startup_say(_("warning: %s"), (char *)g_ptr_array_index(warnings, i));

    g_autofree char *unmatched = routine_patterns_describe_unmatched(profile, request->filter);
    if (unmatched != NULL && request->warning_kinds == NULL)
        startup_say(_("warning: %s"), unmatched);
    return g_steal_pointer(&profile);
}

Document *request_compose(const Request *request, const GPtrArray *views, Medium medium,
                          const Query *query, GError **error)
{
    ViewOptions options = request->view_options;
    options.medium = medium;
    options.is_for_browser = medium == MEDIUM_PAPER && export_is_for_browser(request->export_path);
    if (options.routine != NULL && groups_find_routine(query, options.routine) == NO_ID) {
        vprof_fail(error, VPROF_ERROR_INPUT, _("no sample was taken in a routine named %s"),
                   options.routine);
        return NULL;
    }

    g_autoptr(Document) document = views->len > 0 ? views_make_document(views, query, &options)
                                                  : report_make_document(query, &options);
    significance_apply(&request->significance, document);
    if (request->sort_key != NULL && !document_sort(document, request->sort_key, error))
        return NULL;
    return g_steal_pointer(&document);
}

gboolean request_export(const Request *request, const Query *query, GError **error)
{
    g_autoptr(GPtrArray) views = request_list_views(request, query);
    g_autoptr(Document) document = request_compose(request, views, MEDIUM_PAPER, query, error);
    return document != NULL && export_document(document, request->export_path, error);
}
