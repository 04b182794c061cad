/* The manual, the help and the completion keep up with the commands. */

#include "support/features.h"
#include "support/harness.h"
#include "support/mpi.h"

#define MAN_PAGES "\"$VPROF_SOURCE\"/help/man/"

enum {
    SCREEN_LINES = 24,
    SCREEN_COLUMNS = 80,
};

static void for_each_command(void (*check)(const char *command))
{
    check("vmon");
    check("cprof");
    check("cprof-merge");
    if (!feature_is_left_out("gui"))
        check("vprof");
}

/* Sorted, one on each line. GLib makes a --help-GROUP for each group, which --help-all includes. */
static char *options_of(const char *command)
{
    char *options = shell_output("%s --help-all | sed -nE 's/^  (-., )?(--[a-z-]+).*/\\2/p' |"
                                 " grep -v '^--help-' | sort",
                                 command);
    assert_contains(options, "--version\n");
    return options;
}

/* Those in the page's lines that are tags of paragraphs, or lists. */
static void check_man_page(const char *command)
{
    shell_ok("mandoc -T lint -W warning " MAN_PAGES "%s.1", command);
    g_autofree char *options = options_of(command);
    g_autofree char *described =
        shell_output("sed -n '/^.SH OPTIONS/,/^.SH/{/^\\.B/s/\\\\-/-/gp}' " MAN_PAGES "%s.1 |"
                     " grep -oE -e '--[a-z-]+' | grep -v '^--help-' | sort -u",
                     command);
    g_assert_cmpstr(described, ==, options);
}

static void test_man_pages_have_just_the_options(void)
{
    for_each_command(check_man_page);
}

/* What Tab offers after the words, of which the last is being typed. */
static char *complete(const char *words)
{
    return shell_output("source /usr/share/bash-completion/bash_completion;"
                        " source \"$VPROF_SOURCE\"/data/completion.bash;"
                        " COMP_WORDS=(%s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
                        " COMP_LINE=${COMP_WORDS[*]}; COMP_POINT=${#COMP_LINE};"
                        " _vprof \"${COMP_WORDS[0]}\";"
                        " printf '%%s\\n' \"${COMPREPLY[@]}\" | sed '/^--help-/d' | sort -u",
                        words);
}

static void check_completion(const char *command)
{
    g_autofree char *words = g_strconcat(command, " --", NULL);
    g_autofree char *offered = complete(words);
    g_autofree char *options = options_of(command);
    g_assert_cmpstr(offered, ==, options);
}

static void test_completion_has_just_the_options(void)
{
    for_each_command(check_completion);
}

static void test_completion_of_values(void)
{
    static const char *const cases[][2] = {
        {"cprof --view tre", "tree\n"},
        {"cprof --format js", "json\n"},
        {"cprof -D my", "my folder\n"},
        {"cprof -n my", "my file\nmy folder\n"},
        {"vmon --event PRO", "PROF\n"},
        {"vmon -o my", "my folder\n"},
        {"vmon --io -o run --rate = 50 deny_pe", "deny_perf\n"},
        {"vmon -- deny_pe", "deny_perf\n"},
        {"vmon --io cprof --view tre", "tree\n"},
    };

    shell_ok("mkdir 'my folder' && touch 'my file'");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *offered = complete(cases[i][0]);
        g_assert_cmpstr(offered, ==, cases[i][1]);
    }
}

static void check_help(const char *command)
{
    g_autofree char *help = shell_output("%s --help", command);
    g_autofree char *example = g_strdup_printf("\n\n  %s ", command);
    g_assert_cmpuint(count_lines(help), <, SCREEN_LINES);
    assert_contains(help, example);
    assert_contains(help, "\n  -");
    g_assert_true(strstr(help, example) < strstr(help, "\n  -"));

    g_auto(GStrv) lines = g_strsplit(help, "\n", -1);
    for (char **line = lines; *line != NULL; line++)
        g_assert_cmpint(g_utf8_strlen(*line, -1), <=, SCREEN_COLUMNS);
}

static void test_help_fits_a_screen(void)
{
    for_each_command(check_help);
}

/* It stays open until it is told to end. */
static void open_window(const char *command)
{
    g_autoptr(Outcome) outcome =
        shell("\"$VPROF_SOURCE\"/tests/apps/vprof/headless timeout 2 %s", command);
    g_assert_cmpint(outcome->status, ==, 124);
}

/* The steps of ./run each take a build, so here they need only exist. */
static void run_as_shown(const char *command)
{
    g_auto(GStrv) words = g_strsplit(command, " ", -1);
    g_test_message("%s", command);

    if (g_str_equal(words[0], "./run"))
        shell_ok("\"$VPROF_SOURCE\"/run --help | grep -F -e './run %s '", words[1]);
    else if (g_str_equal(words[0], "vprof") && feature_is_left_out("gui"))
        return;
    else if (g_str_equal(words[0], "vprof") && strstr(command, "--export") == NULL)
        open_window(command);
    else if (g_str_equal(words[0], "mpirun"))
        shell_ok(OPEN_MPI_RUN "%s", command + strlen("mpirun"));
    else
        shell_ok("%s", command);
}

/* Each indented line is a command, and so is what follows "or:" in its comment. */
static void test_readme(void)
{
    write_file("myprog", "#!/bin/sh\nexec shares 0.1\n");
    shell_ok("chmod +x myprog");

    g_autofree char *shown = shell_output("sed -n 's/^    //p' \"$VPROF_SOURCE\"/README.md |"
                                          " sed -E 's/ +#.* or: /\\n/; s/ +#.*//'");
    g_auto(GStrv) commands = g_strsplit(g_strchomp(shown), "\n", -1);
    for (char **command = commands; *command != NULL; command++)
        run_as_shown(*command);

    g_autofree char *summary = shell_output("cprof run");
    assert_contains(summary, "heavy");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/manual/man-pages", test_man_pages_have_just_the_options);
    test_add("/manual/completed-options", test_completion_has_just_the_options);
    test_add("/manual/completed-values", test_completion_of_values);
    test_add("/manual/help", test_help_fits_a_screen);
    test_add("/manual/readme", test_readme);
    return g_test_run();
}
