#include "apps/vprof/page/overview.h"

#include "apps/vprof/widgets/chart_view.h"
#include "apps/vprof/widgets/widgets.h"
#include "features/registry.h"
#include "features/summary/summary.h"

#include <glib/gi18n.h>

enum {
    CHART_HEIGHT = 220,
    LONGEST_WARNING = 1000,
    LONGEST_PLACE = 20,
    LONGEST_IN_SUMMARY = 28,
};

struct _VprofOverview {
    AdwBin parent_instance;
    GtkScrolledWindow *scroller;
    GtkLabel *summary;
    AdwBin *budget;
    GtkBox *shortcuts;
    GtkWidget *findings_section;
    GtkListBox *findings;
    GtkSizeGroup *tags;
    GtkWidget *warnings_section;
    GtkListBox *warnings;
    GtkBox *charts;
    GtkGrid *quality_notes;
    AdwBin *facts;
    VprofChartView *routines; /* The chart whose items they are, or NULL. */
    double first_scroll;
};

G_DEFINE_TYPE(VprofOverview, vprof_overview, ADW_TYPE_BIN)

static void vprof_overview_class_init(VprofOverviewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/overview.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofOverview, budget);
    gtk_widget_class_bind_template_child(widget_class, VprofOverview, shortcuts);
    gtk_widget_class_bind_template_child(widget_class, VprofOverview, findings_section);
    gtk_widget_class_bind_template_child(widget_class, VprofOverview, findings);
    gtk_widget_class_bind_template_child(widget_class, VprofOverview, tags);
    gtk_widget_class_bind_template_child(widget_class, VprofOverview, warnings_section);
    gtk_widget_class_bind_template_child(widget_class, VprofOverview, warnings);
    gtk_widget_class_bind_template_child(widget_class, VprofOverview, charts);
    gtk_widget_class_bind_template_child(widget_class, VprofOverview, facts);
    gtk_widget_class_bind_template_child(widget_class, VprofOverview, quality_notes);
    gtk_widget_class_bind_template_child(widget_class, VprofOverview, scroller);
    gtk_widget_class_bind_template_child(widget_class, VprofOverview, summary);
}

static void vprof_overview_init(VprofOverview *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static GtkWidget *make_row(GtkWidget *before, GtkWidget *paragraph, GtkWidget *after)
{
    GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", 12, NULL);
    gtk_widget_set_valign(paragraph, GTK_ALIGN_CENTER);

    gtk_box_append(box, before);
    gtk_box_append(box, paragraph);
    if (after != NULL)
        gtk_box_append(box, after);
    return g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", after != NULL, NULL);
}

static GtkActionable *add_link(VprofOverview *self, const char *kind, const char *title,
                               const char *text, const char *advice)
{
    GtkWidget *tag = g_object_new(GTK_TYPE_LABEL, "label", title, "valign", GTK_ALIGN_CENTER, NULL);
    gtk_widget_add_css_class(tag, "tag");
    gtk_widget_add_css_class(tag, kind);
    gtk_size_group_add_widget(self->tags, tag);

    GtkWidget *row = make_row(tag, widgets_advised_paragraph_new(text, advice),
                              gtk_image_new_from_icon_name("go-next-symbolic"));
    gtk_list_box_append(self->findings, row);
    return GTK_ACTIONABLE(row);
}

/* Before the row's arrow. A routine without a line is shown at its hottest. */
static void add_link_to_line(GtkActionable *row, const Query *query, const Finding *finding,
                             guint32 index)
{
    gboolean has_file =
        finding->function != NO_ID && code_function(query->code, finding->function)->file != NULL;
    if (finding->line.file == NULL && !has_file)
        return;

    g_autofree char *place = finding->line.file != NULL ? site_format(&finding->line) : NULL;
    g_autofree char *label = text_shorten(place != NULL ? place : _("Source"), LONGEST_PLACE);
    GtkWidget *button = g_object_new(
        GTK_TYPE_BUTTON, "label", label, "valign", GTK_ALIGN_CENTER, "tooltip-text",
        _("Show this line"), "action-target", g_variant_new_uint32(index), "action-name",
        "run.show-line", "css-classes", (const char *[]){"flat", "shortcut", NULL}, NULL);

    GtkWidget *box = gtk_list_box_row_get_child(GTK_LIST_BOX_ROW(row));
    gtk_box_insert_child_after(GTK_BOX(box), button,
                               gtk_widget_get_prev_sibling(gtk_widget_get_last_child(box)));
}

static void add_findings(VprofOverview *self, const Query *query)
{
    g_autoptr(GPtrArray) findings = findings_foremost(query);
    g_autofree char *rest = findings_describe_rest(query, findings);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        GtkActionable *link =
            add_link(self, finding->kind, finding->title, finding->text, finding->advice);
        guint32 index = finding - finding_at(query_findings(query), 0);
        gtk_actionable_set_action_target(link, "u", index);
        gtk_actionable_set_action_name(link, "run.show-evidence");
        add_link_to_line(link, query, finding, index);
    }
    if (rest == NULL)
        return;

    GtkWidget *label = widgets_paragraph_new(rest);
    gtk_widget_add_css_class(label, "dim-label");
    gtk_list_box_append(self->findings, g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", label,
                                                     "activatable", FALSE, NULL));
}

