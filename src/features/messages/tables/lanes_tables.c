#include "features/messages/tables/tables.h"

#include "features/messages/analysis/pending.h"
#include "present/tables/cells.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
    double time;
    double length;
} Moment;

static const Lane *lane_of(const Table *table, ItemId item)
{
    return trace_lane(table_tally(table)->trace, item);
}

static const LaneTally *sums_of(const Table *table, ItemId item)
{
    return &table_tally(table)->by_lane[item];
}

static const Steps *queue_of(const Table *table, ItemId item)
{
    return g_ptr_array_index((GPtrArray *)table->source, sums_of(table, item)->row);
}

static Cell label(const Table *table, ItemId item)
{
    return cell_text(lane_of(table, item)->label);
}

static Cell busy_seconds(const Table *table, ItemId item)
{
    return cell_number(sums_of(table, item)->seconds.of[STATE_BUSY]);
}

static Cell busy(const Table *table, ItemId item)
{
    return cell_number(tally_share(table_tally(table), item, STATE_BUSY));
}

static Cell overhead(const Table *table, ItemId item)
{
    return cell_number(tally_share(table_tally(table), item, STATE_OVERHEAD));
}

static Cell idle(const Table *table, ItemId item)
{
    return cell_number(tally_share(table_tally(table), item, STATE_IDLE));
}

static Cell caused_waiting(const Table *table, ItemId item)
{
    return cell_number(sums_of(table, item)->caused_waiting);
}

static Cell calls(const Table *table, ItemId item)
{
    return cell_number((double)sums_of(table, item)->calls);
}

static Cell bytes_sent(const Table *table, ItemId item)
{
    return cell_number(sums_of(table, item)->sent.bytes);
}

static Cell bytes_received(const Table *table, ItemId item)
{
    return cell_number(sums_of(table, item)->received.bytes);
}

static Cell receives(const Table *table, ItemId item)
{
    return cell_number((double)sums_of(table, item)->received.count);
}

static Cell clock_shift(const Table *table, ItemId item)
{
    return cell_number(lane_of(table, item)->clock_shift != 0 ? lane_of(table, item)->clock_shift
                                                              : NAN);
}

static Cell load(const Table *table, ItemId item)
{
    const Moment *moment = table->source;
    if (isnan(moment->time))
        return cell_number(NAN);
    return cell_number(
        tally_load(table_tally(table), item, moment->time, moment->length).of[STATE_BUSY]);
}

static Cell longest_queue(const Table *table, ItemId item)
{
    return cell_number(queue_of(table, item)->peak);
}

static Cell time_of_longest(const Table *table, ItemId item)
{
    return cell_number(queue_of(table, item)->peak > 0 ? queue_of(table, item)->peak_time : NAN);
}

static Cell mean_stay(const Table *table, ItemId item)
{
    double count = (double)sums_of(table, item)->received.count;
    return cell_number(count > 0 ? queue_of(table, item)->integral / count : NAN);
}

static const Column lane_columns[] = {
    {"process", N_("Process"), CELL_TEXT, COLUMN_NAMES_ROW, label},
    {"busy_seconds", N_("Busy"), CELL_SECONDS, 0, busy_seconds},
    {"busy_share", N_("Busy %"), CELL_SHARE, COLUMN_HAS_BAR, busy},
    {"overhead_share", N_("Overhead %"), CELL_SHARE, 0, overhead},
    {"idle_share", N_("Idle %"), CELL_SHARE, 0, idle},
    {"caused_waiting", N_("Others waited"), CELL_SECONDS, 0, caused_waiting},
    {"calls", N_("Calls"), CELL_COUNT, 0, calls},
    {"bytes_sent", N_("Sent"), CELL_BYTES, 0, bytes_sent},
    {"bytes_received", N_("Received"), CELL_BYTES, 0, bytes_received},
    {"clock_shift", N_("Clock moved"), CELL_SECONDS, COLUMN_HIDES_IF_EMPTY, clock_shift},
    {0},
};

