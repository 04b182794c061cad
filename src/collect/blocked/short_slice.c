#include "collect/blocked/short_slice.h"

#include "collect/runtime/system/kernel.h"

#include <sched.h>
#include <sys/prctl.h>

enum {
    SHORTEST_SLICE_NS = 100000,
};

/* The kernel's struct sched_attr, whose header clashes with libc's. */
typedef struct {
    uint32_t size;
    uint32_t policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t slice_ns;
    uint64_t deadline_ns;
    uint64_t period_ns;
} Scheduling;

void short_slice_ask(void)
{
    /* Sandboxes often kill for these calls, which are not worth giving up a recording for. */
    if (KERNEL_CALL(SYS_prctl, PR_GET_SECCOMP) != 0)
        return;

    Scheduling scheduling = {0};
    if (KERNEL_CALL(SYS_sched_getattr, 0, (long)&scheduling, sizeof scheduling) != 0 ||
        scheduling.policy != SCHED_OTHER)
        return;
    scheduling.slice_ns = SHORTEST_SLICE_NS;
    KERNEL_CALL(SYS_sched_setattr, 0, (long)&scheduling);
}
