#include "apps/vprof/page/page_stack.h"

#include "apps/vprof/page/composing.h"
#include "apps/vprof/page/controls.h"
#include "apps/vprof/page/overview.h"
#include "apps/vprof/page/page_state.h"
#include "apps/vprof/widgets/widgets.h"

#include <glib/gi18n.h>

typedef struct {
    Run *run;
    const View *view;
    ViewOptions options;
} Order;

struct _VprofPageStack {
    AdwBin parent_instance;
    GtkStack *stack;
    GHashTable *pages;  /* By view: those of `wanted.run`. */
    GHashTable *states; /* By view: of pages that were dropped. */
    GPtrArray *stale;   /* Pages of earlier runs, to be taken down one at a time. */
    guint sweeper;

    Order wanted;
    BackgroundJob *job;
};

G_DEFINE_TYPE(VprofPageStack, vprof_page_stack, ADW_TYPE_BIN)

static guint shown_signal;
static guint picked_signal;

/* Taking a table down is not quick, so there is a frame between any two. */
static gboolean sweep(gpointer data)
{
    VprofPageStack *self = data;

    for (guint i = 0; i < self->stale->len; i++) {
        if (self->stale->pdata[i] != gtk_stack_get_visible_child(self->stack)) {
            gtk_stack_remove(self->stack, g_ptr_array_steal_index(self->stale, i));
            return G_SOURCE_CONTINUE;
        }
    }
    self->sweeper = 0;
    return G_SOURCE_REMOVE;
}

static void show_page(VprofPageStack *self, GtkWidget *page)
{
    /* GTK would restyle the pages that are merely covered, with all their rows. */
    GtkWidget *before = gtk_stack_get_visible_child(self->stack);
    gtk_widget_set_visible(page, TRUE);
    gtk_stack_set_visible_child(self->stack, page);
    if (before != NULL && before != page)
        gtk_widget_set_visible(before, FALSE);
    if (self->sweeper == 0 && self->stale->len > 0)
        self->sweeper = g_idle_add_full(G_PRIORITY_LOW, sweep, self, NULL);
    g_signal_emit(self, shown_signal, 0);
}

static void add_page(VprofPageStack *self, GtkWidget *page)
{
    run_attach(self->wanted.run, page);
    g_hash_table_insert(self->pages, (gpointer)self->wanted.view, page);
    gtk_stack_add_child(self->stack, page);
    show_page(self, page);
}

static void on_page_picked(VprofPageStack *self, GtkWidget *page)
{
    if (page == vprof_page_stack_get_page(self))
        g_signal_emit(self, picked_signal, 0);
}

static GtkWidget *make_overview(VprofPageStack *self)
{
    GtkWidget *overview = vprof_overview_new(self->wanted.run->query);
    GtkWidget *before = gtk_stack_get_visible_child(self->stack);

    if (VPROF_IS_OVERVIEW(before))
        vprof_overview_scroll_like(VPROF_OVERVIEW(overview), VPROF_OVERVIEW(before));
    return overview;
}

static void on_composed(gpointer owner, gpointer document, const GError *error)
{
    VprofPageStack *self = owner;
    const Order *wanted = &self->wanted;

    /* The overview has a layout of its own. Composing it has worked out all that it shows. */
    if (wanted->view == all_views()[0]) {
        document_free(document);
        add_page(self, make_overview(self));
        return;
    }

    VprofPage *page = vprof_page_new(wanted->view, wanted->run->query, &wanted->options, document);
    const PageState *state = g_hash_table_lookup(self->states, wanted->view);

    controls_add(page, wanted->view);
    if (state != NULL)
        page_state_apply(state, page);
    g_signal_connect_object(page, "picked", G_CALLBACK(on_page_picked), self, G_CONNECT_SWAPPED);
    add_page(self, GTK_WIDGET(page));
}

/* A command follows a colon, and is easier to copy from a line of its own. */
static char *word_remedy(const View *view)
{
    GString *text = g_string_new(_(view->without_data));
    g_string_replace(text, ": ", ":\n", 1);
    return g_string_free(text, FALSE);
}

