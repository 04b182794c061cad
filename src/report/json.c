#include "report/json.h"

#include "analysis/comparison.h"
#include "analysis/files.h"
#include "analysis/findings.h"
#include "analysis/flow.h"
#include "analysis/regions.h"
#include "analysis/span.h"
#include "model/usage.h"
#include "report/json_text.h"
#include "report/trace/json.h"

#include <json-glib/json-glib.h>
#include <math.h>

enum {
    SCHEMA_VERSION = 1,
};

static JsonObject *add_row(JsonArray *rows)
{
    JsonObject *row = json_object_new();
    json_array_add_object_element(rows, row);
    return row;
}

static void set_text(JsonObject *row, const char *key, const char *text)
{
    if (text != NULL)
        json_object_set_string_member(row, key, text);
    else
        json_object_set_null_member(row, key);
}

static void set_unless_negative(JsonObject *row, const char *key, int number)
{
    if (number >= 0)
        json_object_set_int_member(row, key, number);
    else
        json_object_set_null_member(row, key);
}

/* NAN, which stands for what was not recorded, becomes null, as it does in any other number. */
static void set_whole(JsonObject *row, const char *key, double number)
{
    if (isnan(number))
        json_object_set_null_member(row, key);
    else
        json_object_set_int_member(row, key, llround(fmin(number, 0x1p62)));
}

static void set_pid(JsonObject *row, const Process *process)
{
    set_whole(row, "pid", process->only_file == NULL ? (double)(gint32)process->key.pid : NAN);
}

static void list_events(JsonArray *rows, const Analysis *analysis)
{
    for (EventId id = 0; id < analysis->profile->events->len; id++) {
        const Event *event = profile_event(analysis->profile, id);
        g_autoptr(Costs) costs =
            id != analysis->event ? costs_new(analysis->profile, analysis->filter, id) : NULL;
        Cost total = costs != NULL ? costs->total : analysis->costs->total;

        JsonObject *row = add_row(rows);
        set_text(row, "name", event->name);
        set_text(row, "unit", event->unit == UNIT_SECONDS ? "seconds" : "events");
        json_object_set_int_member(row, "samples", (gint64)total.hits);
        json_object_set_double_member(row, "total", (double)total.weight / event->steps_per_unit);
    }
}

static void list_functions(JsonArray *rows, const Analysis *analysis)
{
    for (guint i = 0; i < analysis->flat->functions->len; i++) {
        FunctionId id = g_array_index(analysis->flat->functions, FunctionId, i);
        const Function *function = code_function(analysis->code, id);
        const FunctionCost *cost = &analysis->flat->by_function[id];

        JsonObject *row = add_row(rows);
        set_text(row, "name", function->name);
        set_text(row, "module", code_module(analysis->code, function->module)->name);
        set_text(row, "file", function->file != NULL ? function->file : "");
        json_object_set_double_member(row, "self", analysis_amount(analysis, cost->self));
        json_object_set_double_member(row, "total", analysis_amount(analysis, cost->total));
        json_object_set_int_member(row, "samples", (gint64)cost->self.hits);
    }
}

static void list_lines(JsonArray *rows, const Analysis *analysis)
{
    for (guint i = 0; i < analysis->flat->lines->len; i++) {
        const LineCost *line = &g_array_index(analysis->flat->lines, LineCost, i);

        JsonObject *row = add_row(rows);
        set_text(row, "file", line->site.file);
        json_object_set_int_member(row, "line", line->site.line);
        set_text(row, "function", code_function(analysis->code, line->site.function)->name);
        json_object_set_double_member(row, "self", analysis_amount(analysis, line->self));
    }
}

static void list_processes(JsonArray *rows, const Analysis *analysis)
{
    for (guint i = 0; i < analysis->processes->len; i++) {
        const Process *process = analysis_process(analysis, i);
        Usage usage = usage_of(process);

        JsonObject *row = add_row(rows);
        set_text(row, "host", process->key.host);
        set_pid(row, process);
        set_whole(row, "parent_pid", process->parent_pid != 0 ? (double)process->parent_pid : NAN);
        set_unless_negative(row, "rank", process->rank);
        set_text(row, "command", process->command);
        json_object_set_boolean_member(row, "complete", process->is_complete);
        set_unless_negative(row, "exit_status", process->exit_status);
        set_unless_negative(row, "signal", process->fatal_signal > 0 ? process->fatal_signal : -1);
        json_object_set_double_member(row, "elapsed_seconds", usage.elapsed_seconds);
        json_object_set_double_member(row, "user_seconds", usage.user_seconds);
        json_object_set_double_member(row, "system_seconds", usage.system_seconds);
        set_whole(row, "peak_rss_bytes", usage.peak_resident_bytes);
    }
}

