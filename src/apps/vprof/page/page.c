#include "apps/vprof/page/page.h"

#include "apps/vprof/page/composing.h"
#include "apps/vprof/widgets/widgets.h"

#include <glib/gi18n.h>

enum {
    CHART_WIDTH_BESIDE_TABLE = 300,
    CHART_HEIGHT_ABOVE_LIST = 250,
    SMALLEST_CHART_WIDTH = 200,
    SMALLEST_CHART_HEIGHT = 140,
    SMALLEST_TABLE_SIDE = 90,
    DIVIDER_ROOM = 2,
    MOST_NOTES = 2,
    EXPORTED_ROWS = 200,
};

#define BUTTON_ZOOM 2.0
#define CHART_SHARE_OF_WIDTH 0.55
#define CHART_SHARE_OF_HEIGHT 0.62
#define NOTES_SHARE_OF_HEIGHT 0.35

struct _VprofPage {
    GtkBox parent_instance;
    GtkWidget *controls_row;
    GtkBox *controls;
    GtkWidget *zoom_buttons;
    GtkWidget *notes_scroller;
    GtkBox *notes;
    GtkPaned *paned;
    GtkBox *tables; /* The one that is shown is the last. */
    guint remover;

    const View *view;
    const Query *query;
    ViewOptions options;
    BackgroundJob *composing;
    Document *document; /* What the view composed; its chart and table now belong to the widgets. */
    VprofChartView *chart_view;
    VprofTableView *table_view;
    GtkWidget *figure;

    Site site;
    char *search;
    gboolean is_divided; /* The divider has been given its first place. */
};

G_DEFINE_TYPE(VprofPage, vprof_page, GTK_TYPE_BOX)

static guint picked_signal;

static Chart *chart_of(VprofPage *self)
{
    return vprof_chart_view_get_chart(self->chart_view);
}

static Table *table_of(VprofPage *self)
{
    return vprof_table_view_get_table(self->table_view);
}

static ItemId selected_item(VprofPage *self)
{
    return self->table_view != NULL ? vprof_table_view_get_selected(self->table_view) : NO_ID;
}

static void show_in_chart(VprofPage *self, ItemId item)
{
    if (self->chart_view != NULL)
        chart_select(chart_of(self), item);
    vprof_page_redraw(self);
}

static void announce_pick(VprofPage *self)
{
    ItemId item = selected_item(self);
    self->site = item != NO_ID ? table_site(table_of(self), item) : (Site){NO_ID};
    g_signal_emit(self, picked_signal, 0);
}

static void on_row_picked(VprofPage *self)
{
    show_in_chart(self, selected_item(self));
    announce_pick(self);
}

static void on_chart_picked(VprofPage *self)
{
    if (self->view->pick_in_chart != NULL) {
        ShownView shown = vprof_page_get_shown_view(self);
        self->view->pick_in_chart(&shown);
        vprof_page_follow(self, &shown);
    }
    if (self->table_view != NULL)
        vprof_table_view_select(self->table_view, chart_of(self)->selected);
    announce_pick(self);
}

static void on_row_activated(VprofPage *self)
{
    if (self->site.function != NO_ID)
        gtk_widget_activate_action(GTK_WIDGET(self), "run.show-source", NULL);
    else if (self->chart_view != NULL && chart_zoom_to_selection(chart_of(self)))
        vprof_page_redraw(self);
}

static void on_chart_activated(VprofPage *self)
{
    ShownView shown = vprof_page_get_shown_view(self);

    if (self->view->activate_chart != NULL) {
        self->view->activate_chart(&shown);
        vprof_page_follow(self, &shown);
    } else if (chart_zoom_to_selection(chart_of(self))) {
        vprof_page_redraw(self);
    } else {
        on_row_activated(self);
    }
}

