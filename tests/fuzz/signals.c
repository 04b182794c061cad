/* Turns the signals that libFuzzer does not know into those that it does. */

#include "fuzz/target.h"

#include <signal.h>
#include <stdlib.h>

/* GLib ends a fatal warning with a trap, at which the input would not be saved. */
static void on_trap(int number)
{
    abort();
}

/* libFuzzer's own limit is on elapsed time, which gives less work on a busy machine. */
static void on_cpu_limit(int number)
{
    raise(SIGUSR1);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer's signature. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    signal(SIGTRAP, on_trap);
    signal(SIGXCPU, on_cpu_limit);
    return 0;
}
