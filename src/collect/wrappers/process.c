/* Wraps the other calls that change the process under the runtime's feet. */

#include "collect/runtime/modules.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/runtime.h"

#include <stdlib.h>

static _Noreturn void finish_and_exit(int status)
{
    runtime_finish(status & 0xff);
    next_functions()->_exit(status);
    __builtin_unreachable();
}

EXPORTED void _exit(int status)
{
    finish_and_exit(status);
}

EXPORTED void _Exit(int status)
{
    finish_and_exit(status);
}

/* Other code may come to lie at the same addresses. Destructors run during the call and can be
 * sampled, hence the second notice. dlopen is left alone: it looks at who its caller is. */
EXPORTED int dlclose(void *handle)
{
    modules_note_unload();
    int result = next_functions()->dlclose(handle);
    modules_note_unload();
    return result;
}

/* The kernel lets only a single-threaded process into another user or mount namespace, which is
 * how containers start without root. The scribe steps out meanwhile. */
EXPORTED int unshare(int flags)
{
    bool paused = (flags & (CLONE_NEWUSER | CLONE_THREAD)) != 0 && runtime_pause();
    int result = next_functions()->unshare(flags);
    if (paused)
        runtime_resume();
    return result;
}

EXPORTED int setns(int descriptor, int type)
{
    bool paused = runtime_pause();
    int result = next_functions()->setns(descriptor, type);
    if (paused)
        runtime_resume();
    return result;
}
