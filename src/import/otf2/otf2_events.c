#include "import/otf2/otf2_events.h"

/* What every callback of libotf2 begins with. */
#define EVENT                                                                                      \
    OTF2_LocationRef location, OTF2_TimeStamp time, uint64_t position, void *data,                 \
        OTF2_AttributeList *attributes

typedef struct {
    const Otf2Definitions *definitions;
    Trace *trace;
    Task *task;
    GArray *open_regions;
    IdMap *placed_sites; /* By the sites of a call and of the region around it. */
    guint call_depth;
    gboolean has_calls;
    TraceSiteId nameless_call;
} Events;

static OTF2_CallbackCode add(const Events *events, OTF2_TimeStamp time, TraceEvent event)
{
    const Otf2Definitions *definitions = events->definitions;
    event.time = (double)(gint64)(time - definitions->first_tick) / definitions->ticks_per_second;
    if (!imported_trace_is_time(event.time))
        return OTF2_CALLBACK_INTERRUPT;

    if (event.kind != EVENT_ENTER && event.kind != EVENT_ENTER_REGION)
        event.site = events->nameless_call;
    task_add(events->task, event);
    return OTF2_CALLBACK_SUCCESS;
}

/* The region around a call is all that the archive knows of where it was made. */
static TraceSiteId place_call(const Events *events, TraceSiteId call)
{
    if (events->open_regions->len == 0)
        return call;

    TraceSiteId region =
        g_array_index(events->open_regions, TraceSiteId, events->open_regions->len - 1);
    TraceSiteId placed = id_map_get(events->placed_sites, id_pair(call, region));
    if (placed == NO_ID) {
        TraceSite site = *trace_site(events->trace, call);
        site.caller = trace_site(events->trace, region)->name;
        placed = trace_add_site(events->trace, &site);
        id_map_set(events->placed_sites, id_pair(call, region), placed);
    }
    return placed;
}

/* Whatever runs inside a call is a part of it. */
static OTF2_CallbackCode on_enter(EVENT, OTF2_RegionRef region)
{
    Events *events = data;
    TraceSiteId site = id_map_get(events->definitions->sites, region);
    if (site == NO_ID)
        return OTF2_CALLBACK_INTERRUPT;

    if (events->call_depth == 0 && trace_site(events->trace, site)->is_region) {
        g_array_append_val(events->open_regions, site);
        return add(events, time, (TraceEvent){.kind = EVENT_ENTER_REGION, .site = site});
    }
    events->has_calls = TRUE;
    if (events->call_depth++ > 0)
        return OTF2_CALLBACK_SUCCESS;
    return add(events, time, (TraceEvent){.kind = EVENT_ENTER, .site = place_call(events, site)});
}

static OTF2_CallbackCode on_leave(EVENT, OTF2_RegionRef region)
{
    Events *events = data;
    if (events->call_depth > 0)
        return --events->call_depth == 0 ? add(events, time, (TraceEvent){.kind = EVENT_LEAVE})
                                         : OTF2_CALLBACK_SUCCESS;

    g_array_set_size(events->open_regions, MAX(events->open_regions->len, 1) - 1);
    return add(events, time, (TraceEvent){.kind = EVENT_LEAVE_REGION});
}

static TraceEvent make_transfer(Events *events, TraceEventKind kind, uint32_t peer,
                                OTF2_CommRef communicator, uint32_t tag, uint64_t bytes)
{
    events->has_calls = TRUE;
    return (TraceEvent){
        .kind = kind,
        .peer = otf2_world_rank(events->definitions, communicator, peer, events->task->address),
        .tag = (gint32)tag,
        .context = trace_add_context(events->trace, communicator),
        .has_size = TRUE,
        .bytes = bytes,
    };
}

static TraceEvent with_request(TraceEvent event, uint64_t request)
{
    event.has_request = TRUE;
    event.request = request;
    return event;
}

static OTF2_CallbackCode on_send(EVENT, uint32_t peer, OTF2_CommRef communicator, uint32_t tag,
                                 uint64_t bytes)
{
    return add(data, time, make_transfer(data, EVENT_SEND, peer, communicator, tag, bytes));
}

static OTF2_CallbackCode on_start_send(EVENT, uint32_t peer, OTF2_CommRef communicator,
                                       uint32_t tag, uint64_t bytes, uint64_t request)
{
    on_send(location, time, position, data, attributes, peer, communicator, tag, bytes);
    return add(data, time, with_request((TraceEvent){.kind = EVENT_DEFER_SEND}, request));
}

static OTF2_CallbackCode on_complete_send(EVENT, uint64_t request)
{
    return add(data, time, with_request((TraceEvent){.kind = EVENT_COMPLETE_SEND}, request));
}

static OTF2_CallbackCode on_cancel(EVENT, uint64_t request)
{
    return add(data, time, with_request((TraceEvent){.kind = EVENT_CANCEL}, request));
}

static OTF2_CallbackCode on_post(EVENT, uint64_t request)
{
    return add(data, time, with_request((TraceEvent){.kind = EVENT_POST}, request));
}

static OTF2_CallbackCode on_receive(EVENT, uint32_t peer, OTF2_CommRef communicator, uint32_t tag,
                                    uint64_t bytes)
{
    return add(data, time, make_transfer(data, EVENT_RECEIVE, peer, communicator, tag, bytes));
}

static OTF2_CallbackCode on_complete_receive(EVENT, uint32_t peer, OTF2_CommRef communicator,
                                             uint32_t tag, uint64_t bytes, uint64_t request)
{
    TraceEvent event = make_transfer(data, EVENT_RECEIVE, peer, communicator, tag, bytes);
    return add(data, time, with_request(event, request));
}

