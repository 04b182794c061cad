/* The hot routines in their source: lines, callers, callees and instructions. */

#include "features/feature.h"
#include "features/source/groups_table.h"
#include "features/source/hot_source.h"
#include "features/source/listing_table.h"
#include "features/source/neighbours_table.h"
#include "features/source/source.h"
#include "model/abbreviation.h"
#include "query/line_profile.h"

#include <glib/gi18n.h>

enum {
    MOST_GROUPS = 10,
    MOST_ROUTINES = 3,
    MOST_NEIGHBOURS = 5,
    MOST_LINES = 30,
    MOST_INSTRUCTIONS = 16,
    LONGEST_NAME = 60,
};

#define SMALLEST_FURTHER_SHARE 0.05

/* A routine that was asked for by name is shown whole. */
static guint limit(const ViewOptions *options, guint usual)
{
    return options->routine != NULL ? ALL_ROWS : usual;
}

static void add_listing(Document *document, const Query *query, const Site *site,
                        const ViewOptions *options)
{
    const char *caveat = line_profile_caveat(query, site);
    if (caveat != NULL)
        document_add_text(document, BLOCK_NOTE, caveat);
    if (site->file == NULL)
        return;

    const SourceFile *source = sources_read(query->profile->sources, site->file);
    sources_list_originals(query->profile->sources, source, document->originals);
    document_add_text(document, BLOCK_NOTE, site->file);
    if (source->problem != NULL)
        document_add_text(document, BLOCK_BULLET, source->problem);
    document_add_table(document, listing_table_new(query, site, source, limit(options, MOST_LINES)),
                       ALL_ROWS);
}

static void add_neighbours(Document *document, const Query *query, FunctionId function,
                           NeighbourKind kind, const ViewOptions *options)
{
    g_autoptr(Table) table = neighbours_table_new(query, function, kind);
    if (table->items->len > 0)
        document_add_table(document, g_steal_pointer(&table), limit(options, MOST_NEIGHBOURS));
}

static void add_disassembly(Document *document, const Query *query, const Site *site,
                            const ViewOptions *options)
{
    g_autoptr(GError) error = NULL;
    FrameId frame = disassembly_find_frame(query, site);
    Table *table = frame != NO_ID ? disassembly_table_new(query, frame, &error) : NULL;

    if (error != NULL)
        document_add_text(document, BLOCK_NOTE, error->message);
    if (table == NULL)
        return;
    disassembly_table_narrow(table, disassembly_table_find(table, frame),
                             limit(options, MOST_INSTRUCTIONS));
    document_add_table(document, table, ALL_ROWS);
}

static Site add_routine(Document *document, const Query *query, FunctionId function,
                        const ViewOptions *options)
{
    const FunctionCost *cost = &query_flat(query)->by_function[function];
    Site site = line_profile_hottest(query, function);
    g_autofree char *name = abbreviate_to(code_function(query->code, function)->name, LONGEST_NAME);
    g_autofree char *self = query_describe_cost(query, cost->self);
    g_autofree char *total = query_describe_cost(query, cost->total);
    g_autofree char *heading = g_strdup_printf(_("%s: self %s, total %s"), name, self, total);

    document_add_text(document, BLOCK_HEADING, heading);
    add_listing(document, query, &site, options);
    add_neighbours(document, query, function, NEIGHBOURS_CALLERS, options);
    add_neighbours(document, query, function, NEIGHBOURS_CALLEES, options);
    return site;
}

static void add_named_routine(Document *document, const Query *query, const ViewOptions *options)
{
    FunctionId function = groups_find_routine(query, options->routine);
    if (function == NO_ID) {
        document_add_text(document, BLOCK_NOTE, _("The filter leaves nothing of that routine."));
        return;
    }

    Site site = add_routine(document, query, function, options);
    add_disassembly(document, query, &site, options);
}

static gboolean has_source(const Query *query, FunctionId function)
{
    const char *file = code_function(query->code, function)->file;
    return file != NULL && sources_read(query->profile->sources, file)->state != SOURCE_MISSING;
}

/* After the hottest, only those that have a source to show. */
static void add_hot_routines(Document *document, const Query *query, const ViewOptions *options)
{
    const Flat *flat = query_flat(query);
    Site hottest = add_routine(document, query, groups_hottest_routine(query), options);
    add_disassembly(document, query, &hottest, options);

    for (guint i = 1, count = 1; i < flat->functions->len && count < MOST_ROUTINES; i++) {
        FunctionId function = flat_function(flat, i);
        if (query_share(query, flat->by_function[function].self) < SMALLEST_FURTHER_SHARE)
            return;
        if (function != hottest.function && has_source(query, function)) {
            add_routine(document, query, function, options);
            count++;
        }
    }
}

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    gboolean is_window = options->medium == MEDIUM_WINDOW;
    if (options->routine != NULL && !is_window) {
        add_named_routine(document, query, options);
        return;
    }

    /* On paper the routines have a view of their own, and the files have not. */
    gboolean is_repeat = options->medium == MEDIUM_PAPER && options->grouping == GROUP_ROUTINE;
    gboolean is_asked_for =
        options->medium == MEDIUM_TERMINAL && options->grouping != GROUP_ROUTINE;
    document_add_table(document,
                       groups_table_new(query, is_repeat ? GROUP_FILE : options->grouping),
                       is_window || is_asked_for ? ALL_ROWS : MOST_GROUPS);
    if (!is_window && !is_asked_for)
        add_hot_routines(document, query, options);
}

static const View source_view = {
    .name = "source",
    .section = SECTION_SOURCE,
    .title = N_("Source"),
    .without_data = VIEW_WITHOUT_SAMPLES,
    .has_data = query_has_samples,
    .compose = compose,
    .in_report = {.compose = hot_source_compose},
};

const Feature source_feature = {
    .views = (const View *const[]){&source_view, NULL},
};
