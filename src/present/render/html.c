#include "present/render/html.h"

#include "config.h"
#include "page_resources.h"
#include "present/facts.h"
#include "present/tables/cells.h"

#include <cairo-svg.h>
#include <glib/gi18n.h>

#define CHART_WIDTH 920.0

/* Whatever a name may hold, the browser is to fetch nothing. */
#define CONTENT_POLICY                                                                             \
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"

enum {
    FEWEST_ROWS = 300, /* A page scrolls, so it is spared the limits of paper. */
    LONGEST_TEXT = 1000,
    MOST_BARS = 20000,
};

static void add_text(GString *page, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *escaped = g_markup_escape_text(valid, -1);
    g_string_append(page, escaped);
}

static void add_element(GString *page, const char *tag, const char *attributes, const char *text)
{
    g_string_append_printf(page, "<%s%s>", tag, attributes);
    add_text(page, text);
    g_string_append_printf(page, "</%s>", tag);
}

/* With a point, in any locale. */
static void add_number(GString *page, const char *before, double number, const char *after)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", number);
    g_string_append_printf(page, "%s%s%s", before, text, after);
}

static void add_colour(GString *page, const char *property, Colour colour)
{
    g_string_append_printf(page, "%s:#%02x%02x%02x;", property, (int)lround(255 * colour.red),
                           (int)lround(255 * colour.green), (int)lround(255 * colour.blue));
}

static void add_resource(GString *page, const char *tag, const char *name)
{
    static gsize is_registered;
    if (g_once_init_enter(&is_registered)) {
        page_register_resource();
        g_once_init_leave(&is_registered, TRUE);
    }

    g_autofree char *path = g_strconcat("/org/vprof/page/", name, NULL);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(path, 0, NULL);
    g_string_append_printf(page, "<%s>\n%s</%s>\n", tag,
                           (const char *)g_bytes_get_data(bytes, NULL), tag);
}

static void add_bullet(GString *page, const Block *block)
{
    g_string_append(page, "<div class=\"bullet\">");
    add_element(page, "p", "", block->text);
    if (block->advice != NULL)
        add_element(page, "p", " class=\"advice\"", block->advice);
    g_string_append(page, "</div>");
}

static void add_facts(GString *page, const GArray *facts)
{
    g_string_append(page, "<dl>");
    for (guint i = 0; i < facts->len; i++) {
        add_element(page, "dt", "", g_array_index(facts, Fact, i).label);
        add_element(page, "dd", "", g_array_index(facts, Fact, i).value);
    }
    g_string_append(page, "</dl>");
}

static cairo_status_t append_svg(void *svg, const unsigned char *data, unsigned length)
{
    g_byte_array_append(svg, data, length);
    return CAIRO_STATUS_SUCCESS;
}

/* As an image, since the ids that cairo gives to glyphs would clash between inline pictures. */
static void add_picture(GString *page, const Block *block, const char *description)
{
    g_autoptr(GByteArray) svg = g_byte_array_new();
    cairo_surface_t *surface =
        cairo_svg_surface_create_for_stream(append_svg, svg, CHART_WIDTH, block->chart_height);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    cairo_t *cr = cairo_create(surface);

    Canvas canvas;
    canvas_init_for_export(&canvas, cr);
    block->chart->has_pointer = FALSE;
    chart_draw(block->chart, &canvas, CHART_WIDTH, block->chart_height);
    canvas_clear(&canvas);
    cairo_destroy(cr);
    cairo_surface_finish(surface);
    cairo_surface_destroy(surface);

    g_autofree char *encoded = g_base64_encode(svg->data, svg->len);
    g_string_append(page, "<img alt=\"");
    add_text(page, description);
    g_string_append_printf(page, "\" src=\"data:image/svg+xml;base64,%s\">", encoded);
}

static void add_bar(GString *page, const Query *query, const ChartBar *bar)
{
    g_autofree char *name =
        text_shorten(code_function(query->code, bar->function)->name, LONGEST_TEXT);
    g_autofree char *cost = query_describe_cost(query, bar->cost);

    g_string_append_printf(page, "<button data-depth=\"%u\"", bar->depth);
    add_number(page, " data-from=\"", bar->from, "\"");
    add_number(page, " data-to=\"", bar->to, "\" data-cost=\"");
    add_text(page, cost);
    g_string_append(page, "\" style=\"");
    add_colour(page, "background", bar->colour);
    add_colour(page, "color", colour_for_text_on(bar->colour));
    g_string_append(page, "\">");
    add_text(page, name);
    g_string_append(page, "</button>\n");
}

static void add_flame_graph(GString *page, Chart *chart)
{
    g_autoptr(GArray) bars = chart->kind->list_bars(chart);

    add_element(page, "p", " class=\"note\"",
                _("Click a routine to zoom in on it, and one below it to zoom out."));
    g_string_append(page, "<div class=\"flame\">");
    add_element(page, "button", " data-depth=\"-1\" data-from=\"0\" data-to=\"1\"", _("Whole run"));
    for (guint i = 0; i < MIN(bars->len, MOST_BARS); i++)
        add_bar(page, chart->query, &g_array_index(bars, ChartBar, i));
    g_string_append(page, "</div>");
}

static const char *class_of(const Column *column)
{
    if (column->kind == CELL_CODE)
        return "code";
    return column_is_text(column) ? "text" : "number";
}

