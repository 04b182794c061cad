#include "features/memory/growth.h"

#include "model/order.h"

#include <math.h>
#include <stdlib.h>

enum {
    WINDOW_COUNT = 8,
    STEP_COUNT = WINDOW_COUNT - 1,
    FINAL_STEP_COUNT = 2,
    PROBES_PER_WINDOW = 16,
};

#define SHORTEST_SPAN_SECONDS 0.25
#define SMALLEST_GROWTH_BYTES (4.0 * 1024 * 1024)
#define SMALLEST_GROWTH_SHARE 0.01

/* Programs allocate as they start and free as they end; neither says anything about a leak. */
#define START_UP_SHARE 0.12
#define LATE_START_SHARE 0.55
#define SHUT_DOWN_SHARE 0.04

/* A leak may begin after a flat start, and be followed by a wait, as at a last barrier. */
#define SHORTEST_SPAN_SHARE 0.15
#define LONGEST_FINAL_WAIT_SHARE 0.33
#define FLAT_SHARE_OF_GROWTH 0.02
#define IDLE_SHARE_OF_A_CPU 0.02

/* A step this many times the usual one is a single allocation. */
#define ONE_OFF_FACTOR 4

typedef struct {
    double lowest;
    double highest;
    double mean;
} Window;

static double or_zero(double value)
{
    return isnan(value) ? 0 : value;
}

/* Memory that a leak would show in. Mapped files do not count, and swapping hides nothing. */
static double held_at(gconstpointer process, double time)
{
    double anonymous = process_value_at(process, GAUGE_ANONYMOUS, time);
    if (isnan(anonymous))
        return process_value_at(process, GAUGE_RESIDENT, time);
    return anonymous + or_zero(process_value_at(process, GAUGE_SHARED, time)) +
           or_zero(process_value_at(process, GAUGE_HUGE, time)) +
           or_zero(process_value_at(process, GAUGE_SWAP, time));
}

static double allocated_at(gconstpointer process, double time)
{
    return process_value_at(process, GAUGE_ALLOCATED, time);
}

static double shared_at(gconstpointer process, double time)
{
    return process_value_at(process, GAUGE_SHARED, time);
}

static double virtual_at(gconstpointer process, double time)
{
    return process_value_at(process, GAUGE_VIRTUAL, time);
}

static double value_at(const Curve *curve, double time)
{
    return curve->bytes_at(curve->data, time);
}

static Window measure(const Curve *curve, double from, double to)
{
    const Process *process = curve->process;
    Window window = {.lowest = INFINITY, .highest = -INFINITY};

    for (int i = 0; i < PROBES_PER_WINDOW; i++) {
        double value = value_at(curve, from + (to - from) * (i + 0.5) / PROBES_PER_WINDOW);
        window.mean += value / PROBES_PER_WINDOW;
        window.lowest = fmin(window.lowest, value);
        window.highest = fmax(window.highest, value);
    }

    /* The probes can step over a narrow tooth. */
    guint end = process_readings_until(process, to);
    for (guint i = process_readings_until(process, from); i < end; i++) {
        double value = value_at(curve, process_reading(process, i)->time);
        window.lowest = fmin(window.lowest, value);
        window.highest = fmax(window.highest, value);
    }
    return window;
}

/* How much the floor usually rises from one window to the next. */
static double median_rise(const Window *windows)
{
    double rises[STEP_COUNT];
    for (int i = 0; i < STEP_COUNT; i++)
        rises[i] = windows[i + 1].lowest - windows[i].lowest;
    qsort(rises, STEP_COUNT, sizeof *rises, order_doubles);
    return rises[STEP_COUNT / 2];
}

static gboolean keeps_rising(const Window *windows, double rise)
{
    const Window *first = &windows[0];
    const Window *last = &windows[WINDOW_COUNT - 1];
    const Window *near_end = last - FINAL_STEP_COUNT;
    double expected = rise * STEP_COUNT;
    int flat_steps = 0;

    for (int i = 0; i < STEP_COUNT; i++) {
        double step = windows[i + 1].lowest - windows[i].lowest;
        flat_steps += step < 0.1 * rise;
        if (step < -rise || flat_steps > 1)
            return FALSE;
    }

    gboolean floor_rises = last->lowest - first->lowest >= 0.6 * expected;
    gboolean ceiling_rises = last->highest - first->highest >= 0.6 * expected;
    gboolean has_not_levelled_off =
        last->lowest - near_end->lowest >= 0.55 * rise * FINAL_STEP_COUNT;
    return floor_rises && ceiling_rises && has_not_levelled_off;
}

/* NAN if it was not recorded. */
static double rise_over(const Process *process, double (*bytes_at)(gconstpointer, double),
                        const Growth *span)
{
    Curve curve = {process, bytes_at, process};
    double width = (span->to - span->from) / WINDOW_COUNT;
    return measure(&curve, span->to - width, span->to).mean -
           measure(&curve, span->from, span->from + width).mean;
}

/* A large array that is filled over the whole run takes more pages, but allocates nothing. The
 * kernel counts shared mappings only as address space. */
