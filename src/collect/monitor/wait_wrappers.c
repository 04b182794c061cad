/* Wraps the waits for children, since only a parent learns which signal killed one. */

#include "collect/monitor/killed_children.h"
#include "collect/runtime/next_functions.h"

#include <sys/wait.h>

/* The caller may have asked for no status, and so `status` is never its own pointer. */
static pid_t note_status(pid_t child, const int *status, int *callers_status)
{
    if (child <= 0)
        return child;

    if (callers_status != NULL)
        *callers_status = *status;
    if (WIFSIGNALED(*status))
        killed_children_note(child, WTERMSIG(*status));
    return child;
}

EXPORTED pid_t wait(int *callers_status)
{
    int status = 0;
    return note_status(next_functions()->wait(&status), &status, callers_status);
}

EXPORTED pid_t waitpid(pid_t pid, int *callers_status, int options)
{
    int status = 0;
    return note_status(next_functions()->waitpid(pid, &status, options), &status, callers_status);
}

EXPORTED pid_t wait3(int *callers_status, int options, struct rusage *usage)
{
    int status = 0;
    return note_status(next_functions()->wait3(&status, options, usage), &status, callers_status);
}

EXPORTED pid_t wait4(pid_t pid, int *callers_status, int options, struct rusage *usage)
{
    int status = 0;
    return note_status(next_functions()->wait4(pid, &status, options, usage), &status,
                       callers_status);
}

EXPORTED int waitid(idtype_t type, id_t id, siginfo_t *info, int options)
{
    int result = next_functions()->waitid(type, id, info, options);

    if (result == 0 && info != NULL && info->si_pid > 0 &&
        (info->si_code == CLD_KILLED || info->si_code == CLD_DUMPED))
        killed_children_note(info->si_pid, info->si_status);
    return result;
}
