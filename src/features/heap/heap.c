#include "features/heap/heap.h"

#include "features/heap/allocators.h"
#include "present/finding.h"
#include "query/heap_error.h"
#include "query/transforms/only_own_code.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    /* Fewer sampled blocks tell little of their size. */
    FEWEST_BLOCKS_TO_MEASURE = 16,
};

#define TELLING_SIZE_RATIO 1.25
#define SMALLEST_STATED_ERROR 0.005

/* A shown stack that has allocated. */
typedef struct {
    const Site *site;
    const Site *caller; /* May be NULL. */
    Holding allocated;
    guint32 owner;
} Source;

/* How a routine allocates. */
typedef struct {
    const Source *first;
    gboolean has_several_lines;
    gboolean has_several_callers;
    const Source *smallest;
    const Source *largest;
} Habit;

static const Site *find_caller(const Code *code, StackId stack)
{
    FunctionId callee = code_stack_site(code, stack)->function;

    for (; stack != NO_ID; stack = code_stack(code, stack)->parent) {
        FrameId frame = code_stack(code, stack)->frame;
        for (guint depth = 0; depth < code_site_count(code, frame); depth++) {
            const Site *site = code_site(code, frame, depth);
            if (site->function != callee && only_own_code_keeps(code, site) &&
                !code_is_marker(code, site->function))
                return site;
        }
    }
    return NULL;
}

/* `source_of` is by shown stack. */
static void add_sources(GArray *sources, guint32 *source_of, const Query *query,
                        const Series *series)
{
    for (guint i = 0; i < series_length(series); i++) {
        Sample sample = series_sample(series, i);
        StackId shown = query->shown_stacks[sample.stack];
        if (shown == NO_ID)
            continue;

        if (source_of[shown] == NO_ID) {
            Source source = {code_stack_site(query->code, shown), find_caller(query->code, shown)};
            source_of[shown] = sources->len;
            g_array_append_val(sources, source);
        }
        if (metric_means(series->metric, MEANING_ALLOCATED))
            holding_add(&g_array_index(sources, Source, source_of[shown]).allocated, sample);
    }
}

static double mean_size(const Source *source)
{
    return source->allocated.bytes / source->allocated.blocks;
}

static gboolean are_one_site(const Site *first, const Site *second)
{
    return first != NULL && second != NULL ? site_equals(first, second) : first == second;
}

static void note_habit(Habit *habit, const Source *source)
{
    if (habit->first == NULL)
        habit->first = source;
    habit->has_several_lines |= !site_equals(habit->first->site, source->site);
    habit->has_several_callers |= !are_one_site(habit->first->caller, source->caller);

    double fewest = source->allocated.variance > 0 ? FEWEST_BLOCKS_TO_MEASURE : 1;
    if (source->caller == NULL || source->allocated.blocks < fewest)
        return;
    if (habit->smallest == NULL || mean_size(source) < mean_size(habit->smallest))
        habit->smallest = source;
    if (habit->largest == NULL || mean_size(source) > mean_size(habit->largest))
        habit->largest = source;
}

/* A routine that allocates at one line, for several callers, is kept apart by caller. If they
 * choose the size too, it is a wrapper whatever its name, and they are the owners. */
static Owner owner_of(const Code *code, const Source *source, const Habit *habit)
{
    Owner owner = {*source->site, NO_ID, {NO_ID}};
    if (habit->has_several_lines || source->caller == NULL ||
        !(habit->has_several_callers ||
          allocators_may_wrap(code_function(code, owner.site.function))))
        return owner;

    if (habit->smallest != NULL && !site_equals(habit->smallest->caller, habit->largest->caller) &&
        mean_size(habit->largest) > TELLING_SIZE_RATIO * mean_size(habit->smallest))
        return (Owner){*source->caller, source->site->function, {NO_ID}};

    owner.caller = *source->caller;
    return owner;
}

static guint hash_owner(gconstpointer data)
{
    const Owner *owner = data;
    return site_hash(&owner->site) * 31 + site_hash(&owner->caller);
}

static gboolean are_one_owner(gconstpointer first, gconstpointer second)
{
    const Owner *a = first;
    const Owner *b = second;
    return site_equals(&a->site, &b->site) && a->through == b->through &&
           site_equals(&a->caller, &b->caller);
}

/* Of the sources that share a line and its caller, the first gets what they all have allocated. */
static void sum_by_caller(GArray *sources)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(hash_owner, are_one_owner, g_free, NULL);

    for (guint i = 0; i < sources->len; i++) {
        Source *source = &g_array_index(sources, Source, i);
        Owner key = {*source->site, NO_ID,
                     source->caller != NULL ? *source->caller : (Site){NO_ID}};
        Source *first = g_hash_table_lookup(firsts, &key);
        if (first == NULL) {
            g_hash_table_insert(firsts, g_memdup2(&key, sizeof key), source);
            continue;
        }
        holding_add_holding(&first->allocated, &source->allocated);
        source->allocated = (Holding){0};
    }
}

static void assign_owners(Owners *owners, GArray *sources)
{
    g_autofree Habit *habits = g_new0(Habit, owners->peak->code->functions->len);
    g_autoptr(GHashTable) indexes = g_hash_table_new_full(hash_owner, are_one_owner, g_free, NULL);

    for (guint i = 0; i < sources->len; i++) {
        const Source *source = &g_array_index(sources, Source, i);
        note_habit(&habits[source->site->function], source);
    }

    for (guint i = 0; i < sources->len; i++) {
        Source *source = &g_array_index(sources, Source, i);
        Owner owner = owner_of(owners->peak->code, source, &habits[source->site->function]);
        if (!g_hash_table_contains(indexes, &owner)) {
            g_hash_table_insert(indexes, g_memdup2(&owner, sizeof owner),
                                GUINT_TO_POINTER(owners->owners->len));
            g_array_append_val(owners->owners, owner);
        }
        source->owner = GPOINTER_TO_UINT(g_hash_table_lookup(indexes, &owner));
    }
}

