#include "apps/vprof/run/run_view.h"

#include "apps/vprof/background.h"
#include "apps/vprof/page/overview.h"
#include "apps/vprof/page/page.h"
#include "apps/vprof/page/page_stack.h"
#include "apps/vprof/run/bottom_bar.h"
#include "apps/vprof/run/breadcrumbs.h"
#include "apps/vprof/run/routine_panel.h"
#include "apps/vprof/run/run_keys.h"
#include "apps/vprof/run/search_box.h"
#include "apps/vprof/run/sidebar.h"
#include "apps/vprof/run/tabs.h"
#include "apps/vprof/widgets/widgets.h"
#include "query/filter_edits.h"

typedef enum {
    FOCUS_STAYS,
    FOCUS_STAYS_IN_SEARCH,
    FOCUS_ON_CONTENT,
} Focus;

struct _VprofRunView {
    GtkBox parent_instance;
    VprofSidebar *sidebar;
    VprofTabs *tabs;
    VprofSearchBox *search;
    GtkMenuButton *columns_button;
    GtkBox *breadcrumbs;
    VprofPageStack *pages;
    VprofRoutinePanel *routine_panel;
    VprofBottomBar *bottom_bar;

    Run *run;
    ViewOptions options;
    History *history;
    Navigation *navigation;
    BackgroundJob *filtering;

    /* For when the page is there. */
    Focus focus;
    guint32 process;
    gboolean is_selecting;
    int search_steps;
};

G_DEFINE_TYPE(VprofRunView, vprof_run_view, GTK_TYPE_BOX)

static guint changed_signal;

static void show_place(VprofRunView *self);

static Place *place_of(VprofRunView *self)
{
    return history_current(self->history);
}

static VprofPage *page_of(VprofRunView *self)
{
    GtkWidget *page = vprof_run_view_get_page(self);
    return VPROF_IS_PAGE(page) ? VPROF_PAGE(page) : NULL;
}

static VprofTableView *table_view_of(VprofRunView *self)
{
    return page_of(self) != NULL ? vprof_page_get_table_view(page_of(self)) : NULL;
}

static void show_matches(VprofRunView *self)
{
    guint position = 0;
    guint count = table_view_of(self) != NULL
                      ? vprof_table_view_count_matches(table_view_of(self), &position)
                      : 0;
    vprof_search_box_show_matches(self->search, position, count);
}

/* A search for a routine would only hide the rows of a page about something else. */
static void go_to(VprofRunView *self, Place place, Focus focus)
{
    if (place.view->section != place_of(self)->view->section && focus != FOCUS_STAYS_IN_SEARCH)
        vprof_search_box_clear(self->search);
    self->focus = focus;
    history_add(self->history, &place);
    show_place(self);
}

static void fit(VprofRunView *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    GtkWidget *panel = GTK_WIDGET(self->routine_panel);
    int width = gtk_widget_get_width(widget) - gtk_widget_get_width(GTK_WIDGET(self->sidebar));
    if (width <= 0 || vprof_run_view_get_page(self) == NULL)
        return;

    show_matches(self);
    vprof_bottom_bar_fit(self->bottom_bar, width, gtk_widget_get_height(widget));
    gboolean lists_routines = page_of(self) != NULL && vprof_page_lists_routines(page_of(self)) &&
                              query_has_samples(self->run->query);
    gtk_widget_set_visible(panel, vprof_bottom_bar_offer_panel(self->bottom_bar, lists_routines));
    if (page_of(self) != NULL)
        vprof_page_fit(page_of(self),
                       width - (gtk_widget_get_visible(panel) ? ROUTINE_PANEL_WIDTH : 0));
}

static void show_selection(VprofRunView *self)
{
    FunctionId function = place_of(self)->site.function;
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "run.show-source", function != NO_ID);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "run.only-within", function != NO_ID);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "run.leave-out", function != NO_ID);
    vprof_bottom_bar_show_place(self->bottom_bar, place_of(self));
    vprof_routine_panel_show(self->routine_panel, self->run, function);
}

/* While a filter is being applied, the page before it is still there to be clicked. */
static void on_page_picked(VprofRunView *self)
{
    show_matches(self);
    if (self->is_selecting || page_of(self) == NULL || !vprof_page_lists_routines(page_of(self)))
        return;
    place_of(self)->site = vprof_page_get_site(page_of(self));
    show_selection(self);
}

