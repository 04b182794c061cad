/* Wraps exec and spawn, so that nothing gathered is lost and no child goes unmentioned.
 * libc's own variants call execve directly, so each needs its wrapper. */

#include "collect/wrappers/exec.h"

#include "collect/runtime/asan_options.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/runtime.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/unprofiled.h"
#include "collect/wrappers/seccomp.h"

#include <alloca.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>

typedef int (*ExecFunction)(const char *program, char *const arguments[],
                            char *const environment[]);

/* What has to be undone if the exec fails. */
typedef struct {
    bool is_paused;
    bool child_was_filtered;
} Exec;

static size_t count_variables(char *const environment[])
{
    size_t count = 0;
    while (environment != NULL && environment[count] != NULL)
        count++;
    return count;
}

static char *const *add_seccomp_variable(char *const environment[], char **copy)
{
    size_t count = count_variables(environment);
    for (size_t i = 0; i < count; i++)
        copy[i] = environment[i];
    copy[count] = seccomp_variable;
    copy[count + 1] = NULL;
    return copy;
}

/* A macro, since the copy goes on the caller's stack: the child of a vfork must not allocate. */
#define NEXT_ENVIRONMENT(environment)                                                              \
    (seccomp_forbids_calls()                                                                       \
         ? add_seccomp_variable(environment,                                                       \
                                alloca((count_variables(environment) + 2) * sizeof(char *)))       \
         : (environment))

/* Some callers try every folder of PATH in turn. */
static bool may_exist(int folder, const char *program)
{
    return strchr(program, '/') == NULL ||
           KERNEL_CALL(SYS_faccessat, folder, (long)program, X_OK) == 0;
}

static Exec begin_exec(int folder, const char *program, char *const environment[])
{
    if (seccomp_forbids_calls())
        return (Exec){.child_was_filtered = seccomp_forget_child()};

    Exec exec = {.is_paused = runtime_pause_for_exec(program)};

    /* The child of a vfork has no file of its own yet, so it tells its parent. */
    if (!runtime_is_recording() && may_exist(folder, program))
        unprofiled_check(program, environment);
    return exec;
}

static int undo_exec(Exec exec, int result)
{
    seccomp_keep_child(exec.child_was_filtered);
    if (exec.is_paused)
        runtime_resume();
    return result;
}

static int exec_with(ExecFunction function, const char *program, char *const arguments[],
                     char *const environment[])
{
    ASAN_OPTIONS_RESTORE(environment);
    environment = NEXT_ENVIRONMENT(environment);
    Exec exec = begin_exec(AT_FDCWD, program, environment);
    return undo_exec(exec, function(program, arguments, environment));
}

EXPORTED int execve(const char *path, char *const arguments[], char *const environment[])
{
    return exec_with(next_functions()->execve, path, arguments, environment);
}

EXPORTED int execv(const char *path, char *const arguments[])
{
    return exec_with(next_functions()->execve, path, arguments, environ);
}

EXPORTED int execvpe(const char *file, char *const arguments[], char *const environment[])
{
    return exec_with(next_functions()->execvpe, file, arguments, environment);
}

EXPORTED int execvp(const char *file, char *const arguments[])
{
    return exec_with(next_functions()->execvpe, file, arguments, environ);
}

/* For a program that is given by a descriptor alone. */
static const char *name_in(char *const arguments[])
{
    return arguments != NULL && arguments[0] != NULL ? arguments[0] : "";
}

EXPORTED int fexecve(int descriptor, char *const arguments[], char *const environment[])
{
    ASAN_OPTIONS_RESTORE(environment);
    char *const *next_environment = NEXT_ENVIRONMENT(environment);
    Exec exec = begin_exec(AT_FDCWD, name_in(arguments), next_environment);
    return undo_exec(exec, next_functions()->fexecve(descriptor, arguments, next_environment));
}

