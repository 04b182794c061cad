#include "vprof/page.h"

#include "vprof/widgets.h"

#include <glib/gi18n.h>

enum {
    CHART_WIDTH_BESIDE_TABLE = 330,
    SMALLEST_CHART_SIDE = 220,
    SMALLEST_TABLE_SIDE = 110,
    MOST_NOTES = 2,
    EXPORTED_ROWS = 200,
};

#define BUTTON_ZOOM 2.0

struct _VprofPage {
    GtkBox parent_instance;
    GtkBox *controls;
    GtkWidget *zoom_buttons;
    GtkSearchEntry *search;
    GtkBox *notes;
    GtkPaned *paned;

    const View *view;
    const Analysis *analysis;
    Document *document; /* What the view composed; its chart and table now belong to the widgets. */
    VprofChartView *chart_view;
    VprofTableView *table_view;
};

G_DEFINE_FINAL_TYPE(VprofPage, vprof_page, GTK_TYPE_BOX)

static guint picked_signal;

static Chart *chart_of(VprofPage *self)
{
    return vprof_chart_view_get_chart(self->chart_view);
}

static Table *table_of(VprofPage *self)
{
    return vprof_table_view_get_table(self->table_view);
}

static void show_selection_in_chart(VprofPage *self)
{
    if (self->chart_view != NULL) {
        chart_select(chart_of(self), vprof_table_view_get_selected(self->table_view));
        gtk_widget_queue_draw(GTK_WIDGET(self->chart_view));
    }
    g_signal_emit(self, picked_signal, 0);
}

static void on_chart_picked(VprofPage *self)
{
    vprof_table_view_select(self->table_view, chart_of(self)->selected);
    g_signal_emit(self, picked_signal, 0);
}

static void on_activated(VprofPage *self)
{
    if (self->chart_view != NULL && chart_zoom_to_selection(chart_of(self)))
        gtk_widget_queue_draw(GTK_WIDGET(self->chart_view));
    else if (vprof_page_get_function(self) != NO_ID)
        gtk_widget_activate_action(GTK_WIDGET(self), "run.show", "(suu)", "tree",
                                   vprof_page_get_function(self), NO_ID);
}

static void on_search_changed(VprofPage *self)
{
    vprof_table_view_search(self->table_view, gtk_editable_get_text(GTK_EDITABLE(self->search)));
}

static void on_search_accepted(VprofPage *self)
{
    on_search_changed(self);
    if (table_of(self)->items->len > 0)
        vprof_page_select_item(self, table_item(table_of(self), 0));
    vprof_table_view_focus_rows(self->table_view);
}

static void on_search_stopped(VprofPage *self)
{
    gtk_editable_set_text(GTK_EDITABLE(self->search), "");
    vprof_table_view_focus_rows(self->table_view);
}

static void on_zoom_action(GtkWidget *widget, const char *action, GVariant *unused)
{
    VprofPage *self = VPROF_PAGE(widget);

    if (strcmp(action, "page.zoom-reset") == 0)
        chart_reset_zoom(chart_of(self));
    else
        chart_zoom(chart_of(self),
                   strcmp(action, "page.zoom-in") == 0 ? BUTTON_ZOOM : 1 / BUTTON_ZOOM);
    gtk_widget_queue_draw(GTK_WIDGET(self->chart_view));
}

static void finalize(GObject *object)
{
    document_free(VPROF_PAGE(object)->document);
    G_OBJECT_CLASS(vprof_page_parent_class)->finalize(object);
}

static void vprof_page_class_init(VprofPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;

    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/page.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofPage, controls);
    gtk_widget_class_bind_template_child(widget_class, VprofPage, zoom_buttons);
    gtk_widget_class_bind_template_child(widget_class, VprofPage, search);
    gtk_widget_class_bind_template_child(widget_class, VprofPage, notes);
    gtk_widget_class_bind_template_child(widget_class, VprofPage, paned);
    gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_search_accepted);
    gtk_widget_class_bind_template_callback(widget_class, on_search_stopped);

    gtk_widget_class_install_action(widget_class, "page.zoom-in", NULL, on_zoom_action);
    gtk_widget_class_install_action(widget_class, "page.zoom-out", NULL, on_zoom_action);
    gtk_widget_class_install_action(widget_class, "page.zoom-reset", NULL, on_zoom_action);
    picked_signal = widgets_plain_signal_new("picked", VPROF_TYPE_PAGE);
}

