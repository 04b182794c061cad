/* Hands a new thread what it needs to begin being recorded. */
#pragma once

#include "collect/runtime/system/slot_pool.h"

#include <stdint.h>

typedef struct {
    Slot slot;
    void *routine;
    void *argument;
    uint64_t created_boot_ns;
} ThreadStart;

/* NULL if the thread is not to be recorded. Its slot is released if no thread comes of it. */
ThreadStart *thread_start_prepare(void *routine, void *argument);

/* On the new thread. Returns the routine's argument. */
void *thread_start_begin(ThreadStart *start);
