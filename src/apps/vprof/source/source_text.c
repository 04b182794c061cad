#include "apps/vprof/source/source_text.h"

#include "apps/vprof/widgets/widgets.h"
#include "present/charts/readout.h"

#include <glib/gi18n.h>
#include <math.h>

#define FAINTEST_HEAT 0.08
#define STRONGEST_HEAT 0.45
#define CALLEES_GAP 24.0

enum {
    MOST_LINES = 4000,
    LONGEST_LINE = 500,
    MARGIN_PADDING = 6,
    NARROWEST_COLUMN = 6, /* In characters. */
    ROOM_FOR_CALLEES = 300,
    FRAMES_TO_SETTLE = 3,
    BRACKET_ADVANCE = 7,
    BRACKET_ARM = 5,
    BRACKET_INSET = 3,
};

struct _VprofSourceText {
    GtkSourceView parent_instance;
    GtkSourceGutterRenderer *margin;
    Excerpt *excerpt;
    guint64 highest_total;
    gboolean is_split; /* Into Python and native time. */
    guint line;
    gboolean is_updating;
    int centring_frames;  /* For so many more, the line is held in the middle. */
    double wanted_scroll; /* Instead of that; or NAN. */
};

G_DEFINE_TYPE(VprofSourceText, vprof_source_text, GTK_SOURCE_TYPE_VIEW)

static guint picked_signal;

Excerpt *excerpt_new(const Query *query, const Site *around, const SourceFile *source)
{
    guint count = source->lines->len;
    guint last = MIN(MAX(around->line + MOST_LINES / 2, MOST_LINES), count);
    guint first = last > MOST_LINES ? last - MOST_LINES + 1 : 1;
    GString *text = g_string_new(NULL);

    for (guint number = first; number <= last; number++) {
        g_autofree char *line = text_shorten(source_file_line(source, number), LONGEST_LINE);
        g_string_append_printf(text, number < last ? "%s\n" : "%s", line);
    }

    Excerpt excerpt = {query,
                       around->file,
                       g_string_free(text, FALSE),
                       first,
                       last,
                       line_profile_of_file(query, around->file),
                       loop_marks_of_file(query, around->file)};
    return g_memdup2(&excerpt, sizeof excerpt);
}

void excerpt_free(Excerpt *excerpt)
{
    g_free(excerpt->text);
    g_array_unref(excerpt->lines);
    loop_marks_free(excerpt->loops);
    g_free(excerpt);
}

static GtkTextBuffer *buffer_of(VprofSourceText *self)
{
    return gtk_text_view_get_buffer(GTK_TEXT_VIEW(self));
}

/* `row` counts the buffer's lines from 0. */
static const ProfiledLine *profile_of_row(VprofSourceText *self, guint row)
{
    return line_profile_find(self->excerpt->lines, self->excerpt->first_line + row);
}

static char *format_share(VprofSourceText *self, Cost cost)
{
    return cost.weight > 0 ? unit_format(UNIT_SHARE, query_share(self->excerpt->query, cost))
                           : g_strdup("");
}

/* printf() would pad by bytes, and some languages put a wider space before the percent sign. */
static void append_column(GString *margin, const char *text)
{
    g_autofree char *whole = unit_format(UNIT_SHARE, 1);
    glong width = MAX(g_utf8_strlen(whole, -1), NARROWEST_COLUMN);
    int padding = (int)MAX(width - g_utf8_strlen(text, -1), 0);
    g_string_append_printf(margin, "%*s%s ", padding, "", text);
}

typedef struct {
    const char *own;
    const char *total;
    const char *python;
    const char *native;
    const char *number;
} Margin;

static char *format_margin(VprofSourceText *self, Margin texts)
{
    int digits = (int)log10(MAX(self->excerpt->last_line, 1)) + 1;
    GString *margin = g_string_new(NULL);
    append_column(margin, texts.own);
    append_column(margin, texts.total);
    if (self->is_split) {
        append_column(margin, texts.python);
        append_column(margin, texts.native);
    }
    g_string_append_printf(margin, " %*s", digits, texts.number);
    return g_string_free(margin, FALSE);
}

