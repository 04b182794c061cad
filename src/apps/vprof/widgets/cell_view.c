#include "apps/vprof/widgets/cell_view.h"

#include "apps/vprof/widgets/widgets.h"
#include "model/abbreviation.h"
#include "present/tables/cells.h"

#define INDENT 14.0
#define SPACING 6.0
#define ARROW_ROOM 22.0
#define ARROW_SIZE 4.0
#define BAR_WIDTH 60.0
#define BAR_HEIGHT 8.0
#define MARKER_OPACITY 0.45

enum {
    LONGEST_TEXT = 300,
    LONGEST_TOOLTIP = 2000,
};

struct _VprofCellView {
    GtkWidget parent_instance;
    const Table *table;
    const Column *column;
    GtkListItem *list_item;
    int height;

    ItemId item;
    char *text;
    gboolean is_shortened; /* As last drawn. */
};

G_DEFINE_TYPE(VprofCellView, vprof_cell_view, GTK_TYPE_WIDGET)

static gboolean names_row(VprofCellView *self)
{
    return (self->column->flags & COLUMN_NAMES_ROW) != 0;
}

static gboolean has_arrow(VprofCellView *self)
{
    return names_row(self) && self->table->kind->branch != NULL;
}

static gboolean has_swatch(VprofCellView *self)
{
    return names_row(self) && table_has_colours(self->table);
}

static double indent_of(VprofCellView *self)
{
    return names_row(self) ? INDENT * MIN(table_depth(self->table, self->item), CELL_DEEPEST_INDENT)
                           : 0;
}

double cell_view_marks_width(const Table *table, const Column *column, ItemId item)
{
    if (!(column->flags & COLUMN_NAMES_ROW))
        return 0;
    return INDENT * MIN(table_depth(table, item), CELL_DEEPEST_INDENT) +
           (table->kind->branch != NULL ? ARROW_ROOM : 0) +
           (table_has_colours(table) ? SWATCH_ADVANCE : 0);
}

static void draw_arrow(Canvas *canvas, Point centre, Branch branch)
{
    if (branch == BRANCH_NONE)
        return;

    cairo_save(canvas->cr);
    cairo_translate(canvas->cr, centre.x, centre.y);
    cairo_rotate(canvas->cr, branch == BRANCH_OPEN ? G_PI_2 : 0);
    cairo_move_to(canvas->cr, -ARROW_SIZE / 2, -ARROW_SIZE);
    cairo_line_to(canvas->cr, ARROW_SIZE / 2, 0);
    cairo_line_to(canvas->cr, -ARROW_SIZE / 2, ARROW_SIZE);
    canvas_set_colour(canvas, canvas->theme->text);
    cairo_stroke(canvas->cr);
    cairo_restore(canvas->cr);
}

/* Returns the room that is left for the text. */
static Box snapshot_marks(VprofCellView *self, GtkSnapshot *snapshot, Box room)
{
    const Table *table = self->table;
    Canvas canvas = {.theme = widgets_current_theme()};
    canvas.cr =
        gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, room.width, room.height));
    double left = indent_of(self);

    if (has_arrow(self)) {
        draw_arrow(&canvas, (Point){left + (ARROW_ROOM - SPACING) / 2, room.height / 2},
                   table_branch(table, self->item));
        left += ARROW_ROOM;
    }
    if (has_swatch(self))
        canvas_swatch(&canvas, (Point){left, room.height / 2}, table_colour(table, self->item));
    if (self->column->flags & COLUMN_HAS_BAR) {
        Box bar = {room.width - BAR_WIDTH, (room.height - BAR_HEIGHT) / 2, BAR_WIDTH, BAR_HEIGHT};
        if (*self->text != '\0')
            canvas_bar(&canvas, bar, self->column->cell(table, self->item).number,
                       table_colour(table, self->item));
        room.width -= BAR_WIDTH + SPACING;
    }

    cairo_destroy(canvas.cr);

    left = cell_view_marks_width(table, self->column, self->item);
    return (Box){left, 0, room.width - left, room.height};
}

