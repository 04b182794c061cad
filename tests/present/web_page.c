/* --export FILE.html, in a real browser. */

#include "support/harness.h"

#define MARKUP_NAME "<img src=x onerror=document.title=1></script>\"&amp"

/* The browser resolves no name, so it cannot reach a network either. */
#define BROWSER                                                                                    \
    "chromium --headless --no-sandbox --disable-gpu --user-data-dir=profile --no-first-run"        \
    " --disable-background-networking --disable-component-update --no-proxy-server"                \
    " --host-resolver-rules='MAP * ~NOTFOUND' --window-size=1200,900"

/* Runs the body of a function in page.html, and gives what it returns. */
static char *evaluate(const char *body)
{
    g_autofree char *script = g_strdup_printf(
        "<script>const named = (selector, name) =>"
        " [...document.querySelectorAll(selector)].find((e) => e.textContent === name);\n"
        "const answer = (() => { %s })();\n"
        "document.body.textContent = 'ANSWER ' + encodeURIComponent(answer) + ' ';</script>\n",
        body);
    write_file("script", script);

    g_autofree char *answer = shell_output(
        "cat page.html script > probe.html && HOME=$PWD " BROWSER
        " --dump-dom \"file://$PWD/probe.html\" 2> /dev/null | grep -oP 'ANSWER \\K[^ ]*'");
    return g_uri_unescape_string(g_strchomp(answer), NULL);
}

static void export_stacks(void)
{
    write_file("stacks", "main;solve;relax 600\nmain;solve;dot 90\nmain;solve 10\n"
                         "main;" MARKUP_NAME " 300\n");
    shell_ok("cprof --export page.html stacks");
}

static void test_tables_sort_by_value(void)
{
    export_stacks();
    g_autofree char *orders = evaluate("const table = document.querySelector('table.sortable');"
                                       "const order = () => [...table.tBodies[0].rows].map((r) => "
                                       "r.cells[0].textContent[0]).join('');"
                                       "const before = order();"
                                       "named('th button', 'Total').click(); const down = order();"
                                       "named('th button', 'Total').click(); const up = order();"
                                       "named('th button', 'Routine').click();"
                                       "return [before, down, up, order()].join(' ');");
    g_assert_cmpstr(orders, ==, "r<dsm msr<d d<rsm <dmrs");
}

static void test_flame_graph_zooms(void)
{
    export_stacks();
    g_autofree char *widths =
        evaluate("const flame = document.querySelector('.flame');"
                 "const width = (name) =>"
                 " Math.round(100 * named('.flame button', name).offsetWidth / flame.offsetWidth);"
                 "const widths = () => ['main', 'solve', 'relax', 'dot'].map(width).join(',');"
                 "const whole = widths();"
                 "named('.flame button', 'solve').click(); const solve = widths();"
                 "named('.flame button', 'relax').click(); const relax = widths();"
                 "named('.flame button', 'Whole run').click();"
                 "return [whole, solve, relax, widths()].join(' ');");
    g_assert_cmpstr(widths, ==, "100,70,60,9 100,100,86,13 100,100,100,0 100,70,60,9");
}

static void test_names_stay_text_and_nothing_is_loaded(void)
{
    export_stacks();
    g_autofree char *seen =
        evaluate("const addresses = [...document.querySelectorAll('[src], [href]')]"
                 " .map((e) => e.getAttribute('src') ?? e.getAttribute('href'));"
                 "return [document.title, addresses.filter((a) => !/^(#|data:)/.test(a)).length,"
                 " document.querySelector('table.sortable').tBodies[0].rows[1].cells[0]."
                 "textContent].join('|');");
    g_assert_true(g_str_has_prefix(seen, "Profile"));
    g_assert_true(g_str_has_suffix(seen, "|0|" MARKUP_NAME));
    shell_ok("! grep -E 'https?:|url\\(|@import' page.html");
}

static void test_hot_source_and_charts_in_a_locale_with_commas(void)
{
    shell_ok("mkdir locales && localedef -i de_DE -f UTF-8 locales/de_DE.UTF-8 &&"
             " vmon -o run shares 0.3 &&"
             " LOCPATH=$PWD/locales LANGUAGE=en LC_ALL=de_DE.UTF-8 cprof --export page.html run");
    shell_ok(
        "grep 'class=\"code\">.*The hot line' page.html && grep -E '[0-9],[0-9] ?%%' page.html &&"
        " ! grep -E 'data-(value|from|to)=\"[0-9]*,' page.html &&"
        " grep -m 1 -oP '(?<=base64,)[^\"]*' page.html | base64 -d | xmllint --noout -");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/web-page/sorting", test_tables_sort_by_value);
    test_add("/web-page/flame", test_flame_graph_zooms);
    test_add("/web-page/names", test_names_stay_text_and_nothing_is_loaded);
    test_add("/web-page/source", test_hot_source_and_charts_in_a_locale_with_commas);
    return g_test_run();
}
