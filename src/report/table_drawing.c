#include "report/table_drawing.h"

#include "tables/cells.h"

#include <glib/gi18n.h>
#include <math.h>

#define CELL_TEXT_SIZE 10.5
#define CELL_PADDING 7.0
#define INDENT 9.0
#define BAR_WIDTH 64.0
#define BAR_HEIGHT 8.0
#define WIDEST_OTHER_TEXT 150.0
#define STRONGEST_HEAT 0.5

enum {
    LONGEST_CELL = 200,
};

struct TableDrawing {
    const Table *table;
    double width;
    double *column_widths;
    double scale; /* Below 1 where the columns would not fit, since a number must not be cut. */
};

static const TextStyle cell_style = {.size = CELL_TEXT_SIZE};
static const TextStyle head_style = {.size = CELL_TEXT_SIZE, .is_bold = TRUE};

static double bar_room(const Column *column)
{
    return column->flags & COLUMN_HAS_BAR ? BAR_WIDTH + CELL_PADDING : 0;
}

static double natural_width(const Table *table, const Column *column, guint row_count,
                            Canvas *canvas)
{
    double widest = 0;
    for (guint row = 0; row < row_count; row++) {
        g_autofree char *text = cell_format(table, column, table_item(table, row), LONGEST_CELL);
        widest = fmax(widest, canvas_text_width(canvas, text, cell_style));
    }

    widest = fmax(fmin(widest, WIDEST_OTHER_TEXT),
                  canvas_text_width(canvas, _(column->title), head_style));
    return widest + 1 + bar_room(column) + 2 * CELL_PADDING;
}

TableDrawing *table_drawing_new(const Table *table, guint row_count, Canvas *canvas, double width)
{
    TableDrawing *drawing = g_new(TableDrawing, 1);
    *drawing = (TableDrawing){table, width, g_new0(double, table->columns->len)};

    double taken = 0;
    for (guint i = 0; i < table->columns->len; i++) {
        if (!(table_column(table, i)->flags & COLUMN_NAMES_ROW))
            drawing->column_widths[i] =
                natural_width(table, table_column(table, i), row_count, canvas);
        taken += drawing->column_widths[i];
    }

    /* The names get what is left, and at least a fifth. */
    double squeeze = fmin(1, 0.8 * width / taken);
    drawing->scale = squeeze;
    for (guint i = 0; i < table->columns->len; i++) {
        if (table_column(table, i)->flags & COLUMN_NAMES_ROW)
            drawing->column_widths[i] = width - taken * squeeze;
        else
            drawing->column_widths[i] *= squeeze;
    }
    return drawing;
}

void table_drawing_free(TableDrawing *drawing)
{
    g_free(drawing->column_widths);
    g_free(drawing);
}

static void draw_text(Canvas *canvas, const Column *column, Box cell, const char *text,
                      TextStyle style, double scale)
{
    double y = cell.y + cell.height / 2;
    double left = cell.x + CELL_PADDING * scale;
    double right = box_right(cell) - (CELL_PADDING + bar_room(column)) * scale;
    style.size *= scale;
    style.max_width = fmax(right - left, 1);

    if (column_is_text(column)) {
        canvas_text(canvas, (Point){left, y}, text, style);
    } else {
        style.alignment = ALIGN_RIGHT;
        canvas_text(canvas, (Point){right, y}, text, style);
    }
}

void table_drawing_head(const TableDrawing *drawing, Canvas *canvas, Point at)
{
    Box cell = {at.x, at.y, 0, TABLE_HEAD_HEIGHT};

    for (guint i = 0; i < drawing->table->columns->len; i++) {
        const Column *column = table_column(drawing->table, i);
        cell.x += cell.width;
        cell.width = drawing->column_widths[i];
        draw_text(canvas, column, cell, _(column->title), head_style, drawing->scale);
    }

    double y = box_bottom(cell) - 1;
    canvas_line(canvas, (Point){at.x, y}, (Point){at.x + drawing->width, y},
                canvas->theme->dim_text);
}

/* Returns the room that is left for the name. */
static Box draw_indent_and_swatch(const Table *table, Canvas *canvas, Box cell, ItemId item)
{
    double indent = INDENT * MIN(table_depth(table, item), CELL_DEEPEST_INDENT);
    indent = fmin(indent, 0.6 * cell.width);

    if (table_has_colours(table)) {
        Point at = {cell.x + CELL_PADDING + indent, cell.y + cell.height / 2};
        canvas_swatch(canvas, at, table_colour(table, item));
        indent += SWATCH_ADVANCE;
    }
    return (Box){cell.x + indent, cell.y, cell.width - indent, cell.height};
}

static void draw_bar(Canvas *canvas, Box cell, double share, ColourIndex colour, double scale)
{
    Box bar = {box_right(cell) - (CELL_PADDING + BAR_WIDTH) * scale,
               cell.y + (cell.height - BAR_HEIGHT) / 2, BAR_WIDTH * scale, BAR_HEIGHT};
    canvas_bar(canvas, bar, share, colour);
}

static void draw_stripe(const Table *table, Canvas *canvas, Box box, guint row)
{
    const Theme *theme = canvas->theme;

    if (table->kind->heat != NULL) {
        double heat = table->kind->heat(table, table_item(table, row));
        canvas_fill(canvas, box,
                    colour_blend(theme->panel, theme->heat, STRONGEST_HEAT * sqrt(heat)));
    } else if (row % 2 == 1) {
        canvas_fill(canvas, box, theme->panel);
    }
}

void table_drawing_row(const TableDrawing *drawing, Canvas *canvas, Point at, guint row)
{
    const Table *table = drawing->table;
    ItemId item = table_item(table, row);
    Box cell = {at.x, at.y, 0, TABLE_ROW_HEIGHT};

    draw_stripe(table, canvas, (Box){at.x, at.y, drawing->width, TABLE_ROW_HEIGHT}, row);

    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table_column(table, i);
        g_autofree char *text = cell_format(table, column, item, LONGEST_CELL);
        cell.x += cell.width;
        cell.width = drawing->column_widths[i];

        gboolean names_row = column->flags & COLUMN_NAMES_ROW;
        Box room = names_row ? draw_indent_and_swatch(table, canvas, cell, item) : cell;
        TextStyle style = cell_style;
        style.is_code = column->kind == CELL_CODE;
        draw_text(canvas, column, room, text, style, drawing->scale);
        if ((column->flags & COLUMN_HAS_BAR) && *text != '\0')
            draw_bar(canvas, cell, column->cell(table, item).number, table_colour(table, item),
                     drawing->scale);
    }
}
