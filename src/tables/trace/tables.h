/* The tables of a message trace. */
#pragma once

#include "analysis/trace/tally.h"
#include "tables/table.h"

/* Its items are MessageIds: those of the first `most` messages. */
Table *messages_table_new(const Analysis *analysis, guint most);

/* The items of these two are TraceSiteIds. */
Table *trace_calls_table_new(const Analysis *analysis);
Table *trace_regions_table_new(const Analysis *analysis);

/* The items of these three are LaneIds. Loads are over `length` around `time`, or NAN for none. */
Table *lanes_table_new(const Analysis *analysis);
Table *loads_table_new(const Analysis *analysis, double time, double length);

/* Takes a reference to what pending_by_receiver() gave for messages. */
Table *queues_table_new(const Analysis *analysis, GPtrArray *lengths);

/* Takes a reference to what concurrency_measure() gave. Its items are numbers of lanes. */
Table *concurrency_table_new(const Analysis *analysis, GArray *seconds);

/* Its items are the tally's pairs. */
Table *pairs_table_new(const Analysis *analysis);

/* Its items are the tally's classes of sizes. */
Table *sizes_table_new(const Analysis *analysis);

static inline const Tally *table_tally(const Table *table)
{
    return table->analysis->tally;
}