static void list_flow(JsonArray *rows, const Analysis *analysis)
{
    const Flow *flow = analysis->flow;

    for (guint i = 0; flow != NULL && i < flow->flat->functions->len; i++) {
        FunctionId id = g_array_index(flow->flat->functions, FunctionId, i);
        const FunctionCost *cost = &flow->flat->by_function[id];

        JsonObject *row = add_row(rows);
        set_text(row, "name", code_function(analysis->code, id)->name);
        set_whole(row, "calls", flow_calls(flow, id));
        json_object_set_double_member(row, "self", flow_seconds(cost->self));
        json_object_set_double_member(row, "total", flow_seconds(cost->total));
        json_object_set_boolean_member(row, "estimated", flow->is_estimated[id]);
        json_object_set_double_member(row, "inline_factor", flow_inline_factor(flow, id));
    }
}

static void list_blocks(JsonArray *rows, const Analysis *analysis)
{
    for (guint i = 0; i < analysis->blocks->len; i++) {
        const BlockTally *block = &g_array_index(analysis->blocks, BlockTally, i);

        JsonObject *row = add_row(rows);
        set_text(row, "name", block->name);
        set_whole(row, "count", block->count);
        json_object_set_double_member(row, "seconds", block->seconds);
        json_object_set_double_member(row, "longest_seconds", block->longest_seconds);
        json_object_set_double_member(row, "cpu_seconds", block->cpu_seconds);
        set_whole(row, "growth_bytes", block->growth_bytes);
        set_whole(row, "largest_growth_bytes", block->largest_growth_bytes);
    }
}

static void list_files(JsonArray *rows, const Analysis *analysis)
{
    for (guint i = 0; i < analysis->files->uses->len; i++) {
        const FileUse *use = files_use(analysis->files, i);

        JsonObject *row = add_row(rows);
        set_text(row, "path", use->path);
        set_text(row, "mode", file_access_name(use->access));
        set_whole(row, "largest_size", file_use_is_stream(use) ? NAN : use->largest_size);
        set_whole(row, "bytes_read", use->reading.bytes);
        set_whole(row, "bytes_written", use->writing.bytes);
        set_whole(row, "read_calls", use->reading.calls);
        set_whole(row, "write_calls", use->writing.calls);
        json_object_set_double_member(row, "seconds", file_use_seconds(use));
    }
}

static JsonArray *add_region(JsonArray *rows, const char *name, const char *kind, double entries,
                             double seconds)
{
    JsonObject *row = add_row(rows);
    JsonArray *counts = json_array_new();
    set_text(row, "name", name);
    set_text(row, "kind", kind);
    set_whole(row, "entries", entries);
    json_object_set_double_member(row, "seconds", seconds);
    json_object_set_array_member(row, "counts", counts);
    return counts;
}

static void add_count(JsonArray *counts, const Process *process, const CountTally *count)
{
    JsonObject *row = add_row(counts);
    json_object_set_int_member(row, "pid", (gint32)process->key.pid);
    json_object_set_int_member(row, "tid", count->tid);
    set_text(row, "event", count->event);
    if (count->is_time)
        json_object_set_double_member(row, "value", count->value);
    else
        set_whole(row, "value", count->value);
}

static void list_span(JsonArray *rows, const Analysis *analysis)
{
    const Span *span = analysis->span;
    JsonArray *counts =
        span->trigger != NULL
            ? add_region(rows, span_name(span), "trigger", span->entries, span->seconds)
            : add_region(rows, span_name(span), "run", 1, analysis->to - analysis->from);

    for (guint i = 0; i < span->counts->len; i++) {
        const ThreadCount *count = &g_array_index(span->counts, ThreadCount, i);
        add_count(counts, profile_process(analysis->profile, count->process), &count->sum);
    }
}

