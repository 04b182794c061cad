#include "apps/command/brief_help.h"

#include <glib/gi18n.h>

enum {
    NAME_COLUMN_WIDTH = 20,
};

/* GLib's own line, in a narrower column. Nothing for an option that this program lacks. */
static void print_option(const char *full_help, const char *name)
{
    g_autofree char *pattern = g_strdup_printf("^  ((?:-., )?--%s(?:=\\S+)?) +(.*)", name);
    g_autoptr(GRegex) line = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(line, full_help, 0, &match))
        return;

    g_autofree char *spelling = g_match_info_fetch(match, 1);
    g_autofree char *meaning = g_match_info_fetch(match, 2);
    g_print("  %-*s %s\n", NAME_COLUMN_WIDTH, spelling, meaning);
}

gboolean brief_help_answer(GOptionContext *context, char **arguments,
                           const char *const *common_options)
{
    if (g_strcmp0(arguments[1], "--help") != 0 && g_strcmp0(arguments[1], "-h") != 0)
        return FALSE;

    /* Its first paragraph is the usage. */
    g_autofree char *full_help = g_option_context_get_help(context, FALSE, NULL);
    g_auto(GStrv) paragraphs = g_strsplit(full_help, "\n\n", 2);
    g_print("%s\n\n%s\n\n", g_option_context_get_summary(context), paragraphs[0]);

    for (const char *const *name = common_options; *name != NULL; name++)
        print_option(full_help, *name);

    g_print("\n");
    g_print(_("'%s --help-all' lists every option, and 'man %s' explains them.\n"), g_get_prgname(),
            g_get_prgname());
    return TRUE;
}
