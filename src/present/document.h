/* What a report holds, apart from how it is shown: text, PDF and pictures all render this. */
#pragma once

#include "present/charts/chart.h"
#include "present/tables/table.h"

typedef enum {
    BLOCK_SECTION, /* Starts a page, and is a bookmark. */
    BLOCK_HEADING,
    BLOCK_NOTE,
    BLOCK_BULLET,
    BLOCK_FACTS,
    BLOCK_CHART,
    BLOCK_TABLE,
} BlockKind;

typedef struct {
    BlockKind kind;
    char *text;
    char *advice; /* Under a bullet, or NULL. */
    GArray *facts;
    Chart *chart;
    double chart_height;
    Table *table;
    guint row_limit;
    gboolean is_borrowed; /* Its chart or table is someone else's to free. */
} Block;

#define ALL_ROWS G_MAXUINT

typedef enum {
    PAPER_OF_LOCALE,
    PAPER_A4,
    PAPER_LETTER,
} Paper;

typedef struct {
    char *title;
    gboolean is_untitled; /* The title is not printed. */
    Paper paper;
    guint most_pages; /* A PDF gets smaller type sooner than more pages; 0 for any number. */
    GArray *blocks;
    GPtrArray *originals; /* The paths of the files that it quotes. */
} Document;

Document *document_new(const Query *query);
void document_free(Document *document);

void document_add_text(Document *document, BlockKind kind, const char *text);

/* The advice may be NULL. */
void document_add_advised_bullet(Document *document, const char *text, const char *advice);

/* These take over what they are given. */
void document_add_facts(Document *document, GArray *facts);
void document_add_chart(Document *document, Chart *chart, double height);
void document_add_table(Document *document, Table *table, guint row_limit);

/* Leaves out both if the table has no rows. */
void document_add_titled_table(Document *document, const char *heading, Table *table,
                               guint row_limit);

/* For the window's own chart and table, so that an export shows their zoom and order. */
void document_borrow(Document *document, Block block);

/* Takes the block at that index out of `from`, and appends it. */
Block *document_move_block(Document *document, Document *from, guint index);

/* For people: takes out the rows and columns of its tables that hold nothing but zeros. */
void document_leave_out_zeros(Document *document);

/* Sorts each table that has a column with this key: text upwards, numbers largest first. */
gboolean document_sort(Document *document, const char *key, GError **error);

/* "and 12 more rows", or NULL if the block shows them all. */
char *block_describe_hidden_rows(const Block *block);

static inline guint block_row_count(const Block *block)
{
    return MIN(block->row_limit, block->table->items->len);
}

static inline const Block *document_block(const Document *document, guint index)
{
    return &g_array_index(document->blocks, Block, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)
