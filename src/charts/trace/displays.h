/* The charts of a message trace, after ParaGraph's. Each is a Stage. */
#pragma once

#include "charts/trace/stage.h"

/* A line for each lane, and an arrow for each message. Its items are messages. */
Chart *spacetime_new(const Analysis *analysis, Scene *scene);
void spacetime_show_critical_path(Chart *chart, gboolean shows);

/* Its items are call sites, or regions. */
Chart *gantt_new(const Analysis *analysis, Scene *scene);
void gantt_show_regions(Chart *chart, gboolean shows);

/* The items of these two are lanes. */
Chart *utilization_new(const Analysis *analysis, Scene *scene);
Chart *kiviat_new(const Analysis *analysis, Scene *scene);

/* Takes a reference to what concurrency_measure() gave. Its items are numbers of lanes. */
Chart *concurrency_new(const Analysis *analysis, Scene *scene, GArray *seconds);

/* Its items are the tally's pairs. */
Chart *matrix_new(const Analysis *analysis, Scene *scene, Measure measure);
void matrix_set_measure(Chart *chart, Measure measure);

Chart *traffic_new(const Analysis *analysis, Scene *scene, Measure measure);
void traffic_set_measure(Chart *chart, Measure measure);

/* Takes a reference to what pending_by_receiver() gave for messages. Its items are lanes. */
Chart *queues_new(const Analysis *analysis, Scene *scene, GPtrArray *lengths);
void queues_set_measure(Chart *chart, Measure measure);
