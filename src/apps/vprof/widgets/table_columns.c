#include "apps/vprof/widgets/table_columns.h"

#include "apps/vprof/widgets/cell_view.h"
#include "present/tables/cells.h"

#include <glib/gi18n.h>
#include <math.h>

#define COLUMN_KEY "vprof-column"
#define HEIGHT_KEY "vprof-height"
#define BOLD_WIDENING 1.05

enum {
    MEASURED_ROWS = 30,
    LONGEST_MEASURED = 80,
    NARROWEST_NAME = 150,
    WIDEST_NAME = 280,
    NARROWEST_TREE = 300,
    WIDEST_TREE = 420,
    NARROWEST_TEXT = 90,
    WIDEST_TEXT = 170,
    NARROW_CODE_WIDTH = 60,
    CODE_WIDTH = 300,
    NUMBER_WIDTH = 72,
    ADDRESS_WIDTH = 100,
    BAR_WIDTH = 66,
    TITLE_PADDING = 34,
    CELL_PADDING = 20,
};

static void on_setup(GObject *factory, GtkListItem *item, const Table *table)
{
    int height = GPOINTER_TO_INT(g_object_get_data(factory, HEIGHT_KEY));
    gtk_list_item_set_child(
        item, vprof_cell_view_new(table, g_object_get_data(factory, COLUMN_KEY), item, height));
}

static void on_bind(GObject *factory, GtkListItem *item)
{
    vprof_cell_view_refresh(VPROF_CELL_VIEW(gtk_list_item_get_child(item)));
}

/* The table sorts itself, much faster than GTK would. This only says which column was asked. */
static int answer_probe(gconstpointer first, gconstpointer second, gpointer column)
{
    g_object_set_data(G_OBJECT(first), COLUMN_KEY, column);
    return GTK_ORDERING_SMALLER;
}

static int measure_text(GtkWidget *view, const char *text)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(view, text);
    int width = 0;
    pango_layout_get_pixel_size(layout, &width, NULL);
    return width + CELL_PADDING;
}

/* The first rows are the costliest, and the ones that are read. */
static int width_of_texts(GtkWidget *view, const Table *table, const Column *column)
{
    int widest = 0;
    for (guint row = 0; row < MIN(table->items->len, MEASURED_ROWS); row++) {
        ItemId item = table_item(table, row);
        g_autofree char *text = cell_format(table, column, item, LONGEST_MEASURED);
        widest =
            MAX(widest, measure_text(view, text) + (int)cell_view_marks_width(table, column, item));
    }

    if (!(column->flags & COLUMN_NAMES_ROW))
        return CLAMP(widest, NARROWEST_TEXT, WIDEST_TEXT);
    return table->kind->branch != NULL ? CLAMP(widest, NARROWEST_TREE, WIDEST_TREE)
                                       : CLAMP(widest, NARROWEST_NAME, WIDEST_NAME);
}

/* Fixed, so that columns keep still while the rows scroll. */
static int width_of(GtkWidget *view, const Table *table, const Column *column, int title_width)
{
    int width = NUMBER_WIDTH;
    if (column->kind == CELL_CODE)
        width = column->flags & COLUMN_NAMES_ROW ? CODE_WIDTH : NARROW_CODE_WIDTH;
    else if (column_is_text(column) || (column->flags & COLUMN_NAMES_ROW))
        width = width_of_texts(view, table, column);
    else if (column->kind == CELL_ADDRESS || column->kind == CELL_MOMENT ||
             column->kind == CELL_BYTES || column->kind == CELL_BYTES_PER_SECOND)
        width = ADDRESS_WIDTH;
    else if (column->flags & COLUMN_HAS_BAR)
        width += BAR_WIDTH;
    return MAX(width, (int)(title_width * BOLD_WIDENING) + TITLE_PADDING);
}

/* Other numbers have three digits and a unit, but a count has as many as it takes. */
static int width_of_counts(GtkWidget *view, const Table *table, const Column *column)
{
    double largest = 0;
    for (guint row = 0; column->kind == CELL_COUNT && row < table->items->len; row++)
        largest = fmax(largest, column->cell(table, table_item(table, row)).number);

    g_autofree char *text = unit_format(UNIT_COUNT, largest);
    return measure_text(view, text);
}

static gboolean has_names(const Table *table)
{
    for (guint i = 0; i < table->columns->len; i++) {
        if (table_column(table, i)->flags & COLUMN_NAMES_ROW)
            return TRUE;
    }
    return FALSE;
}

