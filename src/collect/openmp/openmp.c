#include "collect/openmp/openmp.h"

#include "collect/runtime/kernel.h"
#include "collect/runtime/runtime.h"
#include "collect/runtime/slot_pool.h"

enum {
    DEEPEST_NESTING = 8,
};

typedef struct {
    Slot slot;
    uint32_t tid;
    Seat worker_seat; /* In the team of another thread. */

    /* The regions that it has forked and not yet joined. A team that is not followed has no region.
     */
    unsigned depth;
    Seat seats[DEEPEST_NESTING];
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
        own->worker_seat.team = NULL;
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
    thread->seats[thread->depth - 1].team = NULL;
    team->region = region_at(address);
    team->shows_body = team->region != NULL && frame != NULL;
    if (team->region == NULL)
        return NULL;

    if (team->shows_body)
        openmp_enter_body(team->region->place, frame);
    team->is_outermost = thread->depth == 1 && thread->worker_seat.team == NULL;
    team_begin(team, &thread->unwinder);
    return team;
}

void openmp_join(void)
{
    if (own == NULL || own->depth == 0)
        return;

    Seat *seat = openmp_own_seat();
    if (seat != NULL)
        seat_leave(seat);
    if (own->depth <= DEEPEST_NESTING && own->teams[own->depth - 1].shows_body)
        openmp_leave_body();
    own->depth--;
}

Seat *openmp_take_seat(Team *team, unsigned number)
{
    OpenmpThread *thread = own_thread();
    if (thread == NULL)
        return NULL;

    bool is_forker = thread->depth > 0 && team == &thread->teams[thread->depth - 1];
    Seat *seat = is_forker ? &thread->seats[thread->depth - 1] : &thread->worker_seat;
    seat_take(seat, team, (SeatPlace){number, thread->tid, is_forker});
    return seat;
}

Seat *openmp_own_seat(void)
{
    if (own == NULL || own->depth > DEEPEST_NESTING)
        return NULL;

    Seat *seat = own->depth > 0 ? &own->seats[own->depth - 1] : &own->worker_seat;
    return seat_is_current(seat) ? seat : NULL;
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

static uint64_t serve(const Round *round)
{
    regions_write(round);
    return ROUND_NEVER;
}

const Collector openmp_collector = {
    .begin_process = begin_process,
    .end_thread = end_thread,
    .serve = serve,
};
