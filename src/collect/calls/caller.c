#include "collect/calls/caller.h"

#include "collect/runtime/system/kernel.h"
#include "collect/stack/unwind/eh_frame_search.h"
#include "collect/stack/unwind/frame_state.h"

enum {
    LARGEST_FRAME = 16 * 1024 * 1024,
};

/* Where the routine that holds the hook keeps its return address: the top of its frame. Every call
 * that is still open from another routine has its stack above that. */
static intptr_t find_frame_top(const Entry *entry)
{
    FrameState reader = {.readable_page = (uintptr_t)entry->stack / ARCH_SMALLEST_PAGE_SIZE};
    uintptr_t word = 0;

    for (intptr_t slot = entry->stack; slot - entry->stack < LARGEST_FRAME; slot += sizeof word) {
        if (!frame_state_read(&reader, (uintptr_t)slot, &word))
            break;
        if (arch_plain_address(word) == entry->call_site)
            return slot;
    }
    return entry->stack;
}

/* False for a copy that was inlined into another routine, and for a specialised clone. */
static bool is_in_own_routine(const Entry *entry)
{
    LoadedObject object;
    FrameDescription description;
    return loaded_object_at(entry->hook_site, &object) &&
           eh_frame_find(&object, entry->hook_site, &description) &&
           description.function_start == entry->function;
}

static bool lies_on(stack_t stack, intptr_t pointer)
{
    return (uintptr_t)pointer - (uintptr_t)stack.ss_sp <= stack.ss_size;
}

/* The signal stack can lie above or below the thread's own, so their addresses do not compare. */
static bool may_have_ended(const Context *context, const Entry *entry, intptr_t frame_top,
                           stack_t signal_stack)
{
    bool was_in_handler = lies_on(signal_stack, context->stack);
    if (context->kind == CONTEXT_ROOT)
        return false;
    if (was_in_handler != lies_on(signal_stack, entry->stack))
        return was_in_handler;
    return context->stack <= frame_top;
}

Caller caller_find(Context *innermost, const Entry *entry)
{
    stack_t signal_stack = {0};
    KERNEL_CALL(SYS_sigaltstack, 0, (long)&signal_stack);
    intptr_t frame_top = find_frame_top(entry);

    /* An open call in this very frame is one that the new call is inlined into. It has the same
     * return address, and a hook of its own. */
    Context *host = innermost;
    Context *outer = innermost;
    bool is_recursive = false;
    for (; may_have_ended(outer, entry, frame_top, signal_stack); outer = outer->parent) {
        if (outer->call_site != entry->call_site || outer->hook_site == entry->hook_site)
            host = outer->parent;
        else if (outer->function == entry->function)
            is_recursive = true;
    }

    if (host != outer && (is_recursive || !is_in_own_routine(entry)))
        return (Caller){host, true};
    return (Caller){outer, false};
}
