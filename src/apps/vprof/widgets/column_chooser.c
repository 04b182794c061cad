#include "apps/vprof/widgets/column_chooser.h"

#include "apps/vprof/state.h"
#include "apps/vprof/widgets/table_columns.h"

#include <glib/gi18n.h>

#define INDEX_KEY "vprof-index"

enum {
    /* Other columns go before names are cut shorter than this. */
    COMFORTABLE_NAME = 210,
    COMFORTABLE_TREE = 340,
    NARROWEST_NAME = 110,
};

/* They are in users' state files. */
typedef enum {
    WISH_NONE,
    WISH_SHOWN,
    WISH_HIDDEN,
} Wish;

struct ColumnChooser {
    GtkColumnView *view;
    const Table *table;
    int *widths; /* By column: what it would like. */
    int width;
    GSimpleActionGroup *actions; /* "show-N" for column N, and "sort". */
};

static guint count_of(const ColumnChooser *chooser)
{
    return chooser->table->columns->len;
}

static GtkColumnViewColumn *widget_of(const ColumnChooser *chooser, guint index)
{
    g_autoptr(GtkColumnViewColumn) column =
        g_list_model_get_item(gtk_column_view_get_columns(chooser->view), index);
    return column;
}

static gboolean names_row(const ColumnChooser *chooser, guint index)
{
    return (table_column(chooser->table, index)->flags & COLUMN_NAMES_ROW) != 0;
}

/* A key can be the name of an event, which the state file could not hold. */
static char *state_key_of(const ColumnChooser *chooser, guint index)
{
    char *key = g_strdup_printf("column-%s-%s", chooser->table->kind->name,
                                table_column(chooser->table, index)->key);
    return g_strcanon(key, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '-');
}

static Wish wish_for(const ColumnChooser *chooser, guint index)
{
    g_autofree char *key = state_key_of(chooser, index);
    return state_number(key, WISH_NONE);
}

static int comfortable_width(const ColumnChooser *chooser, guint index)
{
    int enough = chooser->table->kind->branch != NULL ? COMFORTABLE_TREE : COMFORTABLE_NAME;
    return names_row(chooser, index) ? MIN(chooser->widths[index], enough) : chooser->widths[index];
}

/* Hides columns from the right, until the rest fit. Returns by how much they are still too wide. */
static int drop_columns(const ColumnChooser *chooser, gboolean *shows, ColumnFlags with_flags,
                        int excess)
{
    for (guint i = count_of(chooser); i-- > 1 && excess > 0;) {
        const Column *column = table_column(chooser->table, i);
        if (shows[i] && (column->flags & with_flags) == with_flags &&
            !column_is_essential(column) && column->kind != CELL_CODE &&
            wish_for(chooser, i) != WISH_SHOWN) {
            shows[i] = FALSE;
            excess -= chooser->widths[i];
        }
    }
    return excess;
}

static void show_column(ColumnChooser *chooser, guint index, gboolean shows)
{
    g_autofree char *name = g_strdup_printf("show-%u", index);
    GAction *action = g_action_map_lookup_action(G_ACTION_MAP(chooser->actions), name);
    g_simple_action_set_state(G_SIMPLE_ACTION(action), g_variant_new_boolean(shows));
    gtk_column_view_column_set_visible(widget_of(chooser, index), shows);
}

/* The names, or else the code, take what is spare and give what is lacking. */
static void arrange(ColumnChooser *chooser)
{
    g_autofree gboolean *shows = g_new(gboolean, count_of(chooser));
    int excess = -chooser->width;

    for (guint i = 0; i < count_of(chooser); i++) {
        shows[i] = wish_for(chooser, i) != WISH_HIDDEN;
        excess += shows[i] ? comfortable_width(chooser, i) : 0;
    }
    excess = drop_columns(chooser, shows, COLUMN_IS_MINOR, excess);
    excess = drop_columns(chooser, shows, 0, excess);

    for (guint i = 0; i < count_of(chooser); i++) {
        int width = comfortable_width(chooser, i);
        if (excess > 0 &&
            (names_row(chooser, i) || table_column(chooser->table, i)->kind == CELL_CODE)) {
            int narrowed = MAX(width - excess, MIN(width, NARROWEST_NAME));
            excess -= width - narrowed;
            width = narrowed;
        }

        /* GTK 4.8 does not give the room of hidden columns to one that expands. */
        if (excess < 0 && names_row(chooser, i)) {
            width -= excess;
            excess = 0;
        }
        gtk_column_view_column_set_fixed_width(widget_of(chooser, i), width);
        show_column(chooser, i, shows[i]);
    }
}

