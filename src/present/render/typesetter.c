#include "present/render/typesetter.h"

#include "present/facts.h"
#include "present/render/table_drawing.h"

#include <math.h>

#define TITLE_SIZE 24.0
#define SECTION_SIZE 18.0
#define HEADING_SIZE 13.5
#define BLOCK_GAP 10.0
#define HEADING_HEIGHT 34.0
#define SECTION_HEIGHT 42.0
#define SECTION_GAP 22.0
#define ADVICE_INDENT 14.0
#define ADVICE_GAP 2.0
#define BULLET_INDENT 16.0
#define PARAGRAPH_GAP 6.0
#define FACT_HEIGHT 19.0

enum {
    FEWEST_ROWS_TOGETHER = 4,
    MOST_UNDIVIDED_ROWS = 11,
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

static TextStyle paragraph_style(const Typesetter *typesetter, const Block *block)
{
    gboolean is_bullet = block->kind == BLOCK_BULLET;
    return (TextStyle){.is_dim = !is_bullet,
                       .max_width = typesetter->column.width - (is_bullet ? BULLET_INDENT : 0)};
}

static TextStyle advice_style(const Typesetter *typesetter)
{
    return (TextStyle){.max_width = typesetter->column.width - BULLET_INDENT - ADVICE_INDENT};
}

static double advice_height(const Typesetter *typesetter, const Block *block)
{
    if (block->advice == NULL)
        return 0;
    return ADVICE_GAP +
           canvas_paragraph_height(typesetter->canvas, block->advice, advice_style(typesetter));
}

/* The note on hidden rows counts as one. */
static guint count_lines(const Block *table)
{
    return block_row_count(table) + (block_row_count(table) < table->table->items->len ? 1 : 0);
}

/* Too short to be divided between two pages. */
static gboolean is_short_table(const Block *block)
{
    return block->kind == BLOCK_TABLE && count_lines(block) <= MOST_UNDIVIDED_ROWS;
}

/* Too short to begin a page by itself. */
static gboolean is_tiny_table(const Block *block)
{
    return block->kind == BLOCK_TABLE && count_lines(block) < FEWEST_ROWS_TOGETHER;
}

/* The part of a block that is never divided from its top. */
static double opening_height(const Typesetter *typesetter, const Block *block)
{
    switch (block->kind) {
    case BLOCK_SECTION:
        return SECTION_GAP + SECTION_HEIGHT;
    case BLOCK_HEADING:
        return HEADING_HEIGHT;
    case BLOCK_FACTS:
        return block->facts->len * FACT_HEIGHT + BLOCK_GAP;
    case BLOCK_CHART:
        return block->chart_height + BLOCK_GAP;
    case BLOCK_TABLE:
        return TABLE_HEAD_HEIGHT + BLOCK_GAP +
               TABLE_ROW_HEIGHT *
                   (is_short_table(block) ? count_lines(block) : FEWEST_ROWS_TOGETHER);
    default:
        return PARAGRAPH_GAP + advice_height(typesetter, block) +
               canvas_paragraph_height(typesetter->canvas, block->text,
                                       paragraph_style(typesetter, block));
    }
}

/* A title needs what it announces, a sentence the chart or table that it introduces, and a chart
 * the few rows that would be lost without it. */
static gboolean keeps_with(const Block *block, const Block *next)
{
    if (next->kind == BLOCK_SECTION)
        return FALSE;
    if (block->kind == BLOCK_TABLE)
        return is_short_table(block) && is_tiny_table(next);
    if (block->kind == BLOCK_SECTION || block->kind == BLOCK_HEADING)
        return TRUE;
    return block->kind == BLOCK_CHART ? is_short_table(next) : next->kind != BLOCK_HEADING;
}

/* Of the blocks that belong on one page with this one, as far as a page can hold them. */
static double measure_group(const Typesetter *typesetter, const Document *document, guint first,
                            guint *end)
{
    double height = opening_height(typesetter, document_block(document, first));
    for (*end = first + 1; *end < document->blocks->len; ++*end) {
        const Block *next = document_block(document, *end);
        if (!keeps_with(next - 1, next) ||
            height + opening_height(typesetter, next) > typesetter->column.height)
            break;
        height += opening_height(typesetter, next);
    }
    return height;
}

static void set_line(Typesetter *typesetter, const char *text, double size, double height)
{
    TextStyle style = {.size = size, .is_bold = TRUE, .max_width = typesetter->column.width};
    canvas_text(typesetter->canvas,
                (Point){typesetter->column.x, typesetter->y + height - size - 2}, text, style);
    typesetter->y += height;
}

static void set_section(Typesetter *typesetter, const char *title, gboolean is_first)
{
    if (!is_first && typesetter->y > typesetter->column.y)
        typesetter->y += SECTION_GAP;
    if (typesetter->mark_section != NULL)
        typesetter->mark_section(typesetter, title);

    set_line(typesetter, title, SECTION_SIZE, SECTION_HEIGHT - BLOCK_GAP);
    canvas_line(typesetter->canvas, origin(typesetter),
                (Point){box_right(typesetter->column), typesetter->y},
                typesetter->canvas->theme->grid);
    typesetter->y += BLOCK_GAP;
}

static void set_advice(Typesetter *typesetter, const char *advice, Point corner)
{
    TextStyle style = advice_style(typesetter);
    canvas_paragraph(typesetter->canvas, corner, "→", style);
    canvas_paragraph(typesetter->canvas, (Point){corner.x + ADVICE_INDENT, corner.y}, advice,
                     style);
}

static void set_paragraph(Typesetter *typesetter, const Block *block)
{
    Canvas *canvas = typesetter->canvas;
    TextStyle style = paragraph_style(typesetter, block);
    Point corner = {box_right(typesetter->column) - style.max_width, typesetter->y};

    if (block->kind == BLOCK_BULLET)
        canvas_paragraph(canvas, (Point){typesetter->column.x + 2, typesetter->y}, "•", style);
    canvas_paragraph(canvas, corner, block->text, style);
    if (block->advice != NULL) {
        corner.y += canvas_paragraph_height(canvas, block->text, style) + ADVICE_GAP;
        set_advice(typesetter, block->advice, corner);
    }
    typesetter->y += opening_height(typesetter, block);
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

/* `trailing` is the height of what must stay with its last rows. */
static void set_table(Typesetter *typesetter, Block block, double trailing)
{
    Canvas *canvas = typesetter->canvas;
    if (typesetter->most_rows > 0 && block.table->kind->heat == NULL)
        block.row_limit = MIN(block.row_limit, typesetter->most_rows);

    guint row_count = block_row_count(&block);
    g_autoptr(TableDrawing) drawing =
        table_drawing_new(block.table, row_count, canvas, typesetter->column.width);
    g_autofree char *hidden = block_describe_hidden_rows(&block);

    for (guint row = 0; row < row_count; row++) {
        /* The last few rows stay together, and the note on hidden rows with them. */
        guint rows_left = count_lines(&block) - row;
        double needed = rows_left <= FEWEST_ROWS_TOGETHER ? rows_left * TABLE_ROW_HEIGHT + trailing
                                                          : TABLE_ROW_HEIGHT;
        if (make_room(typesetter, needed) || row == 0) {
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

static double measure_tiny_tables(const Typesetter *typesetter, const Document *document,
                                  guint first)
{
    double height = 0;
    for (guint i = first; i < document->blocks->len && is_tiny_table(document_block(document, i));
         i++)
        height += opening_height(typesetter, document_block(document, i));
    return height;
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
        set_line(typesetter, block->text, HEADING_SIZE, HEADING_HEIGHT);
        break;
    case BLOCK_NOTE:
    case BLOCK_BULLET:
        set_paragraph(typesetter, block);
        break;
    case BLOCK_FACTS:
        set_facts(typesetter, block->facts);
        break;
    case BLOCK_CHART:
        set_chart(typesetter, block);
        break;
    case BLOCK_TABLE:
        set_table(typesetter, *block, measure_tiny_tables(typesetter, document, index + 1));
        break;
    }
}

void typesetter_set_title(Typesetter *typesetter, const Document *document)
{
    if (document->is_untitled)
        return;
    set_line(typesetter, document->title, TITLE_SIZE, TITLE_SIZE + 18);
}

void typesetter_set_blocks(Typesetter *typesetter, const Document *document, guint first, guint end)
{
    guint group_end = first;
    for (guint i = first; i < end; i++) {
        if (i == group_end) {
            double height = measure_group(typesetter, document, i, &group_end);
            if (i > first)
                make_room(typesetter, height);
        }
        set_block(typesetter, document, i, i == first);
    }
}