static const Column load_columns[] = {
    {"process", N_("Process"), CELL_TEXT, COLUMN_NAMES_ROW, label},
    {"load", N_("Load at the cursor"), CELL_SHARE, COLUMN_HAS_BAR | COLUMN_HIDES_IF_EMPTY, load},
    {"busy_share", N_("Busy on average"), CELL_SHARE, COLUMN_HAS_BAR, busy},
    {0},
};

static const Column queue_columns[] = {
    {"process", N_("Receiver"), CELL_TEXT, COLUMN_NAMES_ROW, label},
    {"messages", N_("Messages"), CELL_COUNT, 0, receives},
    {"bytes", N_("Data"), CELL_BYTES, 0, bytes_received},
    {"longest_queue", N_("Longest queue"), CELL_COUNT, 0, longest_queue},
    {"longest_at", N_("First at"), CELL_MOMENT, 0, time_of_longest},
    {"mean_stay", N_("Mean stay"), CELL_SECONDS, 0, mean_stay},
    {0},
};

static Cell address(const Table *table, ItemId item)
{
    return cell_number(lane_of(table, item)->address);
}

static Cell pid(const Table *table, ItemId item)
{
    return cell_number((gint32)lane_of(table, item)->process->key.pid);
}

static Cell tid(const Table *table, ItemId item)
{
    return cell_number_if(lane_of(table, item)->tid != 0, lane_of(table, item)->tid);
}

static Cell overhead_seconds(const Table *table, ItemId item)
{
    return cell_number(sums_of(table, item)->seconds.of[STATE_OVERHEAD]);
}

static Cell idle_seconds(const Table *table, ItemId item)
{
    return cell_number(sums_of(table, item)->seconds.of[STATE_IDLE]);
}

static Cell sends(const Table *table, ItemId item)
{
    return cell_number((double)sums_of(table, item)->sent.count);
}

static Cell any_clock_shift(const Table *table, ItemId item)
{
    return cell_number(lane_of(table, item)->clock_shift);
}

static const Column lane_fields[] = {
    {"address", NULL, CELL_IDENTIFIER, 0, address},
    {"pid", NULL, CELL_IDENTIFIER, 0, pid},
    {"tid", NULL, CELL_IDENTIFIER, 0, tid},
    {"busy_seconds", NULL, CELL_SECONDS, 0, busy_seconds},
    {"overhead_seconds", NULL, CELL_SECONDS, 0, overhead_seconds},
    {"idle_seconds", NULL, CELL_SECONDS, 0, idle_seconds},
    {"caused_waiting_seconds", NULL, CELL_SECONDS, 0, caused_waiting},
    {"calls", NULL, CELL_COUNT, 0, calls},
    {"sends", NULL, CELL_COUNT, 0, sends},
    {"receives", NULL, CELL_COUNT, 0, receives},
    {"clock_shift_seconds", NULL, CELL_SECONDS, 0, any_clock_shift},
    {0},
};

Table *lanes_table_new(const Query *query)
{
    static const TableKind kind = {.name = "lanes", .columns = lane_columns, .fields = lane_fields};
    return table_new(&kind, query, NULL, g_array_copy(query_tally(query)->lanes));
}

Table *loads_table_new(const Query *query, double time, double length)
{
    static const TableKind kind = {.name = "loads", .columns = load_columns, .free_source = g_free};
    Moment moment = {time, length};
    return table_new(&kind, query, g_memdup2(&moment, sizeof moment),
                     g_array_copy(query_tally(query)->lanes));
}

Table *queues_table_new(const Query *query, GPtrArray *lengths)
{
    static const TableKind kind = {.name = "queues",
                                   .columns = queue_columns,
                                   .free_source = (GDestroyNotify)g_ptr_array_unref};
    return table_new(&kind, query, g_ptr_array_ref(lengths),
                     g_array_copy(query_tally(query)->lanes));
}
