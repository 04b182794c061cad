/* A message trace's parts of the JSON report. */
#pragma once

#include "analysis/analysis.h"

#include <json-glib/json-glib.h>

/* A row for each pair of processes, and one for each lane. */
void trace_json_list_messages(JsonArray *rows, const Analysis *analysis);
void trace_json_list_lanes(JsonArray *rows, const Analysis *analysis);

/* One row with the sums, or none without a trace. */
void trace_json_list_totals(JsonArray *rows, const Analysis *analysis);
