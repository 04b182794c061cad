#include "collect/cpu/mode_probe.h"

#include "collect/stack/unwind/stubs.h"

/* Exact when every tick gives a sample. At lower rates it goes by most of the ticks since the last.
 */
CaptureMode mode_probe_classify(const ThreadUsage *before, const ThreadUsage *now,
                                const ucontext_t *context)
{
    if (stubs_is_after_system_call(context))
        return CAPTURE_MODE_SYSTEM_CALL;

    bool is_mostly_kernel =
        2 * (now->ticked_user_ns - before->ticked_user_ns) < now->ticked_ns - before->ticked_ns;
    return is_mostly_kernel && now->faults > before->faults ? CAPTURE_MODE_PAGE_FAULT
                                                            : CAPTURE_MODE_USER;
}

bool mode_probe_was_in_kernel(const ThreadUsage *before, const ThreadUsage *now)
{
    return now->ticked_user_ns == before->ticked_user_ns && now->ticked_ns > before->ticked_ns;
}
