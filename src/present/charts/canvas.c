#include "present/charts/canvas.h"

#include "model/abbreviation.h"

#include <math.h>

enum {
    /* Laying out all of a name of 100,000 characters would take Pango a second. */
    LONGEST_LINE = 400,
    SHORTEST_LINE = 40,
    NARROWEST_LETTER = 2,
    LONGEST_PARAGRAPH = 2000,
};

void canvas_init(Canvas *canvas, cairo_t *cr, const Theme *theme)
{
    *canvas = (Canvas){cr, theme, pango_cairo_create_layout(cr)};
    canvas_use_font(canvas, "Sans");
}

void canvas_init_for_export(Canvas *canvas, cairo_t *cr)
{
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);

    canvas_init(canvas, cr, &theme_light);
    PangoContext *context = pango_layout_get_context(canvas->layout);
    pango_cairo_context_set_font_options(context, options);
    pango_context_set_round_glyph_positions(context, FALSE);
    cairo_font_options_destroy(options);
}

void canvas_clear(Canvas *canvas)
{
    g_clear_object(&canvas->layout);
    g_clear_pointer(&canvas->font, pango_font_description_free);
}

void canvas_use_font(Canvas *canvas, const char *description)
{
    g_clear_pointer(&canvas->font, pango_font_description_free);
    canvas->font = pango_font_description_from_string(description);
}

void canvas_set_colour(Canvas *canvas, Colour colour)
{
    cairo_set_source_rgb(canvas->cr, colour.red, colour.green, colour.blue);
}

void canvas_fill(Canvas *canvas, Box box, Colour colour)
{
    canvas_set_colour(canvas, colour);
    cairo_rectangle(canvas->cr, box.x, box.y, box.width, box.height);
    cairo_fill(canvas->cr);
}

void canvas_fill_rounded(Canvas *canvas, Box box, double radius, Colour colour)
{
    cairo_t *cr = canvas->cr;
    radius = fmin(radius, fmin(box.width, box.height) / 2);

    cairo_new_sub_path(cr);
    cairo_arc(cr, box_right(box) - radius, box.y + radius, radius, -G_PI_2, 0);
    cairo_arc(cr, box_right(box) - radius, box_bottom(box) - radius, radius, 0, G_PI_2);
    cairo_arc(cr, box.x + radius, box_bottom(box) - radius, radius, G_PI_2, G_PI);
    cairo_arc(cr, box.x + radius, box.y + radius, radius, G_PI, 3 * G_PI_2);
    canvas_set_colour(canvas, colour);
    cairo_fill(cr);
}

void canvas_clip(Canvas *canvas, Box box)
{
    cairo_rectangle(canvas->cr, box.x, box.y, box.width, box.height);
    cairo_clip(canvas->cr);
}

static double pixel_centre(double position)
{
    return floor(position) + 0.5;
}

void canvas_line(Canvas *canvas, Point from, Point to, Colour colour)
{
    canvas_set_colour(canvas, colour);
    cairo_set_line_width(canvas->cr, 1);
    cairo_move_to(canvas->cr, pixel_centre(from.x), pixel_centre(from.y));
    cairo_line_to(canvas->cr, pixel_centre(to.x), pixel_centre(to.y));
    cairo_stroke(canvas->cr);
}

void canvas_swatch(Canvas *canvas, Point at, ColourIndex colour)
{
    Box box = {round(at.x), round(at.y - SWATCH_SIZE / 2), SWATCH_SIZE, SWATCH_SIZE};
    canvas_fill_rounded(canvas, box, 2.5, theme_series(canvas->theme, colour));
}

void canvas_bar(Canvas *canvas, Box box, double share, ColourIndex colour)
{
    const Theme *theme = canvas->theme;
    Colour darker_grey = colour_blend(theme->other, theme->dim_text, 0.4);

    canvas_fill_rounded(canvas, box, 2, theme->grid);
    box.width *= CLAMP(share, 0, 1);
    canvas_fill_rounded(canvas, box, 2,
                        colour != COLOUR_OTHER ? theme_series(theme, colour) : darker_grey);
}

