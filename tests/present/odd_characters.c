/* Controls and noncharacters in a user's text reach no terminal, and break no export. */

#include "format/escape.h"
#include "model/text.h"
#include "support/json_report.h"

/* ESC, BEL, DEL, CSI, NEL, a line separator, four direction controls, four noncharacters, and a
 * byte that is not UTF-8. */
/* NOLINTBEGIN(misc-misleading-bidirectional): they are written as escapes. */
static const char *const odd_characters[] = {
    "\033",         "\007",         "\177",         "\302\233",         "\302\205",
    "\342\200\250", "\342\200\256", "\342\201\246", "\342\200\217",     "\330\234",
    "\357\277\277", "\357\277\276", "\357\267\220", "\364\217\277\277", "\233",
    NULL,
};
/* NOLINTEND(misc-misleading-bidirectional) */

/* Commands get them all as $ODD. */
static void export_odd_text(void)
{
    g_autofree char *text = g_strjoinv("x", (char **)odd_characters);
    g_setenv("ODD", text, TRUE);
}

static void assert_is_clean(const char *text)
{
    g_assert_true(g_utf8_validate(text, -1, NULL));
    for (const char *const *odd = odd_characters; *odd != NULL; odd++) {
        if (g_utf8_validate(*odd, -1, NULL))
            g_assert_null(strstr(text, *odd));
    }
}

static void assert_prints_clean(const char *command, int status, const char *expected)
{
    g_autoptr(Outcome) outcome = shell("{ %s; } 2>&1", command);
    assert_contains(outcome->output, expected);
    assert_is_clean(outcome->output);
    g_assert_cmpint(outcome->status, ==, status);
}

static void test_what_is_replaced_and_what_stays(void)
{
    static const char *const cases[][2] = {
        {"a\033[2J\tb\177", "a [2J b "},
        {"a\302\233b", "a" TEXT_REPLACEMENT_CHARACTER "b"},
        {"a\357\277\277", "a" TEXT_REPLACEMENT_CHARACTER},
        {"\360\237\277\276", TEXT_REPLACEMENT_CHARACTER},
        {"größe_Δt_解_שלום_😀", "größe_Δt_解_שלום_😀"},
        {"می\342\200\214رود", "می\342\200\214رود"}, /* Persian needs its non-joiner. */
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = text_make_printable(cases[i][0]);
        g_assert_cmpstr(text, ==, cases[i][1]);
    }
}

static void assert_collector_agrees(const char *bytes)
{
    char storage[32];
    Buffer escaped = BUFFER_OVER(storage);
    escape_add(&escaped, bytes, strlen(bytes), "");

    g_autofree char *printable = text_make_printable(bytes);
    g_assert_cmpint(strcmp(buffer_as_text(&escaped), bytes) == 0, ==,
                    strcmp(printable, bytes) == 0);
}

static void test_collector_escapes_the_same_characters(void)
{
    static const char *const malformed[] = {"\200", "\303", "\303a", "\300\257", "\377\200"};
    for (gsize i = 0; i < G_N_ELEMENTS(malformed); i++)
        assert_collector_agrees(malformed[i]);

    /* Past the second plane, only the ends of each plane are special. */
    for (gunichar character = 1; character <= 0x110000; character++) {
        char bytes[8] = "";
        g_unichar_to_utf8(character, bytes);
        if (character < 0x20000 || (character + 4) % 0x10000 < 8)
            assert_collector_agrees(bytes);
    }
}

static void check_exports(const char *run)
{
    static const char *const formats[] = {"text",      "json", "csv",    "folded",
                                          "callgrind", "dot",  "chrome", "sddf"};

    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autoptr(Outcome) outcome = shell("cprof --format %s %s", formats[i], run);
        assert_is_clean(outcome->output);
        assert_is_clean(outcome->errors);

        /* These two need times. */
        if (!g_strv_contains((const char *[]){"chrome", "sddf", NULL}, formats[i]))
            g_assert_cmpint(outcome->status, ==, 0);
    }
    shell_ok("cprof --export out.pdf %s && for kind in png svg; do"
             " cprof --view flame --export out.$kind %s && test -s out.$kind || exit; done",
             run, run);
}

static void test_names_of_routines(void)
{
    shell_ok("printf 'main;a%%sz 5\\nmain;b 3\\n' \"$ODD\" > \"stacks$ODD\"");
    check_exports("stacks*");
    assert_prints_clean("cprof --view tree --exclude \"$ODD\" --export out.pdf stacks* && echo ok",
                        0, "ok");

    g_autoptr(Report) report = report_of("stacks*");
    g_assert_true(g_str_has_suffix(row_text(report_row(report, "functions", 0), "name"), "z"));
    assert_near(row_number(report_row(report, "functions", 0), "self"), 5, 0);
}

static void test_names_in_a_trace(void)
{
    shell_ok("LC_ALL=C sed \"s/\\(\\[[0-9]*\\] *{ *\\\"[^\\\"]\\)/\\1$ODD/g\""
             " \"$VPROF_SOURCE\"/tests/fuzz/seeds/own.sddf > trace && grep -qaF \"$ODD\" trace");
    assert_prints_clean("cprof --format sddf trace", 0, TEXT_REPLACEMENT_CHARACTER);
    assert_prints_clean("cprof --format chrome trace", 0, TEXT_REPLACEMENT_CHARACTER);
    shell_ok("cprof --export out.pdf trace");
}

static void test_paths_command_lines_and_sources(void)
{
    shell_ok("{ printf '/* %%s */ ' \"$ODD\"; LC_ALL=C sed \"s/The hot line/& $ODD/\""
             " \"$VPROF_SOURCE\"/tests/programs/shares.c; } > \"source$ODD.c\" &&"
             " gcc -O2 -g -w -I \"$VPROF_SOURCE\"/tests/programs -o \"program$ODD\" source*.c");
    assert_prints_clean("vmon --io -o \"run$ODD\" ./program* 0.1 \"$ODD\" > \"output$ODD\"", 0,
                        "recorded");

    check_exports("run*");
    assert_prints_clean("cprof --format chrome run*", 0, "program");
    assert_prints_clean("cat run*/procmon_*", 0, "\\302\\233");
    assert_prints_clean("cprof -e run*", 0, "The hot line");
    assert_prints_clean("cprof --view source run*", 0, "The hot line");
    assert_prints_clean("cprof -e -H pages run* && ls pages && cat pages/*", 0, "The hot line");
}

static void test_messages(void)
{
    assert_prints_clean("cprof \"$ODD\"", 1, "No such file");
    assert_prints_clean("cprof \"--$ODD\"", 2, "--help");
    assert_prints_clean("cprof --view \"$ODD\" run", 2, "--help");
    assert_prints_clean("vmon -o run \"./$ODD\"", 127, "vmon: ");
    assert_prints_clean("PROCMON_TIME=$ODD LD_PRELOAD=\"$VPROF_BUILD\"/src/collect/libprocmon.so"
                        " /bin/true",
                        0, "PROCMON_TIME=\\033x\\007");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    export_odd_text();
    test_add("/odd-characters/replaced", test_what_is_replaced_and_what_stays);
    test_add("/odd-characters/collector", test_collector_escapes_the_same_characters);
    test_add("/odd-characters/routines", test_names_of_routines);
    test_add("/odd-characters/trace", test_names_in_a_trace);
    test_add("/odd-characters/recording", test_paths_command_lines_and_sources);
    test_add("/odd-characters/messages", test_messages);
    return g_test_run();
}
