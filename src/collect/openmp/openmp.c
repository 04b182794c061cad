#include "collect/openmp/openmp.h"

#include "collect/runtime/runtime.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/system/slot_pool.h"

enum {
    DEEPEST_NESTING = 8,
};

typedef struct {
    Slot slot;
    uint32_t tid;
    Participant worker_participant; /* In the team of another thread. */

    /* The regions that it has forked and not yet joined. A team that is not followed has no region.
     */
    unsigned depth;
    Participant participants[DEEPEST_NESTING];
    Team teams[DEEPEST_NESTING];
    ExtraFrames bodies; /* Of those regions, and of the tasks that it is running. */
    Unwinder unwinder;
} OpenmpThread;

static SlotPool threads = {.block_size = sizeof(OpenmpThread)};
static THREAD_LOCAL OpenmpThread *own;

static OpenmpThread *own_thread(void)
{
    if (own != NULL)
        return own;

    runtime_start();
    own = runtime_is_recording() ? (OpenmpThread *)slot_pool_take(&threads) : NULL;
    if (own != NULL) {
        own->tid = (uint32_t)kernel_tid();
        own->worker_participant.team = NULL;
        own->depth = 0;
        own->bodies.count = 0;
        stack_link_use_extra_frames(&own->bodies);
        runtime_await_thread_end();
    }
    return own;
}

void openmp_enter_body(CodeAddress body, const void *frame)
{
    ExtraFrames *bodies = &own->bodies;
    if (bodies->count < EXTRA_FRAMES_CAPACITY)
        bodies->frames[bodies->count] = (ExtraFrame){(uintptr_t)frame, body};
    atomic_signal_fence(memory_order_release);
    bodies->count++;
}

void openmp_leave_body(void)
{
    own->bodies.count--;
}

Team *openmp_fork(uintptr_t address, const void *frame)
{
    OpenmpThread *thread = own_thread();
    if (thread == NULL || thread->depth++ >= DEEPEST_NESTING)
        return NULL;

    Team *team = &thread->teams[thread->depth - 1];
    thread->participants[thread->depth - 1].team = NULL;
    team->region = region_at(address);
    team->shows_body = team->region != NULL && frame != NULL;
    if (team->region == NULL)
        return NULL;

    if (team->shows_body)
        openmp_enter_body(team->region->place, frame);
    team->is_outermost = thread->depth == 1 && thread->worker_participant.team == NULL;
    team_begin(team, &thread->unwinder);
    return team;
}

void openmp_join(void)
{
    if (own == NULL || own->depth == 0)
        return;

    Participant *participant = openmp_own_participant();
    if (participant != NULL)
        participant_leave(participant);
    if (own->depth <= DEEPEST_NESTING && own->teams[own->depth - 1].shows_body)
        openmp_leave_body();
    own->depth--;
}

Participant *openmp_join_team(Team *team, unsigned number)
{
    OpenmpThread *thread = own_thread();
    if (thread == NULL)
        return NULL;

    bool is_forker = thread->depth > 0 && team == &thread->teams[thread->depth - 1];
    Participant *participant =
        is_forker ? &thread->participants[thread->depth - 1] : &thread->worker_participant;
    participant_join(participant, team, (ParticipantPlace){number, thread->tid, is_forker});
    return participant;
}

Participant *openmp_own_participant(void)
{
    if (own == NULL || own->depth > DEEPEST_NESTING)
        return NULL;

    Participant *participant =
        own->depth > 0 ? &own->participants[own->depth - 1] : &own->worker_participant;
    return participant_is_current(participant) ? participant : NULL;
}

static void begin_process(void)
{
    regions_forget_totals();
    if (own != NULL)
        own->tid = (uint32_t)kernel_tid();
}

/* A thread that calls exit within a region is its last to be heard of. */
static void end_thread(void)
{
    if (own == NULL)
        return;

    while (own->depth > 0)
        openmp_join();
    stack_link_use_extra_frames(NULL);
    slot_release(&own->slot);
    own = NULL;
}

const Collector openmp_collector = {
    .begin_process = begin_process,
    .end_thread = end_thread,
    .write_totals = regions_write,
};
