#include "vprof/controls.h"

#include "analysis/span.h"
#include "charts/histogram.h"
#include "charts/memory_plot.h"
#include "tables/counts_table.h"
#include "tables/regions_table.h"
#include "tables/tree_table.h"
#include "vprof/source_pane.h"
#include "vprof/trace_controls.h"

#include <glib/gi18n.h>

enum {
    LONGEST_MODULE_NAME = 28,
    BUCKET_SIZE_COUNT = 17, /* Powers of two, from one byte. */
};

static Chart *chart_of(VprofPage *page)
{
    return vprof_chart_view_get_chart(vprof_page_get_chart_view(page));
}

static Table *table_of(VprofPage *page)
{
    return vprof_table_view_get_table(vprof_page_get_table_view(page));
}

static void redraw(VprofPage *page)
{
    gtk_widget_queue_draw(GTK_WIDGET(vprof_page_get_chart_view(page)));
}

GtkDropDown *controls_add_choice(VprofPage *page, const char *label, GtkStringList *choices,
                                 guint chosen,
                                 void (*on_chosen)(VprofPage *, GParamSpec *, GtkDropDown *))
{
    GtkWidget *choice = gtk_drop_down_new(G_LIST_MODEL(choices), NULL);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(choice), chosen);
    g_signal_connect_object(choice, "notify::selected", G_CALLBACK(on_chosen), page,
                            G_CONNECT_SWAPPED);
    vprof_page_add_control(page, label, choice);
    return GTK_DROP_DOWN(choice);
}

GtkWidget *controls_add_switch(VprofPage *page, const char *label, gboolean is_on,
                               void (*on_toggled)(VprofPage *, GtkCheckButton *))
{
    GtkWidget *button = gtk_check_button_new_with_mnemonic(label);
    gtk_check_button_set_active(GTK_CHECK_BUTTON(button), is_on);
    g_signal_connect_object(button, "toggled", G_CALLBACK(on_toggled), page, G_CONNECT_SWAPPED);
    vprof_page_add_control(page, NULL, button);
    return button;
}

static const ModuleCost *module_at(VprofPage *page, guint position)
{
    return &g_array_index(chart_of(page)->analysis->flat->modules, ModuleCost, position);
}

static void on_module_chosen(VprofPage *page, GParamSpec *property, GtkDropDown *choice)
{
    histogram_set_module(chart_of(page),
                         module_at(page, gtk_drop_down_get_selected(choice))->module);
    redraw(page);
}

/* Selecting a row can take the histogram to another module. */
static void follow_module(VprofPage *page, GtkDropDown *choice)
{
    for (guint i = 0; i < chart_of(page)->analysis->flat->modules->len; i++) {
        if (module_at(page, i)->module == histogram_module(chart_of(page)))
            gtk_drop_down_set_selected(choice, i);
    }
}

static void add_module_choice(VprofPage *page)
{
    const Analysis *analysis = chart_of(page)->analysis;
    GtkStringList *modules = gtk_string_list_new(NULL);

    for (guint i = 0; i < analysis->flat->modules->len; i++) {
        const ModuleCost *cost = module_at(page, i);
        g_autofree char *name =
            text_shorten(code_module(analysis->code, cost->module)->name, LONGEST_MODULE_NAME);
        g_autofree char *share = unit_format(UNIT_SHARE, analysis_share(analysis, cost->self));
        gtk_string_list_take(modules, g_strdup_printf("%s (%s)", name, share));
    }

    GtkDropDown *choice = controls_add_choice(page, _("_Module"), modules, 0, on_module_chosen);
    g_signal_connect_object(page, "picked", G_CALLBACK(follow_module), choice, 0);
}

static guint64 bucket_size_at(guint position)
{
    return position == 0 ? HISTOGRAM_AUTOMATIC_BUCKETS : G_GUINT64_CONSTANT(1) << (position - 1);
}

static void on_bucket_size_chosen(VprofPage *page, GParamSpec *property, GtkDropDown *choice)
{
    histogram_set_bucket_size(chart_of(page), bucket_size_at(gtk_drop_down_get_selected(choice)));
    redraw(page);
}

