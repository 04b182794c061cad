#include "apps/vmon/sandbox.h"

#include "format/system_calls.h"

#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* No descriptor, process, page or set of flags, so a call that the filter lets through does
 * nothing. */
#define NONSENSE 0x7ffffff0L

static void try_calls(const long *calls, gsize count)
{
    for (gsize i = 0; i < count; i++) {
        /* Filters often forbid the flags for namespaces. This one is invalid on its own. */
        long first = calls[i] == SYS_clone ? CLONE_SIGHAND : NONSENSE;
        if (calls[i] != SYS_exit && calls[i] != SYS_rt_sigreturn)
            syscall(calls[i], first, NONSENSE, NONSENSE, NONSENSE, NONSENSE, NONSENSE);
    }
}

static gboolean opens_events(const Options *options)
{
    return options->rate > 0 || options->events != NULL || options->counted != NULL ||
           options->trigger != NULL || options->start != NULL || options->stop != NULL;
}

/* An inherited filter cannot be read, so a child tries the calls. */
gboolean sandbox_forbids_recording(const Options *options)
{
    static const long usual[] = {SYSTEM_CALLS_NEEDED, SYSTEM_CALLS_TRIED};
    static const long for_events[] = {SYSTEM_CALLS_FOR_EVENTS};

    if (prctl(PR_GET_SECCOMP) != SECCOMP_MODE_FILTER)
        return FALSE;
    if (g_getenv(SYSTEM_CALLS_FORBIDDEN_VARIABLE) != NULL)
        return TRUE;

    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_DUMPABLE, 0);
        try_calls(usual, G_N_ELEMENTS(usual));
        if (opens_events(options))
            try_calls(for_events, G_N_ELEMENTS(for_events));
        _exit(0);
    }

    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && WIFSIGNALED(status) &&
           WTERMSIG(status) == SIGSYS;
}
