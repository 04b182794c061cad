#include "apps/vprof/page/controls.h"

#include "apps/vprof/page/playback.h"
#include "apps/vprof/source/source_pane.h"

#include <glib/gi18n.h>

#define CONTROL_KEY "vprof-control"
#define CHOICES_KEY "vprof-choices"

static const Control *control_of(gpointer widget)
{
    return g_object_get_data(G_OBJECT(widget), CONTROL_KEY);
}

static double value_of(VprofPage *page, const Control *control)
{
    ShownView view = vprof_page_get_shown_view(page);
    if (control->value != NULL)
        return control->value(&view);
    return control->setting != NULL ? options_get(view.options, control->setting) : 0;
}

static void set_value(VprofPage *page, const Control *control, double value)
{
    ShownView view = vprof_page_get_shown_view(page);
    if (control->setting != NULL)
        options_set(view.options, control->setting, value);

    if (control->apply != NULL)
        control->apply(&view, value);
    else
        view.recomposes = TRUE;
    vprof_page_follow(page, &view);
}

static void on_toggled(VprofPage *page, GtkWidget *button)
{
    gboolean is_active = FALSE;
    g_object_get(button, "active", &is_active, NULL);
    set_value(page, control_of(button), is_active);
}

static void on_clicked(VprofPage *page, GtkWidget *button)
{
    set_value(page, control_of(button), 0);
}

static const GArray *choices_of(GtkDropDown *drop_down)
{
    return g_object_get_data(G_OBJECT(drop_down), CHOICES_KEY);
}

static void on_chosen(VprofPage *page, GParamSpec *property, GtkDropDown *drop_down)
{
    guint chosen = gtk_drop_down_get_selected(drop_down);
    set_value(page, control_of(drop_down),
              g_array_index(choices_of(drop_down), Choice, chosen).value);
}

/* The command line can give a value that is none of the choices. The next below stands for it. */
static void show_choice(VprofPage *page, GtkDropDown *drop_down)
{
    const GArray *choices = choices_of(drop_down);
    double value = value_of(page, control_of(drop_down));
    double nearest = -INFINITY;
    guint chosen = 0;

    for (guint i = 0; i < choices->len; i++) {
        double own = g_array_index(choices, Choice, i).value;
        if (own <= value && own > nearest) {
            nearest = own;
            chosen = i;
        }
    }
    gtk_drop_down_set_selected(drop_down, chosen);
}

static void connect_control(VprofPage *page, GtkWidget *widget, const Control *control,
                            const char *signal, GCallback handler)
{
    g_object_set_data(G_OBJECT(widget), CONTROL_KEY, (gpointer)control);
    g_signal_connect_object(widget, signal, handler, page, G_CONNECT_SWAPPED);
}

static GtkWidget *make_choice(VprofPage *page, const Control *control)
{
    ShownView view = vprof_page_get_shown_view(page);
    GArray *choices = g_array_new(FALSE, FALSE, sizeof(Choice));
    control->list_choices(&view, choices);

    GtkStringList *labels = gtk_string_list_new(NULL);
    for (guint i = 0; i < choices->len; i++)
        gtk_string_list_take(labels, g_steal_pointer(&g_array_index(choices, Choice, i).label));

    GtkWidget *drop_down = gtk_drop_down_new(G_LIST_MODEL(labels), NULL);
    g_object_set_data(G_OBJECT(drop_down), CONTROL_KEY, (gpointer)control);
    g_object_set_data_full(G_OBJECT(drop_down), CHOICES_KEY, choices,
                           (GDestroyNotify)g_array_unref);
    show_choice(page, GTK_DROP_DOWN(drop_down));

    connect_control(page, drop_down, control, "notify::selected", G_CALLBACK(on_chosen));
    g_signal_connect_object(page, "picked", G_CALLBACK(show_choice), drop_down, 0);
    return drop_down;
}

static GtkWidget *make_pair(VprofPage *page, const Control *control)
{
    GtkWidget *off = gtk_toggle_button_new_with_mnemonic(_(control->label_when_off));
    GtkWidget *on = gtk_toggle_button_new_with_mnemonic(_(control->label));
    gtk_toggle_button_set_group(GTK_TOGGLE_BUTTON(on), GTK_TOGGLE_BUTTON(off));
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(value_of(page, control) != 0 ? on : off), TRUE);
    connect_control(page, on, control, "toggled", G_CALLBACK(on_toggled));

    GtkWidget *pair = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    gtk_widget_add_css_class(pair, "linked");
    gtk_box_append(GTK_BOX(pair), off);
    gtk_box_append(GTK_BOX(pair), on);
    return pair;
}

static GtkWidget *make_widget(VprofPage *page, const Control *control)
{
    if (control->kind == CONTROL_CHOICE)
        return make_choice(page, control);
    if (control->kind == CONTROL_PAIR)
        return make_pair(page, control);

    if (control->kind == CONTROL_BUTTON) {
        GtkWidget *button = gtk_button_new_with_mnemonic(_(control->label));
        connect_control(page, button, control, "clicked", G_CALLBACK(on_clicked));
        return button;
    }

    GtkWidget *check = gtk_check_button_new_with_mnemonic(_(control->label));
    gtk_check_button_set_active(GTK_CHECK_BUTTON(check), value_of(page, control) != 0);
    connect_control(page, check, control, "toggled", G_CALLBACK(on_toggled));
    return check;
}

void controls_add(VprofPage *page, const View *view)
{
    ShownView shown = vprof_page_get_shown_view(page);
    if (shown.chart != NULL && shown.chart->playhead != NULL)
        playback_add_to(page);
    if (view == view_named("source"))
        source_pane_add_to(page, shown.options);

    for (const Control *control = view->controls; control != NULL && control->label != NULL;
         control++) {
        if (control->is_offered != NULL && !control->is_offered(&shown))
            continue;

        GtkWidget *widget = make_widget(page, control);
        if (control->tooltip != NULL)
            gtk_widget_set_tooltip_text(widget, _(control->tooltip));
        vprof_page_add_control(page, control->kind == CONTROL_CHOICE ? _(control->label) : NULL,
                               widget);
    }

    if (view->first_selected != NULL) {
        const Table *table = vprof_table_view_get_table(vprof_page_get_table_view(page));
        vprof_page_select_item(page, view->first_selected(table));
    }
}
