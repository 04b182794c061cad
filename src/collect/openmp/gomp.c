/* Wraps libgomp, which has no interface for tools. Its functions take only integers and pointers,
 * so one signature with room for the most of them can pass on any call. */

#include "collect/openmp/gomp_library.h"
#include "collect/openmp/openmp.h"
#include "collect/openmp/task_thunks.h"
#include "collect/runtime/next_functions.h"

typedef uintptr_t Word;

typedef struct {
    TaskBody body;
    void *data;
    Word rest[9];
} Arguments;

#define PARAMETERS                                                                                 \
    TaskBody body, void *data, Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h,     \
        Word i

static Word pass_on(const Gomp *gomp, GompFunction number, const Arguments *call)
{
    Word (*function)(PARAMETERS) = gomp->functions[number];
    const Word *rest = call->rest;
    if (function == NULL)
        return 0;
    return function(call->body, call->data, rest[0], rest[1], rest[2], rest[3], rest[4], rest[5],
                    rest[6], rest[7], rest[8]);
}

/* A worker must not ask the loader: its forker may be in a constructor, with the loader's lock. */
static const Gomp *runtime_in_use(const Seat *seat, const void *caller)
{
    if (seat != NULL && seat->team->launch.runtime != NULL)
        return seat->team->launch.runtime;
    return gomp_library_for(caller);
}

static Seat *take_seat(Team *team)
{
    int (*thread_number)(void) = team->launch.runtime->functions[NUMBER_OF_omp_get_thread_num];
    return openmp_take_seat(team, (unsigned)thread_number());
}

static void run_body(void *data)
{
    Team *team = data;
    Seat *seat = take_seat(team);
    team->launch.body(team->launch.data);
    if (seat != NULL)
        seat_finish(seat);
}

static Team *redirect(Arguments *call, const Gomp *gomp, GompFunction number)
{
    _Static_assert(offsetof(Team, launch.reductions) == 0, "libgomp looks there");

    Team *team = openmp_fork((uintptr_t)call->body);
    if (team == NULL)
        return NULL;

    void *reductions = number == NUMBER_OF_GOMP_parallel_reductions ? *(void **)call->data : NULL;
    team->launch = (Launch){reductions, call->body, call->data, gomp};
    call->body = run_body;
    call->data = team;
    return team;
}

static Word fork_and_join(GompFunction number, Arguments *call)
{
    const Gomp *gomp = gomp_library_for(call->body);
    if (gomp->has_tool_interface)
        return pass_on(gomp, number, call);

    redirect(call, gomp, number);
    Word result = pass_on(gomp, number, call);
    openmp_join();
    return result;
}

static Word fork_only(GompFunction number, Arguments *call)
{
    const Gomp *gomp = gomp_library_for(call->body);
    Team *team = gomp->has_tool_interface ? NULL : redirect(call, gomp, number);
    Word result = pass_on(gomp, number, call);
    if (team != NULL)
        take_seat(team);
    return result;
}

/* Unless it is told otherwise, a taskloop waits for its tasks. */
static Word create_tasks(GompFunction number, Arguments *call)
{
    Seat *seat = openmp_own_seat();
    const Gomp *gomp = runtime_in_use(seat, call->body);
    if (seat == NULL || gomp->has_tool_interface)
        return pass_on(gomp, number, call);

    call->body = task_thunk_for(call->body);
    CaptureMarker wait = number == NUMBER_OF_GOMP_task ? seat->wait : CAPTURE_MARKER_BARRIER;
    CaptureMarker before = seat_set_wait(seat, wait);
    Word result = pass_on(gomp, number, call);
    seat_set_wait(seat, before);
    return result;
}

static Word wait_for_iteration(GompFunction number, Arguments *call)
{
    Seat *seat = openmp_own_seat();
    const Gomp *gomp = runtime_in_use(seat, NULL);
    if (seat == NULL)
        return pass_on(gomp, number, call);

    CaptureMarker before = seat_set_wait(seat, CAPTURE_MARKER_LOCK);
    Word result = pass_on(gomp, number, call);
    seat_set_wait(seat, before);
    return result;
}

