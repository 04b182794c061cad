#include "support/json_report.h"

Report *report_of(const char *cprof_arguments)
{
    g_autofree char *text = shell_output("cprof --format json %s", cprof_arguments);
    g_autoptr(GError) error = NULL;
    g_autoptr(JsonNode) root = json_from_string(text, &error);
    g_assert_no_error(error);
    return json_node_dup_object(root);
}

Report *report_of_recording(const char *command)
{
    g_autofree char *recording = g_strconcat("vmon -o run ", command, NULL);
    g_autoptr(Outcome) outcome = shell_logging_work(recording);
    if (outcome->status != 0)
        g_error("%s\nended with %d:\n%s", recording, outcome->status, outcome->errors);
    return report_of("run");
}

guint report_count(Report *report, const char *list)
{
    return json_array_get_length(json_object_get_array_member(report, list));
}

guint report_count_processor_events(Report *report)
{
    guint count = 0;
    for (guint i = 0; i < report_count(report, "events"); i++) {
        const char *name = row_text(report_row(report, "events", i), "name");
        count += !g_regex_match_simple("^(wall|blocked|heap-.*)$", name, 0, 0);
    }
    return count;
}

JsonObject *report_row(Report *report, const char *list, guint index)
{
    g_assert_cmpuint(index, <, report_count(report, list));
    return json_array_get_object_element(json_object_get_array_member(report, list), index);
}

JsonObject *report_find(Report *report, const char *list, const char *key, const char *ending)
{
    for (guint i = 0; i < report_count(report, list); i++) {
        if (g_str_has_suffix(row_text(report_row(report, list, i), key), ending))
            return report_row(report, list, i);
    }
    return NULL;
}

static double sum_of_function(Report *report, const char *function, const char *key)
{
    double sum = 0;
    for (guint i = 0; i < report_count(report, "functions"); i++) {
        JsonObject *row = report_row(report, "functions", i);
        if (strcmp(row_text(row, "name"), function) == 0)
            sum += row_number(row, key);
    }
    return sum;
}

double report_self(Report *report, const char *function)
{
    return sum_of_function(report, function, "self");
}

double report_total(Report *report, const char *function)
{
    return sum_of_function(report, function, "total");
}

double report_module_self(Report *report, const char *module_prefix)
{
    double sum = 0;
    for (guint i = 0; i < report_count(report, "functions"); i++) {
        JsonObject *row = report_row(report, "functions", i);
        if (g_str_has_prefix(row_text(row, "module"), module_prefix))
            sum += row_number(row, "self");
    }
    return sum;
}

double report_sampled_seconds(Report *report)
{
    return row_number(report_row(report, "events", 0), "total");
}

double report_kernel_seconds(Report *report)
{
    double sum = 0;
    for (guint i = 0; i < report_count(report, "processes"); i++) {
        JsonObject *row = report_row(report, "processes", i);
        sum += row_number(row, "user_seconds") + row_number(row, "system_seconds");
    }
    return sum;
}

double report_program_seconds(Report *report)
{
    double seconds = report_kernel_seconds(report);
    for (guint i = 0; i < report_count(report, "processes"); i++)
        seconds -= row_number(report_row(report, "processes", i), "collector_seconds");
    return seconds;
}

void report_assert_no_warnings(Report *report)
{
    if (report_count(report, "warnings") > 0)
        g_error("unexpected warning: %s", row_text(report_row(report, "warnings", 0), "text"));
}
