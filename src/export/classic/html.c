#include "export/classic/html.h"

#include "features/registry.h"
#include "features/summary/summary.h"
#include "model/draft.h"
#include "model/error.h"
#include "present/warnings.h"
#include "query/job_account.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <math.h>

#define INDEX_PAGE "index.html"
#define LEGEND_PAGE "counterdescription.html"

enum {
    LONGEST_PAGE_STEM = 200, /* In bytes; a file name has at most 255. */
    LONGEST_SHOWN_NAME = 200,
    ROWS_IN_INDEX = 10,
};

static const char *const summary_pages[] = {"filesummary.html", "funcsummary.html",
                                            "linesummary.html"};

static const char style[] =
    ":root { color-scheme: light dark }\n"
    "body { font: 15px/1.45 system-ui, sans-serif; margin: 1.5em 2em }\n"
    "h1 { font-size: 1.4em; overflow-wrap: anywhere } h2 { font-size: 1.1em; margin-top: 1.5em }\n"
    "nav a { margin-right: 1.2em } a { text-decoration: none } a:hover { text-decoration: "
    "underline }\n"
    "table { border-collapse: collapse } td, th { padding: 0.1em 0.6em; vertical-align: top }\n"
    "th { text-align: left } thead th { position: sticky; top: 0; background: Canvas }\n"
    ".number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }\n"
    "td.cost { min-width: 4em; background: linear-gradient(to right, #ff780066 var(--share, 0%), "
    "transparent 0) }\n"
    ".source td { font: 13px/1.3 monospace; padding: 0 0.6em } .source a { color: GrayText }\n"
    ".code { white-space: pre; tab-size: 8 } tr.hot { background: #ff780018 }\n"
    "tr:target { outline: 2px solid #3584e4 } tr { scroll-margin-top: 8em }\n"
    ".problem { padding: 0.5em 0.8em; background: #f5c21140 }\n";

typedef struct {
    const Classic *classic;
    const char *folder;
    GHashTable *source_pages; /* File names, by recorded path. */
    GString *page;
} Pages;

/* Every argument is escaped. */
G_GNUC_PRINTF(2, 3) static void add(Pages *pages, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(pages->page, markup);
}

static void begin_page(Pages *pages, const char *title)
{
    g_string_assign(pages->page, "<!DOCTYPE html>\n");
    /* Translators: the code of your language, as in HTML's lang attribute. */
    add(pages, "<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n", C_("language", "en"));
    add(pages, "<title>%s</title>\n", title);
    g_string_append_printf(pages->page, "<style>\n%s</style>\n</head>\n<body>\n", style);

    add(pages, "<nav><a href=\"%s\">%s</a> <a href=\"%s\">%s</a>", INDEX_PAGE, _("Overview"),
        LEGEND_PAGE, _("Columns"));
    for (Grouping grouping = 0; grouping <= GROUP_BY_LINE; grouping++)
        add(pages, " <a href=\"%s\">%s</a>", summary_pages[grouping],
            _(classic_summary_title(grouping)));
    add(pages, "</nav>\n<h1>%s</h1>\n", title);
}

static gboolean end_page(Pages *pages, const char *name, const GPtrArray *originals, GError **error)
{
    g_autofree char *path = g_build_filename(pages->folder, name, NULL);
    g_string_append(pages->page, "</body>\n</html>\n");
    return draft_save(path, DRAFT_OWN_FILE, originals, pages->page->str, pages->page->len, error);
}

static void add_column_titles(Pages *pages)
{
    const Classic *classic = pages->classic;

    for (guint i = 0; i < classic->columns->shown->len; i++) {
        const CostColumn *column = columns_shown(classic->columns, i);
        g_autofree char *origin = classic_column_origin(classic, column);
        add(pages, "<th class=\"number\">%s<br>%s</th>", column->metric->name, origin);
    }
}

