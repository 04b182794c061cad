#include "collect/heap/exit_mark.h"

#include "collect/runtime/next_functions.h"
#include "collect/runtime/output/writer_thread.h"
#include "collect/runtime/runtime.h"
#include "collect/runtime/system/kernel.h"

#include <stdlib.h>
#include <string.h>

typedef enum {
    RUNNING,
    EXITING,
    MARKED,
} Stage;

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc's, the linker's and Python's names. */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);
extern void *__dso_handle __attribute__((visibility("hidden")));

/* Python has had the second name since 3.13. Both only read a variable. */
extern int _Py_IsFinalizing(void) __attribute__((weak, visibility("default")));
extern int Py_IsFinalizing(void) __attribute__((weak, visibility("default")));
/* NOLINTEND(bugprone-reserved-identifier) */

static atomic_int stage;
static int (*is_python_finalizing)(void);

static void note_exit(void *unused)
{
    int running = RUNNING;
    if (runtime_is_recording())
        atomic_compare_exchange_strong(&stage, &running, EXITING);
}

EXPORTED void exit(int status)
{
    note_exit(NULL);
    next_functions()->exit(status);
    __builtin_unreachable();
}

void exit_mark_prepare(void)
{
    /* A return from main passes no wrapper, but destroys the thread's own objects first. */
    if (kernel_tid() == kernel_pid())
        __cxa_thread_atexit_impl(note_exit, NULL, &__dso_handle);

    /* A program that only embeds Python may go on long after it. */
    if (strncmp(program_invocation_short_name, "python", strlen("python")) == 0)
        is_python_finalizing = Py_IsFinalizing != NULL ? Py_IsFinalizing : _Py_IsFinalizing;
}

void exit_mark_restart(void)
{
    stage = RUNNING;
}

void exit_mark_look(void)
{
    if (stage == RUNNING && is_python_finalizing != NULL && is_python_finalizing())
        note_exit(NULL);
}

void exit_mark_before_change(void)
{
    exit_mark_look();
    if (stage == EXITING && runtime_is_recording())
        writer_thread_await_pass();
}

bool exit_mark_is_due(void)
{
    return stage == EXITING;
}

void exit_mark_finish(void)
{
    stage = MARKED;
}
