/* Wraps syscall() and prctl(), by which a program reaches what libc has no function for. */

#include "collect/runtime/event_watch.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/signals/shared_signal.h"
#include "collect/runtime/system/safe_memory.h"
#include "collect/wrappers/exec.h"
#include "collect/wrappers/resource_limits.h"
#include "collect/wrappers/seccomp.h"

#include <linux/prctl.h>
#include <linux/seccomp.h>

/* libc declares both as variadic. Named arguments lie in the same places, and let the wrapper jump
 * to the real function, so that it is not seen in stacks. */
EXPORTED long wrap_syscall(long call, long first, long second, long third, long fourth, long fifth,
                           long sixth) __asm__("syscall");
EXPORTED int wrap_prctl(int option, long first, long second, long third,
                        long fourth) __asm__("prctl");

static long make_call(long call, long first, long second, long third, long fourth, long fifth,
                      long sixth)
{
    return kernel_result_as_libc(
        KERNEL_CALL_FOR_PROGRAM(call, first, second, third, fourth, fifth, sixth));
}

static __typeof__(make_call) *next_syscall = make_call;

/* Not at the first call: an allocator makes that, and looking a name up may allocate. */
__attribute__((constructor(101))) static void find_next_syscall(void)
{
    __typeof__(make_call) *found = dlsym(RTLD_NEXT, "syscall");
    if (found != NULL)
        next_syscall = found;
}

static bool is_null_or_readable(long address)
{
    return address == 0 || safe_memory_is_readable((uintptr_t)address);
}

/* libseccomp asks for the strict mode with a flag, to see it refused. */
static void prepare_seccomp_call(unsigned operation, unsigned flags, long filter_address)
{
    if (operation == SECCOMP_SET_MODE_FILTER)
        seccomp_prepare(SECCOMP_MODE_FILTER, filter_address);
    else if (operation == SECCOMP_SET_MODE_STRICT && flags == 0)
        seccomp_prepare(SECCOMP_MODE_STRICT, 0);
}

long wrap_syscall(long call, long first, long second, long third, long fourth, long fifth,
                  long sixth)
{
    switch (call) {
    case SYS_execve:
        return execve((const char *)first, (char *const *)second, (char *const *)third);
    case SYS_execveat:
        return exec_at((int)first, (const char *)second, (char *const *)third,
                       (char *const *)fourth, (int)fifth);
    case SYS_perf_event_open: {
        long descriptor = next_syscall(call, first, second, third, fourth, fifth, sixth);
        if (descriptor >= 0)
            event_watch_note((const struct perf_event_attr *)first, (int)descriptor);
        return descriptor;
    }
    case SYS_prctl:
        if ((int)first == PR_SET_SECCOMP)
            seccomp_prepare(second, third);
        break;
    case SYS_prlimit64:
        resource_limits_prepare((pid_t)first, (int)second, (const struct rlimit *)third);
        break;
    case SYS_setrlimit:
        resource_limits_prepare(0, (int)first, (const struct rlimit *)second);
        break;
    case SYS_rt_sigaction:
        if ((int)first == SHARED_SIGNAL && is_null_or_readable(second) &&
            is_null_or_readable(third) &&
            shared_signal_action((const KernelSignalAction *)second, (KernelSignalAction *)third))
            return 0;
        break;
    case SYS_seccomp:
        prepare_seccomp_call((unsigned)first, (unsigned)second, third);
        break;
    default:
        break;
    }
    return next_syscall(call, first, second, third, fourth, fifth, sixth);
}

int wrap_prctl(int option, long first, long second, long third, long fourth)
{
    if (option == PR_SET_SECCOMP)
        seccomp_prepare(first, second);
    return (int)make_call(SYS_prctl, option, first, second, third, fourth, 0);
}
