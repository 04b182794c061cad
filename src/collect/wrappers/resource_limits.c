/* Wraps setrlimit() and prlimit(). Once the limit on pending signals leaves no room for a perf
 * event's signal, the kernel sends SIGIO instead, which would kill the program. */

#include "collect/wrappers/resource_limits.h"

#include "collect/runtime/next_functions.h"
#include "collect/runtime/runtime.h"
#include "collect/runtime/signals/shared_signal.h"
#include "collect/runtime/system/safe_memory.h"
#include "collect/wrappers/seccomp.h"

/* libc's header turns the plain names into those with 64, and programs use both. */
EXPORTED int wrap_setrlimit(int resource, const struct rlimit *limit) __asm__("setrlimit");
EXPORTED int wrap_setrlimit64(int resource, const struct rlimit *limit) __asm__("setrlimit64");
EXPORTED int wrap_prlimit(pid_t pid, int resource, const struct rlimit *limit,
                          struct rlimit *old_limit) __asm__("prlimit");
EXPORTED int wrap_prlimit64(pid_t pid, int resource, const struct rlimit *limit,
                            struct rlimit *old_limit) __asm__("prlimit64");

void resource_limits_prepare(pid_t pid, int resource, const struct rlimit *limit)
{
    if (resource != RLIMIT_SIGPENDING || seccomp_forbids_calls() || !runtime_is_recording())
        return;
    if ((pid == 0 || pid == kernel_pid()) && safe_memory_is_readable((uintptr_t)limit))
        shared_signal_expect_queue_size(limit->rlim_cur);
}

int wrap_prlimit64(pid_t pid, int resource, const struct rlimit *limit, struct rlimit *old_limit)
{
    resource_limits_prepare(pid, resource, limit);
    return (int)kernel_result_as_libc(
        KERNEL_CALL_FOR_PROGRAM(SYS_prlimit64, pid, resource, (long)limit, (long)old_limit));
}

int wrap_prlimit(pid_t pid, int resource, const struct rlimit *limit, struct rlimit *old_limit)
{
    return wrap_prlimit64(pid, resource, limit, old_limit);
}

int wrap_setrlimit(int resource, const struct rlimit *limit)
{
    return wrap_prlimit64(0, resource, limit, NULL);
}

int wrap_setrlimit64(int resource, const struct rlimit *limit)
{
    return wrap_prlimit64(0, resource, limit, NULL);
}
