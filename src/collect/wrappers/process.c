/* Wraps the other calls that change the process under the runtime's feet. */

#include "collect/runtime/modules/modules.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/runtime.h"
#include "collect/runtime/system/kernel.h"

#include <stdlib.h>

/* Other code may come to lie at the same addresses. Destructors run during the call and can be
 * sampled, hence the second notice. dlopen is left alone: it looks at who its caller is. */
EXPORTED int dlclose(void *handle)
{
    modules_begin_unload();
    int result = next_functions()->dlclose(handle);
    modules_end_unload();
    return result;
}

static int resume_after(bool paused, int result)
{
    if (paused)
        runtime_resume();
    return result;
}

/* The kernel lets only a single-threaded process into another user namespace, which is
 * how containers start without root. The writer thread steps out meanwhile. */
EXPORTED int unshare(int flags)
{
    bool paused =
        (flags & (CLONE_NEWUSER | CLONE_THREAD | CLONE_SIGHAND | CLONE_VM)) != 0 && runtime_pause();
    return resume_after(paused, next_functions()->unshare(flags));
}

EXPORTED int setns(int descriptor, int type)
{
    bool paused = runtime_pause();
    return resume_after(paused, next_functions()->setns(descriptor, type));
}

/* The parent ends inside the call, by an _exit that no wrapper sees. */
EXPORTED int daemon(int keeps_folder, int keeps_streams)
{
    runtime_finish(EXIT_SUCCESS);
    return next_functions()->daemon(keeps_folder, keeps_streams);
}

/* libc changes the user of every thread that it knows of. The writer thread must not stay root in a
 * process that has given that up, so it is started anew. */
static bool pause_if_root(void)
{
    return KERNEL_CALL(SYS_geteuid, 0) == 0 && runtime_pause();
}

EXPORTED int setuid(uid_t user)
{
    bool paused = pause_if_root();
    return resume_after(paused, next_functions()->setuid(user));
}

EXPORTED int setreuid(uid_t real, uid_t effective)
{
    bool paused = pause_if_root();
    return resume_after(paused, next_functions()->setreuid(real, effective));
}

EXPORTED int setresuid(uid_t real, uid_t effective, uid_t saved)
{
    bool paused = pause_if_root();
    return resume_after(paused, next_functions()->setresuid(real, effective, saved));
}
