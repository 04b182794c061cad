#include "format/pacing.h"

enum {
    SHORTEST_READING_PAUSE = 20000,
    LONGEST_READING_PAUSE = 100000,
    READINGS_PER_AGE = 25,
    SHORTEST_FLUSH_PAUSE = 50000,
    LONGEST_FLUSH_PAUSE = 750000,
    FLUSHES_PER_AGE = 4,
    ROWS_PER_AGE = 300,
    CHEAP_RECORDS = 30000,
    TOTALS_PER_AGE = 16,
    CHANGE_WORTH_A_ROW_PERCENT = 2,
};

static uint64_t clamp(uint64_t value, uint64_t lowest, uint64_t highest)
{
    if (value < lowest)
        return lowest;
    return value < highest ? value : highest;
}

uint64_t pacing_reading_pause(uint64_t age)
{
    return clamp(age / READINGS_PER_AGE, SHORTEST_READING_PAUSE, LONGEST_READING_PAUSE);
}

uint64_t pacing_sparing_reading_pause(uint64_t age)
{
    return clamp(age / ROWS_PER_AGE, pacing_reading_pause(age), LONGEST_FLUSH_PAUSE);
}

uint64_t pacing_flush_pause(uint64_t age)
{
    return clamp(age / FLUSHES_PER_AGE, SHORTEST_FLUSH_PAUSE, LONGEST_FLUSH_PAUSE);
}

bool pacing_deserves_row(const ProcmonRow *last, const ProcmonRow *row, uint64_t age, bool is_flush)
{
    uint64_t last_size = last->values[PROCMON_RESIDENT];
    uint64_t size = row->values[PROCMON_RESIDENT];
    uint64_t change = size > last_size ? size - last_size : last_size - size;

    return row->values[PROCMON_TIME] - last->values[PROCMON_TIME] >= age / ROWS_PER_AGE ||
           (is_flush && change * 100 > last_size * CHANGE_WORTH_A_ROW_PERCENT);
}

bool pacing_totals_are_due(const TotalsPace *pace, uint64_t age)
{
    return pace->records < CHEAP_RECORDS || age - pace->last_time >= age / TOTALS_PER_AGE;
}
