/* The charts of a message trace, after ParaGraph's. Each is a TraceChart. */
#pragma once

#include "features/messages/charts/trace_chart.h"

/* A line for each lane, and an arrow for each message. Its items are messages. */
Chart *spacetime_new(const Query *query, TraceState *trace_state);
void spacetime_show_critical_path(Chart *chart, gboolean shows);

/* Its items are call sites, or regions. */
Chart *gantt_new(const Query *query, TraceState *trace_state);
void gantt_show_regions(Chart *chart, gboolean shows);

/* The items of these two are lanes. */
Chart *utilization_new(const Query *query, TraceState *trace_state);
Chart *kiviat_new(const Query *query, TraceState *trace_state);

/* Takes a reference to what concurrency_measure() gave. Its items are numbers of lanes. */
Chart *concurrency_new(const Query *query, TraceState *trace_state, GArray *seconds);

/* Its items are the tally's pairs. */
Chart *matrix_new(const Query *query, TraceState *trace_state, Measure measure);
void matrix_set_measure(Chart *chart, Measure measure);

Chart *traffic_new(const Query *query, TraceState *trace_state, Measure measure);
void traffic_set_measure(Chart *chart, Measure measure);

/* Takes a reference to what pending_by_receiver() gave for messages. Its items are lanes. */
Chart *queues_new(const Query *query, TraceState *trace_state, GPtrArray *lengths);
void queues_set_measure(Chart *chart, Measure measure);