static void move_focus(VprofRunView *self)
{
    Focus focus = self->focus;
    VprofPage *page = page_of(self);
    self->focus = FOCUS_STAYS;

    if (focus == FOCUS_ON_CONTENT && page != NULL)
        vprof_page_focus_content(page);
    else if (focus == FOCUS_ON_CONTENT)
        vprof_sidebar_focus(self->sidebar);
}

static void take_search_steps(VprofRunView *self)
{
    if (vprof_run_view_get_page(self) == NULL)
        return;
    if (table_view_of(self) != NULL && self->search_steps != 0)
        vprof_table_view_step(table_view_of(self), self->search_steps);
    self->search_steps = 0;
}

static void on_page_shown(VprofRunView *self)
{
    VprofPage *page = page_of(self);
    if (page != NULL)
        vprof_page_search(page, vprof_search_box_get_text(self->search));

    if (page != NULL && self->process != NO_ID) {
        vprof_page_select_item(page, self->process);
    } else if (page != NULL && place_of(self)->site.function != NO_ID) {
        /* A page that lacks the routine must not take the selection from the others. */
        self->is_selecting = TRUE;
        vprof_page_select_site(page, place_of(self)->site);
        self->is_selecting = FALSE;
    } else if (page != NULL) {
        on_page_picked(self);
    } else if (VPROF_IS_OVERVIEW(vprof_run_view_get_page(self))) {
        vprof_overview_select(VPROF_OVERVIEW(vprof_run_view_get_page(self)),
                              place_of(self)->site.function);
    }

    self->process = NO_ID;
    take_search_steps(self);
    gtk_widget_set_sensitive(GTK_WIDGET(self->columns_button), table_view_of(self) != NULL);
    vprof_bottom_bar_show_busy(self->bottom_bar, FALSE);
    fit(self);
    move_focus(self);
}

/* Whoever was at work in the page that is about to go can go on in its successor. */
static void set_run(VprofRunView *self, Run *run)
{
    GtkWidget *page = self->run != NULL ? vprof_page_stack_get_page(self->pages) : NULL;
    if (self->focus == FOCUS_STAYS && page != NULL && gtk_widget_get_focus_child(page) != NULL)
        self->focus = FOCUS_ON_CONTENT;

    g_clear_pointer(&self->run, run_unref);
    self->run = run;
    navigation_offer_views_of(self->navigation, run->query);
    breadcrumbs_show(self->breadcrumbs, run);
    vprof_bottom_bar_show_run(self->bottom_bar, run);
}

typedef struct {
    Run *run;
    Filter *filter;
} Filtering;

static gpointer apply_filter(gpointer input, GError **error)
{
    const Filtering *filtering = input;
    return run_new_refiltered(filtering->run, filtering->filter, error);
}

static void on_filter_applied(gpointer owner, gpointer run, const GError *error)
{
    VprofRunView *self = owner;

    if (run != NULL) {
        set_run(self, run);
    } else {
        widgets_toast(self, error->message);
        filter_free(place_of(self)->filter);
        place_of(self)->filter = filter_copy(self->run->query->filter);
    }
    show_place(self);
}

static void free_filtering(gpointer data)
{
    g_autofree Filtering *filtering = data;
    run_unref(filtering->run);
    filter_free(filtering->filter);
}

static void show_place(VprofRunView *self)
{
    static const BackgroundKind kind = {apply_filter, on_filter_applied, (GDestroyNotify)run_unref,
                                        free_filtering};
    const Place *place = place_of(self);

    background_cancel(&self->filtering);
    vprof_bottom_bar_show_busy(self->bottom_bar, TRUE);
    navigation_visit(self->navigation, place->view);
    vprof_sidebar_show(self->sidebar, self->navigation, place->view->section);
    vprof_tabs_show(self->tabs, self->navigation, place->view);
    if (filter_equals(place->filter, self->run->query->filter)) {
        vprof_page_stack_show(self->pages, self->run, place->view, &self->options);
    } else {
        Filtering filtering = {run_ref(self->run), filter_copy(place->filter)};
        vprof_page_stack_cancel(self->pages);
        background_start(&self->filtering, &kind, g_memdup2(&filtering, sizeof filtering), self);
    }
    show_selection(self);
    g_signal_emit(self, changed_signal, 0);
}

