#include "features/compare/changes_table.h"

#include "features/compare/comparison.h"
#include "present/tables/cells.h"

#include <glib/gi18n.h>
#include <math.h>

/* By item: the routine's change, as the comparison has it. */
static const RoutineChange *routine_of(const Table *table, ItemId item)
{
    return &((const RoutineChange *)table->source)[item];
}

static FunctionId function_of(const Table *table, ItemId item)
{
    return routine_of(table, item)->function;
}

static ColourIndex colour_of(const Table *table, ItemId item)
{
    const Change *change = routine_change_deciding(routine_of(table, item));
    if (!change_is_real(change))
        return COLOUR_OTHER;
    return change_difference(change) > 0 ? COLOUR_SLOWER : COLOUR_FASTER;
}

static gboolean is_negligible(const Table *table, ItemId item)
{
    return routine_of(table, item)->is_negligible;
}

static Cell name(const Table *table, ItemId item)
{
    return cell_text(routine_of(table, item)->name);
}

static Cell before(const Table *table, ItemId item)
{
    return cell_number(routine_of(table, item)->self.before);
}

static Cell after(const Table *table, ItemId item)
{
    return cell_number(routine_of(table, item)->self.after);
}

static Cell change(const Table *table, ItemId item)
{
    return cell_number(change_difference(&routine_of(table, item)->self));
}

static Cell change_share(const Table *table, ItemId item)
{
    const Change *own = &routine_of(table, item)->self;
    return cell_number(own->before > 0 ? change_difference(own) / own->before : NAN);
}

static Cell noise(const Table *table, ItemId item)
{
    return cell_number(routine_of(table, item)->self.noise);
}

static const char *verdict_on(const Table *table, ItemId item)
{
    return change_verdict(routine_change_deciding(routine_of(table, item)),
                          query_unit(table->query));
}

static Cell verdict(const Table *table, ItemId item)
{
    return cell_text(_(verdict_on(table, item)));
}

static Cell total_before(const Table *table, ItemId item)
{
    return cell_number(routine_of(table, item)->total.before);
}

static Cell total_after(const Table *table, ItemId item)
{
    return cell_number(routine_of(table, item)->total.after);
}

static Cell total_change_share(const Table *table, ItemId item)
{
    const Change *total = &routine_of(table, item)->total;
    return cell_number_if(total->before > 0, change_difference(total) / total->before);
}

static Cell total_change(const Table *table, ItemId item)
{
    return cell_number(change_difference(&routine_of(table, item)->total));
}

static const Column columns[] = {
    {"routine", N_("Routine"), CELL_TEXT, COLUMN_NAMES_ROW, name},
    {"self_before", N_("Self before"), CELL_AMOUNT, 0, before},
    {"self_after", N_("Self after"), CELL_AMOUNT, 0, after},
    {"self_change", N_("Change"), CELL_AMOUNT, COLUMN_IS_SIGNED, change},
    {"self_change_share", N_("Change %"), CELL_SHARE, COLUMN_IS_SIGNED, change_share},
    {"noise", N_("Noise"), CELL_AMOUNT, 0, noise},
    {"verdict", N_("Verdict"), CELL_WORD, 0, verdict},
    {"total_change", N_("Total change"), CELL_AMOUNT, COLUMN_IS_SIGNED, total_change},
    {"total_change_share", N_("Total %"), CELL_SHARE, COLUMN_IS_SIGNED, total_change_share},
    {0},
};

static Cell untranslated_verdict(const Table *table, ItemId item)
{
    return cell_text(verdict_on(table, item));
}

static Cell self_verdict(const Table *table, ItemId item)
{
    return cell_text(change_verdict(&routine_of(table, item)->self, query_unit(table->query)));
}

static const Column fields[] = {
    {"name", NULL, CELL_TEXT, 0, name},
    {"before", NULL, CELL_AMOUNT, 0, before},
    {"after", NULL, CELL_AMOUNT, 0, after},
    {"noise", NULL, CELL_AMOUNT, 0, noise},
    {"verdict", NULL, CELL_WORD, 0, untranslated_verdict},
    {"self_verdict", NULL, CELL_WORD, 0, self_verdict},
    {"total_before", NULL, CELL_AMOUNT, 0, total_before},
    {"total_after", NULL, CELL_AMOUNT, 0, total_after},
    {0},
};

static Table *new_table(const Query *query, gboolean begins_with_whole)
{
    static const TableKind kind = {"changes",
                                   columns,
                                   function_of,
                                   colour_of,
                                   .free_source = g_free,
                                   .fields = fields,
                                   .is_negligible = is_negligible};
    const Comparison *comparison = query_comparison(query);
    guint function_count = query->code->functions->len;
    ItemId whole = function_count + comparison->routines->len;
    RoutineChange *routines = g_new0(RoutineChange, whole + 1);
    GArray *items = g_array_new(FALSE, FALSE, sizeof(ItemId));

    routines[whole] = (RoutineChange){.function = NO_ID, comparison->whole, comparison->whole};
    if (begins_with_whole)
        g_array_append_val(items, whole);

    for (guint i = 0; i < comparison->routines->len; i++) {
        FunctionId function = comparison_routine(comparison, i)->function;
        ItemId item = function != NO_ID ? function : function_count + i;
        routines[item] = *comparison_routine(comparison, i);
        g_array_append_val(items, item);
    }
    return table_new(&kind, query, routines, items);
}

Table *changes_table_new(const Query *query)
{
    return new_table(query, FALSE);
}

Table *changes_list_new(const Query *query)
{
    const Comparison *comparison = query_comparison(query);
    return comparison != NULL && comparison->obstacle == NULL ? new_table(query, TRUE) : NULL;
}