static void on_margin_query(VprofSourceText *self, GObject *lines, guint row)
{
    if (self->excerpt == NULL)
        return;

    const ProfiledLine *line = profile_of_row(self, row);
    g_autofree char *own = format_share(self, line != NULL ? line->self : (Cost){0});
    g_autofree char *total = format_share(self, line != NULL ? line->total : (Cost){0});
    g_autofree char *python = format_share(self, line != NULL ? line->interpreted : (Cost){0});
    g_autofree char *native = format_share(self, line != NULL ? line->native : (Cost){0});
    g_autofree char *number = g_strdup_printf("%u", self->excerpt->first_line + row);
    g_autofree char *text = format_margin(self, (Margin){own, total, python, native, number});
    const Theme *theme = widgets_current_theme();
    Colour ink = line != NULL ? theme->text : theme->dim_text;
    g_autofree char *markup = g_markup_printf_escaped(
        "<span color='#%02x%02x%02x' alpha='100%%' weight='%s'>%s</span>",
        (int)(ink.red * G_MAXUINT8), (int)(ink.green * G_MAXUINT8), (int)(ink.blue * G_MAXUINT8),
        line != NULL ? "bold" : "normal", text);
    gtk_source_gutter_renderer_text_set_markup(GTK_SOURCE_GUTTER_RENDERER_TEXT(self->margin),
                                               markup, -1);
}

static void snapshot_heat(VprofSourceText *self, GtkSnapshot *snapshot, const ProfiledLine *line,
                          const graphene_rect_t *bounds)
{
    double heat = (double)line->total.weight / (double)self->highest_total;
    GdkRGBA colour = widgets_rgba(widgets_current_theme()->heat,
                                  FAINTEST_HEAT + (STRONGEST_HEAT - FAINTEST_HEAT) * heat);
    gtk_snapshot_append_color(snapshot, &colour, bounds);
}

/* What a loop that begins on the line is like, and what the line calls; or NULL. */
static char *describe_line(VprofSourceText *self, guint row)
{
    const ProfiledLine *line = profile_of_row(self, row);
    const char *loop = loop_marks_label(self->excerpt->loops, self->excerpt->first_line + row);
    g_autofree char *callees =
        line != NULL ? line_profile_describe_callees(self->excerpt->query, line) : NULL;

    if (callees == NULL)
        return g_strdup(loop);
    return loop != NULL ? g_strdup_printf("%s → %s", loop, callees)
                        : g_strdup_printf("→ %s", callees);
}

static void snapshot_remark(VprofSourceText *self, GtkSnapshot *snapshot, GtkTextIter end)
{
    g_autofree char *remark = describe_line(self, gtk_text_iter_get_line(&end));
    if (remark == NULL)
        return;

    GdkRectangle place;
    if (!gtk_text_iter_ends_line(&end))
        gtk_text_iter_forward_to_line_end(&end);
    gtk_text_view_get_iter_location(GTK_TEXT_VIEW(self), &end, &place);

    g_autofree char *markup = g_markup_printf_escaped("<i>%s</i>", remark);
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), NULL);
    GdkRGBA colour = widgets_rgba(widgets_current_theme()->dim_text, 1);
    pango_layout_set_markup(layout, markup, -1);
    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(place.x + CALLEES_GAP, place.y));
    gtk_snapshot_append_layout(snapshot, layout, &colour);
    gtk_snapshot_restore(snapshot);
}

/* They are drawn in the room left of the text, so that their pieces join. */
static void snapshot_brackets(VprofSourceText *self, GtkSnapshot *snapshot, guint row, int y,
                              int height)
{
    guint64 line = self->excerpt->first_line + row;
    GdkRGBA colour = widgets_rgba(widgets_current_theme()->dim_text, 1);

    for (guint column = 0; column < loop_marks_width(self->excerpt->loops); column++) {
        BracketPiece piece = loop_marks_piece(self->excerpt->loops, column, line, line + 1);
        float x = (float)(MARGIN_PADDING + column * BRACKET_ADVANCE);
        float top = (float)(piece & BRACKET_BEGINS ? y + BRACKET_INSET : y);
        float bottom = (float)(y + height - (piece & BRACKET_ENDS ? BRACKET_INSET : 0));

        if (piece != 0)
            gtk_snapshot_append_color(snapshot, &colour,
                                      &GRAPHENE_RECT_INIT(x, top, 1, bottom - top));
        if (piece & BRACKET_BEGINS)
            gtk_snapshot_append_color(snapshot, &colour,
                                      &GRAPHENE_RECT_INIT(x, top, BRACKET_ARM, 1));
        if (piece & BRACKET_ENDS)
            gtk_snapshot_append_color(snapshot, &colour,
                                      &GRAPHENE_RECT_INIT(x, bottom, BRACKET_ARM, 1));
    }
}