static void go_to_view(VprofRunView *self, const View *view, Focus focus)
{
    go_to(self, (Place){view, place_of(self)->filter, place_of(self)->site}, focus);
}

static void on_page_chosen(VprofRunView *self)
{
    Section section = vprof_sidebar_get_section(self->sidebar);
    go_to_view(self, navigation_view_of(self->navigation, section), FOCUS_STAYS);
}

static void on_choose_view(GtkWidget *widget, const char *action, GVariant *name)
{
    go_to_view(VPROF_RUN_VIEW(widget), view_named(g_variant_get_string(name, NULL)), FOCUS_STAYS);
}

static void on_nth_page(GtkWidget *widget, const char *action, GVariant *index)
{
    VprofRunView *self = VPROF_RUN_VIEW(widget);
    const View *view = navigation_view_of_nth_page(self->navigation, g_variant_get_uint32(index));
    if (view != NULL)
        go_to_view(self, view, FOCUS_ON_CONTENT);
}

static void on_step_tabs(GtkWidget *widget, const char *action, GVariant *steps)
{
    VprofRunView *self = VPROF_RUN_VIEW(widget);
    go_to_view(self,
               navigation_step(self->navigation, place_of(self)->view, g_variant_get_int32(steps)),
               FOCUS_ON_CONTENT);
}

/* On a page without a table, it is the routines that are searched. */
static void on_search_changed(VprofRunView *self)
{
    const char *text = vprof_search_box_get_text(self->search);
    const View *routines = view_named("routines");

    if (page_of(self) != NULL)
        vprof_page_search(page_of(self), text);
    if (*text != '\0' && vprof_run_view_get_page(self) != NULL && table_view_of(self) == NULL &&
        routines->has_data(self->run->query))
        go_to_view(self, routines, FOCUS_STAYS_IN_SEARCH);
    show_matches(self);
}

static void on_search_stopped(VprofRunView *self)
{
    self->focus = FOCUS_ON_CONTENT;
    move_focus(self);
}

static void on_step_search(GtkWidget *widget, const char *action, GVariant *steps)
{
    VprofRunView *self = VPROF_RUN_VIEW(widget);
    if (*vprof_search_box_get_text(self->search) == '\0')
        return;
    self->search_steps = g_variant_get_int32(steps);
    take_search_steps(self);
}

static void make_columns_menu(GtkMenuButton *button, gpointer self)
{
    if (table_view_of(self) != NULL)
        vprof_table_view_lend_menu(table_view_of(self), button);
}

static void on_filter_edited(VprofRunView *self)
{
    vprof_run_view_set_filter(self, vprof_bottom_bar_get_filter(self->bottom_bar));
}

/* Without a function, the selection stays. */
static void show_in_view(VprofRunView *self, const char *name, Site site, guint32 process)
{
    Place place = *place_of(self);
    place.view = view_named(name);
    if (site.function != NO_ID)
        place.site = site;
    self->process = place.view->lists_processes ? process : NO_ID;
    go_to(self, place, FOCUS_ON_CONTENT);
}

static void on_show(GtkWidget *widget, const char *action, GVariant *target)
{
    const char *name = NULL;
    FunctionId function = NO_ID;
    guint32 process = NO_ID;
    g_variant_get(target, "(&suu)", &name, &function, &process);
    show_in_view(VPROF_RUN_VIEW(widget), name, (Site){function}, process);
}

static void on_select(GtkWidget *widget, const char *action, GVariant *function)
{
    place_of(VPROF_RUN_VIEW(widget))->site = (Site){g_variant_get_uint32(function)};
    show_selection(VPROF_RUN_VIEW(widget));
}

/* The overview of an earlier run stays on screen until its successor is made. */
static void on_show_evidence(GtkWidget *widget, const char *action, GVariant *index)
{
    VprofRunView *self = VPROF_RUN_VIEW(widget);
    const Query *query = self->run->query;
    if (!VPROF_IS_OVERVIEW(vprof_run_view_get_page(self)) ||
        g_variant_get_uint32(index) >= query_findings(query)->len)
        return;

    const Finding *finding = finding_at(query_findings(query), g_variant_get_uint32(index));
    Site site = finding->line.file != NULL ? finding->line : (Site){finding->function};
    if (finding->reveal != NULL)
        finding->reveal(query, &self->options, finding->subject);
    show_in_view(self, strcmp(action, "run.show-line") == 0 ? "source" : finding->view, site,
                 finding->process);
}

