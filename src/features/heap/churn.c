#include "features/heap/churn.h"

#include "features/budget/budget.h"
#include "features/heap/allocators.h"
#include "features/heap/totals.h"
#include "present/finding.h"
#include "query/cost_walk.h"
#include "query/costs.h"

#include <glib/gi18n.h>
#include <math.h>

#define SMALLEST_COST_SHARE 0.05
#define SMALLEST_OWNER_COST_SHARE 0.005
#define FEWEST_TURNOVERS 8

/* Rough costs, which only rank the owners: a malloc with its free, and a byte of a fresh page. */
#define SECONDS_PER_BLOCK 40e-9
#define SECONDS_PER_FRESH_BYTE 0.25e-9

/* Faults up to this cost may be those that first bring the process's peak in. */
#define MOST_SECONDS_PER_FRESH_BYTE 2e-9

/* Allocators give blocks of this size back to the kernel. */
#define LARGE_BLOCK_BYTES (128.0 * 1024)

enum {
    FEWEST_SAMPLES = 5,
};

typedef enum {
    NOT_ASKED,
    OUTSIDE_ALLOCATOR,
    INSIDE_ALLOCATOR,
} Place;

/* In seconds of CPU time, by the samples. */
typedef struct {
    double all;
    double allocator;
    double page_faults;
    double repeated_faults;
    guint64 samples;
} MemoryTime;

/* By recorded stack. */
static gboolean *find_allocator_stacks(const Code *code)
{
    gboolean *is_inside = g_new(gboolean, code->stacks->len);
    g_autofree guint8 *places = g_new0(guint8, code->functions->len);

    for (StackId id = 0; id < code->stacks->len; id++) {
        const Stack *stack = code_stack(code, id);
        FunctionId function = code_outermost_site(code, stack->frame)->function;
        if (places[function] == NOT_ASKED)
            places[function] =
                allocators_include(code, function) ? INSIDE_ALLOCATOR : OUTSIDE_ALLOCATOR;

        is_inside[id] = places[function] == INSIDE_ALLOCATOR ||
                        (stack->parent != NO_ID && is_inside[stack->parent]);
    }
    return is_inside;
}

static void add_series(MemoryTime *time, const Query *query, const Series *series, TimeRange range,
                       const gboolean *is_in_allocator)
{
    gboolean keeps_all = time_range_is_all(range);
    guint64 allocator_hits = 0;
    guint64 fault_hits = 0;

    for (guint i = 0; i < series_length(series); i++) {
        SampleEntry entry = series_entry(series, i);
        if (!keeps_all && !time_range_holds(range, series_time(series, i)))
            continue;

        /* Which it is is too random for a branch. */
        gboolean is_shown = query->shown_stacks[entry.stack] != NO_ID;
        gboolean allocates = is_in_allocator[entry.stack] != 0;
        guint64 hits = is_shown ? entry.hits : 0;
        allocator_hits += hits * allocates;
        fault_hits += hits * (!allocates & (entry.label == SAMPLE_IN_PAGE_FAULT));
    }

    double period = (double)series->period / series->metric->steps_per_unit;
    time->allocator += (double)allocator_hits * period;
    time->page_faults += (double)fault_hits * period;
    time->samples += allocator_hits + fault_hits;
}

static MemoryTime measure_time(const Query *cpu)
{
    g_autofree gboolean *is_in_allocator = find_allocator_stacks(cpu->profile->code);
    MemoryTime time = {query_amount(cpu, query_total(cpu))};

    for (guint i = 0; i < cpu->processes->len; i++) {
        const Process *process = query_process(cpu, i);
        TimeRange range = cost_walk_range(cpu, process);
        double faults_before = time.page_faults;

        for (SeriesWalk walk = {process, cpu->metric}; series_walk_next(&walk);) {
            if (filter_keeps_thread(cpu->filter, walk.thread))
                add_series(&time, cpu, walk.series, range, is_in_allocator);
        }
        time.repeated_faults += fmax(time.page_faults - faults_before -
                                         MOST_SECONDS_PER_FRESH_BYTE * process->peak_resident_bytes,
                                     0);
    }
    return time;
}

static gboolean has_large_blocks(const OwnerTotals *totals)
{
    return totals->allocated.bytes >= LARGE_BLOCK_BYTES * totals->allocated.blocks;
}

