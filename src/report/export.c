#include "report/export.h"

#include "config.h"
#include "model/error.h"
#include "report/typesetter.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>
#include <langinfo.h>
#include <math.h>

#define POINTS_PER_PIXEL 0.75
#define PIXELS_PER_MILLIMETRE (96 / 25.4)
#define PAGE_MARGIN 56.0
#define SHEET_WIDTH 900.0
#define SHEET_MARGIN 28.0
#define PNG_SCALE 2.0
#define LARGEST_PNG_SIDE 32000.0

typedef cairo_status_t (*Renderer)(const Document *document, GByteArray *bytes);

typedef struct {
    const Document *document;
    cairo_surface_t *surface;
    int number;
} Pages;

static cairo_status_t append(void *bytes, const unsigned char *data, unsigned length)
{
    g_byte_array_append(bytes, data, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t finish(cairo_t *cr)
{
    cairo_surface_t *surface = cairo_get_target(cr);
    cairo_status_t status = cairo_status(cr);

    cairo_destroy(cr);
    cairo_surface_finish(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return status;
}

/* Text then measures the same on every surface and at every scale. */
static void init_canvas(Canvas *canvas, cairo_t *cr)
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

static void end_page(Typesetter *typesetter)
{
    Pages *pages = typesetter->data;
    Box column = typesetter->column;
    double y = box_bottom(column) + PAGE_MARGIN / 2;
    TextStyle style = {.size = 10, .is_dim = TRUE, .max_width = 0.8 * column.width};
    g_autofree char *number = g_strdup_printf(_("Page %d"), pages->number++);

    canvas_text(typesetter->canvas, (Point){column.x, y}, pages->document->title, style);
    style.alignment = ALIGN_RIGHT;
    canvas_text(typesetter->canvas, (Point){box_right(column), y}, number, style);
    cairo_show_page(typesetter->canvas->cr);
}

static void add_bookmark(Typesetter *typesetter, const char *title)
{
    const Pages *pages = typesetter->data;
    g_autofree char *link = g_strdup_printf("page=%d pos=[0 %d]", pages->number,
                                            (int)(typesetter->y * POINTS_PER_PIXEL));
    cairo_pdf_surface_add_outline(pages->surface, CAIRO_PDF_OUTLINE_ROOT, title, link, 0);
}

/* A4 or Letter, as the locale has it. The item is a number in a pointer's clothes. */
static double paper_side(nl_item item)
{
    union {
        char *text;
        unsigned millimetres;
    } value = {nl_langinfo(item)};
    return value.millimetres * PIXELS_PER_MILLIMETRE;
}

static cairo_status_t render_pdf(const Document *document, GByteArray *bytes)
{
    double width = paper_side(_NL_PAPER_WIDTH);
    double height = paper_side(_NL_PAPER_HEIGHT);
    Pages pages = {document,
                   cairo_pdf_surface_create_for_stream(append, bytes, width * POINTS_PER_PIXEL,
                                                       height * POINTS_PER_PIXEL),
                   1};
    cairo_pdf_surface_set_metadata(pages.surface, CAIRO_PDF_METADATA_TITLE, document->title);
    cairo_pdf_surface_set_metadata(pages.surface, CAIRO_PDF_METADATA_CREATOR,
                                   "VProf " VPROF_VERSION);

    cairo_t *cr = cairo_create(pages.surface);
    cairo_scale(cr, POINTS_PER_PIXEL, POINTS_PER_PIXEL);
    g_auto(Canvas) canvas = {0};
    init_canvas(&canvas, cr);

    Typesetter typesetter = {
        .canvas = &canvas,
        .column = {PAGE_MARGIN, PAGE_MARGIN, width - 2 * PAGE_MARGIN, height - 2 * PAGE_MARGIN},
        .turn_page = end_page,
        .mark_section = add_bookmark,
        .data = &pages,
    };
    typesetter_set(&typesetter, document);
    end_page(&typesetter);
    return finish(cr);
}

/* Returns the sheet's height. */
static double set_sheet(const Document *document, cairo_t *cr)
{
    g_auto(Canvas) canvas = {0};
    init_canvas(&canvas, cr);
    canvas_set_colour(&canvas, canvas.theme->background);
    cairo_paint(cr);

    Typesetter typesetter = {
        .canvas = &canvas,
        .column = {SHEET_MARGIN, SHEET_MARGIN - 10, SHEET_WIDTH - 2 * SHEET_MARGIN, INFINITY},
    };
    typesetter_set(&typesetter, document);
    return ceil(typesetter.y + SHEET_MARGIN - 10);
}

static double measure_sheet(const Document *document)
{
    cairo_t *cr = cairo_create(cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1));
    double height = set_sheet(document, cr);
    finish(cr);
    return height;
}

static cairo_status_t render_svg(const Document *document, GByteArray *bytes)
{
    cairo_surface_t *surface =
        cairo_svg_surface_create_for_stream(append, bytes, SHEET_WIDTH, measure_sheet(document));
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);

    cairo_t *cr = cairo_create(surface);
    set_sheet(document, cr);
    return finish(cr);
}

static cairo_status_t render_png(const Document *document, GByteArray *bytes)
{
    double height = measure_sheet(document);
    double scale = fmin(PNG_SCALE, LARGEST_PNG_SIDE / height);
    cairo_t *cr = cairo_create(cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, (int)(SHEET_WIDTH * scale), (int)(height * scale)));

    cairo_scale(cr, scale, scale);
    set_sheet(document, cr);
    cairo_status_t written = cairo_surface_write_to_png_stream(cairo_get_target(cr), append, bytes);
    cairo_status_t drawn = finish(cr);
    return drawn != CAIRO_STATUS_SUCCESS ? drawn : written;
}

static Renderer renderer_for(const char *path)
{
    static const struct {
        const char *ending;
        Renderer render;
    } renderers[] = {{".pdf", render_pdf}, {".png", render_png}, {".svg", render_svg}};

    const char *ending = strrchr(path, '.');
    for (gsize i = 0; ending != NULL && i < G_N_ELEMENTS(renderers); i++) {
        if (g_ascii_strcasecmp(ending, renderers[i].ending) == 0)
            return renderers[i].render;
    }
    return NULL;
}

gboolean export_check_name(const char *path, GError **error)
{
    return renderer_for(path) != NULL ||
           vprof_fail(error, VPROF_ERROR_USAGE, _("%s: the name must end in .pdf, .png or .svg"),
                      path);
}

gboolean export_document(const Document *document, const char *path, GError **error)
{
    Renderer render = renderer_for(path);
    if (render == NULL)
        return export_check_name(path, error);

    g_autoptr(GByteArray) bytes = g_byte_array_new();
    cairo_status_t status = render(document, bytes);
    if (status != CAIRO_STATUS_SUCCESS)
        return vprof_fail(error, VPROF_ERROR_OUTPUT, _("%s: cannot draw it: %s"), path,
                          cairo_status_to_string(status));

    /* This writes beside the file and then renames. */
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, (const char *)bytes->data, bytes->len, &cause) ||
           vprof_fail(error, VPROF_ERROR_OUTPUT, _("cannot write %s: %s"), path, cause->message);
}