/* A line is shown in the source, and a routine in the view that is there. */
static void on_site_chosen(VprofRunView *self, const Site *site)
{
    const View *view = site->file != NULL ? view_named("source") : place_of(self)->view;
    go_to(self, (Place){view, place_of(self)->filter, *site}, FOCUS_ON_CONTENT);
}

static void on_show_source(GtkWidget *widget, const char *action, GVariant *unused)
{
    vprof_run_view_show(VPROF_RUN_VIEW(widget), view_named("source"));
}

static void focus_on(VprofRunView *self, FunctionId function)
{
    g_autoptr(Filter) filter = filter_copy(place_of(self)->filter);
    g_free(filter->within);
    filter->within = g_strdup(code_function(self->run->profile->code, function)->name);
    vprof_run_view_set_filter(self, filter);
}

static void on_only_within(GtkWidget *widget, const char *action, GVariant *unused)
{
    focus_on(VPROF_RUN_VIEW(widget), place_of(VPROF_RUN_VIEW(widget))->site.function);
}

static void on_focus(GtkWidget *widget, const char *action, GVariant *function)
{
    focus_on(VPROF_RUN_VIEW(widget), g_variant_get_uint32(function));
}

static void on_leave_out(GtkWidget *widget, const char *action, GVariant *unused)
{
    VprofRunView *self = VPROF_RUN_VIEW(widget);
    const Place *place = place_of(self);
    g_autoptr(Filter) filter = filter_copy(place->filter);

    filter_exclude(filter, code_function(self->run->profile->code, place->site.function)->name);
    go_to(self, (Place){place->view, filter, NO_SITE}, FOCUS_ON_CONTENT);
}

static void on_only_between(GtkWidget *widget, const char *action, GVariant *times)
{
    VprofRunView *self = VPROF_RUN_VIEW(widget);
    g_autoptr(Filter) filter = filter_copy(place_of(self)->filter);

    g_variant_get(times, "(dd)", &filter->from, &filter->to);
    vprof_run_view_set_filter(self, filter);
}

static void on_clear_filter(GtkWidget *widget, const char *action, GVariant *parts)
{
    VprofRunView *self = VPROF_RUN_VIEW(widget);
    g_autoptr(Filter) filter = filter_copy(place_of(self)->filter);

    filter_clear(filter, g_variant_get_uint32(parts));
    go_to(self, (Place){place_of(self)->view, filter, place_of(self)->site}, FOCUS_ON_CONTENT);
}

static void dispose(GObject *object)
{
    background_cancel(&VPROF_RUN_VIEW(object)->filtering);
    G_OBJECT_CLASS(vprof_run_view_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    run_unref(VPROF_RUN_VIEW(object)->run);
    history_free(VPROF_RUN_VIEW(object)->history);
    navigation_free(VPROF_RUN_VIEW(object)->navigation);
    G_OBJECT_CLASS(vprof_run_view_parent_class)->finalize(object);
}

static void vprof_run_view_class_init(VprofRunViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = widgets_plain_signal_new("changed", VPROF_TYPE_RUN_VIEW);

    g_type_ensure(VPROF_TYPE_SIDEBAR);
    g_type_ensure(VPROF_TYPE_TABS);
    g_type_ensure(VPROF_TYPE_SEARCH_BOX);
    g_type_ensure(VPROF_TYPE_PAGE_STACK);
    g_type_ensure(VPROF_TYPE_ROUTINE_PANEL);
    g_type_ensure(VPROF_TYPE_BOTTOM_BAR);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/run_view.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofRunView, sidebar);
    gtk_widget_class_bind_template_child(widget_class, VprofRunView, tabs);
    gtk_widget_class_bind_template_child(widget_class, VprofRunView, search);
    gtk_widget_class_bind_template_child(widget_class, VprofRunView, columns_button);
    gtk_widget_class_bind_template_child(widget_class, VprofRunView, breadcrumbs);
    gtk_widget_class_bind_template_child(widget_class, VprofRunView, pages);
    gtk_widget_class_bind_template_child(widget_class, VprofRunView, routine_panel);
    gtk_widget_class_bind_template_child(widget_class, VprofRunView, bottom_bar);
    gtk_widget_class_bind_template_callback(widget_class, fit);
    gtk_widget_class_bind_template_callback(widget_class, on_page_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_search_stopped);
    gtk_widget_class_bind_template_callback(widget_class, on_page_shown);
    gtk_widget_class_bind_template_callback(widget_class, on_page_picked);
    gtk_widget_class_bind_template_callback(widget_class, on_filter_edited);
    gtk_widget_class_bind_template_callback(widget_class, on_site_chosen);

    gtk_widget_class_install_action(widget_class, "run.show", "(suu)", on_show);
    gtk_widget_class_install_action(widget_class, "run.choose-view", "s", on_choose_view);
    gtk_widget_class_install_action(widget_class, "run.nth-page", "u", on_nth_page);
    gtk_widget_class_install_action(widget_class, "run.step-tabs", "i", on_step_tabs);
    gtk_widget_class_install_action(widget_class, "run.step-search", "i", on_step_search);
    gtk_widget_class_install_action(widget_class, "run.select", "u", on_select);
    gtk_widget_class_install_action(widget_class, "run.show-line", "u", on_show_evidence);
    gtk_widget_class_install_action(widget_class, "run.focus", "u", on_focus);
    gtk_widget_class_install_action(widget_class, "run.leave-out", NULL, on_leave_out);
    gtk_widget_class_install_action(widget_class, "run.show-evidence", "u", on_show_evidence);
    gtk_widget_class_install_action(widget_class, "run.show-source", NULL, on_show_source);
    gtk_widget_class_install_action(widget_class, "run.only-within", NULL, on_only_within);
    gtk_widget_class_install_action(widget_class, "run.only-between", "(dd)", on_only_between);
    gtk_widget_class_install_action(widget_class, "run.clear-filter", "u", on_clear_filter);
}