static void add_marks(GString *page, const Table *table, ItemId item)
{
    g_string_append_printf(page, "<i style=\"margin-left:%uem;",
                           MIN(table_depth(table, item), CELL_DEEPEST_INDENT));
    if (table_has_colours(table))
        add_colour(page, "background", theme_series(&theme_light, table_colour(table, item)));
    else
        g_string_append(page, "width:0;margin-right:0");
    g_string_append(page, "\"></i>");
}

static void add_cell(GString *page, const Table *table, const Column *column, ItemId item)
{
    g_autofree char *text = cell_format(table, column, item, LONGEST_TEXT);
    double number = column->cell(table, item).number;
    gboolean has_number = !column_is_text(column) && isfinite(number);

    g_string_append_printf(page, "<td class=\"%s\"", class_of(column));
    if (has_number)
        add_number(page, " data-value=\"", number, "\"");
    g_string_append_c(page, '>');

    if (column->flags & COLUMN_NAMES_ROW)
        add_marks(page, table, item);
    add_text(page, text);
    if (has_number && (column->flags & COLUMN_HAS_BAR)) {
        g_string_append(page, "<span class=\"bar\"><span style=\"");
        add_colour(page, "background", theme_series(&theme_light, table_colour(table, item)));
        add_number(page, "width:", round(100 * CLAMP(number, 0, 1)), "%\"></span></span>");
    }
    g_string_append(page, "</td>");
}

static void add_row(GString *page, const Table *table, ItemId item)
{
    g_string_append(page, "<tr");
    if (table->kind->heat != NULL) {
        g_string_append(page, " style=\"");
        add_colour(page, "background", theme_heat(&theme_light, table->kind->heat(table, item)));
        g_string_append_c(page, '"');
    }
    g_string_append_c(page, '>');

    for (guint i = 0; i < table->columns->len; i++)
        add_cell(page, table, table_column(table, i), item);
    g_string_append(page, "</tr>\n");
}

/* A tree and a listing mean nothing in another order. */
static gboolean is_sortable(const Table *table)
{
    return table->kind->branch == NULL && table->kind->heat == NULL;
}

static void add_table(GString *page, Block block)
{
    const Table *table = block.table;
    block.row_limit = MAX(block.row_limit, FEWEST_ROWS);

    g_string_append(page, is_sortable(table)
                              ? "<div class=\"rows short\"><table class=\"sortable\">"
                              : "<div class=\"rows\"><table>");
    g_string_append(page, "<thead><tr>");
    for (guint i = 0; i < table->columns->len; i++) {
        g_string_append_printf(page, "<th class=\"%s\">", class_of(table_column(table, i)));
        add_element(page, is_sortable(table) ? "button" : "span", "",
                    _(table_column(table, i)->title));
        g_string_append(page, "</th>");
    }
    g_string_append(page, "</tr></thead><tbody>\n");
    for (guint row = 0; row < block_row_count(&block); row++)
        add_row(page, table, table_item(table, row));
    g_string_append(page, "</tbody></table></div>");

    g_autofree char *hidden = block_describe_hidden_rows(&block);
    if (hidden != NULL)
        add_element(page, "p", " class=\"note\"", hidden);
}

static void add_block(GString *page, const Document *document, guint index, const char *section)
{
    const Block *block = document_block(document, index);
    g_autofree char *anchor = g_strdup_printf(" id=\"section-%u\"", index);

    switch (block->kind) {
    case BLOCK_SECTION:
        add_element(page, "h2", anchor, block->text);
        break;
    case BLOCK_HEADING:
        add_element(page, "h3", "", block->text);
        break;
    case BLOCK_NOTE:
        add_element(page, "p", " class=\"note\"", block->text);
        break;
    case BLOCK_BULLET:
        add_bullet(page, block);
        break;
    case BLOCK_FACTS:
        add_facts(page, block->facts);
        break;
    case BLOCK_CHART:
        if (block->chart->kind->list_bars != NULL)
            add_flame_graph(page, block->chart);
        else
            add_picture(page, block, section);
        break;
    case BLOCK_TABLE:
        add_table(page, *block);
        break;
    }
    g_string_append_c(page, '\n');
}

static void add_contents(GString *page, const Document *document)
{
    g_string_append(page, "<nav>");
    for (guint i = 0; i < document->blocks->len; i++) {
        g_autofree char *link = g_strdup_printf(" href=\"#section-%u\"", i);
        if (document_block(document, i)->kind == BLOCK_SECTION)
            add_element(page, "a", link, document_block(document, i)->text);
    }
    g_string_append(page, "</nav>\n");
}

void html_render(const Document *document, GString *page)
{
    g_string_append(page,
                    "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"" CONTENT_POLICY "\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width\">\n"
                    "<meta name=\"generator\" content=\"VProf " VPROF_VERSION "\">\n");
    add_element(page, "title", "", document->title);
    add_resource(page, "style", "page.css");
    g_string_append(page, "</head>\n<body>\n");
    add_element(page, "h1", "", document->title);
    add_contents(page, document);

    const char *section = document->title;
    for (guint i = 0; i < document->blocks->len; i++) {
        if (document_block(document, i)->kind == BLOCK_SECTION)
            section = document_block(document, i)->text;
        add_block(page, document, i, section);
    }

    add_resource(page, "script", "page.js");
    g_string_append(page, "</body>\n</html>\n");
}
