#include "apps/vprof/widgets/table_view.h"

#include "apps/vprof/background.h"
#include "apps/vprof/widgets/cell_view.h"
#include "apps/vprof/widgets/column_chooser.h"
#include "apps/vprof/widgets/context_menu.h"
#include "apps/vprof/widgets/row_model.h"
#include "apps/vprof/widgets/table_columns.h"
#include "apps/vprof/widgets/widgets.h"
#include "present/tables/cells.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    MOST_ROWS_TO_ARRANGE_AT_ONCE = 5000,
    SCROLLBAR_ROOM = 24,
};

struct _VprofTableView {
    AdwBin parent_instance;
    GtkColumnView *columns;
    GtkWidget *nothing_found;

    Table *table;
    OpenBranches *open_branches;
    VprofRowModel *rows;
    GtkSingleSelection *selection;
    ItemId selected; /* It outlasts sorting and searching. */
    gboolean is_updating;
    gboolean must_show_selection;
    ColumnChooser *chooser;
    guint catch_up_callback;

    TableOrder order; /* As it was last asked for. */
    BackgroundJob *arranging;
    GArray *matches;   /* The items that the search has found. */
    int waiting_steps; /* To take through them once they are there. */
};

G_DEFINE_TYPE(VprofTableView, vprof_table_view, ADW_TYPE_BIN)

static guint picked_signal;
static guint activated_signal;

static guint selected_row(VprofTableView *self)
{
    return gtk_single_selection_get_selected(self->selection);
}

/* A row from afar comes to the middle, with its surroundings. All rows are equally high. */
static void bring_into_view(VprofTableView *self, guint row)
{
    GtkAdjustment *scrolling = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->columns));
    double row_height = gtk_adjustment_get_upper(scrolling) / self->table->items->len;
    double rows_in_view = gtk_adjustment_get_page_size(scrolling) / row_height;
    double first = gtk_adjustment_get_value(scrolling) / row_height;

    if (row + 1 < first || row > first + rows_in_view)
        gtk_adjustment_set_value(scrolling, floor(row + 1 - rows_in_view / 2) * row_height);
    else
        gtk_widget_activate_action(table_columns_list(self->columns), "list.scroll-to-item", "u",
                                   row);
}

static void mark_selected_row(VprofTableView *self)
{
    guint32 row = table_row_of(self->table, self->selected);
    self->is_updating = TRUE;
    gtk_single_selection_set_selected(self->selection,
                                      row != NO_ID ? row : GTK_INVALID_LIST_POSITION);
    self->is_updating = FALSE;
}

static gboolean lacks_rows(VprofTableView *self)
{
    return g_list_model_get_n_items(G_LIST_MODEL(self->rows)) != self->table->items->len;
}

static void approach_row_count(VprofTableView *self)
{
    self->is_updating = TRUE;
    vprof_row_model_approach(self->rows, self->table->items->len);
    mark_selected_row(self);
}

/* A list cannot scroll before it has all its rows, and has been laid out with them. */
static gboolean catch_up(GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
    VprofTableView *self = VPROF_TABLE_VIEW(widget);
    if (gtk_widget_get_width(widget) > 0)
        column_chooser_fit(self->chooser, gtk_widget_get_width(widget) - SCROLLBAR_ROOM);
    if (lacks_rows(self)) {
        approach_row_count(self);
        return G_SOURCE_CONTINUE;
    }
    if (gtk_widget_get_height(table_columns_list(self->columns)) == 0 &&
        gtk_widget_get_mapped(widget))
        return G_SOURCE_CONTINUE;

    if (self->must_show_selection && selected_row(self) != GTK_INVALID_LIST_POSITION)
        bring_into_view(self, selected_row(self));
    self->must_show_selection = FALSE;
    self->catch_up_callback = 0;
    return G_SOURCE_REMOVE;
}

static void start_catching_up(VprofTableView *self)
{
    if (self->catch_up_callback == 0)
        self->catch_up_callback =
            gtk_widget_add_tick_callback(GTK_WIDGET(self), catch_up, NULL, NULL);
}

/* The rows' widgets stay where they are, since making them anew is slow. */
static void reload(VprofTableView *self)
{
    approach_row_count(self);
    table_columns_refresh(self->columns);
    start_catching_up(self);
    gtk_widget_set_visible(self->nothing_found,
                           self->table->items->len == 0 && self->table->search != NULL);
}

