#include "collect/openmp/participant.h"

#include "collect/calls/scopes.h"
#include "collect/runtime/system/atomic_raise.h"
#include "collect/runtime/system/kernel.h"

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

static void begin_work(Participant *participant)
{
    if (!participant->is_forker && participant->flow_guest == NULL)
        participant->flow_guest = flow_scope_open_guest(participant->team->flow_host);

    bool reads_cpu_time = participant->member != NULL && has_long_stretches(participant->member);
    participant->stretch_mark = measuring_mark();
    participant->stretch_start_ns = team_clock_ns();
    participant->stretch_start_cpu_ns =
        reads_cpu_time ? kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID) : 0;
}

static void end_work(Participant *participant)
{
    uint64_t cpu_ns =
        participant->stretch_start_cpu_ns != 0
            ? kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID) - participant->stretch_start_cpu_ns
            : LONGEST_SHORT_STRETCH_NS;
    uint64_t elapsed_ns = team_clock_ns() - participant->stretch_start_ns;
    if (cpu_ns > elapsed_ns)
        cpu_ns = elapsed_ns;
    participant->phase_cpu_ns += cpu_ns;

    Member *member = participant->member;
    if (member == NULL || !measuring_was_on_since(participant->stretch_mark))
        return;
    member->entries += !participant->is_counted;
    participant->is_counted = true;
    member->work_ns += elapsed_ns;
    member->work_cpu_ns += cpu_ns;
    member->stretches++;
    member->stretches_ns += elapsed_ns;
}

/* A worker's last wait runs on into idleness, which is no time of the program's. */
static void begin_traced_wait(Participant *participant)
{
    if (participant->is_forker || !participant->has_finished ||
        flow_scope_here() != participant->flow_guest) {
        participant->flow_wait = flow_scope_open_marker(participant->wait);
        return;
    }
    flow_scope_close(participant->flow_guest);
    participant->flow_guest = NULL;
}

void participant_join(Participant *participant, Team *team, ParticipantPlace place)
{
    unsigned number = place.number;
    *participant =
        (Participant){.team = team, .serial = team->stack.serial, .is_forker = place.is_forker};
    if (number < REGION_MOST_MEMBERS) {
        participant->member = &team->region->members[number];
        atomic_store_explicit(&participant->member->tid, place.tid, memory_order_relaxed);
        atomic_raise(&team->region->member_count, number + 1);
    }
    atomic_raise(&team->size, number + 1);

    if (!participant->is_forker)
        stack_link_to(&team->stack);
    stack_link_mark_wait(participant->wait);
    begin_work(participant);
}

bool participant_is_current(const Participant *participant)
{
    return participant->team != NULL && participant->team->stack.serial == participant->serial;
}

CaptureMarker participant_set_wait(Participant *participant, CaptureMarker wait)
{
    CaptureMarker before = participant->wait;
    if (wait == before)
        return before;

    if (before == (CaptureMarker)NOT_WAITING)
        end_work(participant);
    flow_scope_close(participant->flow_wait);
    participant->flow_wait = NULL;

    participant->wait = wait;
    stack_link_mark_wait(wait);
    if (wait == (CaptureMarker)NOT_WAITING)
        begin_work(participant);
    else
        begin_traced_wait(participant);
    return before;
}

void participant_reach_barrier(Participant *participant)
{
    participant_set_wait(participant, CAPTURE_MARKER_BARRIER);
    team_add_work(participant->team, participant->phase, participant->phase_cpu_ns);
}

void participant_pass_barrier(Participant *participant)
{
    if (participant->is_forker)
        team_end_phase(participant->team, participant->phase);
    participant->phase++;
    participant->phase_cpu_ns = 0;
    participant_set_wait(participant, (CaptureMarker)NOT_WAITING);
}

void participant_finish(Participant *participant)
{
    if (participant->has_finished)
        return;
    participant->has_finished = true;
    participant_reach_barrier(participant);
}

void participant_leave(Participant *participant)
{
    participant_finish(participant);
    team_end_phase(participant->team, participant->phase);
    team_end(participant->team);
    flow_scope_close(participant->flow_wait);
    stack_link_mark_wait((CaptureMarker)NOT_WAITING);
}
