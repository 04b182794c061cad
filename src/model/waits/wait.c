#include "model/waits/wait.h"

#include <glib/gi18n.h>

static const struct {
    const char *name;
    const char *title;
} reasons[WAIT_REASON_COUNT] = {
    [WAIT_LOCK] = {"lock", N_("Lock")},
    [WAIT_CONDITION] = {"condition", N_("Condition")},
    [WAIT_THREAD] = {"thread", N_("End of a thread")},
    [WAIT_CHILD] = {"child", N_("Child process")},
    [WAIT_SLEEP] = {"sleep", N_("Sleep")},
    [WAIT_SIGNAL] = {"signal", N_("Signal")},
    [WAIT_FILE] = {"file", N_("File")},
    [WAIT_PIPE] = {"pipe", N_("Pipe or terminal")},
    [WAIT_SOCKET] = {"socket", N_("Socket")},
    [WAIT_POLL] = {"poll", N_("Poll")},
    [WAIT_PAGING] = {"paging", N_("Page fault")},
    [WAIT_KERNEL] = {"kernel", N_("System call")},
    [WAIT_UNSEEN] = {"unknown", N_("Not seen")},
    [WAIT_BARRIER] = {"barrier", N_("Barrier")},
    [WAIT_MPI] = {"mpi", N_("MPI")},
    [WAIT_OPENMP] = {"openmp", N_("OpenMP")},
    [WAIT_NO_CPU] = {"ready", N_("No free CPU")},
};

const char *wait_reason_name(WaitReason reason)
{
    return reasons[reason].name;
}

const char *wait_reason_title(WaitReason reason)
{
    return _(reasons[reason].title);
}
