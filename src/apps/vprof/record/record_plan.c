#include "apps/vprof/record/record_plan.h"

#include "apps/vprof/installation.h"
#include "model/error.h"
#include "model/text.h"

#include <glib/gi18n.h>
#include <sys/stat.h>

#define PLAIN_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,:/@%"

void record_plan_free(RecordPlan *plan)
{
    g_free(plan->title);
    g_strfreev(plan->command);
    g_strfreev(plan->environment);
    g_free(plan->folder);
    g_free(plan->run_folder);
    g_free(plan);
}

static char *trimmed(const char *text)
{
    return g_strstrip(g_strdup(text != NULL ? text : ""));
}

static char *make_absolute(const char *typed, const char *base)
{
    g_autofree char *path = trimmed(typed);
    if (strcmp(path, "~") == 0 || g_str_has_prefix(path, "~/"))
        return g_canonicalize_filename(path[1] != '\0' ? path + 2 : ".", g_get_home_dir());
    return g_canonicalize_filename(path, base);
}

static GStrv split_words(const char *field, const char *typed, GError **error)
{
    g_autofree char *text = trimmed(typed);
    g_autoptr(GError) cause = NULL;
    GStrv words = NULL;

    if (*text == '\0')
        return g_new0(char *, 1);
    if (!g_shell_parse_argv(text, NULL, &words, &cause))
        vprof_fail(error, VPROF_ERROR_USAGE, "%s: %s", field, cause->message);
    return words;
}

static gboolean set_environment(RecordPlan *plan, const char *typed, GError **error)
{
    g_auto(GStrv) words = split_words(_("Environment"), typed, error);
    plan->environment = g_get_environ();

    for (char **word = words; words != NULL && *word != NULL; word++) {
        g_auto(GStrv) parts = g_strsplit(*word, "=", 2);
        if (g_strv_length(parts) != 2 || *parts[0] == '\0')
            return vprof_fail(error, VPROF_ERROR_USAGE,
                              _("Environment: “%s” is not of the form NAME=VALUE."), *word);
        plan->environment = g_environ_setenv(plan->environment, parts[0], parts[1], TRUE);
    }
    return words != NULL;
}

/* In the working folder, or else as a shell would. */
static char *find_program(const char *typed, const char *folder, GError **error)
{
    g_autofree char *name = trimmed(typed);
    g_autofree char *path = make_absolute(name, folder);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
        return g_steal_pointer(&path);

    char *found = *name != '\0' && strchr(name, '/') == NULL ? g_find_program_in_path(name) : NULL;
    if (found == NULL)
        vprof_fail(error, VPROF_ERROR_USAGE,
                   *name != '\0' ? _("Program: “%s” is not a program that can be run.")
                                 : _("Name the program to record.%s"),
                   name);
    return found;
}

static char *choose_run_folder(const RecordPlan *plan, const char *typed)
{
    g_autofree char *given = trimmed(typed);
    if (*given != '\0')
        return make_absolute(given, plan->folder);

    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%Y%m%d-%H%M%S");
    return g_strdup_printf("%s/vmon-%s-%s", plan->folder, plan->title, time);
}

static void add_words(GStrvBuilder *command, const char **words)
{
    for (; *words != NULL; words++)
        g_strv_builder_add(command, *words);
}

static void add_option(GStrvBuilder *command, const char *option, const char *typed)
{
    g_autofree char *value = trimmed(typed);
    if (*value != '\0')
        add_words(command, (const char *[]){option, value, NULL});
}

/* The launcher comes first, so that vmon runs on every host. */
static gboolean set_command(RecordPlan *plan, const RecordSettings *settings, const char *program,
                            GError **error)
{
    g_autofree char *vmon = installation_find(PART_VMON, error);
    g_auto(GStrv) launcher =
        vmon != NULL ? split_words(_("Launcher"), settings->launcher, error) : NULL;
    g_auto(GStrv) arguments =
        launcher != NULL ? split_words(_("Arguments"), settings->arguments, error) : NULL;
    if (arguments == NULL)
        return FALSE;

    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    add_words(command, (const char **)launcher);
    add_words(command, (const char *[]){vmon, "-o", plan->run_folder, NULL});
    add_option(command, "--rate", settings->rate);
    add_option(command, "--event", settings->events);
    add_option(command, "--trigger", settings->trigger);
    add_option(command, "--count", settings->counts);
    if (settings->watches_files)
        g_strv_builder_add(command, "--io");
    if (settings->traces_messages)
        g_strv_builder_add(command, "--messages");
    g_strv_builder_add(command, program);
    add_words(command, (const char **)arguments);
    plan->command = g_strv_builder_end(command);
    return TRUE;
}

RecordPlan *record_plan_new(const RecordSettings *settings, GError **error)
{
    g_autoptr(RecordPlan) plan = g_new0(RecordPlan, 1);
    plan->folder = make_absolute(settings->folder, NULL);
    if (!g_file_test(plan->folder, G_FILE_TEST_IS_DIR)) {
        vprof_fail(error, VPROF_ERROR_USAGE, _("Working folder: there is none at “%s”."),
                   plan->folder);
        return NULL;
    }

    g_autofree char *program = find_program(settings->program, plan->folder, error);
    if (program == NULL)
        return NULL;

    plan->title = g_filename_display_basename(program);
    plan->run_folder = choose_run_folder(plan, settings->run_folder);
    return set_environment(plan, settings->environment, error) &&
                   set_command(plan, settings, program, error)
               ? g_steal_pointer(&plan)
               : NULL;
}

RecordPlan *record_plan_new_for_demo(GError **error)
{
    g_autofree char *demo = installation_find(PART_DEMO, error);
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "vprof", NULL);
    g_mkdir_with_parents(folder, S_IRWXU);

    /* With more threads than cores, spinning at barriers would drown out the solver. */
    RecordSettings settings = {.program = demo,
                               .folder = folder,
                               .environment = "OMP_WAIT_POLICY=passive",
                               .run_folder = "demo"};
    return demo != NULL ? record_plan_new(&settings, error) : NULL;
}

char *record_plan_describe(const RecordPlan *plan)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (char **word = plan->command; *word != NULL; word++) {
        gboolean is_plain = **word != '\0' && (*word)[strspn(*word, PLAIN_CHARACTERS)] == '\0';
        g_autofree char *quoted = is_plain ? g_strdup(*word) : g_shell_quote(*word);
        g_string_append_printf(text, text->len > 0 ? " %s" : "%s", quoted);
    }
    return text_make_printable(text->str);
}
