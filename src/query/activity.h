/* Tells the program's own work from the time that it spends on its parallelism. */
#pragma once

#include "model/code.h"

typedef enum {
    ACTIVITY_WORKING,
    ACTIVITY_IN_MPI,
    ACTIVITY_WAITING, /* For other threads. */
    ACTIVITY_COUNT,
} Activity;

/* An array with an entry for each stack. */
Activity *activities_by_stack(const Code *code);

/* It is no routine, but stands for time spent waiting or not seen. */
gboolean activity_is_wait(const Code *code, FunctionId function);

const char *activity_title(Activity activity);
