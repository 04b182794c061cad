/* GLib ends a fatal warning with a trap, at which libFuzzer would not save the input. */

#include "fuzz/target.h"

#include <signal.h>
#include <stdlib.h>

static void on_trap(int number)
{
    abort();
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer's signature. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    signal(SIGTRAP, on_trap);
    return 0;
}