static void on_selection_changed(VprofTableView *self)
{
    if (self->is_updating)
        return;

    guint row = selected_row(self);
    self->selected = row != GTK_INVALID_LIST_POSITION ? table_item(self->table, row) : NO_ID;
    g_signal_emit(self, picked_signal, 0);
}

/* It keeps the table alive. */
typedef struct {
    VprofTableView *view;
    TableOrder order;
} Arranging;

static gpointer arrange_rows(gpointer input, GError **error)
{
    const Arranging *arranging = input;
    return table_arrange(arranging->view->table, &arranging->order);
}

static void on_arranged(gpointer owner, gpointer items, const GError *error)
{
    VprofTableView *self = owner;
    table_set_rows(self->table, &self->order, items);
    g_array_unref(self->matches);
    self->matches = table_list_matches(self->table);
    reload(self);

    if (self->table->kind->find == NULL)
        gtk_adjustment_set_value(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->columns)), 0);
    if (self->waiting_steps != 0)
        vprof_table_view_step(self, self->waiting_steps);
}

static void free_arranging(gpointer data)
{
    g_autofree Arranging *arranging = data;
    g_object_unref(arranging->view);
    g_free(arranging->order.search);
}

static void arrange(VprofTableView *self)
{
    static const BackgroundKind kind = {arrange_rows, on_arranged, (GDestroyNotify)g_array_unref,
                                        free_arranging};
    if (self->table->all_items->len <= MOST_ROWS_TO_ARRANGE_AT_ONCE ||
        self->table->kind->find != NULL) {
        on_arranged(self, table_arrange(self->table, &self->order), NULL);
        return;
    }

    Arranging arranging = {g_object_ref(self), self->order};
    arranging.order.search = g_strdup(self->order.search);
    background_start(&self->arranging, &kind, g_memdup2(&arranging, sizeof arranging), self);
}

static void on_sort_changed(VprofTableView *self)
{
    self->order.column = table_columns_sorted_by(self->columns, &self->order.is_descending);
    arrange(self);
}

static void set_open(VprofTableView *self, ItemId item, gboolean opens)
{
    Table *table = self->table;
    if (table_branch(table, item) != (opens ? BRANCH_CLOSED : BRANCH_OPEN))
        return;

    open_branches_set_open(self->open_branches, table, item, opens);
    reload(self);
}

OpenBranches *vprof_table_view_get_open_branches(VprofTableView *self)
{
    return self->open_branches;
}

void vprof_table_view_unfold(VprofTableView *self, OpenBranches *open_branches)
{
    if (self->table->kind->branch == NULL || g_hash_table_size(open_branches) == 0)
        return;

    g_hash_table_unref(self->open_branches);
    self->open_branches = g_hash_table_ref(open_branches);
    open_branches_apply(open_branches, self->table);
    reload(self);
}

static void toggle(VprofTableView *self, ItemId item)
{
    set_open(self, item, table_branch(self->table, item) == BRANCH_CLOSED);
}

static void on_toggle_action(GtkWidget *widget, const char *action, GVariant *item)
{
    toggle(VPROF_TABLE_VIEW(widget), g_variant_get_uint32(item));
}

static void on_row_activated(VprofTableView *self, guint row)
{
    if (self->table->kind->branch != NULL)
        toggle(self, table_item(self->table, row));
    else
        g_signal_emit(self, activated_signal, 0);
}

static void pick_row(VprofTableView *self, guint row)
{
    vprof_table_view_select(self, table_item(self->table, row));
    vprof_table_view_focus_rows(self);
    g_signal_emit(self, picked_signal, 0);
}

static void go_to_parent(VprofTableView *self, guint row)
{
    guint depth = table_depth(self->table, table_item(self->table, row));
    while (depth > 0 && row-- > 0) {
        if (table_depth(self->table, table_item(self->table, row)) < depth) {
            pick_row(self, row);
            return;
        }
    }
}

/* As in every tree: right opens and then descends, left closes and then ascends. */
static gboolean on_key(VprofTableView *self, guint key, guint code, GdkModifierType modifiers)
{
    guint row = selected_row(self);
    if (self->table->kind->branch == NULL || row == GTK_INVALID_LIST_POSITION ||
        (key != GDK_KEY_Left && key != GDK_KEY_Right) || (modifiers & GDK_ALT_MASK))
        return GDK_EVENT_PROPAGATE;

    gboolean opens = key == GDK_KEY_Right;
    Branch branch = table_branch(self->table, self->selected);
    if (branch == (opens ? BRANCH_CLOSED : BRANCH_OPEN))
        set_open(self, self->selected, opens);
    else if (!opens)
        go_to_parent(self, row);
    else if (branch == BRANCH_OPEN)
        pick_row(self, row + 1);
    return GDK_EVENT_STOP;
}