static void list_regions(JsonArray *rows, const Analysis *analysis)
{
    if (analysis->span != NULL)
        list_span(rows, analysis);

    for (guint i = 0; i < analysis->regions->len; i++) {
        const Region *region = analysis_region(analysis, i);
        JsonArray *counts =
            add_region(rows, region->name, "openmp", region->entries, region->seconds);

        for (guint j = 0; j < region->members->len; j++) {
            const RegionMember *member = &g_array_index(region->members, RegionMember, j);
            const Process *process = profile_process(analysis->profile, member->process);
            add_count(counts, process,
                      &(CountTally){0, member->tid, "work", TRUE, member->work_seconds});
            add_count(counts, process,
                      &(CountTally){0, member->tid, "wait", TRUE, member->wait_seconds});
        }
    }
}

static void add_change(JsonArray *rows, const char *name, const Change *change)
{
    JsonObject *row = add_row(rows);
    set_text(row, "name", name);
    json_object_set_double_member(row, "before", change->before);
    json_object_set_double_member(row, "after", change->after);
    json_object_set_double_member(row, "noise", change->noise);
    set_text(row, "verdict", change_verdict(change));
}

static void list_changes(JsonArray *rows, const Analysis *analysis)
{
    const Comparison *comparison = analysis->comparison;
    if (comparison == NULL || comparison->obstacle != NULL)
        return;

    add_change(rows, NULL, &comparison->whole);
    for (guint i = 0; i < comparison->routines->len; i++)
        add_change(rows, comparison_routine(comparison, i)->name,
                   &comparison_routine(comparison, i)->self);
}

static void list_findings(JsonArray *rows, const Analysis *analysis)
{
    for (guint i = 0; i < analysis->findings->len; i++) {
        const Finding *finding = analysis_finding(analysis, i);

        JsonObject *row = add_row(rows);
        set_text(row, "kind", finding->kind);
        set_text(row, "text", finding->text);
        if (finding->seconds > 0)
            json_object_set_double_member(row, "seconds", finding->seconds);
        if (finding->function != NO_ID)
            set_text(row, "function", code_function(analysis->code, finding->function)->name);
        if (finding->process == NO_ID)
            continue;

        const Process *process = profile_process(analysis->profile, finding->process);
        set_pid(row, process);
        if (process->rank != NO_RANK)
            json_object_set_int_member(row, "rank", process->rank);
        if (strcmp(finding->kind, "leak") == 0)
            set_whole(row, "bytes_per_second", analysis->growth_rates[finding->process]);
    }
}

static void list_warnings(JsonArray *rows, const Analysis *analysis)
{
    for (guint i = 0; i < analysis->profile->warnings->len; i++) {
        JsonObject *row = add_row(rows);
        set_text(row, "kind", profile_warning(analysis->profile, i)->kind);
        set_text(row, "text", profile_warning(analysis->profile, i)->text);
    }
}

void json_render(const Analysis *analysis, GString *output)
{
    /* The schema promises every list, also those that no collector fills. */
    static const struct {
        const char *key;
        void (*fill)(JsonArray *rows, const Analysis *analysis);
    } lists[] = {
        {"events", list_events},
        {"functions", list_functions},
        {"lines", list_lines},
        {"processes", list_processes},
        {"flow", list_flow},
        {"blocks", list_blocks},
        {"files", list_files},
        {"messages", trace_json_list_messages},
        {"lanes", trace_json_list_lanes},
        {"trace", trace_json_list_totals},
        {"regions", list_regions},
        {"changes", list_changes},
        {"findings", list_findings},
        {"warnings", list_warnings},
    };

    JsonObject *report = json_object_new();
    json_object_set_int_member(report, "schema", SCHEMA_VERSION);
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        JsonArray *rows = json_array_new();
        if (lists[i].fill != NULL)
            lists[i].fill(rows, analysis);
        json_object_set_array_member(report, lists[i].key, rows);
    }

    g_autoptr(JsonNode) root = json_node_new(JSON_NODE_OBJECT);
    json_node_take_object(root, report);
    g_autofree char *text = json_text(root);
    g_string_append_printf(output, "%s\n", text);
}