/* By the system call, since libc has had the function only since 2.34. */
int exec_at(int folder, const char *path, char *const arguments[], char *const environment[],
            int flags)
{
    ASAN_OPTIONS_RESTORE(environment);
    environment = NEXT_ENVIRONMENT(environment);
    bool has_path = path != NULL && *path != '\0';
    Exec exec = begin_exec(folder, has_path ? path : name_in(arguments), environment);
    errno = (int)-KERNEL_CALL_FOR_PROGRAM(SYS_execveat, folder, (long)path, (long)arguments,
                                          (long)environment, flags);
    return undo_exec(exec, -1);
}

#if !__GLIBC_PREREQ(2, 34)
__typeof__(exec_at) execveat;
#endif

EXPORTED int execveat(int folder, const char *path, char *const arguments[],
                      char *const environment[], int flags)
{
    return exec_at(folder, path, arguments, environment, flags);
}

static size_t count_listed(const char *first, va_list rest)
{
    size_t count = 0;
    for (const char *next = first; next != NULL; next = va_arg(rest, const char *))
        count++;
    return count;
}

/* The list goes on the stack, because the child of a vfork must not allocate. */
static int exec_listed(ExecFunction function, const char *program, const char *first, va_list rest,
                       bool environment_follows)
{
    va_list counting;
    va_copy(counting, rest);
    size_t count = count_listed(first, counting);
    va_end(counting);

    char **arguments = alloca((count + 1) * sizeof *arguments);
    arguments[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        arguments[i] = va_arg(rest, char *);

    char *const *environment = environment_follows ? va_arg(rest, char *const *) : environ;
    return exec_with(function, program, arguments, environment);
}

EXPORTED int execl(const char *path, const char *first, ...)
{
    va_list rest;
    va_start(rest, first);
    int result = exec_listed(next_functions()->execve, path, first, rest, false);
    va_end(rest);
    return result;
}

EXPORTED int execle(const char *path, const char *first, ...)
{
    va_list rest;
    va_start(rest, first);
    int result = exec_listed(next_functions()->execve, path, first, rest, true);
    va_end(rest);
    return result;
}

EXPORTED int execlp(const char *file, const char *first, ...)
{
    va_list rest;
    va_start(rest, first);
    int result = exec_listed(next_functions()->execvpe, file, first, rest, false);
    va_end(rest);
    return result;
}

static int spawn_with(__typeof__(posix_spawn) *function, pid_t *pid, const char *program,
                      const posix_spawn_file_actions_t *actions,
                      const posix_spawnattr_t *attributes, char *const arguments[],
                      char *const environment[])
{
    ASAN_OPTIONS_RESTORE(environment);
    int error =
        function(pid, program, actions, attributes, arguments, NEXT_ENVIRONMENT(environment));
    if (error == 0)
        unprofiled_check(program, environment);
    return error;
}

#define WRAP_SPAWN(wrapper, next)                                                                  \
    EXPORTED int wrapper(                                                                          \
        pid_t *pid, const char *program, const posix_spawn_file_actions_t *actions,                \
        const posix_spawnattr_t *attributes, char *const arguments[], char *const environment[])   \
    {                                                                                              \
        return spawn_with(next_functions()->next, pid, program, actions, attributes, arguments,    \
                          environment);                                                            \
    }

WRAP_SPAWN(posix_spawn, posix_spawn)
WRAP_SPAWN(posix_spawnp, posix_spawnp)

#ifdef __x86_64__
/* For programs that were built against glibc before 2.15. */
EXPORTED __typeof__(posix_spawn) versioned_posix_spawn;
EXPORTED __typeof__(posix_spawnp) versioned_posix_spawnp;
WRAP_SPAWN(versioned_posix_spawn, old_posix_spawn)
WRAP_SPAWN(versioned_posix_spawnp, old_posix_spawnp)
EXPORT_AS_VERSION(versioned_posix_spawn, posix_spawn, "GLIBC_2.2.5");
EXPORT_AS_VERSION(versioned_posix_spawnp, posix_spawnp, "GLIBC_2.2.5");
#endif