static void vprof_page_init(VprofPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static void set_chart(VprofPage *self, Chart *chart)
{
    self->chart_view = vprof_chart_view_new(chart, _(self->view->title));
    g_signal_connect_swapped(self->chart_view, "picked", G_CALLBACK(on_chart_picked), self);
    g_signal_connect_swapped(self->chart_view, "activated", G_CALLBACK(on_activated), self);
    gtk_widget_set_size_request(GTK_WIDGET(self->chart_view), SMALLEST_CHART_SIDE,
                                SMALLEST_CHART_SIDE);
    gtk_widget_set_visible(self->zoom_buttons, chart->viewport != NULL);
    gtk_paned_set_start_child(self->paned, GTK_WIDGET(self->chart_view));

    if (self->view->has_chart_beside_table) {
        gtk_orientable_set_orientation(GTK_ORIENTABLE(self->paned), GTK_ORIENTATION_HORIZONTAL);
        gtk_paned_set_resize_start_child(self->paned, FALSE);
        gtk_paned_set_position(self->paned, CHART_WIDTH_BESIDE_TABLE);
    }
}

void vprof_page_replace_table(VprofPage *self, Table *table)
{
    self->table_view = vprof_table_view_new(table);
    g_signal_connect_swapped(self->table_view, "picked", G_CALLBACK(show_selection_in_chart), self);
    g_signal_connect_swapped(self->table_view, "activated", G_CALLBACK(on_activated), self);
    gtk_widget_set_size_request(GTK_WIDGET(self->table_view), SMALLEST_TABLE_SIDE,
                                SMALLEST_TABLE_SIDE + 40);
    gtk_widget_set_visible(GTK_WIDGET(self->search), table->kind->branch == NULL);
    gtk_paned_set_end_child(self->paned, GTK_WIDGET(self->table_view));
}

static void add_note(VprofPage *self, GtkWidget *note)
{
    gtk_box_append(self->notes, note);
    gtk_widget_set_visible(GTK_WIDGET(self->notes), TRUE);
}

VprofPage *vprof_page_new(const View *view, const Analysis *analysis, const ViewOptions *options)
{
    VprofPage *self = g_object_new(VPROF_TYPE_PAGE, NULL);
    ViewOptions for_window = *options;
    for_window.medium = MEDIUM_WINDOW;
    self->view = view;
    self->analysis = analysis;
    self->document = view_make_document(view, analysis, &for_window);

    guint bullet_count = 0;
    for (guint i = 0; i < self->document->blocks->len; i++) {
        Block *block = &g_array_index(self->document->blocks, Block, i);
        block->is_borrowed = TRUE;

        if (block->kind == BLOCK_CHART)
            set_chart(self, block->chart);
        else if (block->kind == BLOCK_TABLE)
            vprof_page_replace_table(self, block->table);
        else if (block->kind == BLOCK_FACTS)
            add_note(self, widgets_facts_new(block->facts));
        else if (block->kind == BLOCK_BULLET && ++bullet_count <= MOST_NOTES)
            add_note(self, widgets_paragraph_new(block->text));
    }
    return self;
}

VprofChartView *vprof_page_get_chart_view(VprofPage *self)
{
    return self->chart_view;
}

VprofTableView *vprof_page_get_table_view(VprofPage *self)
{
    return self->table_view;
}

void vprof_page_add_control(VprofPage *self, const char *label, GtkWidget *control)
{
    if (label != NULL) {
        GtkWidget *caption = gtk_label_new_with_mnemonic(label);
        gtk_label_set_mnemonic_widget(GTK_LABEL(caption), control);
        gtk_widget_add_css_class(caption, "dim-label");
        gtk_widget_set_margin_start(caption, 6);
        gtk_box_append(self->controls, caption);
    }
    gtk_box_append(self->controls, control);
}

FunctionId vprof_page_get_function(VprofPage *self)
{
    ItemId item = vprof_table_view_get_selected(self->table_view);
    return item != NO_ID ? table_function(table_of(self), item) : NO_ID;
}

void vprof_page_select_function(VprofPage *self, FunctionId function)
{
    if (function == NO_ID || table_of(self)->kind->function == NULL)
        return;
    vprof_table_view_select_function(self->table_view, function);
    show_selection_in_chart(self);
}

void vprof_page_select_item(VprofPage *self, ItemId item)
{
    vprof_table_view_select(self->table_view, item);
    show_selection_in_chart(self);
}

void vprof_page_focus_content(VprofPage *self)
{
    if (self->chart_view != NULL)
        gtk_widget_grab_focus(GTK_WIDGET(self->chart_view));
    else
        vprof_table_view_focus_rows(self->table_view);
}

gboolean vprof_page_focus_search(VprofPage *self)
{
    GtkWidget *search = GTK_WIDGET(self->search);
    return gtk_widget_get_visible(search) && gtk_widget_grab_focus(search);
}

Document *vprof_page_make_document(VprofPage *self)
{
    Document *document = document_new(self->analysis);

    for (guint i = 0; i < self->document->blocks->len; i++) {
        const Block *block = document_block(self->document, i);
        if (block->kind == BLOCK_TABLE)
            document_borrow(document, (Block){BLOCK_TABLE, .table = table_of(self),
                                              .row_limit = EXPORTED_ROWS});
        else
            document_borrow(document, *block);
    }
    return document;
}