static void add_hits_controls(VprofPage *page, const ViewOptions *options)
{
    GtkStringList *sizes =
        gtk_string_list_new((const char *[]){_("Automatic"), _("Instruction"), NULL});
    guint chosen = 0;

    for (guint position = 1; position <= BUCKET_SIZE_COUNT; position++) {
        double size = (double)bucket_size_at(position);
        UnitScale scale = unit_scale_for(UNIT_BYTES, size);
        if (position > 1)
            gtk_string_list_take(sizes,
                                 g_strdup_printf("%.0f %s", size / scale.size, scale.symbol));
        if (bucket_size_at(position) <= options->bucket_size)
            chosen = position;
    }

    add_module_choice(page);
    on_bucket_size_chosen(
        page, NULL, controls_add_choice(page, _("_Bucket"), sizes, chosen, on_bucket_size_chosen));
}

static void select_hottest(VprofPage *page)
{
    vprof_page_select_item(page, tree_table_hottest(table_of(page)));
}

static void on_direction_toggled(VprofPage *page, GtkToggleButton *bottom_up)
{
    vprof_page_get_options(page)->is_bottom_up = gtk_toggle_button_get_active(bottom_up);
    vprof_page_recompose(page);
}

static void add_tree_controls(VprofPage *page, const ViewOptions *options)
{
    GtkWidget *top_down = gtk_toggle_button_new_with_mnemonic(_("_Top Down"));
    GtkWidget *bottom_up = gtk_toggle_button_new_with_mnemonic(_("_Bottom Up"));
    gtk_toggle_button_set_group(GTK_TOGGLE_BUTTON(bottom_up), GTK_TOGGLE_BUTTON(top_down));
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(options->is_bottom_up ? bottom_up : top_down),
                                 TRUE);
    g_signal_connect_object(bottom_up, "toggled", G_CALLBACK(on_direction_toggled), page,
                            G_CONNECT_SWAPPED);

    GtkWidget *pair = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    gtk_widget_add_css_class(pair, "linked");
    gtk_box_append(GTK_BOX(pair), top_down);
    gtk_box_append(GTK_BOX(pair), bottom_up);
    vprof_page_add_control(page, NULL, pair);
    select_hottest(page);
}

static void on_inverted_toggled(VprofPage *page, GtkCheckButton *button)
{
    vprof_page_get_options(page)->is_bottom_up = gtk_check_button_get_active(button);
    vprof_page_recompose(page);
}

static void add_flame_controls(VprofPage *page, const ViewOptions *options)
{
    GtkWidget *inverted =
        controls_add_switch(page, _("_Inverted"), options->is_bottom_up, on_inverted_toggled);
    gtk_widget_set_tooltip_text(inverted,
                                _("Put the hot spots at the bottom, with their callers on top"));
}

static const double graph_thresholds[] = {0.001, 0.005, 0.01, 0.02, 0.05, 0.1};

static void on_threshold_chosen(VprofPage *page, GParamSpec *property, GtkDropDown *choice)
{
    vprof_page_get_options(page)->least_share =
        graph_thresholds[gtk_drop_down_get_selected(choice)];
    vprof_page_recompose(page);
}

static void focus_graph(VprofPage *page, FunctionId function)
{
    ViewOptions *options = vprof_page_get_options(page);
    options->has_focus = function != NO_ID;
    options->focus = function;
    vprof_page_recompose(page);
}

static void on_focus_clicked(VprofPage *page)
{
    focus_graph(page, vprof_page_get_function(page));
}

static void on_whole_graph_clicked(VprofPage *page)
{
    focus_graph(page, NO_ID);
}

static void toggle_focus(VprofPage *page)
{
    const ViewOptions *options = vprof_page_get_options(page);
    FunctionId function = vprof_page_get_function(page);
    focus_graph(page, options->has_focus && options->focus == function ? NO_ID : function);
}

