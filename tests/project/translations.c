/* People get their own language, and scripts the same bytes in every locale. */

#include "config.h"
#include "support/harness.h"

#define DATA "\"$VPROF_SOURCE\"/tests/data/"
#define SEEDS "\"$VPROF_SOURCE\"/tests/fuzz/seeds/"

/* Few machines have these locales installed, so each test compiles what it needs. */
#define IN_LOCALE "env -u LANGUAGE LOCPATH=\"$PWD/locales\" LC_ALL="
#define IN_GERMAN IN_LOCALE "de_DE.UTF-8 "
#define IN_SPANISH IN_LOCALE "es_ES.UTF-8 "

static void make_locale(const char *name)
{
    shell_ok("mkdir -p locales && localedef -i %s -f UTF-8 locales/%s.UTF-8", name, name);
}

static void test_catalogues_are_valid_and_listed(void)
{
    shell_ok("for file in \"$VPROF_SOURCE\"/po/*.po; do"
             "    msgfmt --check --output-file checked.mo \"$file\" || exit; "
             "done");

    g_autofree char *present = shell_output("basename -s .po \"$VPROF_SOURCE\"/po/*.po | sort");
    g_autofree char *listed = shell_output("grep -v '^#' \"$VPROF_SOURCE\"/po/LINGUAS | sort");
    g_assert_cmpstr(listed, ==, present);
}

static void test_german(void)
{
    make_locale("de_DE");
    write_file("stacks.txt", "main;solve 3000\nmain;setup 1000\n");

    g_autofree char *report = shell_output(IN_GERMAN "cprof stacks.txt");
    assert_contains(report, "Teuerste Routinen");
    assert_contains(report, "75,0\u00a0%");
    assert_contains(report, "3.000");

    g_autofree char *help = shell_output(IN_GERMAN "cprof --help");
    assert_contains(help, "Diese Ansicht anzeigen, mehrere oder alle (all)");

    g_autoptr(Outcome) refusal = shell(IN_GERMAN "cprof --format xml stacks.txt");
    assert_contains(refusal->errors, "es gibt kein Format „xml“");

    g_autofree char *page =
        shell_output(IN_GERMAN "cprof -H pages stacks.txt && cat pages/index.html");
    assert_contains(page, "<html lang=\"de\">");
    assert_contains(page, "Teuerste Funktionen");

    write_file("one.txt", "main 1\nmain;solve 2\nmain;setup 3\nbad\n");
    write_file("two.txt", "main 1\nmain;solve 2\nmain;setup 3\nbad\nworse\n");
    g_autofree char *warnings = shell_output(IN_GERMAN "cprof one.txt two.txt 2>&1");
    assert_contains(warnings, "1 Zeile wurde");
    assert_contains(warnings, "2 Zeilen wurden");
}

static void test_spanish(void)
{
    make_locale("es_ES");
    write_file("stacks.txt", "main;solve 3000\nmain;setup 1000\n");

    g_autofree char *report = shell_output(IN_SPANISH "cprof stacks.txt");
    assert_contains(report, "Rutinas");
    assert_contains(report, "75,0");
}

static void test_moved_installation(void)
{
    make_locale("de_DE");
    shell_ok("mkdir -p moved/prefix/bin && cp \"$(command -v cprof)\" moved/prefix/bin");
    g_autofree char *without = shell_output(IN_GERMAN "moved/prefix/bin/cprof --help");
    assert_contains(without, "Show this view");

    shell_ok("cd moved/prefix/bin && install -D \"$VPROF_BUILD\"/po/de/LC_MESSAGES/vprof.mo"
             "    " LOCALE_FOLDER_FROM_PROGRAMS "/de/LC_MESSAGES/vprof.mo");
    g_autofree char *with = shell_output(IN_GERMAN "moved/prefix/bin/cprof --help");
    assert_contains(with, "Diese Ansicht anzeigen");
}

static void assert_same_in_german(const char *arguments)
{
    g_autoptr(Outcome) plain = shell("cprof %s", arguments);
    g_autoptr(Outcome) german = shell(IN_GERMAN "cprof %s", arguments);

    g_test_message("cprof %s", arguments);
    g_assert_cmpint(plain->status, ==, 0);
    g_assert_cmpint(german->status, ==, 0);
    g_assert_cmpstr(plain->output, !=, "");
    g_assert_cmpstr(german->output, ==, plain->output);
}

static void test_scripts_get_the_same_bytes(void)
{
    static const struct {
        const char *inputs;
        const char *formats;
        const char *views; /* As CSV. */
    } runs[] = {
        {DATA "version-1", "json folded callgrind dot chrome",
         "routines hits tree graph memory job"},
        {DATA "version-1.1", "json folded callgrind dot chrome", "flow blocks regions"},
        {DATA "merged-1", "json folded callgrind dot", "routines ranks"},
        {DATA "version-1-messages", "json chrome sddf",
         "spacetime gantt utilization concurrency kiviat matrix traffic queues"},
        {"--baseline " DATA "names-1 " DATA "names-1", "json", "compare source"},
        {SEEDS "picl-old.trf", "json chrome sddf", "spacetime"},
        {SEEDS "xpvm.sddf", "json chrome sddf", "utilization"},
    };

    make_locale("de_DE");
    g_autofree char *proof = shell_output(IN_GERMAN "cprof --format text " DATA "version-1");
    assert_contains(proof, "Laufzeit");
    assert_same_in_german("-e " DATA "merged-1");

    for (gsize i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_auto(GStrv) formats = g_strsplit(runs[i].formats, " ", -1);
        for (char **format = formats; *format != NULL; format++) {
            g_autofree char *arguments = g_strdup_printf("--format %s %s", *format, runs[i].inputs);
            assert_same_in_german(arguments);
        }

        g_auto(GStrv) views = g_strsplit(runs[i].views, " ", -1);
        for (char **view = views; *view != NULL; view++) {
            g_autofree char *arguments =
                g_strdup_printf("--format csv --view %s %s", *view, runs[i].inputs);
            assert_same_in_german(arguments);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/translations/catalogues", test_catalogues_are_valid_and_listed);
    test_add("/translations/german", test_german);
    test_add("/translations/spanish", test_spanish);
    test_add("/translations/moved-installation", test_moved_installation);
    test_add("/translations/scripts", test_scripts_get_the_same_bytes);
    return g_test_run();
}
