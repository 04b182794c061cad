#include "collect/cpu/rhythm.h"

#define LEAST_CROWDING_OF_RHYTHM 0.6

/* Samples from more points of a loop than that are not far off. */
#define FEW_POINTS 3.3

enum {
    LONGEST_RHYTHM = 32, /* Ticks. A longer one moves no share by more than a 32nd. */

    /* A thread that sleeps less is met at a steady pace, whatever it does. */
    FEWEST_SLEEPS = RHYTHM_SIGNALS_PER_STRETCH / 4,
    PARTS_ASLEEP = 8,
};

void rhythm_start(Rhythm *rhythm, const ThreadUsage *now)
{
    rhythm->at_start = *now;
    rhythm->latest_monotonic_ns = now->monotonic_ns;
    rhythm->signals = 0;
}

static bool sleeps_much(const ThreadUsage *before, const ThreadUsage *now)
{
    uint64_t cpu_ns = now->cpu_ns - before->cpu_ns;
    return now->sleeps - before->sleeps >= FEWEST_SLEEPS &&
           now->monotonic_ns - before->monotonic_ns > cpu_ns + cpu_ns / PARTS_ASLEEP;
}

/* As a loop is that wakes for every tick. Chance does that to one stretch in millions. */
static bool is_met_too_often(const ThreadUsage *before, const ThreadUsage *now)
{
    return 2 * (now->ticked_ns - before->ticked_ns) > 3 * (now->cpu_ns - before->cpu_ns);
}

/* How many times as often as by chance two signals come at the same point of a rhythm. */
static double crowding(const Rhythm *rhythm, unsigned length)
{
    uint8_t at_point[LONGEST_RHYTHM] = {0};
    unsigned pairs = 0;
    for (uint32_t i = 0; i < rhythm->signals; i++)
        pairs += at_point[rhythm->ticks[i] % length]++;
    return 2.0 * pairs * length / (rhythm->signals * (rhythm->signals - 1));
}

/* The timer's own steady pace crowds them too, but by less than the ticks in its period. */
static bool is_met_at_few_points(const Rhythm *rhythm, double ticks_per_period)
{
    for (unsigned length = 2; length <= LONGEST_RHYTHM; length++) {
        double found = crowding(rhythm, length);
        if (found > ticks_per_period + LEAST_CROWDING_OF_RHYTHM && length / found < FEW_POINTS)
            return true;
    }
    return false;
}

bool rhythm_add_signal(Rhythm *rhythm, const ThreadUsage *now, uint64_t tick_ns,
                       uint64_t timer_period_ns)
{
    uint64_t previous = rhythm->signals > 0 ? rhythm->ticks[rhythm->signals - 1] : 0;
    uint64_t gap = (now->monotonic_ns - rhythm->latest_monotonic_ns + tick_ns / 2) / tick_ns;
    rhythm->ticks[rhythm->signals++] = (uint16_t)(previous + gap);
    rhythm->latest_monotonic_ns = now->monotonic_ns;
    if (rhythm->signals < RHYTHM_SIGNALS_PER_STRETCH)
        return false;

    bool is_in_step = sleeps_much(&rhythm->at_start, now) &&
                      (is_met_at_few_points(rhythm, (double)timer_period_ns / (double)tick_ns) ||
                       is_met_too_often(&rhythm->at_start, now));
    rhythm_start(rhythm, now);
    return is_in_step;
}
