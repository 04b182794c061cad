/* Whether the program is being measured just now: it can pause, and a trigger can confine it.
 * All of it is signal-safe, and a forked child carries on as its parent was. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool is_partial;        /* It has been off at some time. */
    uint64_t begin_boot_ns; /* What was measured before this is unwanted. */
} MeasuringState;

/* It is on while no reason holds it off. */
typedef enum {
    MEASURING_PAUSED = 1 << 0,
    MEASURING_OUTSIDE_TRIGGER = 1 << 1,
} MeasuringReason;

bool measuring_is_on(void);
MeasuringState measuring_state(void);

/* For what takes a while, and counts if any part of it was measured. */
typedef struct {
    unsigned releases;
    bool was_on;
} MeasuringMark;

MeasuringMark measuring_mark(void);
bool measuring_was_on_since(MeasuringMark mark);

void measuring_hold_off(MeasuringReason reason);
void measuring_release(MeasuringReason reason);

/* Marks all that has been measured so far as unwanted. */
void measuring_disown_the_past(void);
