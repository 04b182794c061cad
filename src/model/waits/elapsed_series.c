#include "model/waits/elapsed_series.h"

#include "model/waits/wait.h"

#include <math.h>

enum {
    NANOSECONDS_PER_SECOND = 1000000000,

    /* So many sightings share the blocked time that lay between looks. With fewer, a short wait
     * would lose its time to its long neighbours. */
    SIGHTINGS_PER_POOL = 32,

    /* Sightings stand for at most twice their weight and so many looks more. Chance hides waits
     * for that long once in 400 times. */
    LOOKS_THAT_CHANCE_EXPLAINS = 6,

    /* A long wait is cut up, so that a filter on time can take a part of it. */
    PIECES_PER_AGE = 300,
    MOST_PIECES = 64,

    /* A process whose samples are summed is one of very many, and its waits are as blurred. */
    PIECES_OF_A_SUMMED_PROCESS = 24,
    FEWEST_READY_SAMPLES = 256,
    SUMS_PER_READY_SAMPLE = 8,

    /* Samples are scaled to the kernel's count if they fall short by no more than this. */
    PERIODS_OF_ROUNDING = 3,
};

#define SHORTEST_PIECE 0.01
#define LONGEST_PIECE 1e9
#define SHARE_OF_ROUNDING 0.1

/* Ready time comes in samples of about this length. */
#define READY_SAMPLE_SECONDS 0.004

static const Metric wall_metric = {"wall", UNIT_SECONDS, NANOSECONDS_PER_SECOND, MEANING_WALL};
static const Metric blocked_metric = {"blocked", UNIT_SECONDS, NANOSECONDS_PER_SECOND,
                                      MEANING_BLOCKED};

typedef struct {
    Profile *profile;
    Process *process;
    Thread *thread;
    const Metric *wall;
    const Sighting *sightings;
    guint sighting_count;
    double blur; /* Equal waits within so many seconds are joined; 0 unless samples are summed. */

    /* By stretch. */
    guint count;
    ThreadTimes *times;
    guint *sightings_end;
    double *between_looks; /* The blocked time that no sighting's length covers. */
    double *sampled;       /* CPU time. */
} Builder;

static StackId unseen_stack(Profile *profile)
{
    return code_add_stack(profile->code, NO_ID, code_add_marker(profile->code, MARKER_UNSEEN));
}

static void add_seconds(Series *series, Sample sample, double seconds, double blur)
{
    if (seconds * NANOSECONDS_PER_SECOND < 1)
        return;

    double end = sample.time;
    double earliest =
        series_length(series) > 0 ? series_time(series, series_length(series) - 1) : 0;
    double span = fmax(fmin(seconds, end - earliest), 0);
    double longest = fmax(fmax(SHORTEST_PIECE, blur), end / PIECES_PER_AGE);
    guint pieces = (guint)CLAMP(ceil(span / longest), 1, MOST_PIECES);

    sample.hits = 1;
    sample.value = llround(fmin(seconds / pieces, LONGEST_PIECE) * NANOSECONDS_PER_SECOND);
    for (guint left = pieces; left > 0; left--) {
        sample.time = fmax(end - span * (left - 1) / pieces, earliest);
        series_add(series, sample);
    }
}

static Series *add_wall_series(const Builder *builder)
{
    return thread_add_series(builder->thread, builder->wall, NO_PERIOD);
}

static Series *add_to_wall(const Builder *builder, const Series *source)
{
    Series *series = series_new_sharing(builder->wall, source);
    g_ptr_array_add(builder->thread->series, series);
    return series;
}

static void assign_sightings(Builder *builder)
{
    guint next = 0;
    for (guint i = 0; i < builder->count; i++) {
        builder->between_looks[i] = builder->times[i].blocked;
        while (next < builder->sighting_count &&
               builder->sightings[next].time <= builder->times[i].time)
            builder->between_looks[i] -= builder->sightings[next++].length;
        builder->sightings_end[i] = next;
    }
}

/* What a later stretch takes back was a wait for a CPU, in the stretch that had too much. */
static void settle_ready_time(Builder *builder)
{
    double taken_back = 0;
    for (guint i = builder->count; i-- > 0;) {
        double settled = fmax(builder->between_looks[i] - taken_back, 0);
        double moved = builder->between_looks[i] - settled;
        builder->times[i].ready = fmax(builder->times[i].ready + moved, 0);
        builder->between_looks[i] = settled;
        taken_back -= moved;
    }
}

static gboolean are_joined(const Builder *builder, const Sighting *first, const Sighting *next)
{
    return next->stack == first->stack && next->label == first->label &&
           next->time - (first->time - first->length) < builder->blur;
}