static void apply_search(VprofPage *self)
{
    if (self->table_view != NULL)
        vprof_table_view_search(self->table_view, self->search);
    if (self->chart_view != NULL && chart_of(self)->kind->search != NULL)
        chart_of(self)->kind->search(chart_of(self), self->search);
    vprof_page_redraw(self);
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

static void dispose(GObject *object)
{
    background_cancel(&VPROF_PAGE(object)->composing);
    g_clear_handle_id(&VPROF_PAGE(object)->remover, g_source_remove);
    G_OBJECT_CLASS(vprof_page_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    document_free(VPROF_PAGE(object)->document);
    g_free(VPROF_PAGE(object)->search);
    G_OBJECT_CLASS(vprof_page_parent_class)->finalize(object);
}

static void vprof_page_class_init(VprofPageClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;

    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/page.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofPage, controls);
    gtk_widget_class_bind_template_child(widget_class, VprofPage, zoom_buttons);
    gtk_widget_class_bind_template_child(widget_class, VprofPage, controls_row);
    gtk_widget_class_bind_template_child(widget_class, VprofPage, notes);
    gtk_widget_class_bind_template_child(widget_class, VprofPage, notes_scroller);
    gtk_widget_class_bind_template_child(widget_class, VprofPage, paned);
    gtk_widget_class_bind_template_child(widget_class, VprofPage, tables);

    gtk_widget_class_install_action(widget_class, "page.zoom-in", NULL, on_zoom_action);
    gtk_widget_class_install_action(widget_class, "page.zoom-out", NULL, on_zoom_action);
    gtk_widget_class_install_action(widget_class, "page.zoom-reset", NULL, on_zoom_action);
    picked_signal = widgets_plain_signal_new("picked", VPROF_TYPE_PAGE);
}

static void vprof_page_init(VprofPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->site.function = NO_ID;
    self->search = g_strdup("");
}

static void set_start_child(VprofPage *self, GtkWidget *child)
{
    gtk_widget_set_size_request(child, SMALLEST_CHART_WIDTH, SMALLEST_CHART_HEIGHT);
    gtk_paned_set_start_child(self->paned, child);
}

static void set_chart(VprofPage *self, Chart *chart)
{
    self->chart_view = vprof_chart_view_new(chart, _(self->view->title));
    g_signal_connect_swapped(self->chart_view, "picked", G_CALLBACK(on_chart_picked), self);
    g_signal_connect_swapped(self->chart_view, "activated", G_CALLBACK(on_chart_activated), self);
    gtk_widget_set_visible(self->zoom_buttons, chart->viewport != NULL);
    if (chart->viewport != NULL)
        gtk_widget_set_visible(self->controls_row, TRUE);
    set_start_child(self, GTK_WIDGET(self->chart_view));
}

void vprof_page_set_figure(VprofPage *self, GtkWidget *figure)
{
    self->figure = figure;
    set_start_child(self, figure);
}

GtkWidget *vprof_page_get_figure(VprofPage *self)
{
    return self->figure;
}

static gboolean remove_old_tables(gpointer data)
{
    VprofPage *self = data;
    for (GtkWidget *old; (old = gtk_widget_get_prev_sibling(GTK_WIDGET(self->table_view))) != NULL;)
        gtk_box_remove(self->tables, old);
    self->remover = 0;
    return G_SOURCE_REMOVE;
}

/* Taking a table down is slow enough for a turn of its own. */
static void retire_table(VprofPage *self)
{
    g_signal_handlers_disconnect_by_data(self->table_view, self);
    gtk_widget_set_visible(GTK_WIDGET(self->table_view), FALSE);
    if (self->remover == 0)
        self->remover = g_idle_add_full(G_PRIORITY_LOW, remove_old_tables, self, NULL);
}

void vprof_page_replace_table(VprofPage *self, Table *table)
{
    if (self->table_view != NULL)
        retire_table(self);
    self->table_view = vprof_table_view_new(table);
    widgets_set_accessible_name(self->table_view, _(self->view->title));
    g_signal_connect_swapped(self->table_view, "picked", G_CALLBACK(on_row_picked), self);
    g_signal_connect_swapped(self->table_view, "activated", G_CALLBACK(on_row_activated), self);
    gtk_widget_set_size_request(GTK_WIDGET(self->table_view), SMALLEST_TABLE_SIDE,
                                SMALLEST_TABLE_SIDE);
    gtk_box_append(self->tables, GTK_WIDGET(self->table_view));
    gtk_widget_set_visible(GTK_WIDGET(self->tables), TRUE);
    vprof_table_view_search(self->table_view, self->search);
}

void vprof_page_show_table(VprofPage *self, gboolean shows)
{
    gtk_widget_set_visible(GTK_WIDGET(self->tables), shows);
}

/* Sentences come before facts, since a low window shows only the top of them all. */
static void show_notes(VprofPage *self)
{
    GtkWidget *last_sentence = NULL;
    guint sentence_count = 0;
    widgets_empty_box(self->notes);

    for (guint i = 0; i < self->document->blocks->len; i++) {
        const Block *block = document_block(self->document, i);
        if (block->kind == BLOCK_FACTS) {
            gtk_box_append(self->notes, widgets_facts_new(block->facts));
        } else if (block->kind == BLOCK_BULLET && ++sentence_count <= MOST_NOTES) {
            GtkWidget *sentence = widgets_advised_paragraph_new(block->text, block->advice);
            gtk_box_insert_child_after(self->notes, sentence, last_sentence);
            last_sentence = sentence;
        }
    }
    gtk_widget_set_visible(self->notes_scroller,
                           gtk_widget_get_first_child(GTK_WIDGET(self->notes)) != NULL);
}

static void show_document(VprofPage *self, Document *document)
{
    g_clear_pointer(&self->document, document_free);
    self->document = document;
    show_notes(self);

    for (guint i = 0; i < self->document->blocks->len; i++) {
        Block *block = &g_array_index(self->document->blocks, Block, i);
        block->is_borrowed = TRUE;

        if (block->kind == BLOCK_CHART)
            set_chart(self, block->chart);
        else if (block->kind == BLOCK_TABLE)
            vprof_page_replace_table(self, block->table);
    }
}

VprofPage *vprof_page_new(const View *view, const Query *query, const ViewOptions *options,
                          Document *document)
{
    VprofPage *self = g_object_new(VPROF_TYPE_PAGE, NULL);
    self->view = view;
    self->query = query;
    self->options = *options;
    show_document(self, document);
    return self;
}

ViewOptions *vprof_page_get_options(VprofPage *self)
{
    return &self->options;
}

static void on_recomposed(gpointer owner, gpointer document, const GError *error)
{
    VprofPage *self = owner;
    gboolean had_focus = gtk_widget_get_focus_child(GTK_WIDGET(self->paned)) != NULL;
    const Column *sort_column = self->table_view != NULL ? table_of(self)->sort_column : NULL;
    gboolean sorts_descending = sort_column != NULL && table_of(self)->sorts_descending;

    show_document(self, document);
    if (sort_column != NULL)
        vprof_table_view_sort(self->table_view, sort_column, sorts_descending);
    apply_search(self);
    vprof_page_select_site(self, self->site);
    if (had_focus)
        vprof_page_focus_content(self);
}

void vprof_page_recompose(VprofPage *self)
{
    composing_start(&self->composing, self->view, self->query, &self->options, on_recomposed, self);
}

ShownView vprof_page_get_shown_view(VprofPage *self)
{
    return (ShownView){self->query, &self->options,
                       self->chart_view != NULL ? chart_of(self) : NULL,
                       vprof_page_get_function(self)};
}

void vprof_page_follow(VprofPage *self, const ShownView *shown)
{
    if (shown->new_table != NULL) {
        gtk_widget_set_visible(GTK_WIDGET(self->chart_view), !shown->hides_chart);
        vprof_page_replace_table(self, shown->new_table);
    }
    if (shown->recomposes)
        vprof_page_recompose(self);
    vprof_page_redraw(self);
}

const Query *vprof_page_get_query(VprofPage *self)
{
    return self->query;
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
    gtk_widget_set_visible(self->controls_row, TRUE);
}

GtkWidget *vprof_page_get_controls(VprofPage *self)
{
    return GTK_WIDGET(self->controls);
}

/* A scrolled window measures its child as if no line were wrapped. */
static void fit_notes(VprofPage *self, int width)
{
    int wanted = 0;
    int least_below = 0;
    gtk_widget_measure(GTK_WIDGET(self->notes), GTK_ORIENTATION_VERTICAL, width, NULL, &wanted,
                       NULL, NULL);
    gtk_widget_measure(GTK_WIDGET(self->paned), GTK_ORIENTATION_VERTICAL, -1, &least_below, NULL,
                       NULL, NULL);

    int height = gtk_widget_get_height(self->notes_scroller) +
                 gtk_widget_get_height(GTK_WIDGET(self->paned));
    int room = CLAMP(height - least_below, 0, (int)(height * NOTES_SHARE_OF_HEIGHT));
    gtk_scrolled_window_set_min_content_height(GTK_SCROLLED_WINDOW(self->notes_scroller),
                                               MIN(wanted, room));
}

static int width_for_table(VprofPage *self)
{
    return vprof_table_view_get_wanted_width(self->table_view) + DIVIDER_ROOM;
}

void vprof_page_fit(VprofPage *self, int width)
{
    fit_notes(self, width);

    GtkOrientable *paned = GTK_ORIENTABLE(self->paned);
    int height = gtk_widget_get_height(GTK_WIDGET(self->paned));
    gboolean is_beside = self->view->has_chart_beside_table && self->table_view != NULL &&
                         width >= CHART_WIDTH_BESIDE_TABLE + width_for_table(self);
    GtkOrientation orientation = is_beside ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL;
    if (self->is_divided && orientation == gtk_orientable_get_orientation(paned))
        return;

    gtk_orientable_set_orientation(paned, orientation);
    gtk_paned_set_resize_start_child(self->paned, !is_beside);
    self->is_divided = is_beside || height > 0;
    if (is_beside)
        gtk_paned_set_position(
            self->paned, MIN(width - width_for_table(self),
                             MAX((int)(width * CHART_SHARE_OF_WIDTH), CHART_WIDTH_BESIDE_TABLE)));
    else if (height > 0 && self->view->has_chart_beside_table)
        gtk_paned_set_position(self->paned, MIN(height / 2, CHART_HEIGHT_ABOVE_LIST));
    else if (height > 0)
        gtk_paned_set_position(self->paned, (int)(height * CHART_SHARE_OF_HEIGHT));
}

gboolean vprof_page_lists_routines(VprofPage *self)
{
    return self->table_view != NULL && table_of(self)->kind->function != NULL;
}

FunctionId vprof_page_get_function(VprofPage *self)
{
    ItemId item = selected_item(self);
    return item != NO_ID ? table_function(table_of(self), item) : NO_ID;
}

Site vprof_page_get_site(VprofPage *self)
{
    return self->site;
}

void vprof_page_select_site(VprofPage *self, Site site)
{
    if (site.function == NO_ID || !vprof_page_lists_routines(self))
        return;

    ItemId line = table_find_line(table_of(self), &site);
    if (line != NO_ID)
        vprof_table_view_select(self->table_view, line);
    else
        vprof_table_view_select_function(self->table_view, site.function);
    self->site = site;
    show_in_chart(self, selected_item(self));
    g_signal_emit(self, picked_signal, 0);
}

void vprof_page_select_item(VprofPage *self, ItemId item)
{
    if (self->table_view != NULL)
        vprof_table_view_select(self->table_view, item);
    show_in_chart(self, item);
    announce_pick(self);
}

void vprof_page_focus_content(VprofPage *self)
{
    GtkWidget *above = gtk_paned_get_start_child(self->paned);
    if ((above == NULL || !gtk_widget_grab_focus(above)) && self->table_view != NULL)
        vprof_table_view_focus_rows(self->table_view);
}

void vprof_page_search(VprofPage *self, const char *text)
{
    if (strcmp(text, self->search) == 0)
        return;
    g_free(self->search);
    self->search = g_strdup(text);
    apply_search(self);
}

void vprof_page_redraw(VprofPage *self)
{
    if (self->chart_view != NULL)
        gtk_widget_queue_draw(GTK_WIDGET(self->chart_view));
}

Document *vprof_page_make_document(VprofPage *self)
{
    if (self->figure != NULL)
        return NULL;

    Document *document = document_new(self->query);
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
