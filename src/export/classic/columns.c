#include "export/classic/columns.h"

#include "model/order.h"
#include "query/cost_walk.h"

/* Gathers one metric's columns. */
typedef struct {
    const Query *query; /* Of that metric. */
    Columns *columns;
    const guint32 *line_of_frame;

    /* By line. */
    Cost *own;
    Cost *least;
    Cost *most;
    Cost *sum;
    guint *process_counts;
    gboolean *is_listed;

    GArray *own_lines; /* Where `own` has been added to. */
} Tally;

static guint32 *number_lines(const Code *code, GArray *lines)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(site_hash, site_equal_keys);
    guint32 *line_of_frame = g_new(guint32, code->frames->len + 1);

    for (FrameId id = 0; id < code->frames->len; id++) {
        const Site *site = code_site(code, id, 0);
        if (!g_hash_table_contains(numbers, site)) {
            g_hash_table_insert(numbers, (gpointer)site, GUINT_TO_POINTER(lines->len));
            g_array_append_vals(lines, site, 1);
        }
        line_of_frame[id] = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, site));
    }
    return line_of_frame;
}

/* FALSE if the process has not recorded the metric. */
static gboolean describe_process(const Process *process, const Metric *metric, CostColumn *column)
{
    gboolean has_metric = FALSE;
    *column = (CostColumn){metric, COLUMN_OF_PROCESS, process};

    for (SeriesWalk walk = {process, metric}; series_walk_next(&walk);) {
        has_metric = TRUE;
        column->out_of_range += walk.series->out_of_range;
        column->overflows += walk.series->overflows;
    }
    return has_metric;
}

static void add_to_own(StackId recorded, Cost cost, gpointer data)
{
    Tally *tally = data;
    StackId stack = tally->query->shown_stacks[recorded];
    if (stack == NO_ID)
        return;

    guint32 line = tally->line_of_frame[code_stack(tally->query->code, stack)->frame];
    if (!tally->is_listed[line])
        g_array_append_val(tally->own_lines, line);
    tally->is_listed[line] = TRUE;
    cost_add(&tally->own[line], cost);
}

static void tally_process(Tally *tally, CostColumn *column, gboolean is_shown, gboolean is_peer)
{
    cost_walk(tally->query, column->process, add_to_own, tally);
    if (is_shown)
        column->by_line = g_new0(Cost, tally->columns->lines->len + 1);

    for (guint i = 0; i < tally->own_lines->len; i++) {
        guint32 line = g_array_index(tally->own_lines, guint32, i);
        Cost cost = cost_not_negative(tally->own[line]);
        if (is_shown)
            column->by_line[line] = cost;
        tally->own[line] = (Cost){0};
        tally->is_listed[line] = FALSE;
        cost_add(&column->total, cost);
        cost_add(&tally->sum[line], cost);

        if (is_peer &&
            (tally->process_counts[line]++ == 0 || cost.weight < tally->least[line].weight))
            tally->least[line] = cost;
        if (is_peer && cost.weight > tally->most[line].weight)
            tally->most[line] = cost;
    }
    g_array_set_size(tally->own_lines, 0);
}

static void add_aggregate(const Tally *tally, ColumnRole role, const Cost *by_line,
                          gboolean is_shown)
{
    guint count = tally->columns->lines->len;
    CostColumn column = {tally->query->metric, role};

    for (guint line = 0; line < count; line++)
        cost_add(&column.total, by_line[line]);
    if (is_shown)
        column.by_line = g_memdup2(by_line, (count + 1) * sizeof(Cost));
    g_array_append_val(tally->columns->all, column);
}

static GArray *list_processes(const Query *query, const Metric *metric, gboolean *has_ranks)
{
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(CostColumn));

    for (guint i = 0; i < query->processes->len; i++) {
        CostColumn column;
        if (describe_process(query_process(query, i), metric, &column)) {
            g_array_append_val(columns, column);
            *has_ranks |= column.process->rank != NO_RANK;
        }
    }
    return columns;
}

/* Where there are ranks, a launcher would make every least zero, so it counts only in the sum. */
static void tally_metric(Tally *tally, guint aggregate_from)
{
    gboolean has_ranks = FALSE;
    g_autoptr(GArray) processes = list_processes(tally->query, tally->query->metric, &has_ranks);
    gboolean is_aggregated = processes->len > 1 && processes->len >= aggregate_from;
    guint peer_count = 0;

    for (guint i = 0; i < processes->len; i++) {
        CostColumn *column = &g_array_index(processes, CostColumn, i);
        gboolean is_peer = !has_ranks || column->process->rank != NO_RANK;
        tally_process(tally, column, !is_aggregated, is_peer);
        g_array_append_vals(tally->columns->all, column, 1);
        peer_count += is_peer;
    }
    if (processes->len <= 1)
        return;

    for (guint line = 0; line < tally->columns->lines->len; line++) {
        if (tally->process_counts[line] < peer_count)
            tally->least[line] = (Cost){0};
    }
    add_aggregate(tally, COLUMN_OF_LEAST, tally->least, is_aggregated);
    add_aggregate(tally, COLUMN_OF_MOST, tally->most, is_aggregated);
    add_aggregate(tally, COLUMN_OF_SUM, tally->sum, is_aggregated);
}