static void add_sightings(const Builder *builder, Series *series, guint first, guint end,
                          double scale)
{
    const Sighting *sightings = builder->sightings;

    for (guint next = first; first < end; first = next) {
        double seconds = 0;
        do {
            seconds += sightings[next].length + scale * sightings[next].weight;
            next++;
        } while (next < end && are_joined(builder, &sightings[first], &sightings[next]));

        const Sighting *last = &sightings[next - 1];
        add_seconds(series, (Sample){last->time, last->stack, .label = last->label}, seconds,
                    builder->blur);
    }
}

static void add_unseen_wait(const Builder *builder, Series *series, double time, double seconds)
{
    GArray *waits = builder->process->waits;
    if (seconds <= 0)
        return;

    if (waits->len == 0 || g_array_index(waits, Wait, waits->len - 1).reason != WAIT_UNSEEN)
        g_array_append_vals(waits, &(Wait){WAIT_UNSEEN, NULL, NO_ID}, 1);
    Sample sample = {time, unseen_stack(builder->profile),
                     .label = LABEL_FIRST_WAIT + waits->len - 1};
    add_seconds(series, sample, seconds, builder->blur);
}

static void divide_blocked_time(const Builder *builder, Series *seen, Series *unseen)
{
    guint first = 0;
    guint next = 0;
    guint pooled = 0;
    double weight = 0;
    double seconds = 0;

    for (guint i = 0; i < builder->count; i++) {
        for (; next < builder->sightings_end[i]; next++) {
            weight += builder->sightings[next].weight;
            pooled += builder->sightings[next].weight > 0;
        }
        seconds += builder->between_looks[i];

        double most = 2 * weight + LOOKS_THAT_CHANCE_EXPLAINS * builder->times[i].look_period;
        if (pooled < SIGHTINGS_PER_POOL && seconds <= most && i + 1 < builder->count)
            continue;

        double explained = weight > 0 ? fmin(seconds, most) : 0;
        add_sightings(builder, seen, first, next, weight > 0 ? explained / weight : 0);
        add_unseen_wait(builder, unseen, builder->times[i].time, seconds - explained);
        first = next;
        pooled = 0;
        weight = seconds = 0;
    }
}

static double period_of(const Series *series)
{
    return (double)series->period / NANOSECONDS_PER_SECOND;
}

/* Of the samples of a stretch, which begin at `first`. */
static guint find_end(const Builder *builder, const Series *series, guint stretch, guint first)
{
    return MAX(series_count_until(series, builder->times[stretch].time), first);
}

static void count_cpu_samples(Builder *builder, const Series *series)
{
    for (guint i = 0, first = 0; i < builder->count; i++) {
        guint end = find_end(builder, series, i, first);
        builder->sampled[i] += (double)series_sum_hits(series, first, end) * period_of(series);
        first = end;
    }
}

static double ready_sample_seconds(const Builder *builder, const Series *cpu)
{
    double ready = 0;
    for (guint i = 0; i < builder->count && series_is_summed(cpu); i++)
        ready += builder->times[i].ready;
    return fmax(READY_SAMPLE_SECONDS,
                ready / MAX(series_length(cpu) / SUMS_PER_READY_SAMPLE, FEWEST_READY_SAMPLES));
}

static void add_ready_sample(const Builder *builder, Series *ready, const Series *cpu, guint index,
                             double seconds)
{
    Sample sample = {series_time(cpu, index), series_entry(cpu, index).stack, .label = LABEL_READY};
    add_seconds(ready, sample, seconds, builder->blur);
}

/* A thread loses its CPU in the places where it runs. */
static void add_ready_time_like(const Builder *builder, const Series *cpu)
{
    Series *ready = add_wall_series(builder);
    double sample_seconds = ready_sample_seconds(builder, cpu);
    double owed = 0;
    guint next = 0;

    for (guint i = 0; i < builder->count; i++) {
        const ThreadTimes *times = &builder->times[i];
        double whole = builder->process->is_partly_measured ? times->cpu : builder->sampled[i];
        double per_hit = whole > 0 ? times->ready * period_of(cpu) / whole : 0;

        for (guint end = find_end(builder, cpu, i, next); next < end; next++) {
            owed += MIN(per_hit * series_entry(cpu, next).hits, times->ready);
            if (owed >= sample_seconds) {
                add_ready_sample(builder, ready, cpu, next, owed);
                owed = 0;
            }
        }
    }
    if (next > 0)
        add_ready_sample(builder, ready, cpu, next - 1, owed);
}

/* A thread that hardly runs waits for its CPU where it was woken. */
static void add_ready_time_without_samples(const Builder *builder)
{
    Series *ready = add_wall_series(builder);

    for (guint i = 0; i < builder->count; i++) {
        guint end = builder->sightings_end[i];
        if (builder->sampled[i] > 0 || builder->times[i].ready <= 0)
            continue;

        gboolean was_seen = end > (i > 0 ? builder->sightings_end[i - 1] : 0);
        StackId stack =
            was_seen ? builder->sightings[end - 1].stack : unseen_stack(builder->profile);
        add_seconds(ready, (Sample){builder->times[i].time, stack, .label = LABEL_READY},
                    builder->times[i].ready, builder->blur);
    }
}

