/* Builds and records tests/programs/inlined.c in the working folder. */
#pragma once

#include "support/harness.h"

enum {
    INLINED_LOOP_LINE = 8,
    INLINED_HOT_CALL_LINE = 13,
    INLINED_MAIN_LINE = 23,
};

/* Leaves the sources in src, the program as inlined, and its run in run. */
static inline void inlined_record(void)
{
    shell_ok("mkdir src && cp \"$VPROF_SOURCE\"/tests/programs/{inlined.c,work.h} src &&"
             " gcc -g -O1 -o inlined src/inlined.c && vmon -o run ./inlined");
}

/* The same, but the sources are in moved by the time that it runs. */
static inline void inlined_record_after_moving(void)
{
    shell_ok("mkdir src && cp \"$VPROF_SOURCE\"/tests/programs/{inlined.c,work.h} src &&"
             " gcc -g -O1 -o inlined src/inlined.c && mv src moved && vmon -o run ./inlined");
}