static double guess_seconds(const OwnerTotals *totals, const MemoryTime *time)
{
    const Holding *allocated = &totals->allocated;
    if (allocated->blocks < FEWEST_TURNOVERS ||
        allocated->bytes < FEWEST_TURNOVERS * totals->highest)
        return 0;

    double in_faults = has_large_blocks(totals) ? SECONDS_PER_FRESH_BYTE * allocated->bytes : 0;
    return SECONDS_PER_BLOCK * allocated->blocks + fmin(in_faults, time->repeated_faults);
}

/* NO_ID if none can account for much. */
static guint32 find_worst_owner(const Query *query, const MemoryTime *time)
{
    guint32 worst = NO_ID;
    double most = SMALLEST_OWNER_COST_SHARE * time->all;

    for (guint32 owner = 0; owner < query_owners(query)->owners->len; owner++) {
        double seconds = guess_seconds(&query_heap_totals(query)->by_owner[owner], time);
        if (seconds > most) {
            worst = owner;
            most = seconds;
        }
    }
    return worst;
}

static double to_two_digits(double number)
{
    double step = pow(10, fmax(floor(log10(number)) - 1, 0));
    return step * round(number / step);
}

static char *describe(const Query *query, guint32 owner, const MemoryTime *time,
                      gboolean blames_faults)
{
    const Holding *allocated = &query_heap_totals(query)->by_owner[owner].allocated;
    gboolean is_exact = allocated->variance == 0;
    g_autofree char *place = owner_describe(query_owners(query), owner);
    g_autofree char *count =
        unit_format(UNIT_COUNT, is_exact ? allocated->blocks : to_two_digits(allocated->blocks));
    g_autofree char *size = unit_format(UNIT_BYTES, allocated->bytes / allocated->blocks);
    g_autofree char *allocator = unit_format(UNIT_SHARE, time->allocator / time->all);
    g_autofree char *faults = unit_format(UNIT_SHARE, time->page_faults / time->all);

    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    is_exact
                        ? _("%s short-lived blocks, of %s on average, are allocated in %s.")
                        : _("About %s short-lived blocks, of %s on average, are allocated in %s."),
                    count, size, place);
    g_string_append_c(text, ' ');
    if (blames_faults)
        g_string_append_printf(
            text, _("In all, page faults take %s of the CPU time, and the allocator %s."), faults,
            allocator);
    else
        g_string_append_printf(text, _("In all, the allocator takes %s of the CPU time."),
                               allocator);
    return g_string_free(text, FALSE);
}

static void add_finding(const Query *query, const Query *cpu, GArray *findings)
{
    MemoryTime time = measure_time(cpu);
    guint32 owner = time.samples >= FEWEST_SAMPLES ? find_worst_owner(query, &time) : NO_ID;
    if (owner == NO_ID)
        return;

    gboolean blames_faults =
        has_large_blocks(&query_heap_totals(query)->by_owner[owner]) && time.repeated_faults > 0;
    double share = (time.allocator + (blames_faults ? time.repeated_faults : 0)) / time.all;
    if (share < SMALLEST_COST_SHARE)
        return;

    Site site = owners_get(query_owners(query), owner)->site;
    Finding finding = {"allocation-churn",
                       _("Allocation churn"),
                       "heap",
                       describe(query, owner, &time, blames_faults),
                       site.function,
                       NO_ID,
                       .line = site};
    budget_charge_finding(cpu, share, &finding);
    finding.advice =
        g_strdup(blames_faults ? _("Allocate the array once, outside the loop, and reuse it: each "
                                   "new one has its pages cleared and mapped again.")
                               : _("Allocate once, outside the loop, and reuse the memory; or "
                                   "reserve a container's room before it is filled."));
    g_array_append_val(findings, finding);
}

void churn_add_finding(const Query *query, GArray *findings)
{
    const Metric *cpu_time = profile_find_metric(query->profile, MEANING_CPU);
    if (cpu_time == NULL)
        return;

    g_autoptr(Query) other =
        cpu_time != query->metric ? query_new_like(query, cpu_time, query->filter) : NULL;
    add_finding(query, other != NULL ? other : query, findings);
}
