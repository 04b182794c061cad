#include "apps/vprof/page/page_state.h"

#include "apps/vprof/source/source_pane.h"
#include "query/filter_edits.h"

/* One of the page's controls, in the order of the widgets. */
typedef struct {
    GType type;
    gboolean is_active;
    char *choice;
} ControlValue;

struct PageState {
    GArray *settings;
    const Column *sort_column;
    gboolean sorts_descending;
    Filter *filter;
    Viewport viewport;           /* All zeros without a zoom. */
    OpenBranches *open_branches; /* NULL without a table. */
    SourcePosition source;
};

static gboolean is_switch(GtkWidget *widget)
{
    return GTK_IS_CHECK_BUTTON(widget) || GTK_IS_TOGGLE_BUTTON(widget);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void collect_controls(GtkWidget *parent, GPtrArray *controls)
{
    for (GtkWidget *child = gtk_widget_get_first_child(parent); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        if (is_switch(child) || GTK_IS_DROP_DOWN(child))
            g_ptr_array_add(controls, child);
        else if (GTK_IS_BOX(child))
            collect_controls(child, controls);
    }
}

static GPtrArray *list_controls(VprofPage *page)
{
    GPtrArray *controls = g_ptr_array_new();
    collect_controls(vprof_page_get_controls(page), controls);
    return controls;
}

static const char *text_of_choice(gpointer item)
{
    return GTK_IS_STRING_OBJECT(item) ? gtk_string_object_get_string(item) : NULL;
}

static ControlValue read_control(GtkWidget *control)
{
    ControlValue setting = {G_OBJECT_TYPE(control)};
    if (is_switch(control))
        g_object_get(control, "active", &setting.is_active, NULL);
    else
        setting.choice =
            g_strdup(text_of_choice(gtk_drop_down_get_selected_item(GTK_DROP_DOWN(control))));
    return setting;
}

static void set_control(GtkWidget *control, const ControlValue *setting)
{
    if (is_switch(control)) {
        g_object_set(control, "active", setting->is_active, NULL);
        return;
    }

    GListModel *choices = gtk_drop_down_get_model(GTK_DROP_DOWN(control));
    for (guint i = 0; setting->choice != NULL && i < g_list_model_get_n_items(choices); i++) {
        g_autoptr(GObject) choice = g_list_model_get_item(choices, i);
        if (g_strcmp0(text_of_choice(choice), setting->choice) == 0)
            gtk_drop_down_set_selected(GTK_DROP_DOWN(control), i);
    }
}

static void clear_setting(gpointer setting)
{
    g_free(((ControlValue *)setting)->choice);
}

static Viewport *viewport_of(VprofPage *page)
{
    VprofChartView *view = vprof_page_get_chart_view(page);
    return view != NULL ? vprof_chart_view_get_chart(view)->viewport : NULL;
}

PageState *page_state_new(VprofPage *page)
{
    PageState *state = g_new0(PageState, 1);
    g_autoptr(GPtrArray) controls = list_controls(page);

    state->settings = g_array_new(FALSE, FALSE, sizeof(ControlValue));
    g_array_set_clear_func(state->settings, clear_setting);
    for (guint i = 0; i < controls->len; i++) {
        ControlValue setting = read_control(g_ptr_array_index(controls, i));
        g_array_append_val(state->settings, setting);
    }

    state->filter = filter_copy(vprof_page_get_query(page)->filter);
    if (viewport_of(page) != NULL && viewport_is_zoomed(viewport_of(page)))
        state->viewport = *viewport_of(page);
    if (vprof_page_get_table_view(page) != NULL) {
        const Table *table = vprof_table_view_get_table(vprof_page_get_table_view(page));
        state->sort_column = table->sort_column;
        state->sorts_descending = table->sorts_descending;
        state->open_branches =
            g_hash_table_ref(vprof_table_view_get_open_branches(vprof_page_get_table_view(page)));
    }
    if (VPROF_IS_SOURCE_PANE(vprof_page_get_figure(page)))
        state->source =
            vprof_source_pane_get_position(VPROF_SOURCE_PANE(vprof_page_get_figure(page)));
    return state;
}

void page_state_free(PageState *state)
{
    g_array_unref(state->settings);
    filter_free(state->filter);
    g_clear_pointer(&state->open_branches, g_hash_table_unref);
    g_free(state);
}

static void apply_zoom(const Viewport *zoom, Chart *chart)
{
    double stretch = chart->has_axis_of_cost ? chart->viewport->highest / zoom->highest : 1;
    viewport_show(chart->viewport, zoom->from * stretch, zoom->to * stretch);
}

void page_state_apply(const PageState *state, VprofPage *page)
{
    g_autoptr(GPtrArray) controls = list_controls(page);

    for (guint i = 0; controls->len == state->settings->len && i < controls->len; i++) {
        const ControlValue *setting = &g_array_index(state->settings, ControlValue, i);
        if (G_OBJECT_TYPE(controls->pdata[i]) == setting->type)
            set_control(controls->pdata[i], setting);
    }

    if (vprof_page_get_table_view(page) != NULL && state->sort_column != NULL)
        vprof_table_view_sort(vprof_page_get_table_view(page), state->sort_column,
                              state->sorts_descending);
    if (viewport_of(page) != NULL && viewport_span(&state->viewport) > 0 &&
        filter_equals(state->filter, vprof_page_get_query(page)->filter))
        apply_zoom(&state->viewport, vprof_chart_view_get_chart(vprof_page_get_chart_view(page)));
    if (vprof_page_get_table_view(page) != NULL && state->open_branches != NULL)
        vprof_table_view_unfold(vprof_page_get_table_view(page), state->open_branches);
    if (VPROF_IS_SOURCE_PANE(vprof_page_get_figure(page)))
        vprof_source_pane_return_to(VPROF_SOURCE_PANE(vprof_page_get_figure(page)), state->source);
}
