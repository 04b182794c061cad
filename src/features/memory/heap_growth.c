#include "features/memory/heap_growth.h"

#include "model/order.h"

#include <math.h>
#include <stdlib.h>

#define TELLING_PART 0.5

enum {
    /* An owner that has grown less often has made one-off allocations. */
    FEWEST_RISES = 4,
};

typedef struct {
    double time;
    double bytes;
} Step;

/* What each owner holds at some times, which count from the process's start. */
typedef struct {
    Holding in_view;
    double at_end;
    double growth; /* While the process grew. */
    double before_growth;

    /* The moments at which it held more than ever. */
    guint rise_count;
    double highest;
    double last_rise;
} Levels;

static double step_at(gconstpointer data, double time)
{
    const GArray *steps = data;
    guint low = 0;
    guint high = steps->len;

    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(steps, Step, middle).time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? g_array_index(steps, Step, low - 1).bytes : 0;
}

static GArray *list_steps(const Owners *owners, const Process *process, guint32 owner)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
    Step step = {0};

    g_auto(OwnerWalk) walk = owner_walk(owners, owners->leaked, process);
    while (owner_walk_next(&walk)) {
        if (walk.owner != owner)
            continue;
        step = (Step){walk.sample.time, step.bytes + (double)walk.sample.value};
        g_array_append_val(steps, step);
    }
    return steps;
}

static void add_to_growth(Levels *levels, Sample sample, const Growth *span)
{
    *(sample.time <= span->from ? &levels->before_growth : &levels->growth) += (double)sample.value;

    double level = levels->before_growth + levels->growth;
    if (level > levels->highest) {
        levels->rise_count += sample.time > levels->last_rise;
        levels->highest = level;
        levels->last_rise = sample.time;
    }
}

static Levels *measure_levels(const Owners *owners, const Process *process, const Growth *span)
{
    Levels *levels = g_new0(Levels, owners->owners->len);
    double view_end = owners->leaked->filter->to - process->start;

    g_auto(OwnerWalk) walk = owner_walk(owners, owners->leaked, process);
    while (owner_walk_next(&walk)) {
        Levels *own = &levels[walk.owner];
        own->at_end += (double)walk.sample.value;
        if (walk.sample.time <= view_end)
            holding_add(&own->in_view, walk.sample);
        if (walk.sample.time <= span->to)
            add_to_growth(own, walk.sample, span);
    }

    for (Levels *own = levels; own < levels + owners->owners->len; own++) {
        if (own->rise_count < FEWEST_RISES) {
            own->before_growth += own->growth;
            own->growth = 0;
        }
    }
    return levels;
}

static gboolean is_kept(double before, double growth, double at_end)
{
    return at_end >= before + TELLING_PART * growth;
}

static void try_owner(HeapGrowth *found, const Owners *owners, const Process *process,
                      guint32 owner, const Levels *levels)
{
    g_autoptr(GArray) steps = list_steps(owners, process, owner);
    double from = owners->leaked->from - process->start;
    double to = owners->leaked->to - process->start;
    if (process->exit_start > 0)
        to = fmin(to, process->exit_start);

    Growth growth;
    if (!growth_find_in(&(Curve){process, step_at, steps}, from, to, &growth) ||
        !is_kept(step_at(steps, growth.from), growth.bytes_per_second * (growth.to - growth.from),
                 levels->at_end))
        return;

    found->owners[found->count++] = (LeakingOwner){owner, growth.bytes_per_second, levels->in_view};
    found->bytes_per_second += growth.bytes_per_second;
}

/* Start-up tables can be larger than any leak, so the owners go by what they added late. */
static void try_each_owner(HeapGrowth *found, const Owners *owners, const Process *process)
{
    double end = fmin(owners->leaked->to - process->start, process->duration);
    double start = fmax(owners->leaked->from - process->start, process->program_start);
    g_autofree Levels *levels = measure_levels(owners, process, &(Growth){(start + end) / 2, end});

    for (int tried = 0; tried < MOST_LEAKING_OWNERS; tried++) {
        guint32 largest = 0;
        for (guint32 owner = 0; owner < owners->owners->len; owner++)
            largest = levels[owner].growth > levels[largest].growth ? owner : largest;
        if (owners->owners->len == 0 || levels[largest].growth <= 0)
            return;

        try_owner(found, owners, process, largest, &levels[largest]);
        levels[largest].growth = 0;
    }
}

/* For a leak that is spread over many owners, or an array that doubles now and then. */
static void explain_process(HeapGrowth *found, const Owners *owners, const Process *process,
                            const Growth *span)
{
    g_autofree Levels *levels = measure_levels(owners, process, span);
    Levels all = {0};
    guint32 largest = 0;

    for (guint32 owner = 0; owner < owners->owners->len; owner++) {
        all.before_growth += levels[owner].before_growth;
        all.growth += levels[owner].growth;
        all.at_end += levels[owner].at_end;
        largest = levels[owner].growth > levels[largest].growth ? owner : largest;
    }

    /* The process also grows as it touches what it has allocated before. */
    double seconds = span->to - span->from;
    double telling_bytes = TELLING_PART * span->bytes_per_second * seconds;
    found->explains_process = all.growth >= telling_bytes ||
                              span->final_bytes - (all.before_growth + all.growth) < telling_bytes;
    if (all.growth < telling_bytes || !is_kept(all.before_growth, all.growth, all.at_end) ||
        !is_kept(levels[largest].before_growth, levels[largest].growth, levels[largest].at_end))
        return;

    found->owners[found->count++] =
        (LeakingOwner){largest, levels[largest].growth / seconds, levels[largest].in_view};
    found->bytes_per_second = all.growth / seconds;
}

static int compare_rates(const void *first, const void *second)
{
    return ORDER_DESCENDING(((const LeakingOwner *)first)->bytes_per_second,
                            ((const LeakingOwner *)second)->bytes_per_second);
}

HeapGrowth heap_growth_find(const Owners *owners, const Process *process, const Growth *of_process)
{
    HeapGrowth found = {0};
    if (process->readings->len >= GROWTH_FEWEST_READINGS)
        try_each_owner(&found, owners, process);
    qsort(found.owners, found.count, sizeof *found.owners, compare_rates);

    found.explains_process = found.count > 0;
    if (found.count == 0 && of_process != NULL)
        explain_process(&found, owners, process, of_process);
    return found;
}
