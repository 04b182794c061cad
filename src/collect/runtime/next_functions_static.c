/* For libvmon.a. In a static program our wrappers take the place of libc's functions, which are
 * left only under their internal names. Just those that the archive wraps are given. */

#include "collect/runtime/next_functions.h"

#include "collect/runtime/system/kernel.h"

#if __GLIBC_PREREQ(2, 34)
#define INNER_PTHREAD_CREATE __pthread_create
#else
#define INNER_PTHREAD_CREATE __pthread_create_2_1
#endif

/* A shared libc does not export it, but then the loader can find the real one. */
extern __typeof__(pthread_create) INNER_PTHREAD_CREATE __attribute__((weak));

/* A weak reference takes nothing from an archive, but this function needs the one above. */
__attribute__((used)) static __typeof__(timer_create) *const needs_threads = timer_create;

__attribute__((noreturn)) static void exit_at_once(int status)
{
    for (;;)
        KERNEL_CALL_FOR_PROGRAM(SYS_exit_group, status);
}

const NextFunctions *next_functions(void)
{
    static NextFunctions functions = {
        ._exit = exit_at_once,
        .pthread_create = INNER_PTHREAD_CREATE,
    };

    if (functions.pthread_create == NULL)
        functions.pthread_create = (__typeof__(pthread_create) *)dlsym(RTLD_NEXT, "pthread_create");
    return &functions;
}

/* gcc's runtime libraries refer to these weakly. They take a program that has pthread_key_create,
 * as we need it to, for a threaded one, and would then call address 0 for the rest. */
__attribute__((used)) static void *const needed_by_gcc[] = {
    pthread_cond_broadcast, pthread_cond_destroy, pthread_cond_init,     pthread_cond_wait,
    pthread_getspecific,    pthread_join,         pthread_key_delete,    pthread_mutex_destroy,
    pthread_mutex_init,     pthread_mutex_lock,   pthread_mutex_trylock, pthread_mutex_unlock,
    pthread_once,           pthread_self,
};