static void vprof_run_view_init(VprofRunView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->process = NO_ID;
    self->navigation = navigation_new();
    gtk_menu_button_set_create_popup_func(self->columns_button, make_columns_menu, self, NULL);
    gtk_widget_add_controller(GTK_WIDGET(self), run_keys_new());
    widgets_call_after_layout(self, G_CALLBACK(fit));
}

VprofRunView *vprof_run_view_new(Run *run, const View *view, const ViewOptions *options)
{
    VprofRunView *self = g_object_new(VPROF_TYPE_RUN_VIEW, NULL);
    Site site = {options->routine != NULL ? groups_find_routine(run->query, options->routine)
                                          : NO_ID};

    self->options = *options;
    self->options.routine = NULL;
    self->history = history_new(&(Place){view, run->query->filter, site});
    set_run(self, run);
    show_place(self);
    return self;
}

void vprof_run_view_update(VprofRunView *self, Run *run)
{
    history_translate(self->history, self->run->profile->code, run->profile->code);
    run_inherit_colours(run, self->run);
    set_run(self, run);
    show_place(self);
}

Run *vprof_run_view_get_run(VprofRunView *self)
{
    return self->run;
}

const Place *vprof_run_view_get_place(VprofRunView *self)
{
    return place_of(self);
}

const ViewOptions *vprof_run_view_get_options(VprofRunView *self)
{
    return &self->options;
}

const View *vprof_run_view_get_view(VprofRunView *self)
{
    return place_of(self)->view;
}

void vprof_run_view_show(VprofRunView *self, const View *view)
{
    go_to_view(self, view, FOCUS_ON_CONTENT);
}

void vprof_run_view_set_filter(VprofRunView *self, const Filter *filter)
{
    go_to(self, (Place){place_of(self)->view, (Filter *)filter, place_of(self)->site}, FOCUS_STAYS);
}

gboolean vprof_run_view_can_go(VprofRunView *self, int steps)
{
    return history_can_go(self->history, steps);
}

void vprof_run_view_go(VprofRunView *self, int steps)
{
    history_go(self->history, steps);
    self->focus = FOCUS_ON_CONTENT;
    show_place(self);
}

GtkWidget *vprof_run_view_get_page(VprofRunView *self)
{
    return self->filtering == NULL ? vprof_page_stack_get_page(self->pages) : NULL;
}

void vprof_run_view_search(VprofRunView *self)
{
    vprof_search_box_focus(self->search);
}

void vprof_run_view_focus_timeline(VprofRunView *self)
{
    vprof_bottom_bar_focus_timeline(self->bottom_bar);
}