#define WRAP_WITH_ANY_ARGUMENTS(name, handler)                                                     \
    EXPORTED Word name(PARAMETERS);                                                                \
    EXPORTED Word name(PARAMETERS)                                                                 \
    {                                                                                              \
        return handler(NUMBER_OF_##name, &(Arguments){body, data, {a, b, c, d, e, f, g, h, i}});   \
    }

#define WRAP_FORK(name) WRAP_WITH_ANY_ARGUMENTS(name, fork_and_join)
#define WRAP_SPLIT_FORK(name) WRAP_WITH_ANY_ARGUMENTS(name, fork_only)
#define WRAP_TASK(name) WRAP_WITH_ANY_ARGUMENTS(name, create_tasks)
#define WRAP_DEPENDENCE(name) WRAP_WITH_ANY_ARGUMENTS(name, wait_for_iteration)

GOMP_DEPENDENCES(WRAP_DEPENDENCE)
GOMP_FORKS(WRAP_FORK)
GOMP_SPLIT_FORKS(WRAP_SPLIT_FORK)
GOMP_TASKS(WRAP_TASK)

/* A call that waits, and takes one argument at most. */
typedef struct {
    Seat *seat;
    const Gomp *gomp;
    GompFunction number;
    Word argument;
} Wait;

static Word pass_wait_on(const Wait *wait)
{
    Word (*function)(Word) = wait->gomp->functions[wait->number];
    return function != NULL ? function(wait->argument) : 0;
}

static bool is_ours_to_follow(const Wait *wait)
{
    return wait->seat != NULL && !wait->gomp->has_tool_interface;
}

static Word wait_as(const Wait *wait, CaptureMarker marker)
{
    CaptureMarker before = seat_set_wait(wait->seat, marker);
    Word result = pass_wait_on(wait);
    seat_set_wait(wait->seat, before);
    return result;
}

static Word wait_for_team(const Wait *wait)
{
    if (!is_ours_to_follow(wait))
        return pass_wait_on(wait);

    seat_reach_barrier(wait->seat);
    Word result = pass_wait_on(wait);
    seat_pass_barrier(wait->seat);
    return result;
}

static Word wait_for_some(const Wait *wait)
{
    return is_ours_to_follow(wait) ? wait_as(wait, CAPTURE_MARKER_BARRIER) : pass_wait_on(wait);
}

/* In any runtime, since the tool interface does not tell waiting for a lock from only trying it. */
static Word wait_for_lock(const Wait *wait)
{
    return wait->seat != NULL ? wait_as(wait, CAPTURE_MARKER_LOCK) : pass_wait_on(wait);
}

static Word wait_for_join(const Wait *wait)
{
    if (is_ours_to_follow(wait))
        seat_finish(wait->seat);

    Word result = pass_wait_on(wait);
    if (!wait->gomp->has_tool_interface)
        openmp_join();
    return result;
}

#define WRAP_WAIT(name, handler)                                                                   \
    EXPORTED Word name(Word argument);                                                             \
    EXPORTED Word name(Word argument)                                                              \
    {                                                                                              \
        Seat *seat = openmp_own_seat();                                                            \
        const Gomp *gomp = runtime_in_use(seat, __builtin_return_address(0));                      \
        return handler(&(Wait){seat, gomp, NUMBER_OF_##name, argument});                           \
    }

#define WRAP_BARRIER(name) WRAP_WAIT(name, wait_for_team)
#define WRAP_PARTIAL_WAIT(name) WRAP_WAIT(name, wait_for_some)
#define WRAP_LOCK(name) WRAP_WAIT(name, wait_for_lock)

GOMP_BARRIERS(WRAP_BARRIER)
GOMP_PARTIAL_WAITS(WRAP_PARTIAL_WAIT)
GOMP_LOCKS(WRAP_LOCK)
WRAP_WAIT(GOMP_parallel_end, wait_for_join)
