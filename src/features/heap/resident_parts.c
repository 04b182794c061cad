#include "features/heap/resident_parts.h"

#include "query/job_account.h"

#include <glib/gi18n.h>
#include <math.h>

#define SMALLEST_MENTIONED_SHARE 0.005

enum {
    MOMENTS_TRIED = 200,
};

const char *resident_part_title(ResidentPart part)
{
    static const char *const titles[PART_COUNT] = {
        [PART_LIVE] = N_("Live in the heap"),
        [PART_UNTOUCHED] = N_("Allocated but untouched"),
        [PART_SWAPPED] = N_("Swapped out"),
        [PART_KEPT] = N_("Freed but kept"),
        [PART_STACK] = N_("Main stack"),
        [PART_FILES] = N_("Code and files"),
        [PART_SHARED] = N_("Shared files"),
        [PART_OTHER] = N_("Static data and the rest"),
        [PART_REPEATED] = N_("Shared or inherited, so counted once"),
        [PART_RESIDENT] = N_("Resident"),
    };
    return _(titles[part]);
}

char *resident_part_describe(const ResidentParts *parts, ResidentPart part)
{
    g_autofree char *bytes = unit_format(UNIT_BYTES, parts->bytes[part]);
    if (part == PART_LIVE || part == PART_RESIDENT)
        return g_steal_pointer(&bytes);
    if (parts->bytes[part] <= SMALLEST_MENTIONED_SHARE * parts->bytes[PART_RESIDENT])
        return NULL;

    gboolean is_taken_off = part == PART_UNTOUCHED || part == PART_SWAPPED || part == PART_REPEATED;
    return g_strconcat(is_taken_off ? "−" : "+", bytes, NULL);
}

/* Outside the readings, the nearest stands in. What was not recorded is 0. */
static double gauge_at(const Process *process, Gauge gauge, double time)
{
    if (process->readings->len == 0)
        return 0;

    double first = process_reading(process, 0)->time;
    double last = process_reading(process, process->readings->len - 1)->time;
    return fmax(process_value_at(process, gauge, CLAMP(time, first, last)), 0);
}

/* All but what was freed and kept, which is still among the rest. */
static ResidentParts divide(const Process *process, const Holding *heap, double time)
{
    double resident = gauge_at(process, GAUGE_RESIDENT, time);
    double files = gauge_at(process, GAUGE_FILE_BACKED, time);
    double shared = gauge_at(process, GAUGE_SHARED, time);
    double swapped = gauge_at(process, GAUGE_SWAP, time);
    double private = fmax(resident - files - shared, 0) + swapped;

    /* The heap cannot have touched more than the kernel has given out. */
    double shared_heap = CLAMP(heap->shared, 0, shared);
    double private_heap = CLAMP(heap->bytes - heap->untouched - heap->shared, 0, private);
    double stack = fmin(gauge_at(process, GAUGE_STACK, time), private - private_heap);

    return (ResidentParts){{
        [PART_LIVE] = heap->bytes,
        [PART_UNTOUCHED] = heap->bytes - private_heap - shared_heap,
        [PART_SWAPPED] = swapped,
        [PART_STACK] = stack,
        [PART_FILES] = files,
        [PART_SHARED] = shared - shared_heap,
        [PART_OTHER] = private - private_heap - stack,
        [PART_RESIDENT] = resident,
    }};
}

/* As in the job's account, so that the pages agree. */
static Gauge counted_gauge(const Query *query)
{
    return query_job(query)->counts_shared_pages_once ? GAUGE_PROPORTIONAL : GAUGE_RESIDENT;
}

ResidentCourse resident_course_new(const Query *query, const Process *process)
{
    return (ResidentCourse){process, counted_gauge(query)};
}

void resident_course_note(ResidentCourse *course, const Holding *heap, double time)
{
    double touched = heap->bytes - heap->untouched;
    if (touched <= course->highest_touched)
        return;

    /* Its latest blocks may not be touched yet, which hides what else is there. */
    double unexplained = divide(course->process, heap, time).bytes[PART_OTHER];
    course->highest_touched = touched;
    course->unexplained_then = unexplained > 0 ? unexplained : course->unexplained_then;
}

/* What the heap has shrunk by and the process has not, the allocator has kept. */
void resident_course_add(const ResidentCourse *course, const Holding *heap, double time,
                         ResidentParts *sum)
{
    ResidentParts parts = divide(course->process, heap, time);
    double shrunk = course->highest_touched - (heap->bytes - heap->untouched);
    double kept = fmax(fmin(parts.bytes[PART_OTHER] - course->unexplained_then, shrunk), 0);

    parts.bytes[PART_KEPT] = kept;
    parts.bytes[PART_OTHER] -= kept;
    for (ResidentPart part = 0; part < PART_COUNT; part++)
        sum->bytes[part] += parts.bytes[part];

    double summed = sum->bytes[PART_RESIDENT] + sum->bytes[PART_REPEATED];
    sum->own_shares += gauge_at(course->process, course->counted, time);
    sum->largest_resident = fmax(sum->largest_resident, parts.bytes[PART_RESIDENT]);
    sum->bytes[PART_RESIDENT] = fmin(fmax(sum->own_shares, sum->largest_resident), summed);
    sum->bytes[PART_REPEATED] = summed - sum->bytes[PART_RESIDENT];
}

static void add_process(const Owners *owners, const Process *process, double age,
                        ResidentParts *sum)
{
    ResidentCourse course = resident_course_new(owners->peak, process);
    Holding heap = {0};
    double since = 0;

    g_auto(OwnerWalk) walk = owner_walk(owners, owners->peak, process);
    while (owner_walk_next(&walk) && walk.sample.time <= age) {
        if (walk.sample.time > since)
            resident_course_note(&course, &heap, since);
        since = walk.sample.time;
        holding_add(&heap, walk.sample);
    }
    resident_course_note(&course, &heap, since);
    resident_course_add(&course, &heap, age, sum);
}

static gboolean is_counted_at(const Process *process, double time)
{
    return process->has_heap_profile && time >= process->start && time <= process_end(process);
}

ResidentParts resident_parts_at(const Owners *owners, double time)
{
    ResidentParts sum = {0};

    for (guint i = 0; i < owners->peak->processes->len; i++) {
        const Process *process = query_process(owners->peak, i);
        if (is_counted_at(process, time))
            add_process(owners, process, time - process->start, &sum);
    }
    return sum;
}

static double sum_resident_at(const Query *query, double time)
{
    Gauge gauge = counted_gauge(query);
    double sum = 0;

    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        if (is_counted_at(process, time))
            sum += gauge_at(process, gauge, time - process->start);
    }
    return sum;
}

double resident_peak_time(const Query *query, double guess)
{
    double peak_time = guess;
    double highest = sum_resident_at(query, guess);

    for (guint i = 0; i < MOMENTS_TRIED; i++) {
        double time = query->from + (query->to - query->from) * (i + 0.5) / MOMENTS_TRIED;
        double bytes = sum_resident_at(query, time);
        if (bytes > highest) {
            highest = bytes;
            peak_time = time;
        }
    }
    return peak_time;
}

gboolean resident_parts_are_known(const Query *query)
{
    return query_has_readings(query) && query->filter->threads->len == 0 &&
           query->filter->within == NULL;
}
