#include "vprof/overview.h"

#include "analysis/facts.h"
#include "analysis/findings.h"
#include "charts/memory_plot.h"
#include "charts/pie.h"
#include "report/warnings.h"
#include "vprof/chart_view.h"
#include "vprof/widgets.h"

#include <glib/gi18n.h>

enum {
    MOST_FINDINGS = 8,
    CHART_HEIGHT = 250,
};

struct _VprofOverview {
    AdwBin parent_instance;
    GtkWidget *findings_section;
    GtkListBox *findings;
    GtkWidget *warnings_section;
    GtkListBox *warnings;
    GtkBox *charts;
    AdwBin *facts;
};

G_DEFINE_FINAL_TYPE(VprofOverview, vprof_overview, ADW_TYPE_BIN)

static void vprof_overview_class_init(VprofOverviewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/overview.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofOverview, findings_section);
    gtk_widget_class_bind_template_child(widget_class, VprofOverview, findings);
    gtk_widget_class_bind_template_child(widget_class, VprofOverview, warnings_section);
    gtk_widget_class_bind_template_child(widget_class, VprofOverview, warnings);
    gtk_widget_class_bind_template_child(widget_class, VprofOverview, charts);
    gtk_widget_class_bind_template_child(widget_class, VprofOverview, facts);
}

static void vprof_overview_init(VprofOverview *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static GtkWidget *make_row(GtkWidget *before, const char *text, GtkWidget *after)
{
    GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", 12, NULL);
    GtkWidget *label = widgets_paragraph_new(text);
    gtk_widget_set_valign(label, GTK_ALIGN_CENTER);

    gtk_box_append(box, before);
    gtk_box_append(box, label);
    if (after != NULL)
        gtk_box_append(box, after);
    return g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", after != NULL, NULL);
}

static void add_finding(VprofOverview *self, const Finding *finding)
{
    GtkWidget *tag =
        g_object_new(GTK_TYPE_LABEL, "label", finding->title, "valign", GTK_ALIGN_CENTER, NULL);
    gtk_widget_add_css_class(tag, "tag");
    gtk_widget_add_css_class(tag, finding->kind);

    GtkWidget *row = make_row(tag, finding->text, gtk_image_new_from_icon_name("go-next-symbolic"));
    gtk_actionable_set_action_target(GTK_ACTIONABLE(row), "(suu)", finding->view, finding->function,
                                     finding->process);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "run.show");
    gtk_list_box_append(self->findings, row);
}

static void add_warnings(VprofOverview *self, const Profile *profile)
{
    g_autoptr(GPtrArray) warnings = warnings_digest(profile);

    for (guint i = 0; i < warnings->len; i++) {
        GtkWidget *icon = gtk_image_new_from_icon_name("dialog-warning-symbolic");
        gtk_widget_add_css_class(icon, "warning");
        gtk_list_box_append(self->warnings, make_row(icon, g_ptr_array_index(warnings, i), NULL));
    }
    gtk_widget_set_visible(self->warnings_section, warnings->len > 0);
}

static void on_pie_activated(VprofChartView *view)
{
    gtk_widget_activate_action(GTK_WIDGET(view), "run.show", "(suu)", "routines",
                               vprof_chart_view_get_chart(view)->selected, NO_ID);
}

static void on_memory_activated(VprofChartView *view)
{
    gtk_widget_activate_action(GTK_WIDGET(view), "run.show", "(suu)", "memory", NO_ID,
                               vprof_chart_view_get_chart(view)->selected);
}

static void add_chart(VprofOverview *self, Chart *chart, const char *title,
                      void (*on_activated)(VprofChartView *))
{
    VprofChartView *view = vprof_chart_view_new(chart, title);
    vprof_chart_view_leave_wheel_alone(view);
    g_object_set(view, "height-request", CHART_HEIGHT, "hexpand", TRUE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(view), "card");
    g_signal_connect(view, "activated", G_CALLBACK(on_activated), NULL);
    gtk_box_append(self->charts, GTK_WIDGET(view));
}

GtkWidget *vprof_overview_new(const Analysis *analysis)
{
    VprofOverview *self = g_object_new(VPROF_TYPE_OVERVIEW, NULL);
    g_autoptr(GArray) facts = facts_of_run(analysis);

    for (guint i = 0; i < MIN(analysis->findings->len, MOST_FINDINGS); i++)
        add_finding(self, analysis_finding(analysis, i));
    gtk_widget_set_visible(self->findings_section, analysis->findings->len > 0);
    add_warnings(self, analysis->profile);

    if (analysis_has_samples(analysis))
        add_chart(self, pie_new(analysis), _("Routines"), on_pie_activated);
    if (analysis_has_curves(analysis))
        add_chart(self, memory_plot_new(analysis, METRIC_RESIDENT), _("Memory"),
                  on_memory_activated);
    adw_bin_set_child(self->facts, widgets_facts_new(facts));
    return GTK_WIDGET(self);
}
