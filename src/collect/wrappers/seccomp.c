#include "collect/wrappers/seccomp.h"

#include "collect/runtime/collector.h"
#include "collect/runtime/notices.h"
#include "collect/runtime/runtime.h"
#include "collect/runtime/signals/shared_signal.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/system/safe_memory.h"
#include "collect/runtime/system/seccomp_filter.h"
#include "format/format.h"
#include "format/run_layout.h"
#include "format/system_calls.h"

#include <linux/seccomp.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

char seccomp_variable[] = SYSTEM_CALLS_FORBIDDEN_VARIABLE "=1";

static THREAD_LOCAL bool child_is_filtered;

static SeccompVerdict judge_all(const struct sock_fprog *filter, const long *calls, size_t count)
{
    SeccompVerdict worst = SECCOMP_ALLOWS;
    for (size_t i = 0; i < count; i++) {
        SeccompVerdict verdict = seccomp_filter_judge(filter, calls[i]);
        worst = verdict > worst ? verdict : worst;
    }
    return worst;
}

static bool may_open_events(void)
{
    static const char *const variables[] = {RUN_VARIABLE_EVENTS,  RUN_VARIABLE_RATE,
                                            RUN_VARIABLE_TRIGGER, RUN_VARIABLE_START,
                                            RUN_VARIABLE_STOP,    RUN_VARIABLE_COUNT};

    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        if (getenv(variables[i]) != NULL)
            return true;
    }
    return false;
}

static bool forbids_recording(const struct sock_fprog *filter)
{
    static const long needed[] = {SYSTEM_CALLS_NEEDED};
    static const long tried[] = {SYSTEM_CALLS_TRIED};
    static const long for_events[] = {SYSTEM_CALLS_FOR_EVENTS};

    return judge_all(filter, needed, COUNT_OF(needed)) != SECCOMP_ALLOWS ||
           judge_all(filter, tried, COUNT_OF(tried)) == SECCOMP_KILLS ||
           (may_open_events() &&
            judge_all(filter, for_events, COUNT_OF(for_events)) == SECCOMP_KILLS);
}

/* Libraries pass addresses that lead nowhere, to learn what the kernel supports. */
static bool is_readable(const struct sock_fprog *filter)
{
    return safe_memory_is_readable((uintptr_t)filter) && filter->len > 0 &&
           safe_memory_is_readable((uintptr_t)filter->filter) &&
           safe_memory_is_readable((uintptr_t)&filter->filter[filter->len - 1]);
}

void seccomp_prepare(unsigned long mode, unsigned long filter_address)
{
    const struct sock_fprog *filter = (const struct sock_fprog *)filter_address;
    if (seccomp_forbids_calls())
        return;

    bool is_filter = mode == SECCOMP_MODE_FILTER && is_readable(filter);
    if (is_filter ? !forbids_recording(filter) : mode != SECCOMP_MODE_STRICT)
        return;

    runtime_start();
    notices_add(CAPTURE_NOTICE_SECCOMP, "", "");
    if (!runtime_is_recording()) {
        child_is_filtered = true;
        return;
    }

    /* system() and popen() pass this environment on without going through a wrapper. */
    int saved_errno = errno;
    putenv(seccomp_variable);
    errno = saved_errno;

    runtime_finish(CAPTURE_UNKNOWN_STATUS);
    if (is_filter && seccomp_filter_judge(filter, SYS_rt_sigreturn) != SECCOMP_ALLOWS)
        shared_signal_ignore();
    kernel_calls_are_forbidden = true;

    /* The filter may be for all threads, and one may be about to make a call of ours. */
    shared_signal_await_handlers();
}

bool seccomp_forbids_calls(void)
{
    return kernel_calls_are_forbidden || child_is_filtered;
}

bool seccomp_forget_child(void)
{
    bool was_filtered = child_is_filtered;
    child_is_filtered = false;
    return was_filtered;
}

void seccomp_keep_child(bool was_filtered)
{
    child_is_filtered = was_filtered;
}
