/* How often a process is looked at and written down. Every pause grows with its age, so that a
 * short run still gives a curve and survives a crash, while a long one makes few, large writes.
 * Times are in microseconds. */
#pragma once

#include "format/procmon_writer.h"

uint64_t pacing_reading_pause(uint64_t age);

/* The same, but in a long run no shorter than the time between rows. */
uint64_t pacing_sparing_reading_pause(uint64_t age);
uint64_t pacing_flush_pause(uint64_t age);

/* For totals that are written over and over, such as the calls of each context. They go with every
 * flush while that has cost little, and then ever more rarely, so that their file stays small. */
typedef struct {
    uint64_t last_time;
    uint64_t records;
} TotalsPace;

bool pacing_totals_are_due(const TotalsPace *pace, uint64_t age);

/* Rows thin out with age, but a real change of size gets one by the next flush. */
bool pacing_deserves_row(const ProcmonRow *last, const ProcmonRow *row, uint64_t age,
                         bool is_flush);
