/* The functions that our wrappers stand in front of. */
#pragma once

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <threads.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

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
    X(fexecve)                                                                                     \
    X(posix_spawn)                                                                                 \
    X(posix_spawnp)                                                                                \
    X(pthread_create)                                                                              \
    X(pthread_sigmask)                                                                             \
    X(setns)                                                                                       \
    X(setresuid)                                                                                   \
    X(setreuid)                                                                                    \
    X(setuid)                                                                                      \
    X(sigaction)                                                                                   \
    X(signal)                                                                                      \
    X(thrd_create)                                                                                 \
    X(unshare)

typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument names a member. */
#define DECLARE_POINTER(name) __typeof__(name) *name;
    NEXT_FUNCTIONS(DECLARE_POINTER)
#undef DECLARE_POINTER
} NextFunctions;

/* Signal-safe after its first call, which runtime_start() makes. */
const NextFunctions *next_functions(void);
