#include "collect/openmp/target.h"

static bool recall_for_region(GompFunction number, const Participant *participant,
                              GompTarget *target)
{
    return participant != NULL &&
           gomp_library_recall(number, (const void *)participant->team->region->address, target);
}

GompTarget target_of_call(GompFunction number, const void *caller, const Participant *participant)
{
    GompTarget target;
    if (!gomp_library_recall(number, caller, &target)) {
        /* The loader would wait for the forker, and the forker for this thread. */
        if (recall_for_region(number, participant, &target) &&
            team_may_be_forked_by_loader(participant->team))
            return target;
        target = gomp_library_find(number, caller);
    }

    /* A tail call hides its caller. The region's own runtime is then the best guess. */
    if (target.is_borrowed)
        recall_for_region(number, participant, &target);
    return target;
}
