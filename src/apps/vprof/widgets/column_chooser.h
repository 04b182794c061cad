/* Decides which of a table's columns are shown: those that the user has chosen, and of the others
 * as many as fit. The choices are remembered for each kind of table. */
#pragma once

#include "present/tables/table.h"

#include <gtk/gtk.h>

typedef struct ColumnChooser ColumnChooser;

/* The view has the table's columns, at the widths that they would like. */
ColumnChooser *column_chooser_new(GtkColumnView *view, const Table *table);
void column_chooser_free(ColumnChooser *chooser);

/* Does nothing unless the width is another than before, so the user can resize the columns. */
void column_chooser_fit(ColumnChooser *chooser, int width);

/* For the columns that are not minor. */
int column_chooser_wanted_width(const ColumnChooser *chooser);

/* A menu to choose columns and to sort by one. Its actions are inserted into the widget. */
GMenuModel *column_chooser_make_menu(ColumnChooser *chooser, GtkWidget *widget);
