#include "features/messages/tables/tables.h"

#include "features/messages/analysis/message.h"
#include "present/tables/cells.h"

#include <glib/gi18n.h>
#include <math.h>

static Message message_at(const Table *table, ItemId item)
{
    return message_of(table_tally(table)->trace, item);
}

static Cell address_cell(Address address)
{
    return cell_number(address != NO_ADDRESS ? (double)address : NAN);
}

static Cell call_cell(const Table *table, const Call *call)
{
    return cell_text(call != NULL ? trace_site(table_tally(table)->trace, call->site)->name
                                  : _("<unmatched>"));
}

static Cell place_cell(const Table *table, const Call *call)
{
    const TraceSite *site = call != NULL ? trace_site(table_tally(table)->trace, call->site) : NULL;
    return site != NULL ? (Cell){site->file, site->line} : (Cell){0};
}

static Cell sent(const Table *table, ItemId item)
{
    return cell_number(message_at(table, item).sent);
}

static Cell sender(const Table *table, ItemId item)
{
    return address_cell(message_at(table, item).from);
}

static Cell receiver(const Table *table, ItemId item)
{
    return address_cell(message_at(table, item).to);
}

static Cell tag(const Table *table, ItemId item)
{
    return cell_number(message_at(table, item).tag);
}

static Cell bytes(const Table *table, ItemId item)
{
    return cell_number(message_at(table, item).bytes);
}

static Cell duration(const Table *table, ItemId item)
{
    Message message = message_at(table, item);
    return cell_number(message.received - message.sent);
}

static Cell waited(const Table *table, ItemId item)
{
    Message message = message_at(table, item);
    return cell_number(fmax(message.receiver_waited, message.sender_waited));
}

static Cell waiter(const Table *table, ItemId item)
{
    Message message = message_at(table, item);
    if (message.sender_waited > message.receiver_waited)
        return address_cell(message.from);
    return address_cell(message.receiver_waited > 0 ? message.to : NO_ADDRESS);
}

static Cell sending_call(const Table *table, ItemId item)
{
    return call_cell(table, message_at(table, item).sending_call);
}

static Cell sending_place(const Table *table, ItemId item)
{
    return place_cell(table, message_at(table, item).sending_call);
}

static Cell receiving_call(const Table *table, ItemId item)
{
    return call_cell(table, message_at(table, item).receiving_call);
}

static Cell receiving_place(const Table *table, ItemId item)
{
    return place_cell(table, message_at(table, item).receiving_call);
}

static const Column columns[] = {
    {"sent", N_("Sent at"), CELL_MOMENT, 0, sent},
    {"from", N_("From"), CELL_IDENTIFIER, 0, sender},
    {"to", N_("To"), CELL_IDENTIFIER, 0, receiver},
    {"tag", N_("Tag"), CELL_IDENTIFIER, 0, tag},
    {"bytes", N_("Size"), CELL_BYTES, 0, bytes},
    {"duration", N_("Duration"), CELL_SECONDS, 0, duration},
    {"waited", N_("Waited"), CELL_SECONDS, 0, waited},
    {"send_call", N_("Sent by"), CELL_TEXT, COLUMN_NAMES_ROW, sending_call},
    {"send_source", N_("At"), CELL_SOURCE, COLUMN_HIDES_IF_EMPTY, sending_place},
    {"receive_call", N_("Received by"), CELL_TEXT, 0, receiving_call},
    {"receive_source", N_("At"), CELL_SOURCE, COLUMN_HIDES_IF_EMPTY, receiving_place},
    {"waiter", N_("Who waited"), CELL_IDENTIFIER, 0, waiter},
    {0},
};

Table *messages_table_new(const Query *query, guint most)
{
    static const TableKind kind = {.name = "messages", .columns = columns};
    return table_new(&kind, query, NULL, messages_list(query_tally(query), most));
}
