#include "present/charts/legend.h"

#include <math.h>

#define INSET 6.0
#define VALUE_GAP 14.0

static void clear_entry(gpointer data)
{
    LegendEntry *entry = data;
    g_free(entry->label);
    g_free(entry->value);
}

Legend *legend_new(void)
{
    Legend *legend = g_new0(Legend, 1);
    legend->entries = g_array_new(FALSE, FALSE, sizeof(LegendEntry));
    g_array_set_clear_func(legend->entries, clear_entry);
    return legend;
}

void legend_free(Legend *legend)
{
    g_array_unref(legend->entries);
    g_free(legend);
}

void legend_add(Legend *legend, LegendEntry entry)
{
    g_array_append_val(legend->entries, entry);
}

static double room_for_value(const LegendEntry *entry, Canvas *canvas)
{
    if (entry->value == NULL)
        return 0;
    return VALUE_GAP + canvas_text_width(canvas, entry->value, (TextStyle){0});
}

double legend_natural_width(const Legend *legend, Canvas *canvas)
{
    double widest = 0;
    for (guint i = 0; i < legend->entries->len; i++) {
        const LegendEntry *entry = legend_entry(legend, i);
        widest = fmax(widest, canvas_text_width(canvas, entry->label, (TextStyle){0}) +
                                  room_for_value(entry, canvas));
    }
    return widest + SWATCH_ADVANCE + 2 * INSET + 1;
}

double legend_natural_height(const Legend *legend)
{
    return legend->entries->len * LEGEND_ROW_HEIGHT;
}

static void draw_entry(const LegendEntry *entry, Canvas *canvas, Box row)
{
    double y = row.y + row.height / 2;
    double label_width = row.width - 2 * INSET - SWATCH_ADVANCE - room_for_value(entry, canvas);

    canvas_swatch(canvas, (Point){row.x + INSET, y}, entry->colour);
    canvas_text(canvas, (Point){row.x + INSET + SWATCH_ADVANCE, y}, entry->label,
                (TextStyle){.max_width = fmax(label_width, 1)});
    if (entry->value != NULL)
        canvas_text(canvas, (Point){box_right(row) - INSET, y}, entry->value,
                    (TextStyle){.alignment = ALIGN_RIGHT, .is_dim = TRUE});
}

void legend_draw(Legend *legend, Canvas *canvas, Box box, guint32 selected)
{
    box.height = fmin(box.height, legend_natural_height(legend));
    legend->box = box;

    for (guint i = 0; i < legend->entries->len; i++) {
        double height = box.height / legend->entries->len;
        Box row = {box.x, box.y + i * height, box.width, height};
        if (selected != NO_ID && legend_entry(legend, i)->item == selected)
            canvas_fill_rounded(canvas, row, 5, canvas->theme->grid);
        draw_entry(legend_entry(legend, i), canvas, row);
    }
}

guint32 legend_index_at(const Legend *legend, Point point)
{
    guint count = legend->entries->len;
    if (count == 0 || legend->box.height <= 0 || !box_holds(legend->box, point))
        return NO_ID;
    return MIN((guint)((point.y - legend->box.y) / legend->box.height * count), count - 1);
}
