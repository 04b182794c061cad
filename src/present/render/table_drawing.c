#include "present/render/table_drawing.h"

#include "present/tables/cells.h"

#include <glib/gi18n.h>
#include <math.h>

#define CELL_TEXT_SIZE 10.5
#define INDENT 9.0
#define BAR_HEIGHT 8.0
#define MOST_SHARE_FOR_CODE 0.7
#define MOST_SHARE_FOR_INDENT 0.5

/* A table takes the first of these at which it fits. */
typedef struct {
    double padding;
    double bar_width;
    double name_share; /* Of the table's width: longer texts may be shortened to these. */
    double text_share;
} Density;

static const Density densities[] = {{7, 64, 0.45, 0.3}, {5, 32, 0.4, 0.22}, {4, 0, 0.33, 0.17}};

struct TableDrawing {
    const Table *table;
    double width;
    double *column_widths;
    Density density;
    double scale; /* Below 1 where the columns would not fit, since a number must not be cut. */
};

static const TextStyle cell_style = {.size = CELL_TEXT_SIZE};
static const TextStyle head_style = {.size = CELL_TEXT_SIZE, .is_bold = TRUE};

static gboolean names_row(const Column *column)
{
    return (column->flags & COLUMN_NAMES_ROW) != 0;
}

static double bar_room(const Column *column, Density density)
{
    gboolean has_bar = (column->flags & COLUMN_HAS_BAR) && density.bar_width > 0;
    return has_bar ? density.bar_width + density.padding : 0;
}

static double indent_of(const Table *table, ItemId item)
{
    return INDENT * MIN(table_depth(table, item), CELL_DEEPEST_INDENT);
}

typedef struct {
    double title;
    double cells;
} TextWidths;

static TextWidths measure_column(const Table *table, const Column *column, guint row_count,
                                 Canvas *canvas)
{
    TextStyle style = cell_style;
    style.is_code = column->kind == CELL_CODE;
    double widest = 0;
    for (guint row = 0; row < row_count; row++) {
        ItemId item = table_item(table, row);
        g_autofree char *text = cell_format(table, column, item, G_MAXUINT);
        double marks = indent_of(table, item) + (table_has_colours(table) ? SWATCH_ADVANCE : 0);
        widest =
            fmax(widest, canvas_text_width(canvas, text, style) + (names_row(column) ? marks : 0));
    }
    return (TextWidths){1 + canvas_text_width(canvas, _(column->title), head_style), 1 + widest};
}

static double most_share_of(const Column *column, Density density)
{
    if (column->kind == CELL_CODE)
        return MOST_SHARE_FOR_CODE;
    return names_row(column) ? density.name_share : density.text_share;
}

/* Returns their sum. */
static double pad_columns(TableDrawing *drawing, const TextWidths *texts, Density density)
{
    double sum = 0;
    drawing->density = density;
    for (guint i = 0; i < drawing->table->columns->len; i++) {
        const Column *column = table_column(drawing->table, i);
        double most = drawing->width * most_share_of(column, density);
        double cells = column_is_text(column) ? fmin(texts[i].cells, most) : texts[i].cells;
        drawing->column_widths[i] =
            fmax(texts[i].title, cells) + 2 * density.padding + bar_room(column, density);
        sum += drawing->column_widths[i];
    }
    return sum;
}

/* It goes to the names or, in a table without any, to all columns alike. */
static void share_out(TableDrawing *drawing, double spare)
{
    guint count = drawing->table->columns->len;
    for (guint i = 0; i < count; i++) {
        if (names_row(table_column(drawing->table, i))) {
            drawing->column_widths[i] += spare;
            return;
        }
    }
    for (guint i = 0; i < count; i++)
        drawing->column_widths[i] += spare / count;
}

TableDrawing *table_drawing_new(const Table *table, guint row_count, Canvas *canvas, double width)
{
    guint count = table->columns->len;
    TableDrawing *drawing = g_new(TableDrawing, 1);
    *drawing = (TableDrawing){table, width, g_new0(double, count)};

    g_autofree TextWidths *texts = g_new0(TextWidths, count);
    for (guint i = 0; i < count; i++)
        texts[i] = measure_column(table, table_column(table, i), row_count, canvas);

    double needed = INFINITY;
    for (gsize i = 0; i < G_N_ELEMENTS(densities) && needed > width; i++)
        needed = pad_columns(drawing, texts, densities[i]);

    drawing->scale = fmin(1, width / needed);
    for (guint i = 0; i < count; i++)
        drawing->column_widths[i] *= drawing->scale;
    share_out(drawing, fmax(width - needed, 0));
    return drawing;
}

void table_drawing_free(TableDrawing *drawing)
{
    g_free(drawing->column_widths);
    g_free(drawing);
}

static void draw_text(const TableDrawing *drawing, Canvas *canvas, const Column *column, Box cell,
                      const char *text, TextStyle style)
{
    Density density = drawing->density;
    double scale = drawing->scale;
    double y = cell.y + cell.height / 2;
    double left = cell.x + density.padding * scale;
    double right = box_right(cell) - (density.padding + bar_room(column, density)) * scale;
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
        draw_text(drawing, canvas, column, cell, _(column->title), head_style);
    }

    double y = box_bottom(cell) - 1;
    canvas_line(canvas, (Point){at.x, y}, (Point){at.x + drawing->width, y},
                canvas->theme->dim_text);
}

/* Returns the room that is left for the name. */
static Box draw_indent_and_swatch(const TableDrawing *drawing, Canvas *canvas, Box cell,
                                  ItemId item)
{
    const Table *table = drawing->table;
    double indent =
        fmin(indent_of(table, item) * drawing->scale, MOST_SHARE_FOR_INDENT * cell.width);

    if (table_has_colours(table)) {
        Point at = {cell.x + drawing->density.padding * drawing->scale + indent,
                    cell.y + cell.height / 2};
        canvas_swatch(canvas, at, table_colour(table, item));
        indent += SWATCH_ADVANCE * drawing->scale;
    }
    return (Box){cell.x + indent, cell.y, cell.width - indent, cell.height};
}

static void draw_bar(Canvas *canvas, Box cell, double share, ColourIndex colour, Density density)
{
    Box bar = {box_right(cell) - density.padding - density.bar_width,
               cell.y + (cell.height - BAR_HEIGHT) / 2, density.bar_width, BAR_HEIGHT};
    canvas_bar(canvas, bar, share, colour);
}

static void draw_stripe(const Table *table, Canvas *canvas, Box box, guint row)
{
    const Theme *theme = canvas->theme;

    if (table->kind->heat != NULL) {
        canvas_fill(canvas, box,
                    theme_heat(theme, table->kind->heat(table, table_item(table, row))));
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
        g_autofree char *text = cell_format(table, column, item, G_MAXUINT);
        cell.x += cell.width;
        cell.width = drawing->column_widths[i];

        Box room = names_row(column) ? draw_indent_and_swatch(drawing, canvas, cell, item) : cell;
        TextStyle style = cell_style;
        style.is_code = column->kind == CELL_CODE;
        draw_text(drawing, canvas, column, room, text, style);
        if (bar_room(column, drawing->density) > 0 && *text != '\0')
            draw_bar(canvas, cell, column->cell(table, item).number, table_colour(table, item),
                     drawing->density);
    }
}