/* `costs` may be NULL. */
static void add_cells(Pages *pages, const Cost *costs)
{
    for (guint i = 0; i < pages->classic->columns->shown->len; i++) {
        if (costs == NULL || costs[i].hits == 0) {
            add(pages, "<td></td>");
            continue;
        }
        g_autofree char *cell = classic_cell(pages->classic, i, costs[i]);
        add(pages, "<td class=\"number cost\" style=\"--share: %ld%%\">%s</td>",
            lround(100 * classic_share(pages->classic, i, costs[i])), cell);
    }
}

static void add_row_name(Pages *pages, Grouping grouping, const ColumnRow *row)
{
    const Function *function = code_function(pages->classic->query->code, row->site.function);
    gboolean is_function = grouping == GROUP_BY_FUNCTION && function->file != NULL;
    const char *page =
        g_hash_table_lookup(pages->source_pages, is_function ? function->file : row->site.file);
    g_autofree char *name = classic_row_name(pages->classic, grouping, row);
    g_autofree char *shown = text_shorten(name, LONGEST_SHOWN_NAME);

    if (page == NULL) {
        add(pages, "<td>%s</td>", shown);
        return;
    }

    g_autofree char *address = g_uri_escape_string(page, NULL, FALSE);
    guint line = is_function ? function->line : row->site.line;
    if (grouping == GROUP_BY_FILE || line == 0)
        add(pages, "<td><a href=\"%s\">%s</a></td>", address, shown);
    else
        add(pages, "<td><a href=\"%s#%u\">%s</a></td>", address, line, shown);
}

static void add_summary(Pages *pages, Grouping grouping, guint row_limit)
{
    static const char *const nouns[] = {N_("File"), N_("Function"), N_("Line")};
    g_autoptr(GPtrArray) rows = classic_summary_rows(pages->classic, grouping);

    add(pages, "<table>\n<thead><tr>");
    add_column_titles(pages);
    add(pages, "<th>%s</th></tr></thead>\n", _(nouns[grouping]));
    for (guint i = 0; i < MIN(rows->len, row_limit); i++) {
        add(pages, "<tr>");
        add_cells(pages, ((const ColumnRow *)rows->pdata[i])->costs);
        add_row_name(pages, grouping, rows->pdata[i]);
        add(pages, "</tr>\n");
    }
    add(pages, "</table>\n");
}

static gboolean write_index(Pages *pages, GError **error)
{
    const Query *query = pages->classic->query;
    g_autofree char *title = g_strdup_printf(_("Profile of %s"), query_run_name(query));
    g_autoptr(GArray) facts = facts_of_run(query);
    g_autoptr(GPtrArray) warnings = warnings_digest(query->profile);

    begin_page(pages, title);
    add(pages, "<table>\n");
    for (guint i = 0; i < facts->len; i++)
        add(pages, "<tr><th>%s</th><td>%s</td></tr>\n", g_array_index(facts, Fact, i).label,
            g_array_index(facts, Fact, i).value);
    add(pages, "</table>\n");

    for (guint i = 0; i < warnings->len; i++)
        add(pages, "<p class=\"problem\">%s</p>\n", (char *)warnings->pdata[i]);
    for (guint i = 0; i < MIN(query_findings(query)->len, ROWS_IN_INDEX); i++) {
        const Finding *finding = finding_at(query_findings(query), i);
        add(pages, "<p>%s</p>\n", finding->text);
        if (finding->advice != NULL)
            add(pages, "<p>&rarr; %s</p>\n", finding->advice);
    }

    add(pages, "<h2>%s</h2>\n", _("Hottest functions"));
    add_summary(pages, GROUP_BY_FUNCTION, ROWS_IN_INDEX);
    add(pages, "<h2>%s</h2>\n", _("Hottest lines"));
    add_summary(pages, GROUP_BY_LINE, ROWS_IN_INDEX);
    return end_page(pages, INDEX_PAGE, NULL, error);
}

static gboolean write_legend(Pages *pages, GError **error)
{
    g_autoptr(GPtrArray) lines = classic_legend(pages->classic);

    begin_page(pages, _(CLASSIC_LEGEND_TITLE));
    add(pages, "<ul>\n");
    for (guint i = 0; i < lines->len; i++)
        add(pages, "<li>%s</li>\n", (char *)lines->pdata[i]);
    add(pages, "</ul>\n");
    return end_page(pages, LEGEND_PAGE, NULL, error);
}