static void find_owners(Owners *owners)
{
    const Query *query = owners->peak;
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(Source));
    g_autofree guint32 *source_of = g_new(guint32, query->code->stacks->len);
    for (StackId id = 0; id < query->code->stacks->len; id++)
        source_of[id] = NO_ID;

    for (guint i = 0; i < query->processes->len; i++) {
        for (SeriesWalk walk = {query_process(query, i)}; series_walk_next(&walk);) {
            if (metric_is_of_heap(walk.series->metric))
                add_sources(sources, source_of, query, walk.series);
        }
    }
    sum_by_caller(sources);
    assign_owners(owners, sources);

    for (StackId id = 0; id < query->profile->code->stacks->len; id++) {
        StackId shown = query->shown_stacks[id];
        guint32 source = shown != NO_ID ? source_of[shown] : NO_ID;
        owners->by_stack[id] =
            source != NO_ID ? g_array_index(sources, Source, source).owner : NO_ID;
    }
}

gboolean query_has_heap_profile(const Query *query)
{
    for (guint i = 0; i < query->processes->len; i++) {
        if (query_process(query, i)->has_heap_profile)
            return TRUE;
    }
    return FALSE;
}

static const Metric *find_metric(const Profile *profile, const Metric *kind)
{
    for (guint i = 0; i < profile->metrics->len; i++) {
        const Metric *metric = profile_metric(profile, i);
        if (metric_is_of_heap(metric) && metric->aggregate == kind->aggregate)
            return metric;
    }
    g_assert_not_reached();
}

static Owners *owners_new(const Query *query)
{
    if (!query_has_heap_profile(query))
        return NULL;

    const Profile *profile = query->profile;
    g_autoptr(Filter) filter = filter_copy(query->filter);
    filter->shows_runtime = FALSE;

    Owners *owners = g_new(Owners, 1);
    owners->owners = g_array_new(FALSE, FALSE, sizeof(Owner));
    owners->by_stack = g_new(guint32, profile->code->stacks->len);
    owners->peak = query_new_like(query, find_metric(profile, &heap_peak_metric), filter);
    owners->leaked =
        query_new_like(owners->peak, find_metric(profile, &heap_leaked_metric), filter);
    owners->allocated =
        query_new_like(owners->peak, find_metric(profile, &heap_allocated_metric), filter);
    find_owners(owners);
    return owners;
}

static void owners_free(Owners *owners)
{
    query_free(owners->peak);
    query_free(owners->leaked);
    query_free(owners->allocated);
    g_free(owners->by_stack);
    g_array_unref(owners->owners);
    g_free(owners);
}

QUERY_DEFINE_CACHED(const Owners *, query_owners, owners_new, owners_free)

char *owner_describe(const Owners *owners, guint32 index)
{
    const Owner *owner = owners_get(owners, index);
    g_autofree char *place = finding_describe_site(owners->peak, &owner->site);

    if (owner->through != NO_ID) {
        g_autofree char *wrapper = finding_short_name(owners->peak, owner->through);
        return g_strdup_printf(_("%s (through %s)"), place, wrapper);
    }
    if (owner->caller.function != NO_ID) {
        g_autofree char *caller = finding_describe_site(owners->peak, &owner->caller);
        return g_strdup_printf(_("%s (called from %s)"), place, caller);
    }
    return g_steal_pointer(&place);
}

OwnerWalk owner_walk(const Owners *owners, const Query *query, const Process *process)
{
    OwnerWalk owned = {owners, sample_merge_new()};
    for (SeriesWalk walk = {process, query->metric}; series_walk_next(&walk);) {
        if (filter_keeps_thread(query->filter, walk.thread))
            sample_merge_add(owned.merge, walk.series);
    }
    return owned;
}

gboolean owner_walk_next(OwnerWalk *walk)
{
    while (sample_merge_next(walk->merge, &walk->sample)) {
        walk->owner = walk->owners->by_stack[walk->sample.stack];
        if (walk->owner != NO_ID)
            return TRUE;
    }
    return FALSE;
}

void owner_walk_clear(OwnerWalk *walk)
{
    g_clear_pointer(&walk->merge, sample_merge_free);
}

void holding_add(Holding *holding, Sample sample)
{
    double bytes = (double)sample.value;
    holding->bytes += bytes;
    holding->blocks += (double)sample.hits;
    holding->variance += heap_sample_variance(sample);
    if (sample.label & HEAP_LABEL_UNTOUCHED)
        holding->untouched += bytes;
    else if (sample.label & HEAP_LABEL_SHARED)
        holding->shared += bytes;
}

void holding_add_holding(Holding *sum, const Holding *part)
{
    sum->bytes += part->bytes;
    sum->blocks += part->blocks;
    sum->variance += part->variance;
    sum->untouched += part->untouched;
    sum->shared += part->shared;
}

char *holding_describe(const Holding *holding)
{
    g_autofree char *bytes = unit_format(UNIT_BYTES, holding->bytes);
    double error = heap_error_of_variance(holding->variance);
    if (error <= SMALLEST_STATED_ERROR * holding->bytes)
        return g_steal_pointer(&bytes);

    g_autofree char *margin = unit_format(UNIT_BYTES, error);
    return g_strdup_printf(_("%s ± %s"), bytes, margin);
}