static void snapshot_layer(GtkTextView *view, GtkTextViewLayer layer, GtkSnapshot *snapshot)
{
    VprofSourceText *self = VPROF_SOURCE_TEXT(view);
    GTK_TEXT_VIEW_CLASS(vprof_source_text_parent_class)->snapshot_layer(view, layer, snapshot);
    if (self->excerpt == NULL || layer != GTK_TEXT_VIEW_LAYER_BELOW_TEXT)
        return;

    GdkRectangle visible;
    GtkTextIter start;
    gtk_text_view_get_visible_rect(view, &visible);
    gtk_text_view_get_line_at_y(view, &start, visible.y, NULL);
    int y = 0;
    do {
        int height = 0;
        const ProfiledLine *line = profile_of_row(self, gtk_text_iter_get_line(&start));
        gtk_text_view_get_line_yrange(view, &start, &y, &height);
        if (line != NULL) {
            snapshot_heat(self, snapshot, line,
                          &GRAPHENE_RECT_INIT(visible.x, y, visible.width, height));
        }
        snapshot_brackets(self, snapshot, gtk_text_iter_get_line(&start), y, height);
        snapshot_remark(self, snapshot, start);
    } while (y < visible.y + visible.height && gtk_text_iter_forward_line(&start));
}

/* The callees may lie beyond the right edge, so the tooltip has them too. */
static gboolean query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                              GtkTooltip *tooltip)
{
    VprofSourceText *self = VPROF_SOURCE_TEXT(widget);
    GtkTextIter start;
    gtk_text_view_window_to_buffer_coords(GTK_TEXT_VIEW(self), GTK_TEXT_WINDOW_WIDGET, x, y, &x,
                                          &y);
    gtk_text_view_get_line_at_y(GTK_TEXT_VIEW(self), &start, y, NULL);
    const ProfiledLine *line =
        self->excerpt != NULL ? profile_of_row(self, gtk_text_iter_get_line(&start)) : NULL;
    if (line == NULL || by_keyboard)
        return FALSE;

    const Query *query = self->excerpt->query;
    g_autoptr(Readout) readout = readout_new(site_format(&line->site));
    readout_add(readout, _("Self"), query_describe_cost(query, line->self));
    readout_add(readout, _("Total"), query_describe_cost(query, line->total));
    if (line->callee != NO_ID)
        readout_add(readout, _("Callees"), line_profile_describe_callees(query, line));

    g_autofree char *text = readout_as_text(readout);
    gtk_tooltip_set_text(tooltip, text);
    return TRUE;
}

static void on_cursor_moved(VprofSourceText *self)
{
    GtkTextIter cursor;
    gtk_text_buffer_get_iter_at_mark(buffer_of(self), &cursor,
                                     gtk_text_buffer_get_insert(buffer_of(self)));
    if (self->is_updating || self->excerpt == NULL ||
        self->line == self->excerpt->first_line + gtk_text_iter_get_line(&cursor))
        return;

    self->line = self->excerpt->first_line + gtk_text_iter_get_line(&cursor);
    g_signal_emit(self, picked_signal, 0);
}

static void follow_style(VprofSourceText *self)
{
    const char *name = widgets_current_theme() == &theme_dark ? "Adwaita-dark" : "Adwaita";
    gtk_source_buffer_set_style_scheme(GTK_SOURCE_BUFFER(buffer_of(self)),
                                       gtk_source_style_scheme_manager_get_scheme(
                                           gtk_source_style_scheme_manager_get_default(), name));
}

static void add_margin(VprofSourceText *self)
{
    self->margin = g_object_new(GTK_SOURCE_TYPE_GUTTER_RENDERER_TEXT, "xpad", MARGIN_PADDING, NULL);
    g_signal_connect_swapped(self->margin, "query-data", G_CALLBACK(on_margin_query), self);
    gtk_source_gutter_insert(
        gtk_source_view_get_gutter(GTK_SOURCE_VIEW(self), GTK_TEXT_WINDOW_LEFT), self->margin, 0);
}

static void constructed(GObject *object)
{
    VprofSourceText *self = VPROF_SOURCE_TEXT(object);
    G_OBJECT_CLASS(vprof_source_text_parent_class)->constructed(object);

    g_object_set(self, "editable", FALSE, "monospace", TRUE, "highlight-current-line", TRUE,
                 "accepts-tab", FALSE, "tab-width", 4, "left-margin", MARGIN_PADDING,
                 "right-margin", ROOM_FOR_CALLEES, "has-tooltip", TRUE, NULL);
    gtk_text_buffer_set_enable_undo(buffer_of(self), FALSE);
    widgets_set_accessible_name(self, _("Source"));
    add_margin(self);
    follow_style(self);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(follow_style), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(buffer_of(self), "notify::cursor-position", G_CALLBACK(on_cursor_moved),
                            self, G_CONNECT_SWAPPED);
}

static void finalize(GObject *object)
{
    g_clear_pointer(&VPROF_SOURCE_TEXT(object)->excerpt, excerpt_free);
    G_OBJECT_CLASS(vprof_source_text_parent_class)->finalize(object);
}

