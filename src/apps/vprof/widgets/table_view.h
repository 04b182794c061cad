/* Shows any table, with sorting, searching, copying and, for a tree, branches that open.
 * "picked" is emitted when the user selects a row, "activated" on a double click or Enter. */
#pragma once

#include "present/tables/open_branches.h"

#include <adwaita.h>

#define VPROF_TYPE_TABLE_VIEW (vprof_table_view_get_type())
G_DECLARE_FINAL_TYPE(VprofTableView, vprof_table_view, VPROF, TABLE_VIEW, AdwBin)

/* Takes over the table. */
VprofTableView *vprof_table_view_new(Table *table);
Table *vprof_table_view_get_table(VprofTableView *self);

/* NO_ID stands for no selection. */
ItemId vprof_table_view_get_selected(VprofTableView *self);
void vprof_table_view_select(VprofTableView *self, ItemId item);
void vprof_table_view_select_function(VprofTableView *self, FunctionId function);

/* In a long table these two take effect a little later. */
void vprof_table_view_search(VprofTableView *self, const char *text);
void vprof_table_view_sort(VprofTableView *self, const Column *column, gboolean is_descending);

/* The second takes a reference, and goes on noting there. */
OpenBranches *vprof_table_view_get_open_branches(VprofTableView *self);
void vprof_table_view_unfold(VprofTableView *self, OpenBranches *open_branches);

/* Picks the next match of the search, or with -1 the one before, once the search is done. */
void vprof_table_view_step(VprofTableView *self, int steps);

/* `position` is set to that of the selected match, counting from 1, or to 0. */
guint vprof_table_view_count_matches(VprofTableView *self, guint *position);

/* Gives the button a menu for choosing this table's columns and its order. */
void vprof_table_view_lend_menu(VprofTableView *self, GtkMenuButton *button);

/* A long table takes a few frames to get all its rows, and then scrolls to its selection. */
gboolean vprof_table_view_is_settled(VprofTableView *self);

/* At which all but its minor columns are shown. */
int vprof_table_view_get_wanted_width(VprofTableView *self);

void vprof_table_view_focus_rows(VprofTableView *self);
