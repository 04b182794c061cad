/* Shapes and text on a cairo context. A unit is one screen pixel. */
#pragma once

#include "present/charts/theme.h"

#include <pango/pangocairo.h>

typedef struct {
    double x;
    double y;
} Point;

typedef struct {
    double x;
    double y;
    double width;
    double height;
} Box;

typedef struct {
    cairo_t *cr;
    const Theme *theme;
    PangoLayout *layout;
    PangoFontDescription *font;
} Canvas;

typedef enum {
    ALIGN_LEFT,
    ALIGN_CENTRE,
    ALIGN_RIGHT,
} Alignment;

/* All zeros is plain text of the usual size. */
typedef struct {
    double size;
    Alignment alignment;
    gboolean is_bold;
    gboolean is_dim;
    const Colour *colour;
    double max_width; /* Longer text is abbreviated, or cut in the middle. */
    gboolean is_code; /* It has a font of fixed width, and is shortened at its end. */
} TextStyle;

#define TEXT_SIZE 12.0
#define SMALL_TEXT_SIZE 11.0
#define SWATCH_SIZE 10.0
#define SWATCH_ADVANCE 16.0

void canvas_init(Canvas *canvas, cairo_t *cr, const Theme *theme);

/* With the light theme. Text then measures the same on every surface and at every scale. */
void canvas_init_for_export(Canvas *canvas, cairo_t *cr);
void canvas_clear(Canvas *canvas);

/* Only the family counts; sizes come from each text's style. */
void canvas_use_font(Canvas *canvas, const char *description);

void canvas_set_colour(Canvas *canvas, Colour colour);
void canvas_fill(Canvas *canvas, Box box, Colour colour);
void canvas_fill_rounded(Canvas *canvas, Box box, double radius, Colour colour);
void canvas_clip(Canvas *canvas, Box box);

/* One pixel wide, and sharp if it is level or upright. */
void canvas_line(Canvas *canvas, Point from, Point to, Colour colour);

/* `at` is the middle of its left edge. */
void canvas_swatch(Canvas *canvas, Point at, ColourIndex colour);

/* A track that is filled to `share`. */
void canvas_bar(Canvas *canvas, Box box, double share, ColourIndex colour);

/* For wrapping a text. Where a long name is broken, a hyphen would read as part of it, and
 * "solver.c:42" stays on one line. */
PangoAttrList *canvas_wrapping_rules(const char *text);

/* Gives the layout the longest form of the name that fits its width. TRUE if that is not all. */
gboolean canvas_fit_name(PangoLayout *layout, const char *name);

/* Text is always plain, never markup. `at.y` is the middle of the line. */
void canvas_text(Canvas *canvas, Point at, const char *text, TextStyle style);
double canvas_text_width(Canvas *canvas, const char *text, TextStyle style);

/* Wrapped to the style's width. `at` is the top left corner. */
void canvas_paragraph(Canvas *canvas, Point at, const char *text, TextStyle style);
double canvas_paragraph_height(Canvas *canvas, const char *text, TextStyle style);

static inline double box_right(Box box)
{
    return box.x + box.width;
}

static inline double box_bottom(Box box)
{
    return box.y + box.height;
}

static inline gboolean box_holds(Box box, Point point)
{
    return point.x >= box.x && point.x <= box_right(box) && point.y >= box.y &&
           point.y <= box_bottom(box);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Canvas, canvas_clear)