static void pick_at(GtkWidget *widget, double x, double y)
{
    GtkWidget *part = gtk_widget_pick(widget, x, y, GTK_PICK_DEFAULT);
    GtkWidget *cell = part != NULL ? gtk_widget_get_ancestor(part, VPROF_TYPE_CELL_VIEW) : NULL;

    /* The pointer may be on the padding around a cell. */
    if (cell == NULL && part != NULL && VPROF_IS_CELL_VIEW(gtk_widget_get_first_child(part)))
        cell = gtk_widget_get_first_child(part);
    if (cell == NULL)
        return;
    vprof_table_view_select(VPROF_TABLE_VIEW(widget),
                            vprof_cell_view_get_item(VPROF_CELL_VIEW(cell)));
    g_signal_emit(widget, picked_signal, 0);
}

static void on_copy_action(GtkWidget *widget, const char *action, GVariant *unused)
{
    VprofTableView *self = VPROF_TABLE_VIEW(widget);
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; self->selected != NO_ID && i < self->table->columns->len; i++) {
        g_autofree char *cell =
            cell_format(self->table, table_column(self->table, i), self->selected, G_MAXUINT);
        g_string_append_printf(text, i > 0 ? "\t%s" : "%s", cell);
    }
    if (text->len > 0)
        gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text->str);
}

/* The arrow keys go through the rows. Tab would stop at every one. */
static gboolean focus(GtkWidget *widget, GtkDirectionType direction)
{
    if (!widgets_is_tab(direction))
        return GTK_WIDGET_CLASS(vprof_table_view_parent_class)->focus(widget, direction);
    if (gtk_widget_get_focus_child(widget) != NULL)
        return FALSE;

    vprof_table_view_focus_rows(VPROF_TABLE_VIEW(widget));
    return gtk_widget_get_focus_child(widget) != NULL;
}

static void dispose(GObject *object)
{
    VprofTableView *self = VPROF_TABLE_VIEW(object);

    background_cancel(&self->arranging);

    /* The view changes its sorter and its selection as it is taken apart. */
    if (self->selection != NULL) {
        g_signal_handlers_disconnect_by_data(gtk_column_view_get_sorter(self->columns), self);
        g_signal_handlers_disconnect_by_data(self->selection, self);
        g_signal_handlers_disconnect_by_data(
            gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(self->columns)), self);
        gtk_column_view_set_model(self->columns, NULL);
    }
    g_clear_pointer(&self->chooser, column_chooser_free);
    g_clear_object(&self->selection);
    G_OBJECT_CLASS(vprof_table_view_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    g_free(VPROF_TABLE_VIEW(object)->order.search);
    g_array_unref(VPROF_TABLE_VIEW(object)->matches);
    g_hash_table_unref(VPROF_TABLE_VIEW(object)->open_branches);
    background_release(VPROF_TABLE_VIEW(object)->table, (GDestroyNotify)table_free);
    G_OBJECT_CLASS(vprof_table_view_parent_class)->finalize(object);
}

static void vprof_table_view_class_init(VprofTableViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    widget_class->focus = focus;

    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/table_view.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofTableView, columns);
    gtk_widget_class_bind_template_child(widget_class, VprofTableView, nothing_found);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
    gtk_widget_class_bind_template_callback(widget_class, on_key);

    gtk_widget_class_install_action(widget_class, "table.toggle", "u", on_toggle_action);
    gtk_widget_class_install_action(widget_class, "table.copy", NULL, on_copy_action);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy",
                                        NULL);

    picked_signal = widgets_plain_signal_new("picked", VPROF_TYPE_TABLE_VIEW);
    activated_signal = widgets_plain_signal_new("activated", VPROF_TYPE_TABLE_VIEW);
}

