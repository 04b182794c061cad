/* The rows of a view's own table, in what "cprof --view NAME --format json" prints. */
#pragma once

#include "support/json_report.h"

/* The first row of the first table whose `key` is `text`. The test fails if there is none. */
static inline JsonObject *view_row(Report *report, const char *key, const char *text)
{
    JsonObject *row = report_find(report_row(report, "tables", 0), "rows", key, text);
    if (row == NULL)
        g_error("no row has %s as its %s", text, key);
    return row;
}
