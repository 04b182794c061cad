#include "collect/mpi/requests.h"

#include "collect/mpi/collective_notes.h"
#include "collect/mpi/handle_map.h"

#include <stdatomic.h>
#include <stdlib.h>

static HandleMap pendings = {sizeof(Pending)};
static uint64_t latest_serial;
static atomic_bool has_cancelled;

static Pending find(MPI_Request request)
{
    handle_maps_lock();
    const Pending *known = handle_map_find(&pendings, HANDLE_KEY(request));
    Pending pending = known != NULL ? *known : (Pending){0};
    handle_maps_unlock();
    return pending;
}

static void keep(MPI_Request request, const Pending *pending)
{
    handle_maps_lock();
    Pending *place = handle_map_place(&pendings, HANDLE_KEY(request));
    if (place != NULL) {
        *place = *pending;
        place->serial = ++latest_serial;
    }
    handle_maps_unlock();
}

static void retire(MPI_Request request, uint64_t serial)
{
    handle_maps_lock();
    Pending *known = handle_map_find(&pendings, HANDLE_KEY(request));
    if (known != NULL && known->serial == serial) {
        known->is_active = false;
        if (!known->is_persistent)
            handle_map_remove(&pendings, HANDLE_KEY(request));
    }
    handle_maps_unlock();
}

void requests_begin(Call *call, MPI_Request request, Pending pending)
{
    pending.ticket = (Ticket){0};
    if (pending.sends) {
        pending.send.ready_partitions = 0;
        if (pending.send.partition_count == 0)
            pending.ticket = call->recorder->send(call->stream, &pending.send.envelope, true);
    }
    if (pending.receives)
        pending.receive.posted = call->recorder->post(call->stream);
    if (pending.is_collective)
        pending.ticket = collective_record(call, &pending.collective, true);

    pending.is_active = true;
    keep(request, &pending);
}

void requests_prepare(MPI_Request request, Pending pending)
{
    pending.is_persistent = true;
    keep(request, &pending);
}

void requests_start(Call *call, int count, const MPI_Request *requests)
{
    for (int i = 0; i < count; i++) {
        Pending pending = find(requests[i]);
        if (pending.is_persistent)
            requests_begin(call, requests[i], pending);
    }
}

/* This comes before the call, after which another thread may complete the request at any time. */
void requests_mark_ready(Call *call, MPI_Request request, int64_t count)
{
    handle_maps_lock();
    Pending *known = handle_map_find(&pendings, HANDLE_KEY(request));
    bool is_partitioned = known != NULL && known->is_active && known->sends;
    int missing = is_partitioned ? known->send.partition_count - known->send.ready_partitions : 0;

    if (count > 0 && count <= missing) {
        known->send.ready_partitions += (int)count;
        if (count == missing && call->stream != NULL)
            known->ticket = call->recorder->send(call->stream, &known->send.envelope, true);
    }
    handle_maps_unlock();
}

void requests_forget(MPI_Request request)
{
    handle_maps_lock();
    handle_map_remove(&pendings, HANDLE_KEY(request));
    handle_maps_unlock();
}

void requests_expect_cancellations(void)
{
    atomic_store(&has_cancelled, true);
}

/* False if memory has run out. */
static bool make_room(Call *call, size_t count)
{
    call->watched = call->usual_watched;
    call->statuses = call->usual_statuses;
    call->snapshots = NULL;
    if (count <= CALL_USUAL_REQUESTS && !handle_maps_are_shared)
        return true;

    size_t snapshot_count = handle_maps_are_shared ? count : 0;
    call->allocation = malloc(snapshot_count * sizeof(Pending) +
                              count * (sizeof(MPI_Request) + sizeof(MPI_Status)));
    if (call->allocation == NULL)
        return false;

    call->snapshots = handle_maps_are_shared ? call->allocation : NULL;
    call->watched = (MPI_Request *)((Pending *)call->allocation + snapshot_count);
    call->statuses = (MPI_Status *)(call->watched + count);
    return true;
}

MPI_Status *requests_watch(Call *call, int count, const MPI_Request *requests, MPI_Status *statuses)
{
    if (count <= 0 || requests == NULL || !make_room(call, count))
        return statuses;

    call->watched_count = count;
    call->requests = requests;
    for (int i = 0; i < count; i++)
        call->watched[i] = requests[i];
    for (int i = 0; call->snapshots != NULL && i < count; i++)
        call->snapshots[i] = find(requests[i]);

    /* Both families spell MPI_STATUS_IGNORE the same way. */
    if (statuses != MPI_STATUSES_IGNORE)
        call->statuses = statuses;
    return call->statuses;
}

static bool is_cancelled(const MPI_Status *status)
{
    int flag = 0;
    if (atomic_load_explicit(&has_cancelled, memory_order_relaxed))
        PMPI_Test_cancelled(status, &flag);
    return flag != 0;
}

static void record_end(Call *call, const Pending *pending, const MPI_Status *status)
{
    if (pending->sends) {
        call->recorder->conclude(call->stream, pending->ticket,
                                 is_cancelled(status) ? CAPTURE_SEND_CANCELLED
                                                      : CAPTURE_SEND_COMPLETED);
    }
    if (pending->receives && !is_cancelled(status)) {
        Envelope envelope = describe_arrival(pending, status);
        call->recorder->receive(call->stream, &envelope, pending->receive.posted);
    }
    if (pending->is_collective)
        collective_conclude(call, &pending->collective, pending->ticket);
}

static Pending watched_pending(const Call *call, int index)
{
    return call->snapshots != NULL ? call->snapshots[index] : find(call->watched[index]);
}

void requests_complete(Call *call, int count, const int *indexes)
{
    /* MPI_UNDEFINED, for a count or an index, is negative. */
    for (int i = 0; i < count; i++) {
        int index = indexes != NULL ? indexes[i] : i;
        if (index < 0 || index >= call->watched_count)
            continue;

        Pending pending = watched_pending(call, index);
        if (pending.is_active) {
            record_end(call, &pending, &call->statuses[i]);
            retire(call->watched[index], pending.serial);
        }
    }
}

void requests_drop_freed(const Call *call)
{
    for (int i = 0; i < call->watched_count; i++) {
        if (call->requests[i] == MPI_REQUEST_NULL)
            retire(call->watched[i], watched_pending(call, i).serial);
    }
}
