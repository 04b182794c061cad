#include "present/render/export.h"

#include "config.h"
#include "model/draft.h"
#include "model/error.h"
#include "present/render/html.h"
#include "present/render/sheet.h"
#include "present/render/typesetter.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>
#include <langinfo.h>
#include <math.h>

#define POINTS_PER_PIXEL 0.75
#define PIXELS_PER_MILLIMETRE (96 / 25.4)
#define PAGE_MARGIN 56.0
#define SHRINKING_STEP 0.05
#define MOST_SHRINKING_STEPS 8
#define PNG_SCALE 2.0
#define LARGEST_PNG_SIDE 32000.0
#define MOST_PNG_PIXELS 30e6

struct Drawing {
    cairo_status_t status;
    GByteArray *bytes;
    cairo_surface_t *picture; /* A PNG that is not yet encoded. */
    GPtrArray *originals;
};

typedef void (*Renderer)(const Document *document, Drawing *drawing);

typedef struct {
    const Document *document;
    double scale;             /* Of the type and the charts. */
    cairo_surface_t *surface; /* NULL while they are only being counted. */
    int number;
    int count;
} Pages;

static const struct {
    const char *name;
    double width; /* In millimetres. */
    double height;
} papers[] = {
    [PAPER_A4] = {"a4", 210, 297},
    [PAPER_LETTER] = {"letter", 215.9, 279.4},
};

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

static void end_page(Typesetter *typesetter)
{
    Pages *pages = typesetter->data;
    Box column = typesetter->column;
    double y = box_bottom(column) + PAGE_MARGIN / 2;
    TextStyle style = {.size = 10, .is_dim = TRUE, .max_width = 0.8 * column.width};
    g_autofree char *number = g_strdup_printf(_("Page %d of %d"), pages->number++, pages->count);

    canvas_text(typesetter->canvas, (Point){column.x, y}, pages->document->title, style);
    style.alignment = ALIGN_RIGHT;
    canvas_text(typesetter->canvas, (Point){box_right(column), y}, number, style);
    cairo_show_page(typesetter->canvas->cr);
}

static void add_bookmark(Typesetter *typesetter, const char *title)
{
    const Pages *pages = typesetter->data;
    g_autofree char *link = g_strdup_printf("page=%d pos=[0 %d]", pages->number,
                                            (int)(typesetter->y * pages->scale * POINTS_PER_PIXEL));
    if (pages->surface != NULL)
        cairo_pdf_surface_add_outline(pages->surface, CAIRO_PDF_OUTLINE_ROOT, title, link, 0);
}

Paper export_paper_named(const char *name)
{
    for (Paper paper = PAPER_A4; paper < G_N_ELEMENTS(papers); paper++) {
        if (g_ascii_strcasecmp(name, papers[paper].name) == 0)
            return paper;
    }
    return PAPER_OF_LOCALE;
}

/* The item is a number in a pointer's clothes. */
const char *export_usual_paper(void)
{
    union {
        char *text;
        unsigned millimetres;
    } width = {nl_langinfo(_NL_PAPER_WIDTH)};
    return papers[width.millimetres > papers[PAPER_A4].width ? PAPER_LETTER : PAPER_A4].name;
}

/* For measuring. */
static cairo_t *make_scratch(void)
{
    return cairo_create(cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1));
}

static cairo_status_t set_pages(Pages *pages, cairo_t *cr, Box page)
{
    g_auto(Canvas) canvas = {0};
    cairo_scale(cr, pages->scale * POINTS_PER_PIXEL, pages->scale * POINTS_PER_PIXEL);
    canvas_init_for_export(&canvas, cr);

    Typesetter typesetter = {
        .canvas = &canvas,
        .column = {PAGE_MARGIN, PAGE_MARGIN, page.width / pages->scale - 2 * PAGE_MARGIN,
                   page.height / pages->scale - 2 * PAGE_MARGIN},
        .y = PAGE_MARGIN,
        .turn_page = end_page,
        .mark_section = add_bookmark,
        .data = pages,
    };
    typesetter_set_title(&typesetter, pages->document);
    typesetter_set_blocks(&typesetter, pages->document, 0, pages->document->blocks->len);
    end_page(&typesetter);
    return finish(cr);
}

static Pages count_pages(const Document *document, Box page)
{
    for (int step = 0;; step++) {
        Pages pages = {document, 1 - step * SHRINKING_STEP};
        set_pages(&pages, make_scratch(), page);
        if (document->most_pages == 0 || pages.number <= (int)document->most_pages ||
            step == MOST_SHRINKING_STEPS)
            return pages;
    }
}