static gboolean allocates_as_it_grows(const Process *process, const Growth *span, double bytes)
{
    double allocated = rise_over(process, allocated_at, span);
    double shared = fmin(or_zero(rise_over(process, shared_at, span)),
                         or_zero(rise_over(process, virtual_at, span)));
    return isnan(allocated) || allocated + fmax(shared, 0) >= 0.5 * bytes;
}

/* By the means, which a staircase does not upset. */
static double mean_rise_without_one_offs(const Window *windows, double usual_rise)
{
    double sum = 0;
    int count = 0;

    for (int i = 0; i < STEP_COUNT; i++) {
        /* A jump inside a window shows in its mean on both sides. */
        const Window *before = &windows[i];
        const Window *after = &windows[i + 1];
        if (after->lowest - before->lowest <= ONE_OFF_FACTOR * usual_rise &&
            after->highest - before->highest <= ONE_OFF_FACTOR * usual_rise) {
            sum += after->mean - before->mean;
            count++;
        }
    }
    return count > 0 ? sum / count : usual_rise;
}

static gboolean grows_over(const Curve *curve, double earliest, Growth *span)
{
    const Process *process = curve->process;
    double width = (span->to - span->from) / WINDOW_COUNT;
    guint reading_count =
        process_readings_until(process, span->to) - process_readings_until(process, span->from);
    if (span->to - span->from < SHORTEST_SPAN_SECONDS || reading_count < WINDOW_COUNT / 2)
        return FALSE;

    Window windows[WINDOW_COUNT];
    for (int i = 0; i < WINDOW_COUNT; i++)
        windows[i] = measure(curve, span->from + i * width, span->from + (i + 1) * width);

    double rise = median_rise(windows);
    double bytes = rise * STEP_COUNT;
    gboolean matters =
        bytes >= SMALLEST_GROWTH_BYTES && bytes >= SMALLEST_GROWTH_SHARE * windows[0].lowest;
    if (!matters || !keeps_rising(windows, rise))
        return FALSE;
    if (curve->bytes_at == held_at && !allocates_as_it_grows(process, span, bytes))
        return FALSE;

    /* The last tooth of a saw rises too, but no higher than those before it. */
    double earlier_peak = measure(curve, earliest, span->from).highest;
    if (windows[WINDOW_COUNT - 1].highest - earlier_peak < 0.5 * bytes)
        return FALSE;

    double mean_rise = mean_rise_without_one_offs(windows, rise);
    span->bytes_per_second = mean_rise / width;
    span->final_bytes = value_at(curve, span->to);
    return mean_rise >= 0.5 * rise;
}

/* The last moment up to `to` at which memory was still no higher than `level`. */
static double last_time_at(const Curve *curve, double level, double from, double to)
{
    const Process *process = curve->process;
    for (guint i = process_readings_until(process, to); i-- > 0;) {
        double time = process_reading(process, i)->time;
        if (time <= from || value_at(curve, time) <= level)
            return fmax(time, from);
    }
    return from;
}

static double cpu_seconds_at(const Process *process, double time)
{
    return process_count_at(process, GAUGE_USER_TIME, time) +
           process_count_at(process, GAUGE_SYSTEM_TIME, time);
}

/* A flat end during which the program works on is a warm-up that is over, and must stay in. */
static void trim_flat_ends(const Curve *curve, double life, Growth *span)
{
    const Process *process = curve->process;
    double lowest = measure(curve, span->from, span->to).lowest;
    double final = value_at(curve, span->to);
    double tolerance = FLAT_SHARE_OF_GROWTH * (final - lowest);

    double end = last_time_at(curve, final - tolerance, span->from, span->to);
    double wait = span->to - end;
    double work = cpu_seconds_at(process, span->to) - cpu_seconds_at(process, end + wait / 4);
    if (wait <= LONGEST_FINAL_WAIT_SHARE * life && work <= IDLE_SHARE_OF_A_CPU * wait)
        span->to = end;
    span->from = last_time_at(curve, lowest + tolerance, span->from, span->to);
}

gboolean growth_find_in(const Curve *curve, double from, double to, Growth *growth)
{
    const Process *process = curve->process;
    guint count = process->readings->len;
    if (count < GROWTH_FEWEST_READINGS)
        return FALSE;

    /* The very last reading is taken after the program has cleaned up. */
    from = fmax(from, fmax(process->program_start, process_reading(process, 0)->time));
    to = fmin(to, process_reading(process, count - 2)->time);
    double life = to - from;
    double start_up_end = from + START_UP_SHARE * life;
    if (life < SHORTEST_SPAN_SECONDS)
        return FALSE;

    *growth = (Growth){start_up_end, to - SHUT_DOWN_SHARE * life};
    trim_flat_ends(curve, life, growth);
    if (growth->to - growth->from >= SHORTEST_SPAN_SHARE * life &&
        grows_over(curve, start_up_end, growth))
        return TRUE;

    *growth = (Growth){from + LATE_START_SHARE * life, to - SHUT_DOWN_SHARE * life};
    return grows_over(curve, start_up_end, growth);
}

gboolean growth_find(const Process *process, double from, double to, Growth *growth)
{
    return growth_find_in(&(Curve){process, held_at, process}, from, to, growth);
}
