/* A thread's part in a team: when it works and when it waits. All on the thread itself. */
#pragma once

#include "collect/openmp/team.h"

typedef struct {
    Team *team;
    unsigned serial;
    Member *member; /* NULL in a team that is too large. */
    bool is_forker;

    CaptureMarker wait; /* Or NOT_WAITING. */
    unsigned phase;
    bool has_finished; /* It has left the body, and can only help with tasks. */

    bool is_counted; /* Among the member's entries. */
    MeasuringMark stretch_mark;
    uint64_t stretch_start_ns;
    uint64_t stretch_start_cpu_ns; /* 0 where the clock is not worth reading. */
    uint64_t phase_cpu_ns;

    Context *flow_guest;
    Context *flow_wait;
} Seat;

typedef struct {
    unsigned number;
    uint32_t tid;
    bool is_forker;
} SeatPlace;

/* It starts working. */
void seat_take(Seat *seat, Team *team, SeatPlace place);

/* False for a worker's seat in a region that has ended. */
bool seat_is_current(const Seat *seat);

/* Returns what it was before. */
CaptureMarker seat_set_wait(Seat *seat, CaptureMarker wait);

void seat_reach_barrier(Seat *seat);
void seat_pass_barrier(Seat *seat);

/* It reaches the barrier that ends the region. Harmless if it has. */
void seat_finish(Seat *seat);

/* The forker, when the region has ended. */
void seat_leave(Seat *seat);
