/* The hot routines in their source: lines, callers, callees and instructions. */

#include "analysis/abbreviation.h"
#include "analysis/line_profile.h"
#include "report/views.h"
#include "tables/disassembly_table.h"
#include "tables/groups_table.h"
#include "tables/listing_table.h"
#include "tables/neighbours_table.h"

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

static void add_listing(Document *document, const Analysis *analysis, const Site *site,
                        const ViewOptions *options)
{
    const char *caveat = line_profile_caveat(analysis, site);
    if (caveat != NULL)
        document_add_text(document, BLOCK_NOTE, caveat);
    if (site->file == NULL)
        return;

    const SourceFile *source = sources_read(analysis->profile->sources, site->file);
    sources_list_originals(analysis->profile->sources, source, document->originals);
    document_add_text(document, BLOCK_NOTE, site->file);
    if (source->problem != NULL)
        document_add_text(document, BLOCK_BULLET, source->problem);
    document_add_table(
        document, listing_table_new(analysis, site, source, limit(options, MOST_LINES)), ALL_ROWS);
}

static void add_neighbours(Document *document, const Analysis *analysis, FunctionId function,
                           NeighbourKind kind, const ViewOptions *options)
{
    g_autoptr(Table) table = neighbours_table_new(analysis, function, kind);
    if (table->items->len > 0)
        document_add_table(document, g_steal_pointer(&table), limit(options, MOST_NEIGHBOURS));
}

static void add_disassembly(Document *document, const Analysis *analysis, const Site *site,
                            const ViewOptions *options)
{
    g_autoptr(GError) error = NULL;
    LocationId location = disassembly_find_location(analysis, site);
    Table *table = location != NO_ID ? disassembly_table_new(analysis, location, &error) : NULL;

    if (error != NULL)
        document_add_text(document, BLOCK_NOTE, error->message);
    if (table == NULL)
        return;
    disassembly_table_narrow(table, disassembly_table_find(table, location),
                             limit(options, MOST_INSTRUCTIONS));
    document_add_table(document, table, ALL_ROWS);
}

static Site add_routine(Document *document, const Analysis *analysis, FunctionId function,
                        const ViewOptions *options)
{
    const FunctionCost *cost = &analysis->flat->by_function[function];
    Site site = line_profile_hottest(analysis, function);
    g_autofree char *name =
        abbreviate_to(code_function(analysis->code, function)->name, LONGEST_NAME);
    g_autofree char *self = analysis_describe_cost(analysis, cost->self);
    g_autofree char *total = analysis_describe_cost(analysis, cost->total);
    g_autofree char *heading = g_strdup_printf(_("%s: self %s, total %s"), name, self, total);

    document_add_text(document, BLOCK_HEADING, heading);
    add_listing(document, analysis, &site, options);
    add_neighbours(document, analysis, function, NEIGHBOURS_CALLERS, options);
    add_neighbours(document, analysis, function, NEIGHBOURS_CALLEES, options);
    return site;
}

static void add_named_routine(Document *document, const Analysis *analysis,
                              const ViewOptions *options)
{
    FunctionId function = groups_find_routine(analysis, options->routine);
    if (function == NO_ID) {
        document_add_text(document, BLOCK_NOTE, _("The filter leaves nothing of that routine."));
        return;
    }

    Site site = add_routine(document, analysis, function, options);
    add_disassembly(document, analysis, &site, options);
}

static gboolean has_source(const Analysis *analysis, FunctionId function)
{
    const char *file = code_function(analysis->code, function)->file;
    return file != NULL && sources_read(analysis->profile->sources, file)->state != SOURCE_MISSING;
}

/* After the hottest, only those that have a source to show. */
static void add_hot_routines(Document *document, const Analysis *analysis,
                             const ViewOptions *options)
{
    const Flat *flat = analysis->flat;
    Site hottest = add_routine(document, analysis, groups_hottest_routine(analysis), options);
    add_disassembly(document, analysis, &hottest, options);

    for (guint i = 1, count = 1; i < flat->functions->len && count < MOST_ROUTINES; i++) {
        FunctionId function = g_array_index(flat->functions, FunctionId, i);
        if (analysis_share(analysis, flat->by_function[function].self) < SMALLEST_FURTHER_SHARE)
            return;
        if (function != hottest.function && has_source(analysis, function)) {
            add_routine(document, analysis, function, options);
            count++;
        }
    }
}

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    gboolean is_window = options->medium == MEDIUM_WINDOW;
    if (options->routine != NULL && !is_window) {
        add_named_routine(document, analysis, options);
        return;
    }

    /* On paper the routines have a view of their own, and the files have not. */
    gboolean is_repeat = options->medium == MEDIUM_PAPER && options->grouping == GROUP_ROUTINE;
    gboolean is_asked_for =
        options->medium == MEDIUM_TERMINAL && options->grouping != GROUP_ROUTINE;
    document_add_table(document,
                       groups_table_new(analysis, is_repeat ? GROUP_FILE : options->grouping),
                       is_window || is_asked_for ? ALL_ROWS : MOST_GROUPS);
    if (!is_window && !is_asked_for)
        add_hot_routines(document, analysis, options);
}

const View source_view = {
    .name = "source",
    .group = N_("Time"),
    .title = N_("Source"),
    .without_data = VIEW_WITHOUT_SAMPLES,
    .has_data = analysis_has_samples,
    .compose = compose,
};
