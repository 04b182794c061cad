/* Wraps the creation of threads, so that each one is recorded from its first instruction. */

#include "collect/runtime/next_functions.h"
#include "collect/runtime/runtime.h"
#include "collect/runtime/signals/shared_signal.h"
#include "collect/runtime/thread_lives.h"
#include "collect/wrappers/thread_start.h"

/* Not malloc: freeing on the new thread would give it an arena that it may never have needed. */
static SlotPool starts = {.block_size = sizeof(ThreadStart)};

ThreadStart *thread_start_prepare(void *routine, void *argument)
{
    runtime_start();
    ThreadStart *start = runtime_is_recording() ? (ThreadStart *)slot_pool_take(&starts) : NULL;
    if (start != NULL) {
        start->routine = routine;
        start->argument = argument;
        start->created_boot_ns = kernel_clock_ns(CLOCK_BOOTTIME);
    }
    return start;
}

void *thread_start_begin(ThreadStart *start)
{
    void *argument = start->argument;
    thread_lives_note_begin(start->created_boot_ns);
    shared_signal_begin_thread();
    slot_release(&start->slot);
    runtime_begin_thread();
    return argument;
}

static void *run_posix_thread(void *start)
{
    void *(*routine)(void *) = ((ThreadStart *)start)->routine;
    return routine(thread_start_begin(start));
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*routine)(void *), void *argument)
{
    ThreadStart *start = thread_start_prepare(routine, argument);
    if (start == NULL)
        return next_functions()->pthread_create(thread, attributes, routine, argument);

    int error = next_functions()->pthread_create(thread, attributes, run_posix_thread, start);
    shared_signal_reclaim();
    if (error != 0)
        slot_release(&start->slot);
    return error;
}
