/* Listens to a runtime that has OpenMP's tool interface, as LLVM's and Intel's have. gcc ships no
 * omp-tools.h, so the few types and numbers are spelt out here as OpenMP 5.0 fixes them. */

#include "collect/openmp/ompt.h"

#include "collect/openmp/openmp.h"
#include "collect/runtime/next_functions.h"

#include <stdlib.h>

typedef union {
    uint64_t value;
    void *pointer;
} ToolData;

typedef void *(*Lookup)(const char *name);

typedef struct {
    int (*initialize)(Lookup lookup, int device, ToolData *data);
    void (*finalize)(ToolData *data);
    ToolData data;
} Tool;

enum {
    CALLBACK_PARALLEL_BEGIN = 3,
    CALLBACK_PARALLEL_END = 4,
    CALLBACK_TASK_SCHEDULE = 6,
    CALLBACK_IMPLICIT_TASK = 7,
    CALLBACK_SYNC_REGION_WAIT = 16,
    CALLBACK_MUTEX_ACQUIRE = 26,
    CALLBACK_MUTEX_ACQUIRED = 27,

    SCOPE_BEGIN = 1,
    SYNC_IMPLICIT_BARRIER = 2,
    SYNC_TASKWAIT = 5,
    SYNC_TASKGROUP = 6,
    SYNC_BARRIER_OF_PARALLEL = 9,
    MUTEX_CRITICAL = 5, /* Those below it are the program's own locks. */
    TASK_INITIAL = 1,
    PARALLEL_LEAGUE = 0x40000000,
};

typedef struct {
    const void *body;
    const void *frame;
} Fork;

static int (*get_task_info)(int level, int *flags, ToolData **task, void **frame,
                            ToolData **parallel, int *number);
static char not_forked;
static THREAD_LOCAL Fork announced;

void ompt_announce_fork(const void *body, const void *frame)
{
    announced = (Fork){body, frame};
}

static void on_parallel_begin(ToolData *task, const void *frame, ToolData *parallel, unsigned size,
                              int flags, const void *return_address)
{
    Fork fork = announced;
    announced = (Fork){0};

    /* A league of teams, and what the runtime forks for it, is no region of the program's. */
    if ((flags & PARALLEL_LEAGUE) || return_address == NULL)
        parallel->pointer = &not_forked;
    else if (fork.body != NULL)
        parallel->pointer = openmp_fork((uintptr_t)fork.body, fork.frame);
    else
        parallel->pointer = openmp_fork((uintptr_t)return_address - 1, NULL);
}

static void on_parallel_end(ToolData *parallel, ToolData *task, int flags, const void *caller)
{
    if (parallel->pointer != &not_forked)
        openmp_join();
}

static void on_implicit_task(int endpoint, ToolData *parallel, ToolData *task, unsigned size,
                             unsigned number, int flags)
{
    if (endpoint == SCOPE_BEGIN && !(flags & TASK_INITIAL) && parallel->pointer != NULL &&
        parallel->pointer != &not_forked) {
        task->value = NOT_WAITING;
        openmp_join_team(parallel->pointer, number);
    }
}

/* Each task remembers whether it waits, for when the thread comes back to it from another. */
static void on_task_schedule(ToolData *prior, int status, ToolData *next)
{
    Participant *participant = openmp_own_participant();
    if (participant == NULL || next == NULL)
        return;
    if (!participant->team->region->has_tasks)
        participant->team->region->has_tasks = true;
    participant_set_wait(participant, (CaptureMarker)next->value);
}

/* Before OpenMP 5.1, a worker knows the last barrier only by its having no place in the code. */
static bool ends_region(const Participant *participant, int kind, const void *caller)
{
    return !participant->is_forker &&
           (kind == SYNC_BARRIER_OF_PARALLEL || (kind == SYNC_IMPLICIT_BARRIER && caller == NULL));
}

static void on_wait(int kind, int endpoint, ToolData *parallel, ToolData *task, const void *caller)
{
    Participant *participant = openmp_own_participant();
    if (participant == NULL)
        return;

    /* For a task group, LLVM's runtime passes only a copy of the task's data. */
    if (kind == SYNC_TASKGROUP && get_task_info != NULL)
        get_task_info(0, NULL, &task, NULL, NULL, NULL);

    CaptureMarker wait = endpoint == SCOPE_BEGIN ? CAPTURE_MARKER_BARRIER : NOT_WAITING;
    if (task != NULL)
        task->value = wait;

    if (kind == SYNC_TASKWAIT || kind == SYNC_TASKGROUP)
        participant_set_wait(participant, wait);
    else if (endpoint == SCOPE_BEGIN && ends_region(participant, kind, caller))
        participant_finish(participant);
    else if (endpoint == SCOPE_BEGIN)
        participant_reach_barrier(participant);
    else if (!participant->has_finished)
        participant_pass_barrier(participant);
}

static void set_lock_wait(int kind, CaptureMarker wait)
{
    Participant *participant = kind >= MUTEX_CRITICAL ? openmp_own_participant() : NULL;
    if (participant != NULL)
        participant_set_wait(participant, wait);
}

static void on_mutex_acquire(int kind, unsigned hint, unsigned form, uint64_t id,
                             const void *caller)
{
    set_lock_wait(kind, CAPTURE_MARKER_LOCK);
}

static void on_mutex_acquired(int kind, uint64_t id, const void *caller)
{
    set_lock_wait(kind, (CaptureMarker)NOT_WAITING);
}

static int initialize(Lookup lookup, int device, ToolData *data)
{
    int (*set_callback)(int event, void *callback) = lookup("ompt_set_callback");
    if (set_callback == NULL)
        return false;

    get_task_info = lookup("ompt_get_task_info");
    set_callback(CALLBACK_PARALLEL_BEGIN, on_parallel_begin);
    set_callback(CALLBACK_PARALLEL_END, on_parallel_end);
    set_callback(CALLBACK_IMPLICIT_TASK, on_implicit_task);
    set_callback(CALLBACK_TASK_SCHEDULE, on_task_schedule);
    set_callback(CALLBACK_SYNC_REGION_WAIT, on_wait);
    set_callback(CALLBACK_MUTEX_ACQUIRE, on_mutex_acquire);
    set_callback(CALLBACK_MUTEX_ACQUIRED, on_mutex_acquired);
    return true;
}

static void finalize(ToolData *data)
{
}

EXPORTED Tool *ompt_start_tool(unsigned version, const char *runtime);

/* A runtime takes one tool, and a tool of the user's has the right of way. */
EXPORTED Tool *ompt_start_tool(unsigned version, const char *runtime)
{
    static Tool tool = {initialize, finalize};

    __typeof__(ompt_start_tool) *next = dlsym(RTLD_NEXT, "ompt_start_tool");
    dlerror();
    Tool *other = next != NULL ? next(version, runtime) : NULL;
    return other != NULL || getenv("OMP_TOOL_LIBRARIES") != NULL ? other : &tool;
}