static void ask_for_baseline(AdwStatusPage *page)
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "label", _("Choose the _Baseline…"), "use-underline", TRUE,
                     "action-name", "win.compare", "halign", GTK_ALIGN_CENTER, "css-classes",
                     (const char *[]){"pill", "suggested-action", NULL}, NULL);

    adw_status_page_set_title(page, _("Compare Two Runs"));
    adw_status_page_set_description(page, _("Choose an earlier run, to see what has changed."));
    adw_status_page_set_child(page, button);
}

static GtkWidget *make_empty_page(const View *view, const Query *query)
{
    g_autofree char *filter = filter_describe(query->filter);
    g_autofree char *remedy = word_remedy(view);
    g_autofree char *text =
        filter != NULL
            ? g_strdup_printf(
                  _("%s\n\nThe filter may be hiding the data. You can remove it below."), remedy)
            : g_strdup(remedy);
    g_autofree char *markup = g_markup_escape_text(text, -1);

    GtkWidget *page =
        g_object_new(ADW_TYPE_STATUS_PAGE, "title", _("Nothing to Show"), "description", markup,
                     "icon-name", "dialog-information-symbolic", NULL);
    gtk_widget_add_css_class(page, "compact");
    if (view->section == SECTION_COMPARE && query->profile->baseline == NULL)
        ask_for_baseline(ADW_STATUS_PAGE(page));
    return page;
}

static void drop_pages(VprofPageStack *self)
{
    GHashTableIter iterator;
    gpointer view = NULL;
    gpointer page = NULL;

    g_hash_table_iter_init(&iterator, self->pages);
    while (g_hash_table_iter_next(&iterator, &view, &page)) {
        if (VPROF_IS_PAGE(page))
            g_hash_table_insert(self->states, view, page_state_new(page));
        g_ptr_array_add(self->stale, page);
        g_hash_table_iter_remove(&iterator);
    }
}

void vprof_page_stack_show(VprofPageStack *self, Run *run, const View *view,
                           const ViewOptions *options)
{
    background_cancel(&self->job);
    if (run != self->wanted.run)
        drop_pages(self);
    Run *earlier = self->wanted.run;
    self->wanted = (Order){run_ref(run), view, *options};
    self->wanted.options.medium = MEDIUM_WINDOW;
    g_clear_pointer(&earlier, run_unref);

    if (g_hash_table_contains(self->pages, view)) {
        show_page(self, g_hash_table_lookup(self->pages, view));

    } else if (!view->has_data(run->query)) {
        add_page(self, make_empty_page(view, run->query));
    } else {
        composing_start(&self->job, view, run->query, &self->wanted.options, on_composed, self);
    }
}

void vprof_page_stack_cancel(VprofPageStack *self)
{
    background_cancel(&self->job);
}

GtkWidget *vprof_page_stack_get_page(VprofPageStack *self)
{
    return g_hash_table_lookup(self->pages, self->wanted.view);
}

static void dispose(GObject *object)
{
    VprofPageStack *self = VPROF_PAGE_STACK(object);
    background_cancel(&self->job);
    g_clear_handle_id(&self->sweeper, g_source_remove);
    g_hash_table_remove_all(self->pages);
    G_OBJECT_CLASS(vprof_page_stack_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    VprofPageStack *self = VPROF_PAGE_STACK(object);
    g_hash_table_unref(self->pages);
    g_hash_table_unref(self->states);
    g_ptr_array_unref(self->stale);
    g_clear_pointer(&self->wanted.run, run_unref);
    G_OBJECT_CLASS(vprof_page_stack_parent_class)->finalize(object);
}

static void vprof_page_stack_class_init(VprofPageStackClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    shown_signal = widgets_plain_signal_new("shown", VPROF_TYPE_PAGE_STACK);
    picked_signal = widgets_plain_signal_new("picked", VPROF_TYPE_PAGE_STACK);
}

static void vprof_page_stack_init(VprofPageStack *self)
{
    self->stack = g_object_new(GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
    self->pages = g_hash_table_new(NULL, NULL);
    self->states = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)page_state_free);
    self->stale = g_ptr_array_new();
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->stack));
}
