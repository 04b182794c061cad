/* A message, seen from both its ends. */
#pragma once

#include "features/messages/analysis/tally.h"

/* Sends are numbered lane by lane, and after them the receives. A matched one goes by its send. */
typedef guint32 MessageId;

/* Of an end that is not in the trace, the lane is NO_ID, the time NAN and the call NULL. */
typedef struct {
    LaneId sender;
    LaneId receiver;
    Address from;
    Address to;
    gint32 tag;
    double bytes; /* NAN if it is not known. */
    double sent;
    double received;
    const Call *sending_call;
    const Call *receiving_call;
    double receiver_waited; /* For the send to begin. */
    double sender_waited;   /* For the receive to be posted. */
} Message;

Message message_of(const Trace *trace, MessageId id);

static inline MessageId message_id_of_send(const Lane *lane, guint send)
{
    return lane->first_send + send;
}

static inline MessageId message_id_of_receive(const Trace *trace, const Lane *lane, guint receive)
{
    return trace->send_count + lane->first_receive + receive;
}

/* The one whose other end the call waited for. NO_ID if there is none, as at a collective. */
MessageId message_awaited_by(const Trace *trace, LaneEntry call);

/* The MessageIds that the tally keeps, from the earliest on, and no more than `most`. */
GArray *messages_list(const Tally *tally, guint most);

/* Finds the messages that are under way at a moment, however long ago they were sent. */
typedef struct Flights Flights;

Flights *flights_new(const Tally *tally);
void flights_free(Flights *flights);

/* Appends the MessageIds of up to `most` that lanes which are kept had sent before then. */
void flights_at(const Flights *flights, double time, guint most, GArray *messages);
