/* A library to load at run time. It is built twice, with its routine under two names. */

#include "work.h"

void plugin_run(double seconds);

static NOINLINE void ROUTINE(double seconds)
{
    WORK_FOR(seconds);
}

void plugin_run(double seconds)
{
    ROUTINE(seconds);
    KEEP_FRAME();
}
