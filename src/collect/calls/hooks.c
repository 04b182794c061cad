/* Every instruction here is paid for on every call of the program. */

#include "collect/calls/instrumentation.h"

#include "collect/calls/slow_path.h"
#include "collect/calls/timing.h"
#include "collect/runtime/modules/modules.h"
#include "collect/runtime/next_functions.h"

uint64_t timing_tiny_ticks;

EXPORTED void __cyg_profile_func_enter(void *function, void *call_site)
{
    Entry entry = {(uintptr_t)function, (uintptr_t)call_site,
                   (uintptr_t)__builtin_return_address(0), (intptr_t)__builtin_dwarf_cfa()};
    Context *parent = flow_cursor.current;
    Context *context = flow_cursor.buckets[context_bucket(parent, entry.function)];

    if (__builtin_expect(context != NULL && context->function == entry.function &&
                             context->parent == parent &&
                             context->generation == modules_generation() &&
                             parent->stack - entry.stack >= context->smallest_gap,
                         true))
        timing_open(context, &entry);
    else
        slow_path_enter(entry.function, entry.call_site, entry.hook_site, entry.stack);
}

EXPORTED void __cyg_profile_func_exit(void *function, void *call_site)
{
    Context *context = flow_cursor.current;

    if (__builtin_expect(context->function == (uintptr_t)function, true))
        timing_close(context);
    else
        slow_path_exit((uintptr_t)function, (intptr_t)__builtin_dwarf_cfa());
}
