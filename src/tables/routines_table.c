#include "tables/routines_table.h"

#include "tables/call_cells.h"
#include "tables/spread_columns.h"

#include <math.h>

enum {
    MOST_OTHER_EVENTS = 3,
};

/* Another event of the run, set beside the selected one. */
typedef struct {
    double *selves; /* By function. */
    char *ratio_key;
    char *ratio_title;
    Column amount;
    Column ratio;
} OtherEvent;

typedef struct {
    guint other_count;
    OtherEvent others[MOST_OTHER_EVENTS];
} Source;

static void source_free(gpointer data)
{
    Source *source = data;
    for (guint i = 0; i < source->other_count; i++) {
        g_free(source->others[i].selves);
        g_free(source->others[i].ratio_key);
        g_free(source->others[i].ratio_title);
    }
    g_free(source);
}

static const FunctionCost *cost_of(const Table *table, ItemId item)
{
    return &table->analysis->flat->by_function[item];
}

static FunctionId function_of(const Table *table, ItemId item)
{
    return item;
}

static Cell self(const Table *table, ItemId item)
{
    return cell_amount(table, cost_of(table, item)->self);
}

static Cell self_share(const Table *table, ItemId item)
{
    return cell_share(table, cost_of(table, item)->self);
}

static Cell running_share(const Table *table, ItemId item)
{
    return cell_share(table, (Cost){.weight = cost_of(table, item)->running_weight});
}

static Cell total(const Table *table, ItemId item)
{
    return cell_amount(table, cost_of(table, item)->total);
}

static Cell total_share(const Table *table, ItemId item)
{
    return cell_share(table, cost_of(table, item)->total);
}

static Cell hits(const Table *table, ItemId item)
{
    gboolean is_shown = !analysis_is_traced(table->analysis);
    return cell_number(is_shown ? (double)cost_of(table, item)->self.hits : NAN);
}

static Cell calls(const Table *table, ItemId item)
{
    return cell_calls(table, cost_of(table, item)->self);
}

static const Column columns[] = {
    {"routine", N_("Routine"), CELL_TEXT, COLUMN_NAMES_ROW, cell_of_function_name},
    {"self", N_("Self"), CELL_AMOUNT, 0, self},
    {"self_share", N_("Self %"), CELL_SHARE, COLUMN_HAS_BAR, self_share},
    SPREAD_COLUMNS(CELL_AMOUNT),
    {"running_share", N_("Running %"), CELL_SHARE, 0, running_share},
    {"total", N_("Total"), CELL_AMOUNT, 0, total},
    {"total_share", N_("Total %"), CELL_SHARE, 0, total_share},
    {"module", N_("Module"), CELL_TEXT, 0, cell_of_module_name},
    {"hits", N_("Hits"), CELL_COUNT, COLUMN_HIDES_IF_EMPTY, hits},
    {"calls", N_("Calls"), CELL_COUNT, COLUMN_HIDES_IF_EMPTY, calls},
    {0},
};

static Cell other_amount(const Table *table, guint other, ItemId item)
{
    return cell_number(((const Source *)table->source)->others[other].selves[item]);
}

static Cell other_ratio(const Table *table, guint other, ItemId item)
{
    double selected = self(table, item).number;
    return cell_number(selected > 0 ? other_amount(table, other, item).number / selected : NAN);
}

/* A cell is not told its column, so each needs a function of its own. */
#define DEFINE_CELLS(other)                                                                        \
    static Cell amount_##other(const Table *table, ItemId item)                                    \
    {                                                                                              \
        return other_amount(table, other, item);                                                   \
    }                                                                                              \
    static Cell ratio_##other(const Table *table, ItemId item)                                     \
    {                                                                                              \
        return other_ratio(table, other, item);                                                    \
    }

DEFINE_CELLS(0)
DEFINE_CELLS(1)
DEFINE_CELLS(2)

static double *sum_selves(const Analysis *analysis, EventId id)
{
    g_autoptr(Costs) costs = costs_new(analysis->profile, analysis->filter, id);
    g_autoptr(CallTree) tree = call_tree_new_top_down(analysis->code, costs);
    double *selves = g_new0(double, analysis->code->functions->len + 1);

    for (NodeId node = CALL_TREE_ROOT + 1; node < call_tree_node_count(tree); node++)
        selves[call_tree_node(tree, node)->function] +=
            (double)call_tree_node(tree, node)->self.weight /
            profile_event(analysis->profile, id)->steps_per_unit;
    return selves;
}

static void add_other_event(Source *source, const Analysis *analysis, EventId id)
{
    static Cell (*const amounts[MOST_OTHER_EVENTS])(const Table *, ItemId) = {amount_0, amount_1,
                                                                              amount_2};
    static Cell (*const ratios[MOST_OTHER_EVENTS])(const Table *, ItemId) = {ratio_0, ratio_1,
                                                                             ratio_2};

    const Event *event = profile_event(analysis->profile, id);
    const Event *selected = profile_event(analysis->profile, analysis->event);
    guint index = source->other_count++;
    OtherEvent *other = &source->others[index];

    other->selves = sum_selves(analysis, id);
    other->ratio_key = g_strdup_printf("%s/%s", event->name, selected->name);
    other->ratio_title = selected->unit == UNIT_SECONDS
                             ? g_strdup(_("per second"))
                             : g_strdup_printf(_("per %s"), selected->name);
    other->amount =
        (Column){event->name, event_title(event),
                 event->unit == UNIT_SECONDS ? CELL_SECONDS : CELL_COUNT, 0, amounts[index]};
    other->ratio = (Column){other->ratio_key, other->ratio_title, CELL_FACTOR, 0, ratios[index]};
}

/* A routine that only another event has seen needs a row too. */
static GArray *list_functions(const Analysis *analysis, const Source *source)
{
    GArray *functions = g_array_copy(analysis->flat->functions);

    for (FunctionId id = 0; id < analysis->code->functions->len && source->other_count > 0; id++) {
        double elsewhere = 0;
        for (guint i = 0; i < source->other_count; i++)
            elsewhere += source->others[i].selves[id];
        if (elsewhere > 0 && analysis->flat->by_function[id].position == NO_ID)
            g_array_append_val(functions, id);
    }
    return functions;
}

Table *routines_table_new(const Analysis *analysis)
{
    static const TableKind kind = {.name = "routines",
                                   .columns = columns,
                                   .function = function_of,
                                   .free_source = source_free};
    const Profile *profile = analysis->profile;

    Source *source = g_new0(Source, 1);
    for (EventId id = 0; id < profile->events->len && source->other_count < MOST_OTHER_EVENTS;
         id++) {
        if (id != analysis->event && !profile_event(profile, id)->is_traced &&
            !analysis_is_traced(analysis))
            add_other_event(source, analysis, id);
    }

    ItemMap map = {analysis->code->functions->len, spread_function_of_stack, analysis->top_down};
    Table *table = table_new_over_ranks(&kind, analysis, source, list_functions(analysis, source),
                                        rank_costs_spread(analysis, &map));
    for (guint i = 0; i < source->other_count; i++) {
        g_ptr_array_add(table->columns, &source->others[i].amount);
        g_ptr_array_add(table->columns, &source->others[i].ratio);
    }
    return table;
}