static void add_headline(VprofOverview *self, const View *view, const Query *query)
{
    g_autofree char *text = view->headline(query);
    GtkActionable *link = add_link(self, view->name, _(view->headline_title), text, NULL);
    gtk_actionable_set_action_target(link, "(suu)", view->name, NO_ID, NO_ID);
    gtk_actionable_set_action_name(link, "run.show");
}

static void add_warning(VprofOverview *self, const QualityNote *quality_note)
{
    g_autofree char *shortened = text_shorten(quality_note->text, LONGEST_WARNING);
    g_autofree char *text = g_strdup_printf("%s: %s", quality_note->topic, shortened);
    GtkWidget *icon = gtk_image_new_from_icon_name("dialog-warning-symbolic");

    gtk_widget_add_css_class(icon, "warning");
    gtk_list_box_append(self->warnings, make_row(icon, widgets_paragraph_new(text), NULL));
    gtk_widget_set_visible(self->warnings_section, TRUE);
}

static void add_quality_note(VprofOverview *self, const QualityNote *quality_note, int row)
{
    GtkWidget *icon = gtk_image_new_from_icon_name("emblem-ok-symbolic");
    GtkWidget *topic =
        g_object_new(GTK_TYPE_LABEL, "label", quality_note->topic, "xalign", 0.0, NULL);

    gtk_widget_add_css_class(icon, "success");
    gtk_widget_add_css_class(topic, "dim-label");
    gtk_grid_attach(self->quality_notes, icon, 0, row, 1, 1);
    gtk_grid_attach(self->quality_notes, topic, 1, row, 1, 1);
    gtk_grid_attach(self->quality_notes, widgets_paragraph_new(quality_note->text), 2, row, 1, 1);
    gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->quality_notes)), TRUE);
}

/* What is wrong goes above the charts, and what is sound below them. */
static void add_quality_notes(VprofOverview *self, const Query *query)
{
    g_autoptr(GArray) quality_notes = quality_notes_of(query);
    int row = 0;

    for (guint i = 0; i < quality_notes->len; i++) {
        const QualityNote *quality_note = &g_array_index(quality_notes, QualityNote, i);
        if (quality_note->is_sound)
            add_quality_note(self, quality_note, row++);
        else
            add_warning(self, quality_note);
    }
}

/* The facts that must be seen without scrolling. */
static char *summarise(const GArray *facts)
{
    const char *const wanted[] = {_("Command"), _("Elapsed"), _("Processes"), NULL};
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = &g_array_index(facts, Fact, i);
        g_autofree char *value = text_shorten(fact->value, LONGEST_IN_SUMMARY);
        g_autofree char *markup =
            g_markup_printf_escaped("<span alpha='60%%'>%s</span> %s", fact->label, value);
        if (g_strv_contains(wanted, fact->label))
            g_string_append_printf(text, text->len > 0 ? "    %s" : "%s", markup);
    }
    return g_string_free(text, FALSE);
}

static void on_routine_picked(VprofChartView *view)
{
    gtk_widget_activate_action(GTK_WIDGET(view), "run.select", "u",
                               vprof_chart_view_get_chart(view)->selected);
}

static void on_chart_activated(VprofChartView *chart_view, const View *view)
{
    guint32 selected = vprof_chart_view_get_chart(chart_view)->selected;
    gtk_widget_activate_action(GTK_WIDGET(chart_view), "run.show", "(suu)", view->name,
                               view->lists_processes ? NO_ID : selected,
                               view->lists_processes ? selected : NO_ID);
}

