#include "apps/command/startup.h"

#include "config.h"
#include "model/error.h"
#include "model/text.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>

/* Relative to the program, so that an installation can be moved. */
static char *path_from_program(const char *relative)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program != NULL ? program : "/");
    return g_canonicalize_filename(relative, folder);
}

static char *find_locale_folder(void)
{
    g_autofree char *installed = path_from_program(LOCALE_FOLDER_FROM_PROGRAMS);
    if (g_file_test(installed, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&installed);
    return path_from_program(LOCALE_FOLDER_IN_BUILD);
}

void startup_use_own_fonts(void)
{
    g_autofree char *settings = path_from_program(DATA_FROM_PROGRAMS "/vprof/fonts/fonts.conf");
    if (g_file_test(settings, G_FILE_TEST_IS_REGULAR))
        g_setenv("FONTCONFIG_FILE", settings, TRUE);
}

static void do_nothing(int signal_number)
{
}

/* A write past "ulimit -f" then fails like any other, and does not kill us. Unlike SIG_IGN, a
 * handler is not passed on to the programs that we start. */
static void survive_file_size_limit(void)
{
    struct sigaction inherited;
    if (sigaction(SIGXFSZ, NULL, &inherited) == 0 && inherited.sa_handler == SIG_DFL)
        sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART},
                  NULL);
}

void startup_init(const char *program_name)
{
    survive_file_size_limit();
    g_set_prgname(program_name);
    setlocale(LC_ALL, "");

    g_autofree char *locale_folder = find_locale_folder();
    bindtextdomain(GETTEXT_PACKAGE, locale_folder);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}

void startup_write_for_scripts(void)
{
    setlocale(LC_MESSAGES, "C");
    setlocale(LC_NUMERIC, "C");
    setlocale(LC_TIME, "C");
}

void startup_print_version(void)
{
    printf("%s (VProf) %s\n", g_get_prgname(), VPROF_VERSION);
}

void startup_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *printable = text_make_printable(text);

    /* Not g_printerr(), which in the C locale of a batch job would garble file names. */
    fprintf(stderr, "%s: %s\n", g_get_prgname(), printable);
}

ExitStatus startup_fail(const GError *error)
{
    g_auto(GStrv) lines = g_strsplit(error->message, "\n", -1);
    for (char **line = lines; *line != NULL; line++)
        startup_say("%s", *line);

    if (g_error_matches(error, VPROF_ERROR, VPROF_ERROR_REGRESSION))
        return EXIT_REGRESSION;
    if (error->domain != G_OPTION_ERROR && !g_error_matches(error, VPROF_ERROR, VPROF_ERROR_USAGE))
        return EXIT_UNUSABLE_INPUT;
    fprintf(stderr, _("Try '%s --help'.\n"), g_get_prgname());
    return EXIT_WRONG_CALL;
}
