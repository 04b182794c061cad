/* Draws a table with cairo, a row at a time, so that it can run over pages. */
#pragma once

#include "present/charts/canvas.h"
#include "present/tables/table.h"

#define TABLE_ROW_HEIGHT 19.0
#define TABLE_HEAD_HEIGHT 23.0

typedef struct TableDrawing TableDrawing;

/* Fits the columns of the first `row_count` rows into `width`. */
TableDrawing *table_drawing_new(const Table *table, guint row_count, Canvas *canvas, double width);
void table_drawing_free(TableDrawing *drawing);

/* `at` is the top left corner. */
void table_drawing_head(const TableDrawing *drawing, Canvas *canvas, Point at);
void table_drawing_row(const TableDrawing *drawing, Canvas *canvas, Point at, guint row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TableDrawing, table_drawing_free)