static Pattern pattern_of(OTF2_CollectiveOp operation, uint64_t bytes)
{
    switch (operation) {
    case OTF2_COLLECTIVE_OP_BARRIER:
        return PATTERN_BARRIER;
    case OTF2_COLLECTIVE_OP_ALLGATHER:
    case OTF2_COLLECTIVE_OP_ALLREDUCE:
    case OTF2_COLLECTIVE_OP_ALLTOALL:
        return bytes > 0 ? PATTERN_BARRIER : PATTERN_LOOSE;
    case OTF2_COLLECTIVE_OP_BCAST:
    case OTF2_COLLECTIVE_OP_SCATTER:
    case OTF2_COLLECTIVE_OP_SCATTERV:
        return PATTERN_FROM_ROOT;
    case OTF2_COLLECTIVE_OP_GATHER:
    case OTF2_COLLECTIVE_OP_GATHERV:
    case OTF2_COLLECTIVE_OP_REDUCE:
        return PATTERN_TO_ROOT;
    default:
        return PATTERN_LOOSE;
    }
}

static TraceEvent make_collective(Events *events, OTF2_CollectiveOp operation,
                                  OTF2_CommRef communicator, uint32_t root, uint64_t bytes)
{
    TraceEvent event = make_transfer(events, EVENT_COLLECTIVE, root, communicator, 0, bytes);
    event.pattern = pattern_of(operation, bytes);
    if (!otf2_is_shared(events->definitions, communicator))
        event.kind = EVENT_PRESENT;
    return event;
}

static OTF2_CallbackCode on_collective(EVENT, OTF2_CollectiveOp operation,
                                       OTF2_CommRef communicator, uint32_t root, uint64_t sent,
                                       uint64_t received)
{
    return add(data, time, make_collective(data, operation, communicator, root, sent));
}

static OTF2_CallbackCode on_complete_collective(EVENT, OTF2_CollectiveOp operation,
                                                OTF2_CommRef communicator, uint32_t root,
                                                uint64_t sent, uint64_t received, uint64_t request)
{
    TraceEvent event = make_collective(data, operation, communicator, root, sent);
    return add(data, time, with_request(event, request));
}

static OTF2_CallbackCode on_program_begin(EVENT, OTF2_StringRef name, uint32_t argument_count,
                                          const OTF2_StringRef *arguments)
{
    const Events *events = data;
    events->task->name = otf2_string(events->definitions, name);
    return add(events, time, (TraceEvent){.kind = EVENT_PRESENT});
}

static OTF2_CallbackCode on_program_end(EVENT, int64_t status)
{
    const Events *events = data;
    if (status >= 0 && status <= G_MAXINT)
        events->task->exit_status = (int)status;
    return add(events, time, (TraceEvent){.kind = EVENT_PRESENT});
}

static void register_callbacks(OTF2_Reader *reader, OTF2_EvtReader *source, Events *events)
{
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
    OTF2_EvtReaderCallbacks_SetProgramBeginCallback(callbacks, on_program_begin);
    OTF2_EvtReaderCallbacks_SetProgramEndCallback(callbacks, on_program_end);
    OTF2_EvtReaderCallbacks_SetEnterCallback(callbacks, on_enter);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(callbacks, on_leave);
    OTF2_EvtReaderCallbacks_SetMpiSendCallback(callbacks, on_send);
    OTF2_EvtReaderCallbacks_SetMpiIsendCallback(callbacks, on_start_send);
    OTF2_EvtReaderCallbacks_SetMpiIsendCompleteCallback(callbacks, on_complete_send);
    OTF2_EvtReaderCallbacks_SetMpiRequestCancelledCallback(callbacks, on_cancel);
    OTF2_EvtReaderCallbacks_SetMpiIrecvRequestCallback(callbacks, on_post);
    OTF2_EvtReaderCallbacks_SetMpiRecvCallback(callbacks, on_receive);
    OTF2_EvtReaderCallbacks_SetMpiIrecvCallback(callbacks, on_complete_receive);
    OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback(callbacks, on_collective);
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveRequestCallback(callbacks, on_post);
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveCompleteCallback(callbacks,
                                                                     on_complete_collective);
    OTF2_Reader_RegisterEvtCallbacks(reader, source, callbacks, events);
    OTF2_EvtReaderCallbacks_Delete(callbacks);
}

OTF2_ErrorCode otf2_events_read(const Otf2Definitions *definitions, OTF2_Reader *reader,
                                const Otf2Location *location, Task *task, gboolean *has_calls)
{
    OTF2_EvtReader *source = OTF2_Reader_GetEvtReader(reader, location->id);
    if (source == NULL)
        return location->event_count > 0 ? OTF2_ERROR_FILE_CAN_NOT_OPEN : OTF2_SUCCESS;

    Trace *trace = definitions->imported->trace;
    g_autoptr(GArray) open_regions = g_array_new(FALSE, FALSE, sizeof(TraceSiteId));
    g_autoptr(IdMap) placed_sites = id_map_new();
    Events events = {definitions,  trace,
                     task,         open_regions,
                     placed_sites, .nameless_call = trace_add_call_name(trace, "MPI")};
    register_callbacks(reader, source, &events);

    uint64_t count = 0;
    OTF2_ErrorCode result = OTF2_Reader_ReadAllLocalEvents(reader, source, &count);
    OTF2_Reader_CloseEvtReader(reader, source);
    trace->record_count += count;
    *has_calls = events.has_calls;
    task->has_ended = result == OTF2_SUCCESS && count >= location->event_count;
    return result == OTF2_SUCCESS && !task->has_ended ? OTF2_ERROR_END_OF_BUFFER : result;
}
