#include "apps/vprof/run/routine_panel.h"

#include "apps/vprof/background.h"
#include "apps/vprof/widgets/widgets.h"
#include "model/abbreviation.h"
#include "model/order.h"
#include "query/groups.h"
#include "query/line_profile.h"
#include "query/neighbours.h"

#include <glib/gi18n.h>

#define SITE_KEY "vprof-site"

enum {
    FIRST_ROWS = 5,
    FURTHER_ROWS = 30,
    LONGEST_NAME = 1000,
    LONGEST_IN_ROW = 28,
    LONGEST_IN_HEADING = 75,
};

typedef enum {
    LIST_CALLERS,
    LIST_CALLEES,
    LIST_LINES,
    LIST_COUNT,
} ListKind;

typedef struct {
    Site site;
    Cost cost;
} Entry;

typedef struct {
    Run *run;
    FunctionId function;
    gboolean is_selected;
} Subject;

typedef struct {
    GArray *entries[LIST_COUNT];
} Lists;

struct _VprofRoutinePanel {
    AdwBin parent_instance;
    GtkLabel *caption;
    GtkLabel *name;
    GtkLabel *costs;
    GtkWidget *buttons;
    GtkListBox *callers;
    GtkListBox *callees;
    GtkListBox *lines;

    Subject subject;
    gboolean is_outdated;
    BackgroundJob *job;
    Lists *lists; /* Of the subject; NULL until they are there. */
};

G_DEFINE_TYPE(VprofRoutinePanel, vprof_routine_panel, ADW_TYPE_BIN)

static guint chosen_signal;

static int compare_entries(gconstpointer first, gconstpointer second)
{
    return ORDER_DESCENDING(((const Entry *)first)->cost.weight,
                            ((const Entry *)second)->cost.weight);
}

static GArray *list_neighbours(const Subject *subject, NeighbourKind kind)
{
    g_autoptr(GArray) neighbours = neighbours_of(subject->run->query, subject->function, kind);
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));

    for (guint i = 0; i < neighbours->len; i++) {
        const Neighbour *neighbour = &g_array_index(neighbours, Neighbour, i);
        g_array_append_vals(entries, &(Entry){{neighbour->function}, neighbour->cost}, 1);
    }
    return entries;
}

static GArray *list_lines(const Subject *subject)
{
    g_autoptr(GArray) lines = line_profile_of_function(subject->run->query, subject->function);
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));

    for (guint i = 0; i < lines->len; i++) {
        const ProfiledLine *line = line_profile_at(lines, i);
        g_array_append_vals(entries, &(Entry){line->site, line->total}, 1);
    }
    g_array_sort(entries, compare_entries);
    return entries;
}

static gpointer make_lists(gpointer subject, GError **error)
{
    Lists lists = {{list_neighbours(subject, NEIGHBOURS_CALLERS),
                    list_neighbours(subject, NEIGHBOURS_CALLEES), list_lines(subject)}};
    return g_memdup2(&lists, sizeof lists);
}

static void free_lists(gpointer lists)
{
    for (ListKind kind = 0; kind < LIST_COUNT; kind++)
        g_array_unref(((Lists *)lists)->entries[kind]);
    g_free(lists);
}

static void free_subject(gpointer subject)
{
    run_unref(((Subject *)subject)->run);
    g_free(subject);
}

static GtkListBox *box_of(VprofRoutinePanel *self, ListKind kind)
{
    if (kind == LIST_CALLERS)
        return self->callers;
    return kind == LIST_CALLEES ? self->callees : self->lines;
}

static GtkWidget *make_row(const Query *query, const Entry *entry)
{
    const Site *site = &entry->site;
    g_autofree char *whole = site->file != NULL
                                 ? site_format(site)
                                 : g_strdup(code_function(query->code, site->function)->name);
    g_autofree char *name = text_shorten(whole, LONGEST_NAME);
    g_autofree char *shown = abbreviate_to(whole, LONGEST_IN_ROW);
    g_autofree char *share = unit_format(UNIT_SHARE, query_share(query, entry->cost));
    g_autofree char *cost = query_describe_cost(query, entry->cost);
    g_autofree char *tooltip = g_strdup_printf("%s\n%s", name, cost);

    GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", 6, NULL);
    gtk_box_append(box,
                   g_object_new(GTK_TYPE_LABEL, "label", shown, "xalign", 0.0, "hexpand", TRUE,
                                "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 1, NULL));
    gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "label", share, "css-classes",
                                     (const char *[]){"numeric", NULL}, NULL));

    GtkWidget *row =
        g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "tooltip-text", tooltip, NULL);
    g_object_set_data(G_OBJECT(row), SITE_KEY, (gpointer)site);
    return row;
}

static void add_remark(GtkListBox *box, const char *text, gboolean is_activatable)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, NULL);
    gtk_widget_add_css_class(label, "dim-label");
    gtk_list_box_append(box, g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", label, "activatable",
                                          is_activatable, "focusable", is_activatable, NULL));
}

static gboolean has_call_stacks(const Code *code)
{
    for (StackId id = 0; id < code->stacks->len; id++) {
        if (code_stack(code, id)->parent != NO_ID)
            return TRUE;
    }
    return FALSE;
}

/* A stack that reaches no further than the routine was cut short, or the input has no stacks. */
static const char *explain_empty_list(const Subject *subject, ListKind kind)
{
    static const char *const entry_points[] = {"_start",  "clone",    "clone3",
                                               "__clone", "__clone3", NULL};
    const Code *code = subject->run->query->code;

    if (kind == LIST_CALLERS &&
        g_strv_contains(entry_points, code_function(code, subject->function)->name))
        return _("None: threads begin here");
    if (kind == LIST_CALLEES && has_call_stacks(code))
        return _("None was seen");
    return _("Not recorded");
}

