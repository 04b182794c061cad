/* Wraps the creation of threads, so that each one is recorded from its first instruction. */

#include "collect/runtime/next_functions.h"
#include "collect/runtime/runtime.h"
#include "collect/runtime/shared_signal.h"
#include "collect/runtime/slot_pool.h"

typedef struct {
    Slot slot;
    void *(*posix_routine)(void *);
    thrd_start_t c11_routine;
    void *argument;
    bool signal_seems_blocked;
} ThreadStart;

/* Not malloc: freeing on the new thread would give it an arena that it may never have needed. */
static SlotPool starts = {.block_size = sizeof(ThreadStart)};

static ThreadStart *prepare_start(void *argument)
{
    runtime_start();
    ThreadStart *start = runtime_is_recording() ? (ThreadStart *)slot_pool_take(&starts) : NULL;
    if (start != NULL) {
        start->argument = argument;
        start->signal_seems_blocked = shared_signal_seems_blocked();
    }
    return start;
}

static void *begin_thread(ThreadStart *start)
{
    void *argument = start->argument;
    shared_signal_begin_thread(start->signal_seems_blocked);
    slot_release(&start->slot);
    runtime_begin_thread();
    return argument;
}

static void *run_posix_thread(void *start)
{
    void *(*routine)(void *) = ((ThreadStart *)start)->posix_routine;
    return routine(begin_thread(start));
}

static int run_c11_thread(void *start)
{
    thrd_start_t routine = ((ThreadStart *)start)->c11_routine;
    return routine(begin_thread(start));
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*routine)(void *), void *argument)
{
    ThreadStart *start = prepare_start(argument);
    if (start == NULL)
        return next_functions()->pthread_create(thread, attributes, routine, argument);

    start->posix_routine = routine;
    int error = next_functions()->pthread_create(thread, attributes, run_posix_thread, start);
    if (error != 0)
        slot_release(&start->slot);
    return error;
}

EXPORTED int thrd_create(thrd_t *thread, thrd_start_t routine, void *argument)
{
    ThreadStart *start = prepare_start(argument);
    if (start == NULL)
        return next_functions()->thrd_create(thread, routine, argument);

    start->c11_routine = routine;
    int result = next_functions()->thrd_create(thread, run_c11_thread, start);
    if (result != thrd_success)
        slot_release(&start->slot);
    return result;
}