static void add_chart(VprofOverview *self, const View *view, const Query *query)
{
    Chart *chart = view->overview_chart(query);
    if (chart == NULL)
        return;

    VprofChartView *chart_view = vprof_chart_view_new(chart, _(view->title));
    vprof_chart_view_leave_wheel_alone(chart_view);
    g_object_set(chart_view, "height-request", CHART_HEIGHT, "hexpand", TRUE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(chart_view), "card");
    g_signal_connect(chart_view, "activated", G_CALLBACK(on_chart_activated), (gpointer)view);
    gtk_box_append(self->charts, GTK_WIDGET(chart_view));

    if (!view->lists_processes) {
        self->routines = chart_view;
        g_signal_connect(chart_view, "picked", G_CALLBACK(on_routine_picked), NULL);
    }
}

static void add_budget(VprofOverview *self, const Query *query)
{
    double height = 0;
    Chart *chart = summary_budget_new(query, &height);
    gtk_widget_set_visible(GTK_WIDGET(self->budget), chart != NULL);
    if (chart == NULL)
        return;

    VprofChartView *chart_view = vprof_chart_view_new(chart, _("Time budget"));
    vprof_chart_view_leave_wheel_alone(chart_view);
    g_object_set(chart_view, "height-request", (int)height, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(chart_view), "card");
    adw_bin_set_child(self->budget, GTK_WIDGET(chart_view));
}

/* To the views that are asked for most, which would otherwise take a page and then a tab. */
static void add_shortcuts(VprofOverview *self, const Query *query)
{
    static const char *const names[] = {"tree", "flame", "hits"};

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        const View *view = view_named(names[i]);
        if (view == NULL || !view->has_data(query))
            continue;
        gtk_box_append(self->shortcuts,
                       g_object_new(GTK_TYPE_BUTTON, "label", _(view->title), "action-target",
                                    g_variant_new("(suu)", view->name, NO_ID, NO_ID), "action-name",
                                    "run.show", "css-classes",
                                    (const char *[]){"flat", "shortcut", NULL}, NULL));
    }
}

GtkWidget *vprof_overview_new(const Query *query)
{
    VprofOverview *self = g_object_new(VPROF_TYPE_OVERVIEW, NULL);
    g_autoptr(GArray) facts = facts_of_run(query);
    g_autofree char *summary = summarise(facts);

    gtk_label_set_markup(self->summary, summary);
    add_shortcuts(self, query);
    add_budget(self, query);
    for (const View *const *view = all_views(); *view != NULL; view++) {
        if ((*view)->headline != NULL && (*view)->has_data(query))
            add_headline(self, *view, query);
        if ((*view)->overview_chart != NULL)
            add_chart(self, *view, query);
    }
    add_findings(self, query);
    gtk_widget_set_visible(self->findings_section,
                           gtk_list_box_get_row_at_index(self->findings, 0) != NULL);
    add_quality_notes(self, query);

    gtk_widget_set_visible(GTK_WIDGET(self->charts),
                           gtk_widget_get_first_child(GTK_WIDGET(self->charts)) != NULL);
    adw_bin_set_child(self->facts, widgets_facts_new(facts));
    return GTK_WIDGET(self);
}

void vprof_overview_select(VprofOverview *self, FunctionId function)
{
    if (self->routines == NULL)
        return;
    chart_select(vprof_chart_view_get_chart(self->routines), function);
    gtk_widget_queue_draw(GTK_WIDGET(self->routines));
}

/* It cannot be scrolled before it has a size. */
static void on_sized(VprofOverview *self, GtkAdjustment *adjustment)
{
    g_signal_handlers_disconnect_by_data(adjustment, self);
    gtk_adjustment_set_value(adjustment, self->first_scroll);
}

void vprof_overview_scroll_like(VprofOverview *self, VprofOverview *other)
{
    self->first_scroll =
        gtk_adjustment_get_value(gtk_scrolled_window_get_vadjustment(other->scroller));
    g_signal_connect_object(gtk_scrolled_window_get_vadjustment(self->scroller), "changed",
                            G_CALLBACK(on_sized), self, G_CONNECT_SWAPPED);
}
