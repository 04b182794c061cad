/* What a process has used over its whole life, as far as its files tell. */
#pragma once

#include "model/process.h"

/* What was not recorded is NAN. */
typedef struct {
    double elapsed_seconds;
    double user_seconds;
    double system_seconds;
    double peak_resident_bytes;
} Usage;

Usage usage_of(const Process *process);