static void add_rows(VprofRoutinePanel *self, ListKind kind, guint first, guint count)
{
    const GArray *entries = self->lists->entries[kind];
    guint end = MIN(first + count, entries->len);

    for (guint i = first; i < end; i++)
        gtk_list_box_append(box_of(self, kind),
                            make_row(self->subject.run->query, &g_array_index(entries, Entry, i)));

    guint rest = entries->len - end;
    g_autofree char *more = g_strdup_printf(ngettext("%u more…", "%u more…", rest), rest);
    if (rest > 0)
        add_remark(box_of(self, kind), more, TRUE);
    if (entries->len == 0)
        add_remark(box_of(self, kind), explain_empty_list(&self->subject, kind), FALSE);
}

static void show_heading(VprofRoutinePanel *self)
{
    const Query *query = self->subject.run->query;
    const Function *function = code_function(query->code, self->subject.function);
    const FunctionCost *cost = &query_flat(query)->by_function[self->subject.function];
    g_autofree char *name = text_shorten(function->name, LONGEST_NAME);
    g_autofree char *shown = abbreviate_to(function->name, LONGEST_IN_HEADING);
    g_autofree char *own = query_describe_cost(query, cost->self);
    g_autofree char *total = query_describe_cost(query, cost->total);
    const char *module = code_module(query->code, function->module)->name;
    g_autofree char *costs =
        *module != '\0' ? g_strdup_printf(_("In %s\nSelf %s\nTotal %s"), module, own, total)
                        : g_strdup_printf(_("Self %s\nTotal %s"), own, total);

    gtk_label_set_text(self->caption,
                       self->subject.is_selected ? _("Selected routine") : _("Hottest routine"));
    gtk_widget_set_visible(self->buttons, self->subject.is_selected);
    gtk_label_set_text(self->name, shown);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->name), name);
    gtk_label_set_text(self->costs, costs);
}

static void on_lists_made(gpointer owner, gpointer lists, const GError *error)
{
    VprofRoutinePanel *self = owner;
    self->lists = lists;
    show_heading(self);

    for (ListKind kind = 0; kind < LIST_COUNT; kind++) {
        widgets_empty_list(box_of(self, kind));
        add_rows(self, kind, 0, FIRST_ROWS);
    }
}

static void update(VprofRoutinePanel *self)
{
    static const BackgroundKind kind = {make_lists, on_lists_made, free_lists, free_subject};
    if (!self->is_outdated || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;

    self->is_outdated = FALSE;
    run_ref(self->subject.run);
    background_start(&self->job, &kind, g_memdup2(&self->subject, sizeof(Subject)), self);
}

static void on_row_activated(VprofRoutinePanel *self, GtkListBoxRow *row, GtkListBox *box)
{
    const Site *site = g_object_get_data(G_OBJECT(row), SITE_KEY);
    if (self->lists == NULL)
        return;
    if (site != NULL) {
        Site copy = *site;
        g_signal_emit(self, chosen_signal, 0, &copy);
        return;
    }

    ListKind kind = 0;
    while (kind < LIST_LINES && box_of(self, kind) != box)
        kind++;
    int first = gtk_list_box_row_get_index(row);
    gtk_list_box_remove(box, GTK_WIDGET(row));
    add_rows(self, kind, first, FURTHER_ROWS);
    gtk_widget_grab_focus(GTK_WIDGET(gtk_list_box_get_row_at_index(box, first)));
}

static void forget_subject(VprofRoutinePanel *self)
{
    background_cancel(&self->job);
    g_clear_pointer(&self->lists, free_lists);
    g_clear_pointer(&self->subject.run, run_unref);
    self->is_outdated = FALSE;
}

static void dispose(GObject *object)
{
    forget_subject(VPROF_ROUTINE_PANEL(object));
    G_OBJECT_CLASS(vprof_routine_panel_parent_class)->dispose(object);
}

static void vprof_routine_panel_class_init(VprofRoutinePanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    chosen_signal = g_signal_new("chosen", VPROF_TYPE_ROUTINE_PANEL, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);

    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/routine_panel.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofRoutinePanel, caption);
    gtk_widget_class_bind_template_child(widget_class, VprofRoutinePanel, name);
    gtk_widget_class_bind_template_child(widget_class, VprofRoutinePanel, costs);
    gtk_widget_class_bind_template_child(widget_class, VprofRoutinePanel, buttons);
    gtk_widget_class_bind_template_child(widget_class, VprofRoutinePanel, callers);
    gtk_widget_class_bind_template_child(widget_class, VprofRoutinePanel, callees);
    gtk_widget_class_bind_template_child(widget_class, VprofRoutinePanel, lines);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void vprof_routine_panel_init(VprofRoutinePanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_widget_set_size_request(GTK_WIDGET(self), ROUTINE_PANEL_WIDTH, -1);
    widgets_set_wrapping_rules(self->name);
    g_signal_connect_after(self, "map", G_CALLBACK(update), NULL);
}

void vprof_routine_panel_show(VprofRoutinePanel *self, Run *run, FunctionId function)
{
    gboolean is_selected = function != NO_ID;
    if (!is_selected)
        function = groups_hottest_routine(run->query);
    if (run == self->subject.run && function == self->subject.function &&
        is_selected == self->subject.is_selected)
        return;

    run_ref(run);
    forget_subject(self);
    self->subject = (Subject){run, function, is_selected};
    self->is_outdated = function != NO_ID;
    update(self);
}
