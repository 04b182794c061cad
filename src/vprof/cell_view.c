#include "vprof/cell_view.h"

#include "charts/canvas.h"
#include "tables/cells.h"
#include "vprof/widgets.h"

enum {
    LONGEST_TEXT = 300,
    LONGEST_TOOLTIP = 2000,
    INDENT = 14,
    SPACING = 6,
    BAR_WIDTH = 80,
    BAR_HEIGHT = 8,
};

struct _VprofCellView {
    GtkBox parent_instance;
    const Table *table;
    const Column *column;
    ItemId item;
    GtkLabel *label;
    GtkWidget *arrow; /* These two may be NULL. */
    GtkWidget *mark;
};

G_DEFINE_FINAL_TYPE(VprofCellView, vprof_cell_view, GTK_TYPE_BOX)

static void draw_mark(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    VprofCellView *self = data;
    Canvas canvas = {.cr = cr, .theme = widgets_current_theme()};
    if (self->item == NO_ID)
        return;

    ColourIndex colour = table_colour(self->table, self->item);
    if (self->column->flags & COLUMN_NAMES_ROW) {
        canvas_swatch(&canvas, (Point){0, height / 2.0}, colour);
        return;
    }

    double share = self->column->cell(self->table, self->item).number;
    canvas_bar(&canvas, (Box){0, (height - BAR_HEIGHT) / 2.0, width, BAR_HEIGHT}, share, colour);
}

static void add_mark(VprofCellView *self, int width)
{
    self->mark = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", width, "accessible-role",
                              GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->mark), draw_mark, self, NULL);
    gtk_box_append(GTK_BOX(self), self->mark);
}

static void on_arrow_pressed(GtkGestureClick *click, int count, double x, double y,
                             VprofCellView *self)
{
    gtk_gesture_set_state(GTK_GESTURE(click), GTK_EVENT_SEQUENCE_CLAIMED);
    gtk_widget_activate_action(GTK_WIDGET(self), "table.toggle", "u", self->item);
}

static void add_arrow(VprofCellView *self)
{
    GtkGesture *click = gtk_gesture_click_new();
    g_signal_connect(click, "pressed", G_CALLBACK(on_arrow_pressed), self);

    self->arrow = gtk_image_new();
    gtk_widget_add_controller(self->arrow, GTK_EVENT_CONTROLLER(click));
    gtk_box_append(GTK_BOX(self), self->arrow);
}

/* The whole of a name that was shortened, and the folder of a source file. */
static gboolean query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                              GtkTooltip *tooltip)
{
    VprofCellView *self = VPROF_CELL_VIEW(widget);
    const char *text =
        self->item != NO_ID ? self->column->cell(self->table, self->item).text : NULL;
    gboolean is_shortened = pango_layout_is_ellipsized(gtk_label_get_layout(self->label));
    if (text == NULL || (!is_shortened && self->column->kind != CELL_SOURCE))
        return FALSE;

    g_autofree char *bounded = text_shorten(text, LONGEST_TOOLTIP);
    gtk_tooltip_set_text(tooltip, bounded);
    return TRUE;
}

static void vprof_cell_view_class_init(VprofCellViewClass *class)
{
    GTK_WIDGET_CLASS(class)->query_tooltip = query_tooltip;
}

static void vprof_cell_view_init(VprofCellView *self)
{
    self->item = NO_ID;
}

GtkWidget *vprof_cell_view_new(const Table *table, const Column *column)
{
    gboolean is_text = column_is_text(column);
    VprofCellView *self =
        g_object_new(VPROF_TYPE_CELL_VIEW, "spacing", SPACING, "has-tooltip", is_text, NULL);
    self->table = table;
    self->column = column;

    if ((column->flags & COLUMN_NAMES_ROW) && table->kind->branch != NULL)
        add_arrow(self);
    if ((column->flags & COLUMN_NAMES_ROW) && table_has_colours(table))
        add_mark(self, SWATCH_SIZE);

    self->label = g_object_new(GTK_TYPE_LABEL, "xalign", is_text ? 0.0 : 1.0, "hexpand", TRUE,
                               "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->label),
                             column->kind == CELL_CODE ? "monospace" : "numeric");
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->label));

    if (column->flags & COLUMN_HAS_BAR)
        add_mark(self, BAR_WIDTH);
    return GTK_WIDGET(self);
}

void vprof_cell_view_refresh(VprofCellView *self)
{
    static const char *const icons[] = {[BRANCH_NONE] = NULL,
                                        [BRANCH_CLOSED] = "pan-end-symbolic",
                                        [BRANCH_OPEN] = "pan-down-symbolic"};

    if (self->arrow != NULL && self->item != NO_ID)
        gtk_image_set_from_icon_name(GTK_IMAGE(self->arrow),
                                     icons[table_branch(self->table, self->item)]);
}

void vprof_cell_view_show(VprofCellView *self, ItemId item)
{
    g_autofree char *text = cell_format(self->table, self->column, item, LONGEST_TEXT);
    self->item = item;
    gtk_label_set_text(self->label, text);

    if (self->column->flags & COLUMN_NAMES_ROW)
        gtk_widget_set_margin_start(
            GTK_WIDGET(self),
            INDENT * (int)MIN(table_depth(self->table, item), CELL_DEEPEST_INDENT));
    if (self->mark != NULL)
        gtk_widget_queue_draw(self->mark);
    vprof_cell_view_refresh(self);
}

ItemId vprof_cell_view_get_item(VprofCellView *self)
{
    return self->item;
}
