#include "events/kernel_events.h"

#include "events/reason.h"

#include <ctype.h>
#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SOFTWARE(name) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##name
#define HARDWARE(name) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name

#define LEAST_RUNNING_SHARE 0.95

enum {
    /* A page fault takes as long as thousands of the things that counters count. */
    FAULTS = 100,
    COUNTS = 100000,
    NANOSECONDS = 1000000,
};

const KernelEvent kernel_events[] = {
    {"task-clock", N_("CPU time of a thread"), SOFTWARE(TASK_CLOCK), NANOSECONDS, .is_time = true},
    {"cpu-clock", N_("CPU time of a thread"), SOFTWARE(CPU_CLOCK), NANOSECONDS, .is_time = true},
    {"page-faults", N_("Page faults"), SOFTWARE(PAGE_FAULTS), FAULTS, .is_fault = true},
    {"minor-faults", N_("Page faults that need no disk"), SOFTWARE(PAGE_FAULTS_MIN), FAULTS,
     .is_fault = true},
    {"major-faults", N_("Page faults that wait for a disk"), SOFTWARE(PAGE_FAULTS_MAJ), 2},
    {"context-switches", N_("Times that a thread left its processor"), SOFTWARE(CONTEXT_SWITCHES),
     1, .is_in_kernel = true},
    {"cpu-migrations", N_("Moves to another processor"), SOFTWARE(CPU_MIGRATIONS), 1,
     .is_in_kernel = true},
    {"cycles", N_("Processor cycles"), HARDWARE(CPU_CYCLES), COUNTS},
    {"instructions", N_("Instructions completed"), HARDWARE(INSTRUCTIONS), COUNTS},
    {"cache-references", N_("Accesses to the last cache"), HARDWARE(CACHE_REFERENCES), COUNTS},
    {"cache-misses", N_("Misses of the last cache"), HARDWARE(CACHE_MISSES), COUNTS},
    {"branches", N_("Branches completed"), HARDWARE(BRANCH_INSTRUCTIONS), COUNTS},
    {"branch-misses", N_("Branches mispredicted"), HARDWARE(BRANCH_MISSES), COUNTS},
    {0},
};

static bool spells(const char *given, const char *name)
{
    while (*name != '\0' && *name == (*given == '_' ? '-' : tolower((unsigned char)*given))) {
        given++;
        name++;
    }
    return *given == '\0' && *name == '\0';
}

const KernelEvent *kernel_event_named(const char *name)
{
    for (const KernelEvent *event = kernel_events; event->name != NULL; event++) {
        if (spells(name, event->name))
            return event;
    }
    return NULL;
}

static int open_for_own_thread(struct perf_event_attr *attributes)
{
    int saved_errno = errno;
    int descriptor = (int)syscall(SYS_perf_event_open, attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    int result = descriptor >= 0 ? descriptor : -errno;
    errno = saved_errno;
    return result;
}

/* Leaving the kernel out needs no privilege. It also means that no signal comes during a system
 * call, where it would interrupt a sleep. */
struct perf_event_attr kernel_event_attributes(const KernelEvent *event, uint64_t period)
{
    return (struct perf_event_attr){
        .size = sizeof(struct perf_event_attr),
        .type = event->type,
        .config = event->config,
        .sample_period = period,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .exclude_kernel = !event->is_in_kernel,
        .exclude_hv = true,
    };
}

int kernel_event_open(const KernelEvent *event, uint64_t period)
{
    if (event->is_in_kernel && period != 0)
        return -ENOTSUP;

    struct perf_event_attr attributes = kernel_event_attributes(event, period);
    return open_for_own_thread(&attributes);
}

/* Only what says which event it is comes from the model. */
int kernel_event_open_like(const struct perf_event_attr *model, uint64_t period)
{
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = model->type,
        .config = model->config,
        .config1 = model->config1,
        .config2 = model->config2,
        .precise_ip = model->precise_ip,
        .sample_period = period,
        .exclude_kernel = true,
        .exclude_hv = model->exclude_hv,
        .exclude_guest = model->exclude_guest,
    };
    return open_for_own_thread(&attributes);
}

bool kernel_event_was_multiplexed(const KernelEventReading *reading)
{
    return (double)reading->running_ns < LEAST_RUNNING_SHARE * (double)reading->enabled_ns;
}

struct perf_event_attr kernel_breakpoint_attributes(uintptr_t address, bool is_enabled)
{
    return (struct perf_event_attr){
        .size = sizeof(struct perf_event_attr),
        .type = PERF_TYPE_BREAKPOINT,
        .bp_type = HW_BREAKPOINT_X,
        .bp_addr = address,
        .bp_len = sizeof(long),
        .sample_period = 1,
        .disabled = !is_enabled,
        .exclude_kernel = true,
        .exclude_hv = true,
    };
}

int kernel_breakpoint_open(uintptr_t address, bool is_enabled)
{
    struct perf_event_attr attributes = kernel_breakpoint_attributes(address, is_enabled);
    return open_for_own_thread(&attributes);
}

const char *kernel_event_explain(int error_number)
{
    switch (error_number) {
    case EACCES:
    case EPERM:
        return N_("the kernel denies it; see /proc/sys/kernel/perf_event_paranoid, and any "
                  "container's rules");
    case ENOSYS:
        return N_("this kernel or container has no perf events");
    case ENOENT:
    case ENODEV:
        return N_("this processor or virtual machine has no counter for it");
    case ENOTSUP:
        return N_("it can be counted here, but not sampled");
    case ENOSPC:
    case EBUSY:
        return N_("the processor's registers for it are all in use");
    case EMFILE:
    case ENFILE:
        return N_("there are not enough file descriptors for all threads; raise ulimit -n");
    case EAGAIN:
        return N_("the limit on pending signals is too low; raise ulimit -i");
    case ENOMEM:
        return N_("the limit on locked memory was reached");
    default:
        return N_("the kernel refuses it");
    }
}
