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
} Participant;

typedef struct {
    unsigned number;
    uint32_t tid;
    bool is_forker;
} ParticipantPlace;

/* It starts working. */
void participant_join(Participant *participant, Team *team, ParticipantPlace place);

/* False for a worker in a region that has ended. */
bool participant_is_current(const Participant *participant);

/* Returns what it was before. */
CaptureMarker participant_set_wait(Participant *participant, CaptureMarker wait);

void participant_reach_barrier(Participant *participant);
void participant_pass_barrier(Participant *participant);

/* It reaches the barrier that ends the region. Harmless if it has. */
void participant_finish(Participant *participant);

/* The forker, when the region has ended. */
void participant_leave(Participant *participant);
