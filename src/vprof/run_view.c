#include "vprof/run_view.h"

#include "vprof/controls.h"
#include "vprof/overview.h"

#include <glib/gi18n.h>

struct _VprofRunView {
    GtkBox parent_instance;
    GtkListBox *sidebar; /* A row for each of `views`, in order. */
    GtkStack *pages;

    Run *run;
    ViewOptions options;
    const View *view;
    FunctionId function;
};

G_DEFINE_FINAL_TYPE(VprofRunView, vprof_run_view, GTK_TYPE_BOX)

static const View *view_of_row(GtkListBoxRow *row)
{
    return views[gtk_list_box_row_get_index(row)];
}

static void on_page_picked(VprofRunView *self, VprofPage *page)
{
    if (vprof_page_get_function(page) != NO_ID && gtk_widget_get_parent(GTK_WIDGET(page)) != NULL)
        self->function = vprof_page_get_function(page);
}

static GtkWidget *make_page(VprofRunView *self, const View *view)
{
    const Analysis *analysis = self->run->analysis;
    if (view == views[0])
        return vprof_overview_new(analysis);

    if (!view->has_data(analysis)) {
        g_autofree char *markup = g_markup_escape_text(_(view->without_data), -1);
        return g_object_new(ADW_TYPE_STATUS_PAGE, "title", _("Nothing to Show"), "description",
                            markup, "icon-name", "dialog-information-symbolic", NULL);
    }

    VprofPage *page = vprof_page_new(view, analysis, &self->options);
    controls_add(page, view, &self->options);
    g_signal_connect_swapped(page, "picked", G_CALLBACK(on_page_picked), self);
    return GTK_WIDGET(page);
}

static void on_row_selected(VprofRunView *self, GtkListBoxRow *row)
{
    if (row == NULL || gtk_widget_in_destruction(GTK_WIDGET(self)))
        return;

    self->view = view_of_row(row);
    GtkWidget *page = gtk_stack_get_child_by_name(self->pages, self->view->name);
    if (page == NULL) {
        page = make_page(self, self->view);
        gtk_stack_add_named(self->pages, page, self->view->name);
    }
    gtk_stack_set_visible_child(self->pages, page);
    if (VPROF_IS_PAGE(page))
        vprof_page_select_function(VPROF_PAGE(page), self->function);
}

static void on_show_action(GtkWidget *widget, const char *action, GVariant *target)
{
    VprofRunView *self = VPROF_RUN_VIEW(widget);
    const char *name = NULL;
    FunctionId function = NO_ID;
    guint32 process = NO_ID;
    g_variant_get(target, "(&suu)", &name, &function, &process);

    if (function != NO_ID)
        self->function = function;
    vprof_run_view_show(self, view_named(name));

    GtkWidget *page = vprof_run_view_get_page(self);
    if (process != NO_ID && VPROF_IS_PAGE(page) && strcmp(name, "memory") == 0)
        vprof_page_select_item(VPROF_PAGE(page), process);
}

static void add_group_heading(GtkListBoxRow *row, GtkListBoxRow *before, gpointer unused)
{
    const char *group = view_of_row(row)->group;
    if (before == NULL || g_strcmp0(group, view_of_row(before)->group) == 0)
        return;

    GtkWidget *heading = g_object_new(GTK_TYPE_LABEL, "label", _(group), "xalign", 0.0, NULL);
    gtk_widget_set_css_classes(heading,
                               (const char *[]){"caption-heading", "dim-label", "group", NULL});
    gtk_list_box_row_set_header(row, heading);
}

static void finalize(GObject *object)
{
    run_free(VPROF_RUN_VIEW(object)->run);
    G_OBJECT_CLASS(vprof_run_view_parent_class)->finalize(object);
}

static void vprof_run_view_class_init(VprofRunViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;

    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/run_view.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofRunView, sidebar);
    gtk_widget_class_bind_template_child(widget_class, VprofRunView, pages);
    gtk_widget_class_bind_template_callback(widget_class, on_row_selected);
    gtk_widget_class_install_action(widget_class, "run.show", "(suu)", on_show_action);
}

static void vprof_run_view_init(VprofRunView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->function = NO_ID;
}

VprofRunView *vprof_run_view_new(Run *run, const ViewOptions *options)
{
    VprofRunView *self = g_object_new(VPROF_TYPE_RUN_VIEW, NULL);
    self->run = run;
    self->options = *options;

    for (const View *const *view = views; *view != NULL; view++) {
        GtkWidget *label =
            g_object_new(GTK_TYPE_LABEL, "label", _((*view)->title), "xalign", 0.0, NULL);
        if (!(*view)->has_data(run->analysis))
            gtk_widget_add_css_class(label, "dim-label");
        gtk_list_box_append(self->sidebar, label);
    }
    gtk_list_box_set_header_func(self->sidebar, add_group_heading, NULL, NULL);
    return self;
}

const Run *vprof_run_view_get_run(VprofRunView *self)
{
    return self->run;
}

void vprof_run_view_show(VprofRunView *self, const View *view)
{
    int index = 0;
    while (views[index] != view)
        index++;

    GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->sidebar, index);
    gtk_list_box_select_row(self->sidebar, row);
    if (VPROF_IS_PAGE(vprof_run_view_get_page(self)))
        vprof_page_focus_content(VPROF_PAGE(vprof_run_view_get_page(self)));
    else
        gtk_widget_grab_focus(GTK_WIDGET(row));
}

const View *vprof_run_view_get_view(VprofRunView *self)
{
    return self->view;
}

GtkWidget *vprof_run_view_get_page(VprofRunView *self)
{
    return gtk_stack_get_visible_child(self->pages);
}

static gboolean try_to_focus_search(VprofRunView *self)
{
    GtkWidget *page = vprof_run_view_get_page(self);
    return VPROF_IS_PAGE(page) && vprof_page_focus_search(VPROF_PAGE(page));
}

/* What is found among the routines is then selected in the tree too. */
void vprof_run_view_search(VprofRunView *self)
{
    if (try_to_focus_search(self))
        return;
    vprof_run_view_show(self, view_named("routines"));
    try_to_focus_search(self);
}

Document *vprof_run_view_make_view_document(VprofRunView *self)
{
    GtkWidget *page = vprof_run_view_get_page(self);
    if (VPROF_IS_PAGE(page))
        return vprof_page_make_document(VPROF_PAGE(page));
    return view_make_document(self->view, self->run->analysis, &self->options);
}

Document *vprof_run_view_make_report(VprofRunView *self)
{
    return view_make_document(NULL, self->run->analysis, &self->options);
}

void vprof_run_view_redraw(VprofRunView *self)
{
    GtkWidget *page = vprof_run_view_get_page(self);
    if (VPROF_IS_PAGE(page) && vprof_page_get_chart_view(VPROF_PAGE(page)) != NULL)
        gtk_widget_queue_draw(GTK_WIDGET(vprof_page_get_chart_view(VPROF_PAGE(page))));
}
