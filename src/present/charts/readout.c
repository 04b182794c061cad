#include "present/charts/readout.h"

#include "model/abbreviation.h"

#include <math.h>

#define PADDING 10.0
#define ROW_HEIGHT 18.0
#define COLUMN_GAP 16.0
#define POINTER_GAP 16.0
#define WIDEST 440.0

enum {
    LONGEST_TITLE = 400,
};

typedef struct {
    gboolean has_swatch;
    ColourIndex colour;
    const char *label;
    char *value;
} Row;

static void clear_row(gpointer row)
{
    g_free(((Row *)row)->value);
}

Readout *readout_new(char *title)
{
    Readout *readout = g_new(Readout, 1);
    readout->title = abbreviate_to(title, LONGEST_TITLE);
    readout->rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_array_set_clear_func(readout->rows, clear_row);
    g_free(title);
    return readout;
}

void readout_free(Readout *readout)
{
    g_free(readout->title);
    g_array_unref(readout->rows);
    g_free(readout);
}

static Row *row_at(const Readout *readout, guint index)
{
    return &g_array_index(readout->rows, Row, index);
}

void readout_add(Readout *readout, const char *label, char *value)
{
    g_array_append_vals(readout->rows, &(Row){.label = label}, 1);
    row_at(readout, readout->rows->len - 1)->value = value;
}

void readout_add_coloured(Readout *readout, ColourIndex colour, const char *label, char *value)
{
    readout_add(readout, label, value);
    row_at(readout, readout->rows->len - 1)->has_swatch = TRUE;
    row_at(readout, readout->rows->len - 1)->colour = colour;
}

static double natural_width(const Readout *readout, Canvas *canvas)
{
    double width = canvas_text_width(canvas, readout->title, (TextStyle){.is_bold = TRUE});

    for (guint i = 0; i < readout->rows->len; i++) {
        const Row *row = row_at(readout, i);
        width = fmax(width, (row->has_swatch ? SWATCH_ADVANCE : 0) + COLUMN_GAP +
                                canvas_text_width(canvas, row->label, (TextStyle){0}) +
                                canvas_text_width(canvas, row->value, (TextStyle){0}));
    }
    return width + 2;
}

static void draw_row(const Row *row, Canvas *canvas, Point at, double width)
{
    TextStyle value_style = {.alignment = ALIGN_RIGHT, .max_width = 0.7 * width};
    double value_width = canvas_text_width(canvas, row->value, value_style);
    double indent = row->has_swatch ? SWATCH_ADVANCE : 0;

    if (row->has_swatch)
        canvas_swatch(canvas, at, row->colour);
    canvas_text(
        canvas, (Point){at.x + indent, at.y}, row->label,
        (TextStyle){.is_dim = !row->has_swatch, .max_width = width - indent - value_width - 8});
    canvas_text(canvas, (Point){at.x + width, at.y}, row->value, value_style);
}

void readout_draw(const Readout *readout, Canvas *canvas, Point pointer, Box bounds)
{
    double width = fmin(natural_width(readout, canvas), fmin(WIDEST, bounds.width - 4 * PADDING));
    TextStyle title_style = {.is_bold = TRUE, .max_width = width};
    double title_height = canvas_paragraph_height(canvas, readout->title, title_style) + 3;

    Box box = {.width = width + 2 * PADDING,
               .height = title_height + readout->rows->len * ROW_HEIGHT + 2 * PADDING - 3};
    gboolean fits_right = pointer.x + POINTER_GAP + box.width < box_right(bounds);
    box.x = fits_right ? pointer.x + POINTER_GAP : pointer.x - POINTER_GAP - box.width;
    box.x = round(fmax(box.x, bounds.x + 2));
    box.y = round(fmax(fmin(pointer.y + POINTER_GAP, box_bottom(bounds) - box.height - 2), 2));

    canvas_fill_rounded(canvas, (Box){box.x - 1, box.y - 1, box.width + 2, box.height + 2}, 7,
                        canvas->theme->other);
    canvas_fill_rounded(canvas, box, 6, canvas->theme->panel);
    canvas_paragraph(canvas, (Point){box.x + PADDING, box.y + PADDING}, readout->title,
                     title_style);

    for (guint i = 0; i < readout->rows->len; i++) {
        Point at = {box.x + PADDING, box.y + PADDING + title_height + (i + 0.5) * ROW_HEIGHT};
        draw_row(row_at(readout, i), canvas, at, width);
    }
}

char *readout_as_text(const Readout *readout)
{
    GString *text = g_string_new(readout->title);
    for (guint i = 0; i < readout->rows->len; i++)
        g_string_append_printf(text, "\n%s: %s", row_at(readout, i)->label,
                               row_at(readout, i)->value);
    return g_string_free(text, FALSE);
}