gboolean canvas_fit_name(PangoLayout *layout, const char *name)
{
    /* No letter is narrower than this, so longer forms need not be tried. */
    int width = pango_layout_get_width(layout);
    guint most = width > 0
                     ? CLAMP(width / PANGO_SCALE / NARROWEST_LETTER, SHORTEST_LINE, LONGEST_LINE)
                     : LONGEST_LINE;
    g_autofree char *form = abbreviate_to(name, most);

    pango_layout_set_text(layout, form, -1);
    for (char *shorter;
         pango_layout_is_ellipsized(layout) && (shorter = abbreviate_once(form)) != NULL;) {
        g_free(form);
        form = shorter;
        pango_layout_set_text(layout, form, -1);
    }
    return pango_layout_is_ellipsized(layout) || strcmp(form, name) != 0;
}

PangoAttrList *canvas_wrapping_rules(const char *text)
{
    PangoAttrList *rules = pango_attr_list_new();
    pango_attr_list_insert(rules, pango_attr_insert_hyphens_new(FALSE));

    for (const char *colon = strchr(text, ':'); colon != NULL; colon = strchr(colon + 1, ':')) {
        if (!g_ascii_isdigit(colon[1]))
            continue;
        PangoAttribute *joined = pango_attr_allow_breaks_new(FALSE);
        joined->start_index = colon - text;
        joined->end_index = joined->start_index + 2;
        pango_attr_list_insert(rules, joined);
    }
    return rules;
}

static PangoRectangle lay_out(Canvas *canvas, const char *text, TextStyle style, gboolean wraps)
{
    PangoLayout *layout = canvas->layout;
    PangoFontDescription *font = pango_font_description_copy_static(canvas->font);
    PangoEllipsizeMode cut = style.is_code ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_MIDDLE;
    if (style.is_code)
        pango_font_description_set_family_static(font, "Monospace");
    pango_font_description_set_absolute_size(font, (style.size > 0 ? style.size : TEXT_SIZE) *
                                                       PANGO_SCALE);
    pango_font_description_set_weight(font,
                                      style.is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);

    pango_layout_set_width(layout,
                           style.max_width > 0 ? (int)ceil(style.max_width * PANGO_SCALE) : -1);
    pango_layout_set_ellipsize(layout, wraps ? PANGO_ELLIPSIZE_NONE : cut);
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_auto_dir(layout, FALSE);

    if (wraps || style.is_code) {
        g_autofree char *shortened = text_shorten(text, wraps ? LONGEST_PARAGRAPH : LONGEST_LINE);
        PangoAttrList *rules = wraps ? canvas_wrapping_rules(shortened) : NULL;
        pango_layout_set_attributes(layout, rules);
        pango_attr_list_unref(rules);
        pango_layout_set_text(layout, shortened, -1);
    } else {
        pango_layout_set_attributes(layout, NULL);
        canvas_fit_name(layout, text);
    }

    PangoRectangle extents;
    pango_layout_get_pixel_extents(layout, NULL, &extents);
    return extents;
}

static void show(Canvas *canvas, Point corner, TextStyle style)
{
    const Theme *theme = canvas->theme;
    Colour usual = style.is_dim ? theme->dim_text : theme->text;

    canvas_set_colour(canvas, style.colour != NULL ? *style.colour : usual);
    cairo_move_to(canvas->cr, round(corner.x), round(corner.y));
    pango_cairo_show_layout(canvas->cr, canvas->layout);
    cairo_new_path(canvas->cr);
}

void canvas_text(Canvas *canvas, Point at, const char *text, TextStyle style)
{
    static const double shift[] = {[ALIGN_LEFT] = 0, [ALIGN_CENTRE] = 0.5, [ALIGN_RIGHT] = 1};

    PangoRectangle size = lay_out(canvas, text, style, FALSE);
    show(canvas, (Point){at.x - shift[style.alignment] * size.width, at.y - size.height / 2.0},
         style);
}

double canvas_text_width(Canvas *canvas, const char *text, TextStyle style)
{
    return lay_out(canvas, text, style, FALSE).width;
}

void canvas_paragraph(Canvas *canvas, Point at, const char *text, TextStyle style)
{
    lay_out(canvas, text, style, TRUE);
    show(canvas, at, style);
}

double canvas_paragraph_height(Canvas *canvas, const char *text, TextStyle style)
{
    return lay_out(canvas, text, style, TRUE).height;
}
