/* The overview, the checks of quality, and the lists that are of the whole run. */

#include "features/feature.h"
#include "features/registry.h"
#include "features/summary/quality_checks.h"
#include "present/tables/cells.h"

extern const View overview_view;

static const Metric *metric_of(const Table *table, ItemId item)
{
    return profile_metric(table->query->profile, item);
}

static Cell metric_name(const Table *table, ItemId item)
{
    return cell_text(metric_of(table, item)->name);
}

static Cell unit(const Table *table, ItemId item)
{
    Unit own = metric_of(table, item)->unit;
    return cell_text(own == UNIT_SECONDS ? "seconds" : own == UNIT_BYTES ? "bytes" : "events");
}

static Cell samples(const Table *table, ItemId item)
{
    return cell_number((double)((const Cost *)table->source)[item].hits);
}

static Cell total(const Table *table, ItemId item)
{
    return cell_number((double)((const Cost *)table->source)[item].weight /
                       metric_of(table, item)->steps_per_unit);
}

static const Column metric_fields[] = {
    {"name", NULL, CELL_TEXT, 0, metric_name},
    {"unit", NULL, CELL_WORD, 0, unit},
    {"samples", NULL, CELL_COUNT, 0, samples},
    {"total", NULL, CELL_FACTOR, 0, total},
    {0},
};

static Table *list_metrics(const Query *query)
{
    static const TableKind kind = {"events", .fields = metric_fields, .free_source = g_free};
    guint count = query->profile->metrics->len;
    Cost *totals = g_new(Cost, count);

    for (guint i = 0; i < count; i++)
        totals[i] = query_sum_metric(query, profile_metric(query->profile, i));
    return table_new(&kind, query, totals, table_items_up_to(count));
}

static const Finding *finding_of(const Table *table, ItemId item)
{
    return finding_at(query_findings(table->query), item);
}

static const Process *process_of(const Table *table, ItemId item)
{
    guint32 index = finding_of(table, item)->process;
    return index != NO_ID ? profile_process(table->query->profile, index) : NULL;
}

static Cell finding_kind(const Table *table, ItemId item)
{
    return cell_text(finding_of(table, item)->kind);
}

static Cell finding_text(const Table *table, ItemId item)
{
    return cell_text(finding_of(table, item)->text);
}

static Cell advice(const Table *table, ItemId item)
{
    return cell_text(finding_of(table, item)->advice);
}

static Cell seconds(const Table *table, ItemId item)
{
    return cell_number_if(finding_of(table, item)->seconds > 0, finding_of(table, item)->seconds);
}

static Cell function(const Table *table, ItemId item)
{
    FunctionId id = finding_of(table, item)->function;
    return cell_text(id != NO_ID ? code_function(table->query->code, id)->name : NULL);
}

static Cell pid(const Table *table, ItemId item)
{
    return process_of(table, item) != NULL ? cell_of_pid(process_of(table, item))
                                           : cell_number(NAN);
}

static Cell rank(const Table *table, ItemId item)
{
    return process_of(table, item) != NULL ? cell_of_rank(process_of(table, item))
                                           : cell_number(NAN);
}

static Cell growth(const Table *table, ItemId item)
{
    double rate = finding_of(table, item)->bytes_per_second;
    return cell_number_if(rate > 0, round(rate));
}

static const Column finding_fields[] = {
    {"kind", NULL, CELL_WORD, 0, finding_kind},
    {"text", NULL, CELL_TEXT, 0, finding_text},
    {"advice", NULL, CELL_TEXT, COLUMN_HIDES_IF_EMPTY, advice},
    {"seconds", NULL, CELL_SECONDS, COLUMN_HIDES_IF_EMPTY, seconds},
    {"function", NULL, CELL_TEXT, COLUMN_HIDES_IF_EMPTY, function},
    {"pid", NULL, CELL_IDENTIFIER, COLUMN_HIDES_IF_EMPTY, pid},
    {"rank", NULL, CELL_IDENTIFIER, COLUMN_HIDES_IF_EMPTY, rank},
    {"bytes_per_second", NULL, CELL_BYTES_PER_SECOND, COLUMN_HIDES_IF_EMPTY, growth},
    {0},
};

static Table *list_findings(const Query *query)
{
    static const TableKind kind = {"findings", .fields = finding_fields};
    return table_new(&kind, query, NULL, table_items_up_to(query_findings(query)->len));
}

static Cell warning_kind(const Table *table, ItemId item)
{
    return cell_text(profile_warning(table->query->profile, item)->kind);
}

static Cell warning_text(const Table *table, ItemId item)
{
    return cell_text(profile_warning(table->query->profile, item)->text);
}

static const Column warning_fields[] = {
    {"kind", NULL, CELL_WORD, 0, warning_kind},
    {"text", NULL, CELL_TEXT, 0, warning_text},
    {0},
};

static Table *list_warnings(const Query *query)
{
    static const TableKind kind = {"warnings", .fields = warning_fields};
    return table_new(&kind, query, NULL, table_items_up_to(query->profile->warnings->len));
}

const Feature summary_feature = {
    .views = (const View *const[]){&overview_view, NULL},
    .lists = (const ReportList[]){{"events", list_metrics},
                                  {"findings", list_findings},
                                  {"warnings", list_warnings},
                                  {0}},
    .check = quality_check,
};
