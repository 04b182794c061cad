/* An array of integers, each of which takes as few bytes as the largest needs. Its owner keeps
 * its length and its capacity. */
#pragma once

#include <glib.h>

typedef struct {
    void *data;
    guint width; /* In bytes; 0 while every number is 0. */
} NumberColumn;

static inline gint64 number_column_get(const NumberColumn *column, guint index)
{
    switch (column->width) {
    case 0:
        return 0;
    case sizeof(gint8):
        return ((const gint8 *)column->data)[index];
    case sizeof(gint16):
        return ((const gint16 *)column->data)[index];
    case sizeof(gint32):
        return ((const gint32 *)column->data)[index];
    default:
        return ((const gint64 *)column->data)[index];
    }
}

/* The first `length` numbers survive if the column has to become wider. */
void number_column_set(NumberColumn *column, guint length, guint capacity, guint index,
                       gint64 number);

void number_column_resize(NumberColumn *column, guint capacity);
