#include "features/heap/owners_table.h"

#include "features/heap/layers.h"
#include "features/heap/totals.h"
#include "model/order.h"
#include "present/tables/cells.h"
#include "query/heap_error.h"

#include <glib/gi18n.h>

typedef struct {
    const Query *query;
    Holding *held; /* By owner. */
    double all_bytes;
} Source;

static const Owner *owner_of(const Table *table, ItemId item)
{
    return owners_get(query_owners(table->query), item);
}

static const Holding *held_by(const Table *table, ItemId item)
{
    return &((const Source *)table->source)->held[item];
}

static const OwnerTotals *totals_of(const Table *table, ItemId item)
{
    return &query_heap_totals(table->query)->by_owner[item];
}

static FunctionId function_of(const Table *table, ItemId item)
{
    return owner_of(table, item)->site.function;
}

static ColourIndex colour_of(const Table *table, ItemId item)
{
    return layer_colour(query_layer_choice(table->query)->by_owner[item]);
}

static Cell line(const Table *table, ItemId item)
{
    return (Cell){owner_of(table, item)->site.file, owner_of(table, item)->site.line};
}

static Cell name_or_nothing(const Table *table, FunctionId function)
{
    return cell_text(function != NO_ID ? code_function(table->query->code, function)->name : NULL);
}

static Cell through(const Table *table, ItemId item)
{
    return name_or_nothing(table, owner_of(table, item)->through);
}

static Cell caller(const Table *table, ItemId item)
{
    const Site *site = &owner_of(table, item)->caller;
    return (Cell){site->file, site->line};
}

static Cell live(const Table *table, ItemId item)
{
    return cell_number(held_by(table, item)->bytes);
}

static Cell error(const Table *table, ItemId item)
{
    double variance = held_by(table, item)->variance;
    return cell_number_if(variance > 0, round(heap_error_of_variance(variance)));
}

static Cell share(const Table *table, ItemId item)
{
    double all_bytes = ((const Source *)table->source)->all_bytes;
    return cell_number(all_bytes > 0 ? held_by(table, item)->bytes / all_bytes : 0);
}

static Cell untouched(const Table *table, ItemId item)
{
    return cell_number_if(held_by(table, item)->untouched > 0, held_by(table, item)->untouched);
}

static Cell blocks(const Table *table, ItemId item)
{
    return cell_number(held_by(table, item)->blocks);
}

static Cell leaked(const Table *table, ItemId item)
{
    return cell_number(totals_of(table, item)->leaked.bytes);
}

static Cell allocated(const Table *table, ItemId item)
{
    return cell_number(totals_of(table, item)->allocated.bytes);
}

static Cell allocations(const Table *table, ItemId item)
{
    return cell_number(totals_of(table, item)->allocated.blocks);
}

#define COLUMNS(title_of_live)                                                                     \
    {"routine", N_("Owner"), CELL_TEXT, COLUMN_NAMES_ROW, cell_of_function_name},                  \
        {"line", N_("Line"), CELL_SOURCE, 0, line}, {"live", title_of_live, CELL_BYTES, 0, live},  \
        {"error", N_("±"), CELL_BYTES, COLUMN_HIDES_IF_EMPTY, error},                              \
        {"share", N_("Share"), CELL_SHARE, COLUMN_HAS_BAR, share},                                 \
        {"untouched", N_("Untouched"), CELL_BYTES, COLUMN_HIDES_IF_EMPTY, untouched},              \
        {"blocks", N_("Blocks"), CELL_COUNT, COLUMN_IS_MINOR, blocks},                             \
        {"leaked", N_("At the end"), CELL_BYTES, 0, leaked},                                       \
        {"allocated", N_("Allocated"), CELL_BYTES, COLUMN_IS_MINOR, allocated},                    \
        {"allocations", N_("Allocations"), CELL_COUNT, COLUMN_IS_MINOR, allocations},              \
        {"through", N_("Through"), CELL_TEXT, COLUMN_HIDES_IF_EMPTY, through},                     \
        {"caller", N_("Called from"), CELL_SOURCE, COLUMN_HIDES_IF_EMPTY, caller},

static const Column peak_columns[] = {COLUMNS(N_("At the peak")){0}};
static const Column moment_columns[] = {COLUMNS(N_("At the mark")){0}};

static void source_free(gpointer source)
{
    g_free(((Source *)source)->held);
    g_free(source);
}

static int compare_owners(gconstpointer first, gconstpointer second, gpointer data)
{
    const Source *source = data;
    const OwnerTotals *totals = query_heap_totals(source->query)->by_owner;
    ItemId a = *(const ItemId *)first;
    ItemId b = *(const ItemId *)second;

    int order = ORDER_DESCENDING(source->held[a].bytes, source->held[b].bytes);
    return order != 0 ? order
                      : ORDER_DESCENDING(totals[a].allocated.bytes, totals[b].allocated.bytes);
}

Table *owners_table_new(const Query *query, double time)
{
    static const TableKind peak_kind = {"owners", peak_columns, function_of, colour_of,
                                        .free_source = source_free};
    static const TableKind moment_kind = {"owners", moment_columns, function_of, colour_of,
                                          .free_source = source_free};

    const Owners *owners = query_owners(query);
    const OwnerTotals *totals = query_heap_totals(query)->by_owner;
    GArray *items = g_array_new(FALSE, FALSE, sizeof(ItemId));
    Source *source = g_new0(Source, 1);
    source->query = query;
    source->held =
        isnan(time) ? g_new0(Holding, owners->owners->len) : owners_hold_at(owners, time);

    for (ItemId owner = 0; owner < owners->owners->len; owner++) {
        if (isnan(time))
            source->held[owner] = totals[owner].peak;
        source->all_bytes += source->held[owner].bytes;

        gboolean has_history = totals[owner].allocated.bytes > 0 || totals[owner].leaked.bytes > 0;
        if (source->held[owner].bytes > 0 || (isnan(time) && has_history))
            g_array_append_val(items, owner);
    }
    g_array_sort_with_data(items, compare_owners, source);
    return table_new(isnan(time) ? &peak_kind : &moment_kind, query, source, items);
}
