#include "apps/vprof/source/source_pane.h"

#include "apps/vprof/background.h"
#include "apps/vprof/source/source_lookup.h"
#include "apps/vprof/widgets/dialogs.h"
#include "apps/vprof/widgets/widgets.h"
#include "features/source/source.h"

#include <glib/gi18n.h>

struct _VprofSourcePane {
    GtkBox parent_instance;
    GtkWidget *controls;
    GtkDropDown *grouping;
    GtkCheckButton *disassembly_switch;
    GtkWidget *edit_button;
    GtkWidget *banner;
    GtkLabel *problem;
    GtkWidget *find_button;
    GtkWidget *source_side;
    GtkLabel *titles;
    GtkLabel *path;
    VprofSourceText *text;
    AdwBin *disassembly_side;

    VprofPage *page;
    char *editable_path;
    Frame disassembled;  /* One in the routine of the disassembly. */
    gboolean is_picking; /* The selection comes from the pane itself, which must then keep still. */
    BackgroundJob *lookup;
    guint shown_routine;    /* As in a SourcePosition. */
    SourcePosition earlier; /* All zeros once anything has been shown. */
};

G_DEFINE_TYPE(VprofSourcePane, vprof_source_pane, GTK_TYPE_BOX)

/* NULL if there is none. */
static VprofTableView *disassembly_of(VprofSourcePane *self)
{
    return VPROF_TABLE_VIEW(adw_bin_get_child(self->disassembly_side));
}

static void on_instruction_picked(VprofSourcePane *self)
{
    const Excerpt *excerpt = vprof_source_text_get_excerpt(self->text);
    ItemId item = vprof_table_view_get_selected(disassembly_of(self));
    if (item == NO_ID || !gtk_widget_get_visible(self->source_side))
        return;

    guint line = disassembly_table_line_in(vprof_table_view_get_table(disassembly_of(self)), item,
                                           excerpt->file);
    if (line >= excerpt->first_line && line <= excerpt->last_line)
        vprof_source_text_go_to_line(self->text, line);
}

static void show_disassembly(VprofSourcePane *self, SourceAnswer *answer)
{
    if (answer->disassembly != NULL) {
        VprofTableView *view = vprof_table_view_new(g_steal_pointer(&answer->disassembly));
        g_signal_connect_swapped(view, "picked", G_CALLBACK(on_instruction_picked), self);
        adw_bin_set_child(self->disassembly_side, GTK_WIDGET(view));
        self->disassembled = *code_frame(vprof_page_get_query(self->page)->code, answer->frame);
    }

    gtk_widget_set_visible(GTK_WIDGET(self->disassembly_side), answer->frame != NO_ID);
    if (answer->frame != NO_ID)
        vprof_table_view_select(
            disassembly_of(self),
            disassembly_table_find(vprof_table_view_get_table(disassembly_of(self)),
                                   answer->frame));
}

static void show_source(VprofSourcePane *self, SourceAnswer *answer)
{
    if (answer->excerpt != NULL) {
        vprof_source_text_show(self->text, g_steal_pointer(&answer->excerpt));
        g_autofree char *titles = vprof_source_text_get_titles(self->text);
        gtk_label_set_text(self->titles, titles);
    }

    gtk_widget_set_visible(self->source_side, answer->has_source);
    if (!answer->has_source)
        return;
    gtk_label_set_text(self->path, answer->path);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->path), answer->path);
    if (answer->site.line != vprof_source_text_get_line(self->text) || answer->jumps)
        vprof_source_text_go_to_line(self->text, answer->site.line);

    const Code *code = vprof_page_get_query(self->page)->code;
    self->shown_routine = g_str_hash(code_function(code, answer->site.function)->name);
    if (self->shown_routine == self->earlier.routine)
        vprof_source_text_scroll_instead(self->text, self->earlier.scroll);
}

SourcePosition vprof_source_pane_get_position(VprofSourcePane *self)
{
    return (SourcePosition){
        self->shown_routine,
        gtk_adjustment_get_value(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->text)))};
}

void vprof_source_pane_return_to(VprofSourcePane *self, SourcePosition position)
{
    self->earlier = position;
}

static void on_answer(gpointer owner, gpointer result, const GError *error)
{
    VprofSourcePane *self = owner;
    SourceAnswer *answer = result;

    gtk_label_set_text(self->problem, answer->problems->str);
    gtk_widget_set_visible(self->banner, answer->problems->len > 0);
    gtk_widget_set_visible(self->find_button, answer->can_be_found);
    g_free(self->editable_path);
    self->editable_path = g_steal_pointer(&answer->editable_path);
    gtk_widget_set_sensitive(self->edit_button, self->editable_path != NULL);
    show_source(self, answer);
    show_disassembly(self, answer);
    self->earlier = (SourcePosition){0};

    gboolean has_room_for_table = !answer->has_source || answer->frame == NO_ID;
    vprof_page_show_table(self->page, has_room_for_table);
    gtk_widget_set_sensitive(GTK_WIDGET(self->grouping), has_room_for_table);
    source_answer_free(answer);
}

