#include "features/composition.h"

#include "query/transforms/routine_patterns.h"

enum {
    MOST_REPORT_PAGES = 4,
};

static Document *begin(const Query *query, const ViewOptions *options)
{
    Document *document = document_new(query);
    document->paper = options->paper;
    return document;
}

/* What is composed for the terminal may go to a script. */
static Document *finish(Document *document, const ViewOptions *options)
{
    if (options->medium != MEDIUM_TERMINAL)
        document_leave_out_zeros(document);
    return document;
}

static void add_view(Document *document, const View *view, const Query *query,
                     const ViewOptions *options)
{
    document_add_text(document, BLOCK_SECTION, _(view->title));

    /* The overview lists the filter among its facts. */
    g_autofree char *filter = routine_patterns_describe_filter(query->profile, query->filter);
    if (filter != NULL && view != all_views()[0]) {
        g_autofree char *note = g_strdup_printf(_("Filter: %s"), filter);
        document_add_text(document, BLOCK_NOTE, note);
    }

    if (view->has_data(query))
        view->compose(document, query, options);
    else
        document_add_text(document, BLOCK_NOTE, _(view->without_data));
}

Document *view_make_document(const View *view, const Query *query, const ViewOptions *options)
{
    Document *document = begin(query, options);
    add_view(document, view, query, options);
    return finish(document, options);
}

Document *views_make_document(const GPtrArray *views, const Query *query,
                              const ViewOptions *options)
{
    Document *document = begin(query, options);
    for (guint i = 0; i < views->len; i++)
        add_view(document, g_ptr_array_index(views, i), query, options);
    return finish(document, options);
}

static guint find_block(const Document *document, BlockKind kind)
{
    guint index = 0;
    while (index < document->blocks->len && document_block(document, index)->kind != kind)
        index++;
    return index;
}

static void add_excerpt(Document *document, const View *view, const Query *query,
                        const ViewOptions *options)
{
    const ReportPart *part = &view->in_report;
    g_autoptr(Document) whole = document_new(query);
    view->compose(whole, query, options);
    guint chart = find_block(whole, BLOCK_CHART);
    guint table = find_block(whole, BLOCK_TABLE);

    if (part->chart_height > 0 && chart < whole->blocks->len) {
        Block *block = document_move_block(document, whole, chart);
        if (!options->is_for_browser)
            block->chart_height = MIN(block->chart_height, part->chart_height);
    }
    if (part->rows > 0 && table < whole->blocks->len) {
        Block *block = document_move_block(document, whole, table);
        block->row_limit = part->rows;
        if (!options->is_for_browser)
            table_hide_columns(block->table, COLUMN_IS_MINOR);
    }
}

static void add_part(Document *document, const View *view, const Query *query,
                     const ViewOptions *options)
{
    guint before = document->blocks->len;
    document_add_text(document, BLOCK_SECTION, _(view->title));
    if (view->in_report.compose != NULL)
        view->in_report.compose(document, query, options);
    else
        add_excerpt(document, view, query, options);

    if (document->blocks->len == before + 1)
        g_array_set_size(document->blocks, before);
}

static gboolean is_in_report(const View *view, const ViewOptions *options)
{
    const ReportPart *part = &view->in_report;
    return (part->chart_height > 0 || part->rows > 0 || part->compose != NULL) &&
           (options->is_for_browser || !part->is_only_for_browser);
}

Document *report_make_document(const Query *query, const ViewOptions *options)
{
    Document *document = begin(query, options);
    document->most_pages = MOST_REPORT_PAGES;

    for (const View *const *view = all_views(); *view != NULL; view++) {
        if (is_in_report(*view, options) && (*view)->has_data(query))
            add_part(document, *view, query, options);
    }
    return finish(document, options);
}

GPtrArray *views_with_data(const Query *query)
{
    GPtrArray *views = g_ptr_array_new();
    for (const View *const *view = all_views(); *view != NULL; view++) {
        if ((*view)->has_data(query))
            g_ptr_array_add(views, (gpointer)*view);
    }
    return views;
}
