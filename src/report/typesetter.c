#include "report/typesetter.h"

#include "analysis/facts.h"
#include "report/table_drawing.h"

#include <math.h>

#define TITLE_SIZE 24.0
#define SECTION_SIZE 18.0
#define HEADING_SIZE 13.5
#define BLOCK_GAP 10.0
#define HEADING_HEIGHT 34.0
#define SECTION_HEIGHT 42.0
#define SECTION_GAP 22.0
#define BULLET_INDENT 16.0

enum {
    FEWEST_ROWS_TOGETHER = 4,
};

static Point origin(const Typesetter *typesetter)
{
    return (Point){typesetter->column.x, typesetter->y};
}

/* TRUE if that took a new page. */
static gboolean make_room(Typesetter *typesetter, double height)
{
    gboolean is_at_top = typesetter->y <= typesetter->column.y;
    if (is_at_top || typesetter->turn_page == NULL ||
        typesetter->y + height <= box_bottom(typesetter->column))
        return FALSE;

    typesetter->turn_page(typesetter);
    typesetter->y = typesetter->column.y;
    return TRUE;
}

/* The least of a block that may follow its heading on a page. */
static double opening_height(const Block *block)
{
    switch (block->kind) {
    case BLOCK_CHART:
        return block->chart_height;
    case BLOCK_TABLE:
        return TABLE_HEAD_HEIGHT + FEWEST_ROWS_TOGETHER * TABLE_ROW_HEIGHT;
    default:
        return 3 * TABLE_ROW_HEIGHT;
    }
}

static void set_line(Typesetter *typesetter, const char *text, double size, double height)
{
    TextStyle style = {.size = size, .is_bold = TRUE, .max_width = typesetter->column.width};
    canvas_text(typesetter->canvas,
                (Point){typesetter->column.x, typesetter->y + height - size - 2}, text, style);
    typesetter->y += height;
}

/* A section goes on the same page if much of that is still free. */
static void set_section(Typesetter *typesetter, const char *title, gboolean is_first)
{
    if (!is_first && !make_room(typesetter, 0.55 * typesetter->column.height))
        typesetter->y += SECTION_GAP;
    if (typesetter->mark_section != NULL)
        typesetter->mark_section(typesetter, title);

    set_line(typesetter, title, SECTION_SIZE, SECTION_HEIGHT - BLOCK_GAP);
    canvas_line(typesetter->canvas, origin(typesetter),
                (Point){box_right(typesetter->column), typesetter->y},
                typesetter->canvas->theme->grid);
    typesetter->y += BLOCK_GAP;
}

static void set_paragraph(Typesetter *typesetter, const char *text, gboolean is_bullet)
{
    Canvas *canvas = typesetter->canvas;
    double indent = is_bullet ? BULLET_INDENT : 0;
    TextStyle style = {.is_dim = !is_bullet, .max_width = typesetter->column.width - indent};
    double height = canvas_paragraph_height(canvas, text, style);

    make_room(typesetter, height);
    if (is_bullet)
        canvas_paragraph(canvas, (Point){typesetter->column.x + 2, typesetter->y}, "•", style);
    canvas_paragraph(canvas, (Point){typesetter->column.x + indent, typesetter->y}, text, style);
    typesetter->y += height + 6;
}

static void set_facts(Typesetter *typesetter, const GArray *facts)
{
    Canvas *canvas = typesetter->canvas;
    double label_width = 0;
    for (guint i = 0; i < facts->len; i++)
        label_width =
            fmax(label_width,
                 canvas_text_width(canvas, g_array_index(facts, Fact, i).label, (TextStyle){0}));

    double indent = label_width + 18;
    TextStyle value_style = {.max_width = typesetter->column.width - indent};
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = &g_array_index(facts, Fact, i);
        double height = canvas_paragraph_height(canvas, fact->value, value_style);

        make_room(typesetter, height);
        canvas_paragraph(canvas, origin(typesetter), fact->label, (TextStyle){.is_dim = TRUE});
        canvas_paragraph(canvas, (Point){typesetter->column.x + indent, typesetter->y}, fact->value,
                         value_style);
        typesetter->y += height + 4;
    }
    typesetter->y += BLOCK_GAP - 4;
}

static void set_chart(Typesetter *typesetter, const Block *block)
{
    cairo_t *cr = typesetter->canvas->cr;
    make_room(typesetter, block->chart_height);

    block->chart->has_pointer = FALSE;
    cairo_save(cr);
    cairo_translate(cr, typesetter->column.x, round(typesetter->y));
    chart_draw(block->chart, typesetter->canvas, typesetter->column.width, block->chart_height);
    cairo_restore(cr);
    typesetter->y += block->chart_height + BLOCK_GAP;
}

static void set_table(Typesetter *typesetter, Block block)
{
    Canvas *canvas = typesetter->canvas;
    if (typesetter->most_rows > 0 && block.table->kind->heat == NULL)
        block.row_limit = MIN(block.row_limit, typesetter->most_rows);

    guint row_count = block_row_count(&block);
    g_autoptr(TableDrawing) drawing =
        table_drawing_new(block.table, row_count, canvas, typesetter->column.width);
    g_autofree char *hidden = block_describe_hidden_rows(&block);
    make_room(typesetter, opening_height(&block));

    for (guint row = 0; row < row_count; row++) {
        /* The last few rows stay together, and the note on hidden rows with them. */
        guint rows_left = row_count - row + (hidden != NULL ? 1 : 0);
        guint rows_needed = rows_left <= FEWEST_ROWS_TOGETHER ? rows_left : 1;
        if (make_room(typesetter, rows_needed * TABLE_ROW_HEIGHT) || row == 0) {
            table_drawing_head(drawing, canvas, origin(typesetter));
            typesetter->y += TABLE_HEAD_HEIGHT;
        }
        table_drawing_row(drawing, canvas, origin(typesetter), row);
        typesetter->y += TABLE_ROW_HEIGHT;
    }

    if (hidden != NULL) {
        canvas_text(canvas, (Point){typesetter->column.x + 7, typesetter->y + TABLE_ROW_HEIGHT / 2},
                    hidden, (TextStyle){.size = 10.5, .is_dim = TRUE});
        typesetter->y += TABLE_ROW_HEIGHT;
    }
    typesetter->y += BLOCK_GAP;
}

static void set_block(Typesetter *typesetter, const Document *document, guint index,
                      gboolean is_first)
{
    const Block *block = document_block(document, index);

    switch (block->kind) {
    case BLOCK_SECTION:
        set_section(typesetter, block->text, is_first);
        break;
    case BLOCK_HEADING:
        if (index + 1 < document->blocks->len)
            make_room(typesetter, HEADING_HEIGHT + opening_height(block + 1));
        set_line(typesetter, block->text, HEADING_SIZE, HEADING_HEIGHT);
        break;
    case BLOCK_NOTE:
    case BLOCK_BULLET:
        set_paragraph(typesetter, block->text, block->kind == BLOCK_BULLET);
        break;
    case BLOCK_FACTS:
        set_facts(typesetter, block->facts);
        break;
    case BLOCK_CHART:
        set_chart(typesetter, block);
        break;
    case BLOCK_TABLE:
        set_table(typesetter, *block);
        break;
    }
}

void typesetter_set_title(Typesetter *typesetter, const Document *document)
{
    set_line(typesetter, document->title, TITLE_SIZE, TITLE_SIZE + 18);
}

void typesetter_set_blocks(Typesetter *typesetter, const Document *document, guint first, guint end)
{
    for (guint i = first; i < end; i++)
        set_block(typesetter, document, i, i == first);
}