static void vprof_source_text_class_init(VprofSourceTextClass *class)
{
    G_OBJECT_CLASS(class)->constructed = constructed;
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_WIDGET_CLASS(class)->query_tooltip = query_tooltip;
    GTK_TEXT_VIEW_CLASS(class)->snapshot_layer = snapshot_layer;
    picked_signal = widgets_plain_signal_new("picked", VPROF_TYPE_SOURCE_TEXT);
}

static void vprof_source_text_init(VprofSourceText *self)
{
}

static void fit_margin(VprofSourceText *self)
{
    g_autofree char *widest = format_margin(self, (Margin){"", "", "", "", ""});
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), widest);
    int width = 0;
    pango_layout_get_pixel_size(layout, &width, NULL);
    gtk_widget_set_size_request(GTK_WIDGET(self->margin), width + 2 * MARGIN_PADDING, -1);
}

void vprof_source_text_show(VprofSourceText *self, Excerpt *excerpt)
{
    GtkSourceLanguage *language = gtk_source_language_manager_guess_language(
        gtk_source_language_manager_get_default(), excerpt->file, NULL);

    g_clear_pointer(&self->excerpt, excerpt_free);
    self->excerpt = excerpt;
    self->line = 0;
    self->highest_total = 1;
    self->is_split = FALSE;
    for (guint i = 0; i < excerpt->lines->len; i++) {
        const ProfiledLine *line = line_profile_at(excerpt->lines, i);
        self->highest_total = MAX(self->highest_total, line->total.weight);
        self->is_split |= line->interpreted.weight > 0 || line->native.weight > 0;
    }

    self->is_updating = TRUE;
    gtk_text_buffer_set_text(buffer_of(self), excerpt->text, -1);
    gtk_source_buffer_set_language(GTK_SOURCE_BUFFER(buffer_of(self)), language);
    self->is_updating = FALSE;
    gtk_text_view_set_left_margin(GTK_TEXT_VIEW(self),
                                  MARGIN_PADDING +
                                      BRACKET_ADVANCE * (int)loop_marks_width(excerpt->loops));
    fit_margin(self);
}

const Excerpt *vprof_source_text_get_excerpt(VprofSourceText *self)
{
    return self->excerpt;
}

guint vprof_source_text_get_line(VprofSourceText *self)
{
    return self->line;
}

/* The lines' heights are first estimated, and a new page divides its room only after its first
 * frame. So one scroll may miss, and this goes on until nothing moves. */
static gboolean centre_line(GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
    VprofSourceText *self = VPROF_SOURCE_TEXT(widget);
    GtkAdjustment *scrolling = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self));
    GtkTextIter cursor;
    int y = 0;
    int height = 0;
    gtk_text_buffer_get_iter_at_mark(buffer_of(self), &cursor,
                                     gtk_text_buffer_get_insert(buffer_of(self)));
    gtk_text_view_get_line_yrange(GTK_TEXT_VIEW(self), &cursor, &y, &height);

    double before = gtk_adjustment_get_value(scrolling);
    double centred = round(y + (height - gtk_adjustment_get_page_size(scrolling)) / 2);
    gtk_adjustment_set_value(scrolling, isnan(self->wanted_scroll) ? centred : self->wanted_scroll);
    gboolean has_moved = gtk_adjustment_get_value(scrolling) != before;
    self->centring_frames = has_moved ? FRAMES_TO_SETTLE : self->centring_frames - 1;
    return self->centring_frames > 0;
}

void vprof_source_text_go_to_line(VprofSourceText *self, guint line)
{
    GtkTextBuffer *buffer = buffer_of(self);
    GtkTextIter start;
    gtk_text_buffer_get_iter_at_line(buffer, &start, (int)(line - self->excerpt->first_line));

    self->line = line;
    self->is_updating = TRUE;
    gtk_text_buffer_place_cursor(buffer, &start);
    self->is_updating = FALSE;
    gtk_adjustment_set_value(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(self)), 0);

    if (self->centring_frames == 0)
        gtk_widget_add_tick_callback(GTK_WIDGET(self), centre_line, NULL, NULL);
    self->centring_frames = FRAMES_TO_SETTLE;
    self->wanted_scroll = NAN;
}

void vprof_source_text_scroll_instead(VprofSourceText *self, double scroll)
{
    self->wanted_scroll = scroll;
}

char *vprof_source_text_get_titles(VprofSourceText *self)
{
    /* Translators: columns of at most six letters. */
    return format_margin(self, (Margin){_("Self"), _("Total"), _("Python"), _("Native"), ""});
}
