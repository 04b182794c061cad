#include "collect/openmp/seat.h"

#include "collect/flow/scopes.h"
#include "collect/runtime/atomic_raise.h"
#include "collect/runtime/kernel.h"

enum {
    /* CPU time tells imbalance from a crowded machine, but costs a system call to read. */
    STRETCH_WORTH_CPU_TIME_NS = 200000,
    STRETCHES_TO_JUDGE = 16,

    /* Among short stretches, a much longer one has most likely lost its core for a while. */
    LONGEST_SHORT_STRETCH_NS = 2 * STRETCH_WORTH_CPU_TIME_NS,
};

static bool has_long_stretches(const Member *member)
{
    return member->stretches < STRETCHES_TO_JUDGE ||
           member->stretches_ns > member->stretches * STRETCH_WORTH_CPU_TIME_NS;
}

static void begin_work(Seat *seat)
{
    if (!seat->is_forker && seat->flow_guest == NULL)
        seat->flow_guest = flow_scope_open_guest(seat->team->flow_host);

    bool reads_cpu_time = seat->member != NULL && has_long_stretches(seat->member);
    seat->stretch_mark = measuring_mark();
    seat->stretch_start_ns = team_clock_ns();
    seat->stretch_start_cpu_ns = reads_cpu_time ? kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID) : 0;
}

static void end_work(Seat *seat)
{
    uint64_t cpu_ns = seat->stretch_start_cpu_ns != 0
                          ? kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID) - seat->stretch_start_cpu_ns
                          : LONGEST_SHORT_STRETCH_NS;
    uint64_t elapsed_ns = team_clock_ns() - seat->stretch_start_ns;
    if (cpu_ns > elapsed_ns)
        cpu_ns = elapsed_ns;
    seat->phase_cpu_ns += cpu_ns;

    Member *member = seat->member;
    if (member == NULL || !measuring_was_on_since(seat->stretch_mark))
        return;
    member->entries += !seat->is_counted;
    seat->is_counted = true;
    member->work_ns += elapsed_ns;
    member->work_cpu_ns += cpu_ns;
    member->stretches++;
    member->stretches_ns += elapsed_ns;
}

/* A worker's last wait runs on into idleness, which is no time of the program's. */
static void begin_traced_wait(Seat *seat)
{
    if (seat->is_forker || !seat->has_finished || flow_scope_here() != seat->flow_guest) {
        seat->flow_wait = flow_scope_open_marker(seat->wait);
        return;
    }
    flow_scope_close(seat->flow_guest);
    seat->flow_guest = NULL;
}

void seat_take(Seat *seat, Team *team, SeatPlace place)
{
    unsigned number = place.number;
    *seat = (Seat){.team = team, .serial = team->stack.serial, .is_forker = place.is_forker};
    if (number < REGION_MOST_MEMBERS) {
        seat->member = &team->region->members[number];
        atomic_store_explicit(&seat->member->tid, place.tid, memory_order_relaxed);
        atomic_raise(&team->region->member_count, number + 1);
    }
    atomic_raise(&team->size, number + 1);

    if (!seat->is_forker)
        stack_link_to(&team->stack);
    stack_link_mark_wait(seat->wait);
    begin_work(seat);
}

bool seat_is_current(const Seat *seat)
{
    return seat->team != NULL && seat->team->stack.serial == seat->serial;
}

CaptureMarker seat_set_wait(Seat *seat, CaptureMarker wait)
{
    CaptureMarker before = seat->wait;
    if (wait == before)
        return before;

    if (before == (CaptureMarker)NOT_WAITING)
        end_work(seat);
    flow_scope_close(seat->flow_wait);
    seat->flow_wait = NULL;

    seat->wait = wait;
    stack_link_mark_wait(wait);
    if (wait == (CaptureMarker)NOT_WAITING)
        begin_work(seat);
    else
        begin_traced_wait(seat);
    return before;
}

void seat_reach_barrier(Seat *seat)
{
    seat_set_wait(seat, CAPTURE_MARKER_BARRIER);
    team_add_work(seat->team, seat->phase, seat->phase_cpu_ns);
}

void seat_pass_barrier(Seat *seat)
{
    if (seat->is_forker)
        team_end_phase(seat->team, seat->phase);
    seat->phase++;
    seat->phase_cpu_ns = 0;
    seat_set_wait(seat, (CaptureMarker)NOT_WAITING);
}

void seat_finish(Seat *seat)
{
    if (seat->has_finished)
        return;
    seat->has_finished = true;
    seat_reach_barrier(seat);
}

void seat_leave(Seat *seat)
{
    seat_finish(seat);
    team_end_phase(seat->team, seat->phase);
    team_end(seat->team);
    flow_scope_close(seat->flow_wait);
    stack_link_mark_wait((CaptureMarker)NOT_WAITING);
}