static void ask(VprofSourcePane *self, Site site, const char *folder)
{
    static const BackgroundKind kind = {source_lookup, on_answer, source_answer_free,
                                        source_question_free};
    const Excerpt *excerpt = vprof_source_text_get_excerpt(self->text);
    SourceQuestion question = {
        .query = vprof_page_get_query(self->page),
        .site = site,
        .jumps = !self->is_picking,
        .wants_disassembly = gtk_check_button_get_active(self->disassembly_switch),
        .further_folder = g_strdup(folder),
        .shown_routine = self->disassembled,
    };

    if (excerpt != NULL && folder == NULL)
        question.shown = *excerpt;
    if (site.function == NO_ID)
        question.site.function = groups_hottest_routine(question.query);
    background_start(&self->lookup, &kind, g_memdup2(&question, sizeof question), self);
}

static void follow_selection(VprofSourcePane *self)
{
    ask(self, vprof_page_get_site(self->page), NULL);
}

static void on_line_picked(VprofSourcePane *self)
{
    const ProfiledLine *line = line_profile_find(vprof_source_text_get_excerpt(self->text)->lines,
                                                 vprof_source_text_get_line(self->text));
    if (line == NULL)
        return;

    self->is_picking = TRUE;
    vprof_page_select_site(self->page, line->site);
    self->is_picking = FALSE;
}

static void on_hottest_clicked(VprofSourcePane *self)
{
    vprof_page_select_site(self->page, (Site){vprof_page_get_site(self->page).function});
}

static void on_edit_clicked(VprofSourcePane *self)
{
    dialogs_show_in_editor(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))), self->editable_path);
}

static void on_folder_chosen(GtkWidget *owner, const char *const *paths)
{
    VprofSourcePane *self = VPROF_SOURCE_PANE(owner);
    ask(self, vprof_page_get_site(self->page), paths[0]);
}

static void on_find_clicked(VprofSourcePane *self)
{
    dialogs_choose_folder(GTK_WIDGET(self), _("Choose a Folder That Holds the Sources"),
                          on_folder_chosen);
}

static void on_grouping_chosen(VprofSourcePane *self)
{
    if (self->page == NULL)
        return;
    vprof_page_get_options(self->page)->grouping = gtk_drop_down_get_selected(self->grouping);
    vprof_page_recompose(self->page);
}

static gboolean grab_focus(GtkWidget *widget)
{
    VprofSourcePane *self = VPROF_SOURCE_PANE(widget);
    return gtk_widget_get_visible(self->source_side) &&
           gtk_widget_grab_focus(GTK_WIDGET(self->text));
}

static void dispose(GObject *object)
{
    background_cancel(&VPROF_SOURCE_PANE(object)->lookup);
    g_clear_pointer(&VPROF_SOURCE_PANE(object)->editable_path, g_free);
    G_OBJECT_CLASS(vprof_source_pane_parent_class)->dispose(object);
}

static void vprof_source_pane_class_init(VprofSourcePaneClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    widget_class->grab_focus = grab_focus;

    g_type_ensure(VPROF_TYPE_SOURCE_TEXT);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/source_pane.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofSourcePane, controls);
    gtk_widget_class_bind_template_child(widget_class, VprofSourcePane, grouping);
    gtk_widget_class_bind_template_child(widget_class, VprofSourcePane, disassembly_switch);
    gtk_widget_class_bind_template_child(widget_class, VprofSourcePane, banner);
    gtk_widget_class_bind_template_child(widget_class, VprofSourcePane, edit_button);
    gtk_widget_class_bind_template_child(widget_class, VprofSourcePane, problem);
    gtk_widget_class_bind_template_child(widget_class, VprofSourcePane, find_button);
    gtk_widget_class_bind_template_child(widget_class, VprofSourcePane, source_side);
    gtk_widget_class_bind_template_child(widget_class, VprofSourcePane, titles);
    gtk_widget_class_bind_template_child(widget_class, VprofSourcePane, path);
    gtk_widget_class_bind_template_child(widget_class, VprofSourcePane, text);
    gtk_widget_class_bind_template_child(widget_class, VprofSourcePane, disassembly_side);
    gtk_widget_class_bind_template_callback(widget_class, follow_selection);
    gtk_widget_class_bind_template_callback(widget_class, on_line_picked);
    gtk_widget_class_bind_template_callback(widget_class, on_hottest_clicked);
    gtk_widget_class_bind_template_callback(widget_class, on_find_clicked);
    gtk_widget_class_bind_template_callback(widget_class, on_edit_clicked);
    gtk_widget_class_bind_template_callback(widget_class, on_grouping_chosen);
}

static void vprof_source_pane_init(VprofSourcePane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void source_pane_add_to(VprofPage *page, const ViewOptions *options)
{
    VprofSourcePane *self = g_object_new(VPROF_TYPE_SOURCE_PANE, NULL);
    gtk_drop_down_set_selected(self->grouping, options->grouping);
    self->page = page;

    vprof_page_add_control(page, NULL, self->controls);
    vprof_page_set_figure(page, GTK_WIDGET(self));
    g_signal_connect_object(page, "picked", G_CALLBACK(follow_selection), self, G_CONNECT_SWAPPED);
    vprof_page_select_site(page, (Site){groups_hottest_routine(vprof_page_get_query(page))});
}