static void on_wish(GSimpleAction *action, GVariant *shows, ColumnChooser *chooser)
{
    guint index = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(action), INDEX_KEY));
    g_autofree char *key = state_key_of(chooser, index);
    state_set_number(key, g_variant_get_boolean(shows) ? WISH_SHOWN : WISH_HIDDEN);
    arrange(chooser);
}

/* As a click on its title: first the largest on top or from A to Z, and then the other way. */
static void on_sort(GSimpleAction *action, GVariant *index, ColumnChooser *chooser)
{
    const Table *table = chooser->table;
    const Column *column = table_column(table, g_variant_get_uint32(index));
    table_columns_sort(chooser->view, table, column,
                       column == table->sort_column ? !table->sorts_descending
                                                    : !column_is_text(column));
}

static void add_actions(ColumnChooser *chooser)
{
    for (guint i = 0; i < count_of(chooser); i++) {
        g_autofree char *name = g_strdup_printf("show-%u", i);
        g_autoptr(GSimpleAction) action =
            g_simple_action_new_stateful(name, NULL, g_variant_new_boolean(TRUE));
        g_object_set_data(G_OBJECT(action), INDEX_KEY, GUINT_TO_POINTER(i));
        g_simple_action_set_enabled(action, i > 0 && !names_row(chooser, i));
        g_signal_connect(action, "change-state", G_CALLBACK(on_wish), chooser);
        g_action_map_add_action(G_ACTION_MAP(chooser->actions), G_ACTION(action));
    }

    g_autoptr(GSimpleAction) sort = g_simple_action_new("sort", G_VARIANT_TYPE_UINT32);
    g_signal_connect(sort, "activate", G_CALLBACK(on_sort), chooser);
    g_action_map_add_action(G_ACTION_MAP(chooser->actions), G_ACTION(sort));
}

ColumnChooser *column_chooser_new(GtkColumnView *view, const Table *table)
{
    ColumnChooser *chooser = g_new(ColumnChooser, 1);
    *chooser = (ColumnChooser){view, table, g_new(int, table->columns->len), 0,
                               g_simple_action_group_new()};

    for (guint i = 0; i < count_of(chooser); i++)
        chooser->widths[i] = gtk_column_view_column_get_fixed_width(widget_of(chooser, i));
    add_actions(chooser);
    return chooser;
}

/* A menu that is still open may hold the group, but must find nothing in it. */
void column_chooser_free(ColumnChooser *chooser)
{
    g_auto(GStrv) names = g_action_group_list_actions(G_ACTION_GROUP(chooser->actions));
    for (char **name = names; *name != NULL; name++)
        g_action_map_remove_action(G_ACTION_MAP(chooser->actions), *name);

    g_object_unref(chooser->actions);
    g_free(chooser->widths);
    g_free(chooser);
}

void column_chooser_fit(ColumnChooser *chooser, int width)
{
    if (width == chooser->width)
        return;
    chooser->width = width;
    arrange(chooser);
}

int column_chooser_wanted_width(const ColumnChooser *chooser)
{
    int width = 0;
    for (guint i = 0; i < count_of(chooser); i++) {
        if (!(table_column(chooser->table, i)->flags & COLUMN_IS_MINOR))
            width += comfortable_width(chooser, i);
    }
    return width;
}

/* An underscore in a label would mark a mnemonic. */
static char *make_label(const Column *column)
{
    GString *label = g_string_new(_(column->title));
    g_string_replace(label, "_", "__", 0);
    return g_string_free(label, FALSE);
}

GMenuModel *column_chooser_make_menu(ColumnChooser *chooser, GtkWidget *widget)
{
    g_autoptr(GMenu) columns = g_menu_new();
    g_autoptr(GMenu) orders = g_menu_new();

    for (guint i = 0; i < count_of(chooser); i++) {
        g_autofree char *label = make_label(table_column(chooser->table, i));
        g_autofree char *show = g_strdup_printf("columns.show-%u", i);
        g_autofree char *sort = g_strdup_printf("columns.sort(uint32 %u)", i);
        g_menu_append(columns, label, show);
        g_menu_append(orders, label, sort);
    }

    GMenu *menu = g_menu_new();
    g_menu_append_section(menu, _("Columns"), G_MENU_MODEL(columns));
    if (chooser->table->kind->branch == NULL)
        g_menu_append_submenu(menu, _("_Sort By"), G_MENU_MODEL(orders));
    gtk_widget_insert_action_group(widget, "columns", G_ACTION_GROUP(chooser->actions));
    return G_MENU_MODEL(menu);
}