static void add_column(GtkColumnView *view, const Table *table, const Column *column)
{
    g_autoptr(PangoLayout) title =
        gtk_widget_create_pango_layout(GTK_WIDGET(view), _(column->title));
    int title_width = 0;
    int line_height = 0;
    pango_layout_get_pixel_size(title, &title_width, &line_height);

    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_object_set_data(G_OBJECT(factory), HEIGHT_KEY, GINT_TO_POINTER(line_height));
    g_object_set_data(G_OBJECT(factory), COLUMN_KEY, (gpointer)column);
    g_signal_connect(factory, "setup", G_CALLBACK(on_setup), (gpointer)table);
    g_signal_connect(factory, "bind", G_CALLBACK(on_bind), NULL);

    g_autoptr(GtkColumnViewColumn) shown = gtk_column_view_column_new(_(column->title), factory);
    gtk_column_view_column_set_fixed_width(
        shown, MAX(width_of(GTK_WIDGET(view), table, column, title_width),
                   width_of_counts(GTK_WIDGET(view), table, column)));
    gtk_column_view_column_set_expand(shown,
                                      (column->flags & COLUMN_NAMES_ROW) || !has_names(table));
    gtk_column_view_column_set_resizable(shown, TRUE);

    if (table->kind->branch == NULL) {
        g_autoptr(GtkCustomSorter) sorter =
            gtk_custom_sorter_new(answer_probe, (gpointer)column, NULL);
        gtk_column_view_column_set_sorter(shown, GTK_SORTER(sorter));
    }
    gtk_column_view_append_column(view, shown);
}

/* GTK has no setting for it. Should its widgets be arranged otherwise, the titles stay left. */
static void align_number_titles_right(GtkColumnView *view, const Table *table)
{
    GtkWidget *header = gtk_widget_get_first_child(GTK_WIDGET(view));
    GtkWidget *title = gtk_widget_get_first_child(header);

    for (guint i = 0; i < table->columns->len && title != NULL; i++) {
        GtkWidget *contents = gtk_widget_get_first_child(title);
        const Column *column = table_column(table, i);
        if (contents != NULL && !column_is_text(column)) {
            /* Mirrored, so that the sorting arrow does not push the title off its numbers. */
            gtk_widget_set_direction(contents, GTK_TEXT_DIR_RTL);
            gtk_widget_set_margin_start(contents, column->flags & COLUMN_HAS_BAR ? BAR_WIDTH : 0);
        }
        title = gtk_widget_get_next_sibling(title);
    }
}

void table_columns_add(GtkColumnView *view, const Table *table)
{
    for (guint i = 0; i < table->columns->len; i++)
        add_column(view, table, table_column(table, i));
    align_number_titles_right(view, table);
}

const Column *table_columns_sorted_by(GtkColumnView *view, gboolean *is_descending)
{
    g_autoptr(GObject) first = g_object_new(G_TYPE_OBJECT, NULL);
    g_autoptr(GObject) second = g_object_new(G_TYPE_OBJECT, NULL);
    GtkOrdering order = gtk_sorter_compare(gtk_column_view_get_sorter(view), first, second);
    const Column *column = g_object_get_data(first, COLUMN_KEY);

    /* The first click on a column of numbers brings the largest to the top. */
    if (column != NULL)
        *is_descending = (order == GTK_ORDERING_SMALLER) != column_is_text(column);
    return column;
}

void table_columns_sort(GtkColumnView *view, const Table *table, const Column *column,
                        gboolean is_descending)
{
    guint index = 0;
    if (!g_ptr_array_find(table->columns, column, &index))
        return;

    g_autoptr(GtkColumnViewColumn) shown =
        g_list_model_get_item(gtk_column_view_get_columns(view), index);
    gtk_column_view_sort_by_column(view, shown,
                                   is_descending != column_is_text(column) ? GTK_SORT_ASCENDING
                                                                           : GTK_SORT_DESCENDING);
}

GtkWidget *table_columns_list(GtkColumnView *view)
{
    GtkWidget *child = gtk_widget_get_first_child(GTK_WIDGET(view));
    while (!GTK_IS_LIST_VIEW(child))
        child = gtk_widget_get_next_sibling(child);
    return child;
}

void table_columns_refresh(GtkColumnView *view)
{
    GtkWidget *row = gtk_widget_get_first_child(table_columns_list(view));

    for (; row != NULL; row = gtk_widget_get_next_sibling(row)) {
        GtkWidget *cell = gtk_widget_get_first_child(row);
        for (; cell != NULL; cell = gtk_widget_get_next_sibling(cell)) {
            if (VPROF_IS_CELL_VIEW(gtk_widget_get_first_child(cell)))
                vprof_cell_view_refresh(VPROF_CELL_VIEW(gtk_widget_get_first_child(cell)));
        }
    }
}