static void add_button(VprofPage *page, const char *label, const char *tooltip,
                       void (*on_clicked)(VprofPage *))
{
    GtkWidget *button = gtk_button_new_with_mnemonic(label);
    gtk_widget_set_tooltip_text(button, tooltip);
    g_signal_connect_object(button, "clicked", G_CALLBACK(on_clicked), page, G_CONNECT_SWAPPED);
    vprof_page_add_control(page, NULL, button);
}

static void add_graph_controls(VprofPage *page, const ViewOptions *options)
{
    if (vprof_page_get_chart_view(page) == NULL)
        return;

    GtkStringList *shares = gtk_string_list_new(NULL);
    guint chosen = 0;
    for (guint i = 0; i < G_N_ELEMENTS(graph_thresholds); i++) {
        gtk_string_list_take(shares, unit_format(UNIT_SHARE, graph_thresholds[i]));
        chosen = graph_thresholds[i] <= view_graph_threshold(options) ? i : chosen;
    }

    controls_add_choice(page, _("_Threshold"), shares, chosen, on_threshold_chosen);
    add_button(page, _("F_ocus"), _("Show only what passes through the selected routine"),
               on_focus_clicked);
    add_button(page, _("_Whole Graph"), _("Undo the focus"), on_whole_graph_clicked);
    vprof_page_set_chart_action(page, toggle_focus);
}

/* The chart shows regions, and knows nothing of the other table's rows. */
static void on_counts_toggled(VprofPage *page, GtkCheckButton *button)
{
    const Analysis *analysis = vprof_page_get_analysis(page);
    gboolean shows_counts = gtk_check_button_get_active(button);

    gtk_widget_set_visible(GTK_WIDGET(vprof_page_get_chart_view(page)), !shows_counts);
    vprof_page_replace_table(page, shows_counts ? counts_table_new(analysis)
                                                : regions_table_new(analysis));
}

static void add_regions_controls(VprofPage *page, const ViewOptions *options)
{
    const Analysis *analysis = vprof_page_get_analysis(page);
    if (analysis->regions->len > 0 && analysis->span != NULL && analysis->span->counts->len > 0)
        controls_add_switch(page, _("Exact _Counts"), FALSE, on_counts_toggled);
}

static void on_metric_chosen(VprofPage *page, GParamSpec *property, GtkDropDown *choice)
{
    memory_plot_set_metric(chart_of(page), gtk_drop_down_get_selected(choice));
    redraw(page);
}

static void on_sum_toggled(VprofPage *page, GtkCheckButton *button)
{
    memory_plot_show_sum(chart_of(page), gtk_check_button_get_active(button));
    redraw(page);
}

static void add_memory_controls(VprofPage *page, const ViewOptions *options)
{
    if (vprof_page_get_chart_view(page) == NULL)
        return;

    GtkStringList *metrics = gtk_string_list_new(NULL);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        gtk_string_list_append(metrics, metric_title(metric));
    controls_add_choice(page, _("_Plot"), metrics, options->metric, on_metric_chosen);

    GtkWidget *sum = controls_add_switch(page, _("_Sum"), FALSE, on_sum_toggled);
    gtk_widget_set_tooltip_text(sum, _("Add a curve for all processes together"));
}

void controls_add(VprofPage *page, const View *view, const ViewOptions *options)
{
    static const struct {
        const char *view;
        void (*add)(VprofPage *page, const ViewOptions *options);
    } controls[] = {
        {"hits", add_hits_controls},           {"source", source_pane_add_to},
        {"tree", add_tree_controls},           {"flame", add_flame_controls},
        {"memory", add_memory_controls},       {"graph", add_graph_controls},
        {"regions", add_regions_controls},     {"spacetime", trace_controls_add_spacetime},
        {"gantt", trace_controls_add_gantt},   {"utilization", trace_controls_add},
        {"concurrency", trace_controls_add},   {"kiviat", trace_controls_add},
        {"matrix", trace_controls_add_matrix}, {"traffic", trace_controls_add_traffic},
        {"queues", trace_controls_add_queues},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(controls); i++) {
        if (strcmp(controls[i].view, view->name) == 0)
            controls[i].add(page, options);
    }
}