static void add_metric(Columns *columns, const Query *query, const guint32 *line_of_frame,
                       const Metric *metric, guint aggregate_from)
{
    guint size = columns->lines->len + 1;
    g_autoptr(Query) of_metric = query_new_like(query, metric, query->filter);
    g_autofree Cost *own = g_new0(Cost, size);
    g_autofree Cost *least = g_new0(Cost, size);
    g_autofree Cost *most = g_new0(Cost, size);
    g_autofree Cost *sum = g_new0(Cost, size);
    g_autofree guint *process_counts = g_new0(guint, size);
    g_autofree gboolean *is_listed = g_new0(gboolean, size);
    g_autoptr(GArray) own_lines = g_array_new(FALSE, FALSE, sizeof(guint32));

    tally_metric(&(Tally){of_metric, columns, line_of_frame, own, least, most, sum, process_counts,
                          is_listed, own_lines},
                 aggregate_from);
}

static void clear_column(gpointer column)
{
    g_free(((CostColumn *)column)->by_line);
}

Columns *columns_new(const Query *query, guint aggregate_from)
{
    Columns *columns = g_new(Columns, 1);
    columns->lines = g_array_new(FALSE, FALSE, sizeof(Site));
    columns->all = g_array_new(FALSE, FALSE, sizeof(CostColumn));
    columns->shown = g_ptr_array_new();
    g_array_set_clear_func(columns->all, clear_column);

    g_autofree guint32 *line_of_frame = number_lines(query->code, columns->lines);
    for (guint i = 0; i < query->profile->metrics->len; i++) {
        const Metric *metric = profile_metric(query->profile, i);
        gboolean is_wanted = query->filter->metric != NULL ? metric == query->metric
                                                           : metric_is_of_processor(metric);
        if (is_wanted && metric_has_lines(metric))
            add_metric(columns, query, line_of_frame, metric, aggregate_from);
    }

    for (guint i = 0; i < columns->all->len; i++) {
        CostColumn *column = &g_array_index(columns->all, CostColumn, i);
        if (column->by_line != NULL)
            g_ptr_array_add(columns->shown, column);
    }
    return columns;
}

void columns_free(Columns *columns)
{
    g_array_unref(columns->lines);
    g_array_unref(columns->all);
    g_ptr_array_unref(columns->shown);
    g_free(columns);
}

static Site key_of(const Site *site, Grouping grouping)
{
    if (grouping == GROUP_BY_FUNCTION)
        return (Site){.function = site->function};
    return (Site){.file = site->file,
                  .line = grouping == GROUP_BY_LINE && site->file != NULL ? site->line : 0};
}

static gboolean has_cost(const Columns *columns, guint line)
{
    for (guint i = 0; i < columns->shown->len; i++) {
        if (!cost_is_nothing(columns_shown(columns, i)->by_line[line]))
            return TRUE;
    }
    return FALSE;
}

typedef struct {
    const Code *code;
    guint column_count;
    Grouping grouping;
} Sorting;

static int compare_rows(gconstpointer first, gconstpointer second, gpointer data)
{
    const ColumnRow *a = first;
    const ColumnRow *b = second;
    const Sorting *sorting = data;

    for (guint i = sorting->column_count; i-- > 0;) {
        if (a->costs[i].weight != b->costs[i].weight)
            return ORDER_DESCENDING(a->costs[i].weight, b->costs[i].weight);
    }
    if (sorting->grouping == GROUP_BY_FUNCTION)
        return code_compare_functions(sorting->code, a->site.function, b->site.function);
    return a->site.file != b->site.file ? g_strcmp0(a->site.file, b->site.file)
                                        : ORDER_ASCENDING(a->site.line, b->site.line);
}

static void clear_row(gpointer row)
{
    g_free(((ColumnRow *)row)->costs);
}

GArray *columns_group(const Columns *columns, const Code *code, Grouping grouping)
{
    g_autoptr(GHashTable) indexes = g_hash_table_new_full(site_hash, site_equal_keys, g_free, NULL);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(ColumnRow));
    g_array_set_clear_func(rows, clear_row);

    for (guint line = 0; line < columns->lines->len; line++) {
        const Site *site = &g_array_index(columns->lines, Site, line);
        Site key = key_of(site, grouping);
        if (!has_cost(columns, line))
            continue;

        if (!g_hash_table_contains(indexes, &key)) {
            g_hash_table_insert(indexes, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(rows->len));
            g_array_append_vals(rows, &(ColumnRow){*site, g_new0(Cost, columns->shown->len)}, 1);
        }

        guint index = GPOINTER_TO_UINT(g_hash_table_lookup(indexes, &key));
        for (guint i = 0; i < columns->shown->len; i++)
            cost_add(&g_array_index(rows, ColumnRow, index).costs[i],
                     columns_shown(columns, i)->by_line[line]);
    }
    g_array_sort_with_data(rows, compare_rows, &(Sorting){code, columns->shown->len, grouping});
    return rows;
}
