#include "query/transforms/chain.h"

#include "query/transforms/only_own_code.h"
#include "query/transforms/routine_patterns.h"
#include "query/transforms/within.h"

static void apply(ShownStacks *shown, const Profile *profile, const Transform *transform)
{
    g_autofree StackId *rewritten = g_new(StackId, shown->code->stacks->len);
    Code *to = transform->only_drops ? NULL : code_copy_without_stacks(shown->code);
    transform->rewrite(&(Rewriting){profile, shown->applied, shown->code, to, shown->by_recorded},
                       rewritten);

    for (StackId id = 0; id < profile->code->stacks->len; id++) {
        if (shown->by_recorded[id] != NO_ID)
            shown->by_recorded[id] = rewritten[shown->by_recorded[id]];
    }

    if (to != NULL) {
        g_clear_pointer(&shown->own_code, code_free);
        shown->code = shown->own_code = to;
    }
}

/* The patterns that were given for the recording are about its calls, and can be overridden. */
static Filter *with_recorded_patterns(const Profile *profile, const Filter *filter,
                                      const Metric *metric)
{
    Filter *applied = filter_copy(filter);
    if (metric_counts_calls(metric) && !filter_has_patterns(filter)) {
        applied->included = g_strdup(profile->included_routines);
        applied->excluded = g_strdup(profile->excluded_routines);
    }
    return applied;
}

static gboolean is_listed(const char *patterns)
{
    return patterns != NULL && *patterns != '\0';
}

ShownStacks *chain_run(const Profile *profile, const Filter *filter, const Metric *metric,
                       ShownStacks *earlier)
{
    g_autoptr(Filter) applied = with_recorded_patterns(profile, filter, metric);
    gboolean folds_allocators =
        metric_is_of_heap(metric) && profile->allocator_transform != NULL && !filter->shows_runtime;
    if (earlier != NULL && filter_rewrites_alike(applied, earlier->applied) &&
        earlier->folds_allocators == folds_allocators)
        return g_atomic_rc_box_acquire(earlier);

    ShownStacks *shown = g_atomic_rc_box_new0(ShownStacks);
    shown->code = profile->code;
    shown->applied = g_steal_pointer(&applied);
    shown->folds_allocators = folds_allocators;
    shown->by_recorded = g_new0(StackId, profile->code->stacks->len);
    for (StackId id = 0; id < profile->code->stacks->len; id++)
        shown->by_recorded[id] = id;

    for (guint i = 0; i < profile->runtime_transforms->len && !filter->shows_runtime; i++)
        apply(shown, profile, g_ptr_array_index(profile->runtime_transforms, i));
    if (filter->within != NULL)
        apply(shown, profile, &within_transform);
    if (filter->only_own_code)
        apply(shown, profile, &only_own_code_transform);
    if (folds_allocators)
        apply(shown, profile, profile->allocator_transform);
    if (is_listed(shown->applied->included) || is_listed(shown->applied->excluded))
        apply(shown, profile, &routine_patterns_transform);
    return shown;
}

static void clear_shown_stacks(gpointer data)
{
    ShownStacks *shown = data;
    g_free(shown->by_recorded);
    g_clear_pointer(&shown->own_code, code_free);
    filter_free(shown->applied);
}

void shown_stacks_unref(ShownStacks *shown)
{
    g_atomic_rc_box_release_full(shown, clear_shown_stacks);
}
