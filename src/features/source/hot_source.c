#include "features/source/hot_source.h"

#include "features/source/listing_table.h"
#include "model/abbreviation.h"
#include "query/line_profile.h"

#include <glib/gi18n.h>

enum {
    ROUTINES_ON_PAPER = 2,
    ROUTINES_IN_BROWSER = 5,
    LINES_ON_PAPER = 11,
    LINES_IN_BROWSER = 60,
    LONGEST_NAME = 60,
};

#define SMALLEST_SHARE 0.03

static Query *keep_own_code(const Query *query)
{
    g_autoptr(Filter) filter = filter_copy(query->filter);
    filter->only_own_code = TRUE;
    return query_new_like(query, query->metric, filter);
}

QUERY_DEFINE_CACHED(static const Query *, own_code_query, keep_own_code, query_free)

/* FALSE if there is no source to show. */
static gboolean add_routine(Document *document, const Query *query, FunctionId function,
                            const ViewOptions *options)
{
    Site site = line_profile_hottest(query, function);
    const SourceFile *source =
        site.file != NULL ? sources_read(query->profile->sources, site.file) : NULL;
    if (source == NULL || source->state == SOURCE_MISSING)
        return FALSE;

    g_autofree char *name = abbreviate_to(code_function(query->code, function)->name, LONGEST_NAME);
    g_autofree char *cost =
        query_describe_cost(query, query_flat(query)->by_function[function].self);
    g_autofree char *heading =
        g_strdup_printf(_("%s, in %s: %s"), name, text_base_name(site.file), cost);
    guint lines = options->is_for_browser ? LINES_IN_BROWSER : LINES_ON_PAPER;

    sources_list_originals(query->profile->sources, source, document->originals);
    document_add_text(document, BLOCK_HEADING, heading);
    if (source->problem != NULL)
        document_add_text(document, BLOCK_BULLET, source->problem);

    /* The code needs the width. */
    Table *listing = listing_table_new(query, &site, source, lines);
    table_hide_columns(listing, COLUMN_IS_OVER_RANKS);
    document_add_table(document, listing, ALL_ROWS);
    return TRUE;
}

static guint add_hottest_routines(Document *document, const Query *query,
                                  const ViewOptions *options)
{
    const Flat *flat = query_flat(query);
    guint most = options->is_for_browser ? ROUTINES_IN_BROWSER : ROUTINES_ON_PAPER;
    guint count = 0;

    for (guint i = 0; i < flat->functions->len && count < most; i++) {
        FunctionId function = flat_function(flat, i);
        if (query_share(query, flat->by_function[function].self) < SMALLEST_SHARE)
            break;
        count += add_routine(document, query, function, options);
    }
    return count;
}

void hot_source_compose(Document *document, const Query *query, const ViewOptions *options)
{
    FunctionId named =
        options->routine != NULL ? groups_find_routine(query, options->routine) : NO_ID;
    if (named != NO_ID) {
        add_routine(document, query, named, options);
        return;
    }

    if (add_hottest_routines(document, own_code_query(query), options) > 0)
        document_add_text(document, BLOCK_NOTE,
                          _("Here, Self includes the libraries that a line calls."));
}
