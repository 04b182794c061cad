#include "features/heap/owner_stacks.h"

#include "features/heap/owner_search.h"
#include "features/heap/wrappers.h"

static CallPlace *find_owners(const Rewriting *rewriting)
{
    g_autofree CallPlace *by_names = owner_search(rewriting->from, NULL);
    g_autofree gboolean *is_wrapper = wrappers_find(rewriting, by_names);
    return owner_search(rewriting->from, is_wrapper);
}

static void end_at_owners(const Rewriting *rewriting, StackId *rewritten)
{
    const Code *from = rewriting->from;
    Code *to = rewriting->to;
    g_autofree CallPlace *owners = find_owners(rewriting);
    g_autofree StackId *copies = g_new(StackId, from->stacks->len);

    for (StackId id = 0; id < from->stacks->len; id++) {
        const Stack *stack = code_stack(from, id);
        StackId parent = stack->parent != NO_ID ? copies[stack->parent] : NO_ID;
        copies[id] = code_add_stack(to, parent, stack->frame);

        if (owners[id].stack != id)
            rewritten[id] = rewritten[stack->parent];
        else if (owners[id].scope == place_at_end_of(from, id).scope)
            rewritten[id] = copies[id];
        else
            rewritten[id] =
                code_add_stack(to, parent, code_add_frame_of_scope(to, owners[id].scope));
    }
}

const Transform owner_stacks_transform = {end_at_owners};
