/* The functions that our wrappers stand in front of. */
#pragma once

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <threads.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

/* Exports `wrapper`, whose name begins with versioned_, to the callers of one version alone.
 * Neither dlsym nor a linker sees it. The version must be in next_functions.map. */
#define EXPORT_AS_VERSION(wrapper, name, version)                                                  \
    __asm__(".symver " #wrapper ", " #name "@" version)

/* What longjmp means to a program built with _FORTIFY_SOURCE. */
_Noreturn void __longjmp_chk(jmp_buf target, int value);

#define NEXT_FUNCTIONS(X)                                                                          \
    X(__longjmp_chk)                                                                               \
    X(_exit)                                                                                       \
    X(_longjmp)                                                                                    \
    X(longjmp)                                                                                     \
    X(siglongjmp)                                                                                  \
    X(daemon)                                                                                      \
    X(dlclose)                                                                                     \
    X(execve)                                                                                      \
    X(execvpe)                                                                                     \
    X(exit)                                                                                        \
    X(fexecve)                                                                                     \
    X(fopen64)                                                                                     \
    X(pthread_create)                                                                              \
    X(setns)                                                                                       \
    X(setresuid)                                                                                   \
    X(setreuid)                                                                                    \
    X(setuid)                                                                                      \
    X(thrd_create)                                                                                 \
    X(unshare)                                                                                     \
    X(wait)                                                                                        \
    X(wait3)                                                                                       \
    X(wait4)                                                                                       \
    X(waitid)                                                                                      \
    X(waitpid)

typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument names a member. */
#define DECLARE_POINTER(name) __typeof__(name) *name;
    NEXT_FUNCTIONS(DECLARE_POINTER)
#undef DECLARE_POINTER

    __typeof__(posix_spawn) *posix_spawn;
    __typeof__(posix_spawnp) *posix_spawnp;
    __typeof__(posix_spawn) *old_posix_spawn; /* These two on x86-64 alone. */
    __typeof__(posix_spawnp) *old_posix_spawnp;
} NextFunctions;

/* Signal-safe after its first call, which runtime_start() makes. */
const NextFunctions *next_functions(void);

/* What the loader finds in `scope`, a handle or RTLD_NEXT, for a caller that asks for `version`.
 * `versions` are all that the function has anywhere, up to a NULL. */
void *next_function_of_version(void *scope, const char *name, const char *version,
                               const char *const *versions);