static void snapshot_text(VprofCellView *self, GtkSnapshot *snapshot, Box room)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), NULL);
    GdkRGBA ink = widgets_rgba(widgets_current_theme()->text, 1);
    int width = 0;
    int height = 0;

    pango_layout_set_auto_dir(layout, FALSE);
    pango_layout_set_width(layout, (int)(MAX(room.width, 1) * PANGO_SCALE));
    pango_layout_set_ellipsize(layout, self->column->kind == CELL_CODE ? PANGO_ELLIPSIZE_END
                                                                       : PANGO_ELLIPSIZE_MIDDLE);
    pango_layout_set_alignment(layout,
                               column_is_text(self->column) ? PANGO_ALIGN_LEFT : PANGO_ALIGN_RIGHT);
    if (self->column->kind == CELL_TEXT) {
        self->is_shortened = canvas_fit_name(layout, self->text);
    } else {
        pango_layout_set_text(layout, self->text, -1);
        self->is_shortened = pango_layout_is_ellipsized(layout);
    }
    pango_layout_get_pixel_size(layout, &width, &height);

    int top = ((int)room.height - height) / 2;
    gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(room.x, top));
    if (names_row(self) && table_marks(self->table, self->item)) {
        GdkRGBA marker = widgets_rgba(widgets_current_theme()->heat, MARKER_OPACITY);
        gtk_snapshot_append_color(snapshot, &marker, &GRAPHENE_RECT_INIT(-2, 0, width + 4, height));
    }
    gtk_snapshot_append_layout(snapshot, layout, &ink);
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    VprofCellView *self = VPROF_CELL_VIEW(widget);
    Box room = {0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)};
    if (self->item == NO_ID)
        return;

    if (names_row(self) || (self->column->flags & COLUMN_HAS_BAR))
        room = snapshot_marks(self, snapshot, room);
    gtk_snapshot_save(snapshot);
    snapshot_text(self, snapshot, room);
    gtk_snapshot_restore(snapshot);
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline)
{
    *minimum = orientation == GTK_ORIENTATION_VERTICAL ? VPROF_CELL_VIEW(widget)->height : 0;
    *natural = *minimum;
    *minimum_baseline = *natural_baseline = -1;
}

static void on_pressed(GtkGesture *click, int count, double x, double y, VprofCellView *self)
{
    if (self->item == NO_ID || x < indent_of(self) - SPACING || x > indent_of(self) + ARROW_ROOM)
        return;
    gtk_gesture_set_state(click, GTK_EVENT_SEQUENCE_CLAIMED);
    gtk_widget_activate_action(GTK_WIDGET(self), "table.toggle", "u", self->item);
}

/* The whole of a name that was shortened, and the folder of a source file. */
static gboolean query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                              GtkTooltip *tooltip)
{
    VprofCellView *self = VPROF_CELL_VIEW(widget);
    const char *text =
        self->item != NO_ID ? self->column->cell(self->table, self->item).text : NULL;
    if (text == NULL || (!self->is_shortened && self->column->kind != CELL_SOURCE))
        return FALSE;

    g_autofree char *bounded = text_shorten(text, LONGEST_TOOLTIP);
    gtk_tooltip_set_text(tooltip, bounded);
    return TRUE;
}

static void finalize(GObject *object)
{
    g_free(VPROF_CELL_VIEW(object)->text);
    G_OBJECT_CLASS(vprof_cell_view_parent_class)->finalize(object);
}

static void vprof_cell_view_class_init(VprofCellViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    widget_class->snapshot = snapshot;
    widget_class->measure = measure;
    widget_class->query_tooltip = query_tooltip;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void vprof_cell_view_init(VprofCellView *self)
{
    self->item = NO_ID;
}

GtkWidget *vprof_cell_view_new(const Table *table, const Column *column, GtkListItem *list_item,
                               int height)
{
    VprofCellView *self =
        g_object_new(VPROF_TYPE_CELL_VIEW, "has-tooltip", column_is_text(column), NULL);
    self->table = table;
    self->column = column;
    self->list_item = list_item;
    self->height = height;

    if (column->kind == CELL_CODE)
        gtk_widget_add_css_class(GTK_WIDGET(self), "monospace");
    if (has_arrow(self)) {
        GtkGesture *click = gtk_gesture_click_new();
        g_signal_connect(click, "pressed", G_CALLBACK(on_pressed), self);
        gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));
    }
    return GTK_WIDGET(self);
}

void vprof_cell_view_refresh(VprofCellView *self)
{
    guint row = gtk_list_item_get_position(self->list_item);
    self->item = row < self->table->items->len ? table_item(self->table, row) : NO_ID;

    g_free(self->text);
    guint longest = self->column->kind == CELL_TEXT ? G_MAXUINT : LONGEST_TEXT;
    self->text = self->item != NO_ID ? cell_format(self->table, self->column, self->item, longest)
                                     : g_strdup("");

    g_autofree char *spoken = abbreviate_to(self->text, LONGEST_TEXT);
    widgets_set_accessible_name(self, spoken);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

ItemId vprof_cell_view_get_item(VprofCellView *self)
{
    return self->item;
}

const char *vprof_cell_view_get_text(VprofCellView *self)
{
    return self->text != NULL ? self->text : "";
}
