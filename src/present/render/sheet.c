#include "present/render/sheet.h"

#include "present/render/typesetter.h"

#include <math.h>

#define COLUMN_WIDTH 844.0
#define MARGIN 28.0
#define TOP_MARGIN 18.0
#define GUTTER 48.0
#define SECTION_GAP 22.0
#define WIDTH_PER_HEIGHT G_SQRT2
#define HEIGHT_STEP 20.0

/* A picture cannot be paged through, so its tables are shorter. */
enum {
    MOST_ROWS_OF_ONE_VIEW = 40,
    MOST_ROWS_OF_MANY_VIEWS = 16,
    MOST_COLUMNS = 5,
};

typedef struct {
    guint first_block;
    guint end_block;
    double height;
    Point corner;
} Section;

struct Sheet {
    const Document *document;
    GArray *sections;
    double title_bottom;
    Box bounds;
};

static Section *section_at(const Sheet *sheet, guint index)
{
    return &g_array_index(sheet->sections, Section, index);
}

/* Each returns the y below what it has set. */
static double set_title(const Sheet *sheet, Canvas *canvas)
{
    Typesetter typesetter = {canvas, {MARGIN, TOP_MARGIN, COLUMN_WIDTH, INFINITY}, TOP_MARGIN};
    typesetter_set_title(&typesetter, sheet->document);
    return typesetter.y;
}

static double set_section(const Sheet *sheet, const Section *section, Canvas *canvas)
{
    Point corner = section->corner;
    Typesetter typesetter = {canvas, {corner.x, corner.y, COLUMN_WIDTH, INFINITY}, corner.y};
    typesetter.most_rows =
        sheet->sections->len > 1 ? MOST_ROWS_OF_MANY_VIEWS : MOST_ROWS_OF_ONE_VIEW;
    typesetter_set_blocks(&typesetter, sheet->document, section->first_block, section->end_block);
    return typesetter.y;
}

static void find_sections(Sheet *sheet)
{
    for (guint i = 0; i < sheet->document->blocks->len; i++) {
        if (i == 0 || document_block(sheet->document, i)->kind == BLOCK_SECTION)
            g_array_append_vals(sheet->sections, &(Section){i}, 1);
        section_at(sheet, sheet->sections->len - 1)->end_block = i + 1;
    }
}

/* Each section goes into the first column that has room for it. Returns the number of columns. */
static guint arrange(Sheet *sheet, double column_height)
{
    g_autoptr(GArray) filled = g_array_new(FALSE, TRUE, sizeof(double));
    double tallest = 0;

    for (guint i = 0; i < sheet->sections->len; i++) {
        Section *section = section_at(sheet, i);
        guint column = 0;
        while (column < filled->len &&
               g_array_index(filled, double, column) + section->height > column_height)
            column++;
        g_array_set_size(filled, MAX(filled->len, column + 1));

        double *used = &g_array_index(filled, double, column);
        section->corner =
            (Point){MARGIN + column * (COLUMN_WIDTH + GUTTER), sheet->title_bottom + *used};
        tallest = fmax(tallest, *used + section->height);
        *used += section->height + SECTION_GAP;
    }

    sheet->bounds = (Box){0, 0, 2 * MARGIN + filled->len * (COLUMN_WIDTH + GUTTER) - GUTTER,
                          ceil(sheet->title_bottom + tallest + TOP_MARGIN)};
    return filled->len;
}

Sheet *sheet_new(const Document *document, Canvas *scratch)
{
    Sheet *sheet = g_new0(Sheet, 1);
    sheet->document = document;
    sheet->sections = g_array_new(FALSE, FALSE, sizeof(Section));
    sheet->title_bottom = set_title(sheet, scratch);
    find_sections(sheet);

    double total = 0;
    double tallest = 0;
    for (guint i = 0; i < sheet->sections->len; i++) {
        section_at(sheet, i)->height = ceil(set_section(sheet, section_at(sheet, i), scratch));
        total += section_at(sheet, i)->height;
        tallest = fmax(tallest, section_at(sheet, i)->height);
    }

    guint columns =
        (guint)CLAMP(round(sqrt(WIDTH_PER_HEIGHT * total / COLUMN_WIDTH)), 1, MOST_COLUMNS);
    double height = fmax(total / columns, tallest);
    while (arrange(sheet, height) > columns)
        height += HEIGHT_STEP;
    return sheet;
}

void sheet_free(Sheet *sheet)
{
    g_array_unref(sheet->sections);
    g_free(sheet);
}

Box sheet_bounds(const Sheet *sheet)
{
    return sheet->bounds;
}

void sheet_draw(const Sheet *sheet, Canvas *canvas)
{
    canvas_set_colour(canvas, canvas->theme->background);
    cairo_paint(canvas->cr);
    set_title(sheet, canvas);
    for (guint i = 0; i < sheet->sections->len; i++)
        set_section(sheet, section_at(sheet, i), canvas);
}
