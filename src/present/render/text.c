#include "present/render/text.h"

#include "model/abbreviation.h"
#include "present/facts.h"
#include "present/tables/cells.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    LONGEST_NAME = 72,
    LONGEST_CODE = 120,
    LONGEST_CELL = 32,
    COLUMN_GAP = 2,
    BAR_LENGTH = 12,
};

static guint display_width(const char *text)
{
    guint width = 0;
    for (const char *next = text; *next != '\0'; next = g_utf8_next_char(next)) {
        gunichar character = g_utf8_get_char(next);
        if (!g_unichar_iszerowidth(character))
            width += g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

static void add_padded(GString *output, const char *text, guint width, gboolean aligns_left)
{
    int padding = (int)(width - MIN(width, display_width(text)));
    g_string_append_printf(output, "%*s%s%*s", aligns_left ? 0 : padding, "", text,
                           aligns_left ? padding : 0, "");
}

static void end_line(GString *output)
{
    while (output->len > 0 && output->str[output->len - 1] == ' ')
        g_string_truncate(output, output->len - 1);
    g_string_append_c(output, '\n');
}

static void leave_blank_line(GString *output)
{
    if (output->len > 0 &&
        !g_str_has_suffix(output->str + output->len - MIN(output->len, 2), "\n\n"))
        g_string_append_c(output, '\n');
}

static void add_facts(GString *output, const GArray *facts)
{
    guint width = 0;
    for (guint i = 0; i < facts->len; i++)
        width = MAX(width, display_width(g_array_index(facts, Fact, i).label));

    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = &g_array_index(facts, Fact, i);
        g_string_append(output, "  ");
        add_padded(output, fact->label, width + COLUMN_GAP, TRUE);
        g_string_append(output, fact->value);
        end_line(output);
    }
}

static char *format_cell(const Table *table, const Column *column, ItemId item)
{
    gboolean names_row = column->flags & COLUMN_NAMES_ROW;
    guint longest = names_row ? LONGEST_NAME : LONGEST_CELL;
    g_autofree char *whole = cell_format(table, column, item, G_MAXUINT);
    g_autofree char *text = column->kind == CELL_CODE ? text_shorten(whole, LONGEST_CODE)
                                                      : abbreviate_to(whole, longest);

    if (names_row)
        return g_strdup_printf("%*s%s", 2 * (int)MIN(table_depth(table, item), CELL_DEEPEST_INDENT),
                               "", text);
    if (!(column->flags & COLUMN_HAS_BAR) || *text == '\0')
        return g_steal_pointer(&text);

    double share = CLAMP(column->cell(table, item).number, 0, 1);
    g_autofree char *bar = g_strnfill(lround(share * BAR_LENGTH), '#');
    return g_strdup_printf("%s %-*s", text, BAR_LENGTH, bar);
}

static char *format_title(const Column *column)
{
    return g_strdup_printf("%s%*s", _(column->title),
                           column->flags & COLUMN_HAS_BAR ? BAR_LENGTH + 1 : 0, "");
}

/* The titles, and then the cells row by row. */
static GPtrArray *format_grid(const Table *table, guint row_count)
{
    GPtrArray *grid = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < table->columns->len; i++)
        g_ptr_array_add(grid, format_title(table_column(table, i)));
    for (guint row = 0; row < row_count; row++) {
        for (guint i = 0; i < table->columns->len; i++)
            g_ptr_array_add(grid,
                            format_cell(table, table_column(table, i), table_item(table, row)));
    }
    return grid;
}

static void add_table(GString *output, const Block *block)
{
    const Table *table = block->table;
    guint column_count = table->columns->len;
    g_autoptr(GPtrArray) grid = format_grid(table, block_row_count(block));
    g_autofree guint *widths = g_new0(guint, column_count);

    for (guint i = 0; i < grid->len; i++)
        widths[i % column_count] = MAX(widths[i % column_count], display_width(grid->pdata[i]));

    for (guint i = 0; i < grid->len; i++) {
        guint column = i % column_count;
        g_string_append_printf(output, "%*s", COLUMN_GAP, "");
        add_padded(output, grid->pdata[i], widths[column],
                   column_is_text(table_column(table, column)));
        if (column == column_count - 1)
            end_line(output);
    }

    g_autofree char *hidden = block_describe_hidden_rows(block);
    if (hidden != NULL)
        g_string_append_printf(output, "  %s\n", hidden);
}

static void add_block(GString *output, const Block *block, const Block *previous)
{
    gboolean follows_heading = previous != NULL && previous->kind == BLOCK_HEADING;

    switch (block->kind) {
    case BLOCK_HEADING:
        leave_blank_line(output);
        g_string_append_printf(output, "%s\n", block->text);
        break;
    case BLOCK_NOTE:
        g_string_append_printf(output, "  %s\n", block->text);
        break;
    case BLOCK_BULLET:
        g_string_append_printf(output, "  * %s\n", block->text);
        if (block->advice != NULL)
            g_string_append_printf(output, "    → %s\n", block->advice);
        break;
    case BLOCK_FACTS:
        add_facts(output, block->facts);
        break;
    case BLOCK_TABLE:
        if (!follows_heading)
            leave_blank_line(output);
        add_table(output, block);
        break;
    default:
        break;
    }
}

void text_render(const Document *document, GString *output)
{
    for (guint i = 0; i < document->blocks->len; i++) {
        const Block *block = document_block(document, i);
        if (block->kind == BLOCK_SECTION) {
            leave_blank_line(output);
            g_string_append_printf(output, "%s: %s\n", document->title, block->text);
        } else {
            add_block(output, block, i > 0 ? document_block(document, i - 1) : NULL);
        }
    }
}
