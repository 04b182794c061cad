#include "features/ranks/ranks.h"

#include "model/order.h"

#include <glib/gi18n.h>
#include <math.h>

#define SMALLEST_ROW_SHARE 0.002

static const guint most_rows[ACTIVITY_COUNT] = {
    [ACTIVITY_WORKING] = 14,
    [ACTIVITY_IN_MPI] = 6,
    [ACTIVITY_WAITING] = 3,
};

typedef struct {
    FunctionId function;
    guint64 weight;
} Candidate;

/* By stack: the outermost MPI call, or else the innermost routine. */
static FunctionId *find_charged_functions(const Query *query, const Activity *activities)
{
    const Code *code = query->code;
    FunctionId *functions = g_new0(FunctionId, code->stacks->len + 1);

    for (StackId id = 0; id < code->stacks->len; id++) {
        const Stack *stack = code_stack(code, id);
        if (activities[id] != ACTIVITY_IN_MPI)
            functions[id] = code_site(code, stack->frame, 0)->function;
        else if (stack->parent != NO_ID && activities[stack->parent] == ACTIVITY_IN_MPI)
            functions[id] = functions[stack->parent];
        else
            functions[id] = code_outermost_site(code, stack->frame)->function;
    }
    return functions;
}

static int compare_candidates(gconstpointer first, gconstpointer second, gpointer code)
{
    const Candidate *a = first;
    const Candidate *b = second;
    return a->weight != b->weight ? ORDER_DESCENDING(a->weight, b->weight)
                                  : code_compare_functions(code, a->function, b->function);
}

static GArray *list_candidates(const Query *query, Activity activity, const Activity *activities,
                               const FunctionId *charged)
{
    const Code *code = query->code;
    g_autofree guint64 *weights = g_new0(guint64, code->functions->len + 1);
    for (StackId id = 0; id < code->stacks->len; id++) {
        if (activities[id] == activity)
            weights[charged[id]] += query_costs(query)->by_stack[id].weight;
    }

    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (FunctionId id = 0; id < code->functions->len; id++) {
        if (weights[id] > 0)
            g_array_append_vals(candidates, &(Candidate){id, weights[id]}, 1);
    }
    g_array_sort_with_data(candidates, compare_candidates, (gpointer)code);
    return candidates;
}

static void add_rows(Ranks *ranks, const Query *query, Activity activity,
                     const Activity *activities, const FunctionId *charged, guint32 *row_of_stack)
{
    g_autoptr(GArray) candidates = list_candidates(query, activity, activities, charged);
    g_autoptr(IdMap) rows = id_map_new();
    guint count = 0;

    for (; count < MIN(candidates->len, most_rows[activity]); count++) {
        Candidate candidate = g_array_index(candidates, Candidate, count);
        if (query_share(query, (Cost){candidate.weight}) < SMALLEST_ROW_SHARE)
            break;
        id_map_set(rows, candidate.function, ranks->rows->len);
        g_array_append_vals(ranks->rows, &(RankRow){activity, candidate.function}, 1);
    }

    guint32 rest = count < candidates->len ? ranks->rows->len : NO_ID;
    if (rest != NO_ID)
        g_array_append_vals(ranks->rows, &(RankRow){activity, NO_ID}, 1);

    for (StackId id = 0; id < query->code->stacks->len; id++) {
        guint32 row = id_map_get(rows, charged[id]);
        if (activities[id] == activity)
            row_of_stack[id] = row != NO_ID ? row : rest;
    }
}

static guint32 look_up_row(const Query *query, StackId stack, gconstpointer row_of_stack)
{
    return ((const guint32 *)row_of_stack)[stack];
}

typedef struct {
    Ranks *ranks;
    const Query *query;
} Filling;

static void add_rank(const RankCosts *costs, gpointer data)
{
    const Query *query = ((Filling *)data)->query;
    Ranks *ranks = ((Filling *)data)->ranks;
    Rank rank = {costs->group.rank, query_process_index(query, costs->group.first)};
    double *amounts = ranks->amounts + (gsize)ranks->ranks->len * ranks->rows->len;

    for (guint row = 0; row < ranks->rows->len; row++) {
        amounts[row] = query_amount(query, (Cost){costs->weights[row]});
        rank.amounts[ranks_row(ranks, row)->activity] += amounts[row];
    }

    g_array_append_val(ranks->ranks, rank);
}

static void find_spread(const Ranks *ranks, guint index)
{
    RankRow *row = &g_array_index(ranks->rows, RankRow, index);
    row->spread = (Spread){0, INFINITY, -INFINITY};

    for (guint i = 0; i < ranks->ranks->len; i++) {
        double amount = ranks_amount(ranks, i, index);
        if (amount > row->spread.most)
            row->rank_of_most = ranks_rank(ranks, i)->number;
        row->spread.mean += amount / ranks->ranks->len;
        row->spread.least = fmin(row->spread.least, amount);
        row->spread.most = fmax(row->spread.most, amount);
    }
}

gboolean query_has_ranks(const Query *query)
{
    return rank_group_count(query) >= 2 && query_total(query).weight > 0;
}

static Ranks *ranks_new(const Query *query)
{
    if (!query_has_ranks(query))
        return NULL;

    g_autoptr(Query) whole_stacks =
        filter_hides_routines(query->filter) ? query_new_without_patterns(query) : NULL;
    if (whole_stacks != NULL)
        query = whole_stacks;

    Ranks *ranks = g_new(Ranks, 1);
    ranks->ranks = g_array_new(FALSE, FALSE, sizeof(Rank));
    ranks->rows = g_array_new(FALSE, FALSE, sizeof(RankRow));

    g_autofree Activity *activities = activities_by_stack(query->code);
    g_autofree FunctionId *charged = find_charged_functions(query, activities);
    g_autofree guint32 *row_of_stack = g_new(guint32, query->code->stacks->len + 1);
    for (Activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        add_rows(ranks, query, activity, activities, charged, row_of_stack);

    ranks->amounts = g_new(double, (gsize)rank_group_count(query) * ranks->rows->len);
    ItemMap map = {ranks->rows->len, look_up_row, row_of_stack};
    rank_costs_visit(query, &map, add_rank, &(Filling){ranks, query});
    for (guint row = 0; row < ranks->rows->len; row++)
        find_spread(ranks, row);
    return ranks;
}

static void ranks_free(Ranks *ranks)
{
    g_array_unref(ranks->ranks);
    g_array_unref(ranks->rows);
    g_free(ranks->amounts);
    g_free(ranks);
}

QUERY_DEFINE_CACHED(const Ranks *, query_ranks, ranks_new, ranks_free)

const char *ranks_row_name(const Query *query, guint row)
{
    const RankRow *entry = ranks_row(query_ranks(query), row);
    if (entry->function != NO_ID)
        return code_function(query->code, entry->function)->name;
    return entry->activity == ACTIVITY_IN_MPI ? _("other MPI calls") : _("other routines");
}
