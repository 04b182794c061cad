/* Wraps libgomp, which has no interface for tools. Its functions take only integers and pointers,
 * so one signature with room for the most of them can pass on any call. */

#include "collect/openmp/ompt.h"
#include "collect/openmp/openmp.h"
#include "collect/openmp/target.h"
#include "collect/openmp/task_thunks.h"
#include "collect/runtime/next_functions.h"

typedef uintptr_t Word;

typedef struct {
    TaskBody body;
    void *data;
    Word rest[9];
    const void *caller;
} Arguments;

#define PARAMETERS                                                                                 \
    TaskBody body, void *data, Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h,     \
        Word i

static Word pass_on(const GompTarget *target, const Arguments *call)
{
    Word (*function)(PARAMETERS) = target->function;
    const Word *rest = call->rest;
    return function(call->body, call->data, rest[0], rest[1], rest[2], rest[3], rest[4], rest[5],
                    rest[6], rest[7], rest[8]);
}

static Participant *join_team(Team *team)
{
    int (*thread_number)(void) = team->launch.thread_number;
    return openmp_join_team(team, thread_number != NULL ? (unsigned)thread_number() : 0);
}

static void run_body(void *data)
{
    Team *team = data;
    Participant *participant = join_team(team);
    team->launch.body(team->launch.data);
    if (participant != NULL)
        participant_finish(participant);
}

static void redirect(Arguments *call, Team *team, const GompTarget *target, GompFunction number)
{
    _Static_assert(offsetof(Team, launch.reductions) == 0, "libgomp looks there");

    void *reductions = number == NUMBER_OF_GOMP_parallel_reductions ? *(void **)call->data : NULL;
    team->launch = (Launch){reductions, call->body, call->data, target->thread_number};
    call->body = run_body;
    call->data = team;
}

static Word fork_and_join(GompFunction number, Arguments *call)
{
    GompTarget target = target_of_call(number, call->body, openmp_own_participant());
    if (target.has_tool_interface) {
        ompt_announce_fork(call->body, &target);
        return pass_on(&target, call);
    }

    Team *team = openmp_fork((uintptr_t)call->body, &target);
    if (team != NULL)
        redirect(call, team, &target, number);
    Word result = pass_on(&target, call);
    openmp_join();
    return result;
}

static Word fork_only(GompFunction number, Arguments *call)
{
    GompTarget target = target_of_call(number, call->body, openmp_own_participant());
    Team *team = target.has_tool_interface ? NULL : openmp_fork((uintptr_t)call->body, NULL);
    if (team == NULL)
        return pass_on(&target, call);

    redirect(call, team, &target, number);
    Word result = pass_on(&target, call);
    join_team(team);
    return result;
}

/* Unless it is told otherwise, a taskloop waits for its tasks. */
static Word create_tasks(GompFunction number, Arguments *call)
{
    Participant *participant = openmp_own_participant();
    GompTarget target = target_of_call(number, call->body, participant);
    if (participant != NULL)
        call->body = task_thunk_for(call->body);
    if (participant == NULL || target.has_tool_interface)
        return pass_on(&target, call);

    CaptureMarker wait = number == NUMBER_OF_GOMP_task ? participant->wait : CAPTURE_MARKER_BARRIER;
    CaptureMarker before = participant_set_wait(participant, wait);
    Word result = pass_on(&target, call);
    participant_set_wait(participant, before);
    return result;
}

static Word wait_for_iteration(GompFunction number, Arguments *call)
{
    Participant *participant = openmp_own_participant();
    GompTarget target = target_of_call(number, call->caller, participant);
    if (participant == NULL)
        return pass_on(&target, call);

    CaptureMarker before = participant_set_wait(participant, CAPTURE_MARKER_LOCK);
    Word result = pass_on(&target, call);
    participant_set_wait(participant, before);
    return result;
}

#define WRAP_WITH_ANY_ARGUMENTS(name, handler)                                                     \
    EXPORTED Word name(PARAMETERS);                                                                \
    EXPORTED Word name(PARAMETERS)                                                                 \
    {                                                                                              \
        Arguments call = {body, data, {a, b, c, d, e, f, g, h, i}, __builtin_return_address(0)};   \
        return handler(NUMBER_OF_##name, &call);                                                   \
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
    Participant *participant;
    GompTarget target;
    Word argument;
} Wait;

static Word pass_wait_on(const Wait *wait)
{
    Word (*function)(Word) = wait->target.function;
    return function(wait->argument);
}

static bool is_ours_to_follow(const Wait *wait)
{
    return wait->participant != NULL && !wait->target.has_tool_interface;
}

static Word wait_as(const Wait *wait, CaptureMarker marker)
{
    CaptureMarker before = participant_set_wait(wait->participant, marker);
    Word result = pass_wait_on(wait);
    participant_set_wait(wait->participant, before);
    return result;
}

static Word wait_for_team(const Wait *wait)
{
    if (!is_ours_to_follow(wait))
        return pass_wait_on(wait);

    participant_reach_barrier(wait->participant);
    Word result = pass_wait_on(wait);
    participant_pass_barrier(wait->participant);
    return result;
}

static Word wait_for_some(const Wait *wait)
{
    return is_ours_to_follow(wait) ? wait_as(wait, CAPTURE_MARKER_BARRIER) : pass_wait_on(wait);
}

/* In any runtime, since the tool interface does not tell waiting for a lock from only trying it. */
static Word wait_for_lock(const Wait *wait)
{
    return wait->participant != NULL ? wait_as(wait, CAPTURE_MARKER_LOCK) : pass_wait_on(wait);
}

static Word wait_for_join(const Wait *wait)
{
    if (is_ours_to_follow(wait))
        participant_finish(wait->participant);

    Word result = pass_wait_on(wait);
    if (!wait->target.has_tool_interface)
        openmp_join();
    return result;
}

#define DEFINE_WAIT(wrapper, number, handler)                                                      \
    EXPORTED Word wrapper(Word argument);                                                          \
    EXPORTED Word wrapper(Word argument)                                                           \
    {                                                                                              \
        Participant *participant = openmp_own_participant();                                       \
        GompTarget target = target_of_call(number, __builtin_return_address(0), participant);      \
        return handler(&(Wait){participant, target, argument});                                    \
    }

#define WRAP_WAIT(name, handler) DEFINE_WAIT(name, NUMBER_OF_##name, handler)
#define WRAP_BARRIER(name) WRAP_WAIT(name, wait_for_team)
#define WRAP_PARTIAL_WAIT(name) WRAP_WAIT(name, wait_for_some)
#define WRAP_LOCK(name) WRAP_WAIT(name, wait_for_lock)
#define WRAP_PLAINLY(name) WRAP_WAIT(name, pass_wait_on)
#define WRAP_LLVM_LOCK(name)                                                                       \
    DEFINE_WAIT(versioned_##name, LLVM_NUMBER_OF_##name, wait_for_lock)                            \
    EXPORT_AS_VERSION(versioned_##name, name, LLVM_VERSION);

GOMP_BARRIERS(WRAP_BARRIER)
GOMP_PARTIAL_WAITS(WRAP_PARTIAL_WAIT)
GOMP_LOCKS(WRAP_LOCK)
OMP_LOCK_SETTERS(WRAP_LOCK)
OMP_LOCK_SETTERS(WRAP_LLVM_LOCK)
OMP_NEST_LOCK_OTHERS(WRAP_PLAINLY)
WRAP_WAIT(GOMP_parallel_end, wait_for_join)