static void render_pdf(const Document *document, Drawing *drawing)
{
    Paper paper = document->paper != PAPER_OF_LOCALE ? document->paper
                                                     : export_paper_named(export_usual_paper());
    Box page = {0, 0, papers[paper].width * PIXELS_PER_MILLIMETRE,
                papers[paper].height * PIXELS_PER_MILLIMETRE};
    Pages counted = count_pages(document, page);

    cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(
        append, drawing->bytes, page.width * POINTS_PER_PIXEL, page.height * POINTS_PER_PIXEL);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, document->title);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, "VProf " VPROF_VERSION);
    drawing->status = set_pages(&(Pages){document, counted.scale, surface, 1, counted.number},
                                cairo_create(surface), page);
}

static Sheet *measure_sheet(const Document *document)
{
    g_auto(Canvas) canvas = {0};
    canvas_init_for_export(&canvas, make_scratch());
    Sheet *sheet = sheet_new(document, &canvas);
    finish(canvas.cr);
    return sheet;
}

static void draw_sheet(const Sheet *sheet, cairo_t *cr)
{
    g_auto(Canvas) canvas = {0};
    canvas_init_for_export(&canvas, cr);
    sheet_draw(sheet, &canvas);
}

static void render_svg(const Document *document, Drawing *drawing)
{
    g_autoptr(Sheet) sheet = measure_sheet(document);
    Box bounds = sheet_bounds(sheet);
    cairo_surface_t *surface =
        cairo_svg_surface_create_for_stream(append, drawing->bytes, bounds.width, bounds.height);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);

    cairo_t *cr = cairo_create(surface);
    draw_sheet(sheet, cr);
    drawing->status = finish(cr);
}

static void render_png(const Document *document, Drawing *drawing)
{
    g_autoptr(Sheet) sheet = measure_sheet(document);
    Box bounds = sheet_bounds(sheet);
    double scale = fmin(fmin(PNG_SCALE, LARGEST_PNG_SIDE / bounds.height),
                        sqrt(MOST_PNG_PIXELS / (bounds.width * bounds.height)));
    drawing->picture = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)(bounds.width * scale),
                                                  (int)(bounds.height * scale));

    cairo_t *cr = cairo_create(drawing->picture);
    cairo_scale(cr, scale, scale);
    draw_sheet(sheet, cr);
    drawing->status = cairo_status(cr);
    cairo_destroy(cr);
}

static void render_html(const Document *document, Drawing *drawing)
{
    g_autoptr(GString) page = g_string_new(NULL);
    html_render(document, page);
    append(drawing->bytes, (const unsigned char *)page->str, page->len);
}

static Renderer renderer_for(const char *path)
{
    static const struct {
        const char *ending;
        Renderer render;
    } renderers[] = {{".pdf", render_pdf},
                     {".html", render_html},
                     {".htm", render_html},
                     {".png", render_png},
                     {".svg", render_svg}};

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
           vprof_fail(error, VPROF_ERROR_USAGE,
                      _("%s: the name must end in .pdf, .html, .png or .svg"), path);
}

gboolean export_is_for_browser(const char *path)
{
    return renderer_for(path) == render_html;
}

Drawing *drawing_new(const Document *document, const char *path)
{
    Drawing *drawing = g_new0(Drawing, 1);
    Renderer render = renderer_for(path);

    drawing->bytes = g_byte_array_new();
    drawing->originals = g_ptr_array_ref(document->originals);
    if (render != NULL)
        render(document, drawing);
    return drawing;
}

void drawing_free(Drawing *drawing)
{
    g_byte_array_unref(drawing->bytes);
    g_ptr_array_unref(drawing->originals);
    g_clear_pointer(&drawing->picture, cairo_surface_destroy);
    g_free(drawing);
}

gboolean drawing_write(Drawing *drawing, const char *path, GError **error)
{
    GByteArray *bytes = drawing->bytes;
    if (!export_check_name(path, error))
        return FALSE;

    if (drawing->picture != NULL && drawing->status == CAIRO_STATUS_SUCCESS)
        drawing->status = cairo_surface_write_to_png_stream(drawing->picture, append, bytes);
    if (drawing->status != CAIRO_STATUS_SUCCESS)
        return vprof_fail(error, VPROF_ERROR_OUTPUT, _("%s: cannot draw it: %s"), path,
                          cairo_status_to_string(drawing->status));

    return draft_save(path, DRAFT_USERS_FILE, drawing->originals, bytes->data, bytes->len, error);
}

gboolean export_document(const Document *document, const char *path, GError **error)
{
    g_autoptr(Drawing) drawing = drawing_new(document, path);
    return drawing_write(drawing, path, error);
}
