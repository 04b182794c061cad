#include "model/columns/number_column.h"

static guint width_of(gint64 number)
{
    if (number == 0)
        return 0;
    if (number == (gint8)number)
        return sizeof(gint8);
    if (number == (gint16)number)
        return sizeof(gint16);
    return number == (gint32)number ? sizeof(gint32) : sizeof(gint64);
}

static void put(const NumberColumn *column, guint index, gint64 number)
{
    switch (column->width) {
    case 0:
        break;
    case sizeof(gint8):
        ((gint8 *)column->data)[index] = (gint8)number;
        break;
    case sizeof(gint16):
        ((gint16 *)column->data)[index] = (gint16)number;
        break;
    case sizeof(gint32):
        ((gint32 *)column->data)[index] = (gint32)number;
        break;
    default:
        ((gint64 *)column->data)[index] = number;
    }
}

void number_column_set(NumberColumn *column, guint length, guint capacity, guint index,
                       gint64 number)
{
    guint width = width_of(number);
    if (width > column->width) {
        NumberColumn wider = {g_malloc_n(capacity, width), width};
        for (guint i = 0; i < length; i++)
            put(&wider, i, number_column_get(column, i));
        g_free(column->data);
        *column = wider;
    }
    put(column, index, number);
}

void number_column_resize(NumberColumn *column, guint capacity)
{
    column->data = g_realloc_n(column->data, capacity, column->width);
}
