/* Asks questions of what "cprof --format json" prints. */
#pragma once

#include "support/harness.h"

#include <json-glib/json-glib.h>

typedef JsonObject Report;

Report *report_of(const char *cprof_arguments);

/* Runs the command under vmon, into the folder "run", and logs its work. */
Report *report_of_recording(const char *command);

guint report_count(Report *report, const char *list);
/* Without the metrics that every run has beside them. */
guint report_count_processor_events(Report *report);
JsonObject *report_row(Report *report, const char *list, guint index);

/* The first row whose `key` ends with `ending`, or NULL. */
JsonObject *report_find(Report *report, const char *list, const char *key, const char *ending);

/* 0 for a function that is not there. */
double report_self(Report *report, const char *function);
double report_total(Report *report, const char *function);
double report_module_self(Report *report, const char *module_prefix);

double report_sampled_seconds(Report *report);
double report_kernel_seconds(Report *report);

/* Without the writer thread's, which is not sampled and grows with the elapsed time. */
double report_program_seconds(Report *report);

void report_assert_no_warnings(Report *report);

static inline const char *row_text(JsonObject *row, const char *key)
{
    return json_object_get_string_member(row, key);
}

static inline double row_number(JsonObject *row, const char *key)
{
    return json_object_get_double_member(row, key);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, json_object_unref)
