/* Gives a GtkColumnView the columns of a table, and tells how the user has sorted them. */
#pragma once

#include "present/tables/table.h"

#include <gtk/gtk.h>

/* The view's model must have a row for each of the table's, by position. */
void table_columns_add(GtkColumnView *view, const Table *table);

/* NULL if the user has chosen none. */
const Column *table_columns_sorted_by(GtkColumnView *view, gboolean *is_descending);

/* As if the user had. Does nothing if the column is not shown. */
void table_columns_sort(GtkColumnView *view, const Table *table, const Column *column,
                        gboolean is_descending);

/* For when the rows have changed in their places. */
void table_columns_refresh(GtkColumnView *view);

/* The list inside the view, which GTK 4.8 does not otherwise give out. */
GtkWidget *table_columns_list(GtkColumnView *view);