static gboolean write_listing(Pages *pages, const Listing *listing, GError **error)
{
    begin_page(pages, listing->path);
    if (listing->source->problem != NULL)
        add(pages, "<p class=\"problem\">%s</p>\n", listing->source->problem);

    add(pages, "<table class=\"source\">\n<thead><tr><th></th>");
    add_column_titles(pages);
    add(pages, "<th></th></tr></thead>\n");

    for (guint line = 1; line <= listing->last_line; line++) {
        const Cost *costs = listing_costs(listing, line);
        const char *text = source_file_line(listing->source, line);
        if (costs == NULL && text == NULL)
            continue;

        add(pages, costs != NULL ? "<tr id=\"%u\" class=\"hot\">" : "<tr id=\"%u\">", line);
        add(pages, "<td class=\"number\"><a href=\"#%u\">%u</a></td>", line, line);
        add_cells(pages, costs);
        add(pages, "<td class=\"code\">%s</td></tr>\n", text != NULL ? text : "");
    }
    add(pages, "</table>\n");

    g_autoptr(GPtrArray) originals = g_ptr_array_new_with_free_func(g_free);
    sources_list_originals(pages->classic->query->profile->sources, listing->source, originals);
    return end_page(pages, g_hash_table_lookup(pages->source_pages, listing->path), originals,
                    error);
}

/* a/b_c.c and a_b/c.c must not share a page, on any file system. */
static char *name_source_page(GHashTable *taken, const char *path)
{
    gsize length = strlen(path);
    if (length > LONGEST_PAGE_STEM)
        path = g_utf8_find_next_char(path + length - LONGEST_PAGE_STEM, NULL);
    g_autofree char *stem = g_strdelimit(g_strdup(path), "/", '_');

    for (guint number = 1;; number++) {
        g_autofree char *name = number == 1 ? g_strconcat(stem, ".html", NULL)
                                            : g_strdup_printf("%s-%u.html", stem, number);
        if (g_hash_table_add(taken, g_utf8_casefold(name, -1)))
            return g_steal_pointer(&name);
    }
}

static GHashTable *name_source_pages(const Classic *classic)
{
    GHashTable *names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    g_hash_table_add(taken, g_strdup(INDEX_PAGE));
    g_hash_table_add(taken, g_strdup(LEGEND_PAGE));
    for (gsize i = 0; i < G_N_ELEMENTS(summary_pages); i++)
        g_hash_table_add(taken, g_strdup(summary_pages[i]));

    for (guint i = 0; i < classic->listings->len; i++) {
        const char *path = classic_listing(classic, i)->path;
        g_hash_table_insert(names, (gpointer)path, name_source_page(taken, path));
    }
    return names;
}

gboolean classic_html_write(const Classic *classic, const char *folder, GError **error)
{
    if (g_mkdir(folder, 0777) != 0)
        return vprof_fail(error, VPROF_ERROR_OUTPUT, "%s: %s", folder,
                          errno == EEXIST ? _("it exists already; -H takes a new folder")
                                          : g_strerror(errno));

    g_autoptr(GHashTable) source_pages = name_source_pages(classic);
    g_autoptr(GString) page = g_string_new(NULL);
    Pages pages = {classic, folder, source_pages, page};
    gboolean is_written = write_index(&pages, error) && write_legend(&pages, error);

    for (Grouping grouping = 0; is_written && grouping <= GROUP_BY_LINE; grouping++) {
        begin_page(&pages, _(classic_summary_title(grouping)));
        add_summary(&pages, grouping, G_MAXUINT);
        is_written = end_page(&pages, summary_pages[grouping], NULL, error);
    }
    for (guint i = 0; is_written && i < classic->listings->len; i++)
        is_written = write_listing(&pages, classic_listing(classic, i), error);
    return is_written;
}
