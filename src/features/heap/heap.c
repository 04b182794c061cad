#include "features/heap/heap.h"

#include "features/heap/allocators.h"
#include "features/heap/owner_search.h"
#include "present/finding.h"
#include "query/heap_error.h"
#include "query/transforms/only_own_code.h"

#include <glib/gi18n.h>
#include <math.h>

#define SMALLEST_STATED_ERROR 0.005

/* Where a routine allocates, and for whom. */
typedef struct {
    const Owner *first;
    gboolean has_several_lines;
    gboolean has_several_callers;
} Habit;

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

/* Transforms rename some routines, such as OpenMP's regions. */
static gboolean are_one_line(const Site *first, const Site *second)
{
    return first->file == second->file && first->line == second->line &&
           (first->file != NULL || first->function == second->function);
}

/* `innermost` is the owner by names alone, in the recorded code. */
static FunctionId find_wrapper(const Code *code, CallPlace innermost, const Site *owner)
{
    const Site *site = place_site(code, innermost);
    if (site->function == owner->function || are_one_line(site, owner) ||
        !only_own_code_keeps(code, site))
        return NO_ID;

    for (CallPlace next = innermost; next.stack != NO_ID; next = place_outside(code, next)) {
        if (are_one_line(place_site(code, next), owner))
            return site->function;
    }
    return NO_ID;
}

/* By recorded stack. */
static gboolean *find_allocating_stacks(const Query *query)
{
    gboolean *allocates = g_new0(gboolean, query->profile->code->stacks->len);

    for (guint i = 0; i < query->processes->len; i++) {
        for (SeriesWalk walk = {query_process(query, i)}; series_walk_next(&walk);) {
            guint count = metric_is_of_heap(walk.series->metric) ? series_length(walk.series) : 0;
            for (guint j = 0; j < count; j++)
                allocates[series_entry(walk.series, j).stack] = TRUE;
        }
    }
    return allocates;
}

/* One for each recorded stack that has allocated, with its caller. `by_stack` gets their indexes.
 */
static GArray *list_candidates(const Query *query, guint32 *by_stack)
{
    const Code *recorded = query->profile->code;
    g_autofree gboolean *allocates = find_allocating_stacks(query);
    g_autofree CallPlace *innermost = owner_search(recorded, NULL);
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Owner));

    for (StackId id = 0; id < recorded->stacks->len; id++) {
        StackId shown = query->shown_stacks[id];
        by_stack[id] = NO_ID;
        if (!allocates[id] || shown == NO_ID)
            continue;

        const Site *site = code_stack_site(query->code, shown);
        const Site *caller = place_find_caller(query->code, place_at_end_of(query->code, shown));
        Owner owner = {*site, find_wrapper(recorded, innermost[id], site),
                       caller != NULL ? *caller : (Site){NO_ID}};
        by_stack[id] = candidates->len;
        g_array_append_val(candidates, owner);
    }
    return candidates;
}

static Habit *find_habits(const Code *code, const GArray *candidates)
{
    Habit *habits = g_new0(Habit, code->functions->len);

    for (guint i = 0; i < candidates->len; i++) {
        const Owner *owner = &g_array_index(candidates, Owner, i);
        Habit *habit = &habits[owner->site.function];
        if (habit->first == NULL)
            habit->first = owner;
        habit->has_several_lines |= !site_equals(&habit->first->site, &owner->site);
        habit->has_several_callers |= !site_equals(&habit->first->caller, &owner->caller);
    }
    return habits;
}

/* A routine that allocates at one line, for several callers, is kept apart by caller. */
static gboolean needs_caller(const Code *code, const Owner *owner, const Habit *habit)
{
    if (owner->through != NO_ID || habit->has_several_lines)
        return FALSE;
    return habit->has_several_callers ||
           allocators_judge_name(code_function(code, owner->site.function)) != NAME_OF_ANY_ROUTINE;
}

static guint32 add_owner(Owners *owners, GHashTable *indexes, const Owner *owner)
{
    if (!g_hash_table_contains(indexes, owner)) {
        g_hash_table_insert(indexes, g_memdup2(owner, sizeof *owner),
                            GUINT_TO_POINTER(owners->owners->len));
        g_array_append_vals(owners->owners, owner, 1);
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(indexes, owner));
}

static void find_owners(Owners *owners)
{
    const Query *query = owners->peak;
    g_autoptr(GArray) candidates = list_candidates(query, owners->by_stack);
    g_autofree Habit *habits = find_habits(query->code, candidates);
    g_autoptr(GHashTable) indexes = g_hash_table_new_full(hash_owner, are_one_owner, g_free, NULL);

    for (StackId id = 0; id < query->profile->code->stacks->len; id++) {
        if (owners->by_stack[id] == NO_ID)
            continue;

        Owner owner = g_array_index(candidates, Owner, owners->by_stack[id]);
        if (!needs_caller(query->code, &owner, &habits[owner.site.function]))
            owner.caller = (Site){NO_ID};
        owners->by_stack[id] = add_owner(owners, indexes, &owner);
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
