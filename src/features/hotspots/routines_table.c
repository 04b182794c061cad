#include "features/hotspots/hotspots.h"

#include "present/tables/cells.h"
#include "present/tables/spread_columns.h"

#include <math.h>

enum {
    MOST_OTHER_METRICS = 3,
};

/* Another metric of the run, set beside the selected one. */
typedef struct {
    double *selves; /* By function. */
    char *ratio_key;
    char *ratio_title;
    Column amount;
    Column ratio;
} OtherMetric;

typedef struct {
    guint other_count;
    OtherMetric others[MOST_OTHER_METRICS];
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
    return &query_flat(table->query)->by_function[item];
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
    return cell_number_if(!metric_counts_calls(table->query->metric),
                          (double)cost_of(table, item)->self.hits);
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
    {"running_share", N_("Running %"), CELL_SHARE, COLUMN_IS_MINOR, running_share},
    {"total", N_("Total"), CELL_AMOUNT, 0, total},
    {"total_share", N_("Total %"), CELL_SHARE, 0, total_share},
    {"module", N_("Module"), CELL_TEXT, COLUMN_IS_MINOR, cell_of_module_name},
    {"hits", N_("Hits"), CELL_COUNT, COLUMN_HIDES_IF_EMPTY | COLUMN_IS_MINOR, hits},
    {"calls", N_("Calls"), CELL_COUNT, COLUMN_HIDES_IF_EMPTY, calls},
    {0},
};

static Cell file(const Table *table, ItemId item)
{
    const char *path = code_function(table->query->code, item)->file;
    return cell_text(path != NULL ? path : "");
}

static Cell hits_or_calls(const Table *table, ItemId item)
{
    return cell_number((double)cost_of(table, item)->self.hits);
}

static const Column fields[] = {
    {"name", NULL, CELL_TEXT, 0, cell_of_function_name},
    {"module", NULL, CELL_TEXT, 0, cell_of_module_name},
    {"file", NULL, CELL_TEXT, 0, file},
    {"self", NULL, CELL_AMOUNT, 0, self},
    {"total", NULL, CELL_AMOUNT, 0, total},
    {"samples", NULL, CELL_COUNT, 0, hits_or_calls},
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

static double *sum_selves(const Query *query, const Metric *metric)
{
    g_autoptr(Query) other = query_new_like(query, metric, query->filter);
    const Code *code = other->code;
    const Cost *by_frame = query_costs(other)->by_frame;
    g_autofree guint64 *weights = g_new0(guint64, code->functions->len + 1);
    for (FrameId id = 0; id < code->frames->len; id++)
        weights[code_site(code, id, 0)->function] += by_frame[id].weight;

    double *selves = g_new0(double, code->functions->len + 1);
    for (FunctionId id = 0; id < code->functions->len; id++)
        selves[id] = query_amount(other, (Cost){weights[id]});
    return selves;
}

static void add_other_metric(Source *source, const Query *query, const Metric *metric)
{
    static Cell (*const amounts[MOST_OTHER_METRICS])(const Table *, ItemId) = {amount_0, amount_1,
                                                                               amount_2};
    static Cell (*const ratios[MOST_OTHER_METRICS])(const Table *, ItemId) = {ratio_0, ratio_1,
                                                                              ratio_2};

    const Metric *selected = query->metric;
    guint index = source->other_count++;
    OtherMetric *other = &source->others[index];

    other->selves = sum_selves(query, metric);
    other->ratio_key = g_strdup_printf("%s/%s", metric->name, selected->name);
    other->ratio_title = selected->unit == UNIT_SECONDS
                             ? g_strdup(_("per second"))
                             : g_strdup_printf(_("per %s"), selected->name);
    other->amount =
        (Column){metric->name, metric_title(metric),
                 metric->unit == UNIT_SECONDS ? CELL_SECONDS : CELL_COUNT, 0, amounts[index]};
    other->ratio = (Column){other->ratio_key, other->ratio_title, CELL_FACTOR, 0, ratios[index]};
}

/* A routine that only another metric has seen needs a row too. */
static GArray *list_functions(const Query *query, const Source *source)
{
    GArray *functions = g_array_copy(query_flat(query)->functions);

    for (FunctionId id = 0; id < query->code->functions->len && source->other_count > 0; id++) {
        double elsewhere = 0;
        for (guint i = 0; i < source->other_count; i++)
            elsewhere += source->others[i].selves[id];
        if (elsewhere > 0 && query_flat(query)->by_function[id].position == NO_ID)
            g_array_append_val(functions, id);
    }
    return functions;
}

static const TableKind kind = {"routines", columns, function_of, .free_source = source_free,
                               .fields = fields};

Table *routines_list_new(const Query *query)
{
    return table_new(&kind, query, g_new0(Source, 1), g_array_copy(query_flat(query)->functions));
}

Table *routines_table_new(const Query *query)
{
    const Profile *profile = query->profile;

    Source *source = g_new0(Source, 1);
    for (guint i = 0; i < profile->metrics->len && source->other_count < MOST_OTHER_METRICS; i++) {
        const Metric *metric = profile_metric(profile, i);
        if (metric != query->metric && metric_is_of_processor(metric) &&
            metric_is_of_processor(query->metric))
            add_other_metric(source, query, metric);
    }

    ItemMap map = {query->code->functions->len, spread_function_of_stack};
    Table *table = table_new_over_ranks(&kind, query, source, list_functions(query, source),
                                        rank_costs_spread(query, &map));
    for (guint i = 0; i < source->other_count; i++) {
        g_ptr_array_add(table->columns, &source->others[i].amount);
        g_ptr_array_add(table->columns, &source->others[i].ratio);
    }
    return table;
}
