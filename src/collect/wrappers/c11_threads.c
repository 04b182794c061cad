/* Wraps the creation of ISO C's threads, which libc does not route through pthread_create. */

#include "collect/runtime/next_functions.h"
#include "collect/runtime/signals/shared_signal.h"
#include "collect/wrappers/thread_start.h"

static int run_c11_thread(void *start)
{
    thrd_start_t routine = ((ThreadStart *)start)->routine;
    return routine(thread_start_begin(start));
}

EXPORTED int thrd_create(thrd_t *thread, thrd_start_t routine, void *argument)
{
    ThreadStart *start = thread_start_prepare(routine, argument);
    if (start == NULL)
        return next_functions()->thrd_create(thread, routine, argument);

    int result = next_functions()->thrd_create(thread, run_c11_thread, start);
    shared_signal_reclaim();
    if (result != thrd_success)
        slot_release(&start->slot);
    return result;
}