static void vprof_table_view_init(VprofTableView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    context_menu_add(GTK_WIDGET(self), pick_at, _("_Copy the Row"), "table.copy");
    self->selected = NO_ID;
    self->matches = g_array_new(FALSE, FALSE, sizeof(ItemId));
    self->open_branches = open_branches_new();
    self->rows = vprof_row_model_new();
    self->selection = gtk_single_selection_new(G_LIST_MODEL(self->rows));
    gtk_single_selection_set_autoselect(self->selection, FALSE);
    gtk_single_selection_set_can_unselect(self->selection, TRUE);
}

VprofTableView *vprof_table_view_new(Table *table)
{
    VprofTableView *self = g_object_new(VPROF_TYPE_TABLE_VIEW, NULL);
    self->table = table;
    table_columns_add(self->columns, table);
    self->chooser = column_chooser_new(self->columns, table);
    gtk_column_view_set_model(self->columns, GTK_SELECTION_MODEL(self->selection));
    reload(self);

    g_signal_connect_swapped(self->selection, "notify::selected", G_CALLBACK(on_selection_changed),
                             self);
    g_signal_connect_swapped(gtk_column_view_get_sorter(self->columns), "changed",
                             G_CALLBACK(on_sort_changed), self);
    g_signal_connect_swapped(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(self->columns)),
                             "changed", G_CALLBACK(start_catching_up), self);
    return self;
}

Table *vprof_table_view_get_table(VprofTableView *self)
{
    return self->table;
}

ItemId vprof_table_view_get_selected(VprofTableView *self)
{
    return self->selected;
}

void vprof_table_view_select(VprofTableView *self, ItemId item)
{
    self->selected = item;
    mark_selected_row(self);
    self->must_show_selection = TRUE;
    start_catching_up(self);
}

void vprof_table_view_select_function(VprofTableView *self, FunctionId function)
{
    if (self->selected != NO_ID && table_function(self->table, self->selected) == function)
        return;

    ItemId item = table_reveal(self->table, function);
    if (lacks_rows(self))
        reload(self);
    vprof_table_view_select(self, item);
}

void vprof_table_view_search(VprofTableView *self, const char *text)
{
    const char *search = *text != '\0' ? text : NULL;
    if (g_strcmp0(search, self->order.search) == 0)
        return;

    g_free(self->order.search);
    self->order.search = g_strdup(search);
    arrange(self);
}

void vprof_table_view_sort(VprofTableView *self, const Column *column, gboolean is_descending)
{
    table_columns_sort(self->columns, self->table, column, is_descending);
}

guint vprof_table_view_count_matches(VprofTableView *self, guint *position)
{
    *position = 0;
    for (guint i = 0; i < self->matches->len && *position == 0; i++) {
        if (g_array_index(self->matches, ItemId, i) == self->selected)
            *position = i + 1;
    }
    return self->matches->len;
}

void vprof_table_view_step(VprofTableView *self, int steps)
{
    guint position = 0;
    int count = (int)vprof_table_view_count_matches(self, &position);
    self->waiting_steps = self->arranging != NULL ? steps : 0;
    if (self->arranging != NULL || count == 0)
        return;

    int from = position > 0 || steps > 0 ? (int)position - 1 : 0;
    ItemId item = g_array_index(self->matches, ItemId, (from + steps + count) % count);
    if (self->table->kind->open_way_to != NULL) {
        self->table->kind->open_way_to(self->table, item);
        reload(self);
    }
    vprof_table_view_select(self, item);
    g_signal_emit(self, picked_signal, 0);
}

void vprof_table_view_lend_menu(VprofTableView *self, GtkMenuButton *button)
{
    g_autoptr(GMenuModel) menu = column_chooser_make_menu(self->chooser, GTK_WIDGET(button));
    gtk_menu_button_set_menu_model(button, menu);
}

gboolean vprof_table_view_is_settled(VprofTableView *self)
{
    return self->catch_up_callback == 0;
}

int vprof_table_view_get_wanted_width(VprofTableView *self)
{
    return column_chooser_wanted_width(self->chooser) + SCROLLBAR_ROOM;
}

void vprof_table_view_focus_rows(VprofTableView *self)
{
    GtkWidget *list = table_columns_list(self->columns);

    for (GtkWidget *row = gtk_widget_get_first_child(list); row != NULL;
         row = gtk_widget_get_next_sibling(row)) {
        if ((gtk_widget_get_state_flags(row) & GTK_STATE_FLAG_SELECTED) &&
            gtk_widget_grab_focus(row))
            return;
    }
    if (self->table->items->len > 0)
        gtk_widget_grab_focus(list);
}
