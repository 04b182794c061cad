/* The tables of a message trace. */
#pragma once

#include "features/messages/analysis/tally.h"
#include "present/tables/table.h"

/* Its items are MessageIds: those of the first `most` messages. */
Table *messages_table_new(const Query *query, guint most);

/* The items of these two are TraceSiteIds. */
Table *trace_calls_table_new(const Query *query);
Table *trace_regions_table_new(const Query *query);

/* The items of these three are LaneIds. Loads are over `length` around `time`, or NAN for none. */
Table *lanes_table_new(const Query *query);
Table *loads_table_new(const Query *query, double time, double length);

/* Takes a reference to what pending_by_receiver() gave for messages. */
Table *queues_table_new(const Query *query, GPtrArray *lengths);

/* Takes a reference to what concurrency_measure() gave. Its items are numbers of lanes. */
Table *concurrency_table_new(const Query *query, GArray *seconds);

/* Its items are the tally's pairs. */
Table *pairs_table_new(const Query *query);

/* Its items are the tally's classes of sizes. */
Table *sizes_table_new(const Query *query);

/* For the JSON: the pairs with messages, and one row of totals, or NULL without a trace. */
Table *pairs_list_new(const Query *query);
Table *totals_list_new(const Query *query);

static inline const Tally *table_tally(const Table *table)
{
    return query_tally(table->query);
}
