/* Wraps exec and spawn, so that nothing gathered is lost and no child goes unmentioned.
 * libc's own variants call execve directly, so each needs its wrapper. */

#include "collect/runtime/next_functions.h"
#include "collect/runtime/runtime.h"
#include "collect/runtime/unprofiled.h"

#include <alloca.h>
#include <stdarg.h>
#include <string.h>

typedef int (*ExecFunction)(const char *program, char *const arguments[],
                            char *const environment[]);

/* Some callers try every folder of PATH in turn. */
static bool may_exist(const char *program)
{
    return strchr(program, '/') == NULL || access(program, X_OK) == 0;
}

static int exec_with(ExecFunction function, const char *program, char *const arguments[],
                     char *const environment[])
{
    bool paused = runtime_pause_for_exec(program);

    /* The child of a vfork has no file of its own yet, so it tells its parent. */
    if (!runtime_is_recording() && may_exist(program))
        unprofiled_check(program, environment);

    int result = function(program, arguments, environment);
    if (paused)
        runtime_resume();
    return result;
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

EXPORTED int fexecve(int descriptor, char *const arguments[], char *const environment[])
{
    bool paused = runtime_pause_for_exec(arguments[0] != NULL ? arguments[0] : "");
    int result = next_functions()->fexecve(descriptor, arguments, environment);
    if (paused)
        runtime_resume();
    return result;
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

static int note_spawn(int error, const char *program, char *const environment[])
{
    if (error == 0)
        unprofiled_check(program, environment);
    return error;
}

EXPORTED int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                         const posix_spawnattr_t *attributes, char *const arguments[],
                         char *const environment[])
{
    int error =
        next_functions()->posix_spawn(pid, path, actions, attributes, arguments, environment);
    return note_spawn(error, path, environment);
}

EXPORTED int posix_spawnp(pid_t *pid, const char *file, const posix_spawn_file_actions_t *actions,
                          const posix_spawnattr_t *attributes, char *const arguments[],
                          char *const environment[])
{
    int error =
        next_functions()->posix_spawnp(pid, file, actions, attributes, arguments, environment);
    return note_spawn(error, file, environment);
}