/* Adds the CPU time that samples leave unexplained, and returns the factor for theirs. */
static double reconcile_cpu_time(const Builder *builder, double period)
{
    double counted = 0;
    double sampled = 0;
    double shortfall = 0;
    for (guint i = 0; i < builder->count; i++) {
        counted += builder->times[i].cpu;
        sampled += builder->sampled[i];
        shortfall += fmax(builder->times[i].cpu - builder->sampled[i], 0);
    }

    double missing = counted - sampled;
    if (sampled > 0 && missing <= SHARE_OF_ROUNDING * counted + PERIODS_OF_ROUNDING * period)
        return counted / sampled;

    Series *unseen = add_wall_series(builder);
    for (guint i = 0; i < builder->count && shortfall > 0; i++) {
        double part = fmax(builder->times[i].cpu - builder->sampled[i], 0) / shortfall;
        add_seconds(unseen, (Sample){builder->times[i].time, unseen_stack(builder->profile)},
                    part * missing, builder->blur);
    }
    return 1;
}

static void add_running_and_ready_time(Builder *builder)
{
    g_autoptr(GPtrArray) sampled = g_ptr_array_new();
    double period = 0;

    for (guint i = 0; i < builder->thread->series->len; i++) {
        const Series *series = builder->thread->series->pdata[i];
        if (!metric_means(series->metric, MEANING_CPU) || series->period == NO_PERIOD)
            continue;
        g_ptr_array_add(sampled, (gpointer)series);
        count_cpu_samples(builder, series);
        period = fmax(period, period_of(series));
    }

    gboolean is_whole = !builder->process->is_partly_measured;
    double factor = is_whole ? reconcile_cpu_time(builder, period) : 1;
    for (guint i = 0; i < sampled->len; i++) {
        Series *running = add_to_wall(builder, sampled->pdata[i]);
        running->period = (guint64)CLAMP((double)running->period * factor, 1,
                                         (double)(LONGEST_PIECE * NANOSECONDS_PER_SECOND));
        add_ready_time_like(builder, sampled->pdata[i]);
    }
    if (is_whole)
        add_ready_time_without_samples(builder);
}

static void add_blocked_time(const Builder *builder)
{
    const Metric *blocked = profile_add_metric(builder->profile, blocked_metric);
    Series *seen = thread_add_series(builder->thread, blocked, NO_PERIOD);
    Series *unseen = thread_add_series(builder->thread, blocked, NO_PERIOD);

    /* The kernel goes on counting during a pause, so then the sightings stand alone. */
    guint divided = 0;
    if (!builder->process->is_partly_measured && builder->count > 0) {
        divide_blocked_time(builder, seen, unseen);
        divided = builder->sightings_end[builder->count - 1];
    }
    add_sightings(builder, seen, divided, builder->sighting_count, 1);

    add_to_wall(builder, seen);
    add_to_wall(builder, unseen);
}

double elapsed_series_blur(const Process *process)
{
    for (SeriesWalk walk = {process}; series_walk_next(&walk);) {
        if (series_is_summed(walk.series))
            return process->duration / PIECES_OF_A_SUMMED_PROCESS;
    }
    return 0;
}

void elapsed_series_add(Profile *profile, Process *process, Thread *thread, const GArray *times,
                        const GArray *sightings, double blur)
{
    guint count = times->len;
    g_autofree ThreadTimes *settled = g_memdup2(times->data, count * sizeof(ThreadTimes));
    g_autofree guint *sightings_end = g_new0(guint, count);
    g_autofree double *between_looks = g_new0(double, count);
    g_autofree double *sampled = g_new0(double, count);
    Builder builder = {
        .profile = profile,
        .process = process,
        .thread = thread,
        .wall = profile_add_metric(profile, wall_metric),
        .sightings = (const Sighting *)sightings->data,
        .sighting_count = sightings->len,
        .blur = blur,
        .count = count,
        .times = settled,
        .sightings_end = sightings_end,
        .between_looks = between_looks,
        .sampled = sampled,
    };

    assign_sightings(&builder);
    if (!process->is_partly_measured)
        settle_ready_time(&builder);
    add_running_and_ready_time(&builder);
    add_blocked_time(&builder);
}

void elapsed_series_add_unseen(Profile *profile, Thread *thread, double time, double seconds)
{
    Series *series = thread_add_series(thread, profile_add_metric(profile, wall_metric), NO_PERIOD);
    add_seconds(series, (Sample){time, unseen_stack(profile)}, seconds, 0);
}
