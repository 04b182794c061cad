#include "features/heap/layers.h"

#include "features/heap/totals.h"

#include <math.h>

#define SMALLEST_LAYER_SHARE 0.005

static LayerChoice *choose_layers(const Query *query)
{
    const HeapTotals *totals = query_heap_totals(query);
    guint count = query_owners(query)->owners->len;
    LayerChoice *choice = g_malloc(sizeof *choice + count);
    memset(choice->by_owner, LAYER_OF_OTHERS, count);

    for (guint layer = 0; layer < LAYER_OF_OTHERS; layer++) {
        guint32 largest = NO_ID;
        double highest = SMALLEST_LAYER_SHARE * holding_touched(&totals->all.peak);

        for (guint32 owner = 0; owner < count; owner++) {
            if (choice->by_owner[owner] == LAYER_OF_OTHERS &&
                totals->by_owner[owner].highest > highest) {
                largest = owner;
                highest = totals->by_owner[owner].highest;
            }
        }
        choice->owners[layer] = largest;
        if (largest != NO_ID)
            choice->by_owner[largest] = layer;
    }
    return choice;
}

QUERY_DEFINE_CACHED(const LayerChoice *, query_layer_choice, choose_layers, g_free)

typedef struct {
    double time; /* Since the process started. */
    double touched[LAYER_COUNT];
    double untouched[LAYER_COUNT];
    Holding all;
} Level;

/* One process, followed from column to column. */
typedef struct {
    const LayerChoice *choice;
    OwnerWalk walk;
    gboolean has_sample;
    Level level;
    ResidentCourse course;
} Sweep;

/* Takes all samples of the next moment. */
static void advance(Sweep *sweep)
{
    Level *level = &sweep->level;
    const Sample *sample = &sweep->walk.sample;

    for (level->time = sample->time; sweep->has_sample && sample->time <= level->time;) {
        double *layers = sample->label & HEAP_LABEL_UNTOUCHED ? level->untouched : level->touched;
        layers[sweep->choice->by_owner[sweep->walk.owner]] += (double)sample->value;
        holding_add(&level->all, *sample);
        sweep->has_sample = owner_walk_next(&sweep->walk);
    }
    resident_course_note(&sweep->course, &level->all, level->time);
}

static Level find_highest(Sweep *sweep, double from, double to)
{
    while (sweep->has_sample && sweep->walk.sample.time <= from)
        advance(sweep);

    Level highest = sweep->level;
    highest.time = from;
    while (sweep->has_sample && sweep->walk.sample.time <= to) {
        advance(sweep);
        if (sweep->level.all.bytes > highest.all.bytes)
            highest = sweep->level;
    }
    return highest;
}

static void add_level(LayerColumn *column, const Sweep *sweep, const Level *level)
{
    for (guint layer = 0; layer < LAYER_COUNT; layer++) {
        column->touched[layer] += level->touched[layer];
        column->untouched[layer] += level->untouched[layer];
    }
    resident_course_add(&sweep->course, &level->all, level->time, &column->parts);

    if (level->all.bytes > column->busiest_bytes) {
        column->busiest_bytes = level->all.bytes;
        column->busiest_time = sweep->course.process->start + level->time;
    }
}

static void add_process(Layers *layers, const Query *query, const Process *process)
{
    const Owners *owners = query_owners(query);
    double width = (layers->to - layers->from) / LAYER_COLUMNS;
    Sweep sweep = {query_layer_choice(query), owner_walk(owners, owners->peak, process),
                   .course = resident_course_new(owners->peak, process)};
    sweep.has_sample = owner_walk_next(&sweep.walk);

    for (guint i = 0; i < LAYER_COLUMNS; i++) {
        double from = layers->from + i * width - process->start;
        if (from + width < 0 || from > process->duration)
            continue;

        Level highest = find_highest(&sweep, from, from + width);
        add_level(&layers->columns[i], &sweep, &highest);
    }
    owner_walk_clear(&sweep.walk);
}

Layers *layers_new(const Query *query, double from, double to)
{
    Layers *layers = g_new0(Layers, 1);
    layers->from = from;
    layers->to = to;
    for (guint i = 0; i < LAYER_COLUMNS; i++)
        layers->columns[i].busiest_time = from + (to - from) * i / LAYER_COLUMNS;

    for (guint i = 0; i < query->processes->len; i++) {
        if (query_process(query, i)->has_heap_profile)
            add_process(layers, query, query_process(query, i));
    }
    return layers;
}
