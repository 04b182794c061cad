#include "apps/vmon/child.h"

#include "apps/vmon/job_control.h"
#include "model/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STATUS_CANNOT_RUN = 126,
    STATUS_NOT_FOUND = 127,
    STATUS_SIGNAL_BASE = 128,
};

typedef struct {
    sigset_t mask;
    struct sigaction on_child;
} SignalState;

static SignalState take_signals(void)
{
    SignalState before;
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before.mask);

    /* If it were ignored, the kernel would throw the program's status away. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &before.on_child);
    return before;
}

static _Noreturn void become_program(char **arguments, char **environment,
                                     const SignalState *signals, int failure_pipe)
{
    /* SIGKILL is the one signal that cannot be passed on. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigaction(SIGCHLD, &signals->on_child, NULL);
    sigprocmask(SIG_SETMASK, &signals->mask, NULL);
    execvpe(arguments[0], arguments, environment);

    int cause = errno;
    G_GNUC_UNUSED gssize written = write(failure_pipe, &cause, sizeof cause);
    _exit(cause == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN);
}

static void explain_failure(const char *program, int cause, GError **error)
{
    if (cause == ENOENT && strchr(program, '/') == NULL &&
        g_file_test(program, G_FILE_TEST_IS_REGULAR))
        vprof_fail(error, VPROF_ERROR_INPUT, _("%s is not in the PATH; did you mean ./%s?"),
                   program, program);
    else
        vprof_fail(error, VPROF_ERROR_INPUT, _("cannot run %s: %s"), program, g_strerror(cause));
}

int child_check(const char *program, GError **error)
{
    g_autofree char *path = g_find_program_in_path(program);
    if (path != NULL)
        return 0;

    gboolean exists = strchr(program, '/') != NULL && g_file_test(program, G_FILE_TEST_EXISTS);
    explain_failure(program, exists ? EACCES : ENOENT, error);
    return exists ? STATUS_CANNOT_RUN : STATUS_NOT_FOUND;
}

/* Whoever is at the other end of these must see it when the program closes them. They are replaced
 * and not just closed, or the next pipe that vmon makes would get their numbers. */
static void release_input_and_output(void)
{
    int null = open("/dev/null", O_RDWR);
    for (int descriptor = STDIN_FILENO; descriptor <= STDOUT_FILENO; descriptor++) {
        /* One that closes on exec is vmon's own, which got the number of a closed stream. */
        if (fcntl(descriptor, F_GETFD) != FD_CLOEXEC)
            dup2(null, descriptor);
    }
    if (null > STDOUT_FILENO)
        close(null);
}

Ending child_run(char **arguments, char **environment, GError **error)
{
    SignalState before = take_signals();
    JobControl control = job_control_begin();

    /* Not GSubprocess, which would close descriptors and reset signals that the program is due. */
    int failure_pipe[2];
    pid_t child = pipe2(failure_pipe, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0) {
        explain_failure(arguments[0], errno, error);
        job_control_end(&control);
        return (Ending){child, W_EXITCODE(STATUS_CANNOT_RUN, 0)};
    }
    if (child == 0)
        become_program(arguments, environment, &before, failure_pipe[1]);

    int cause = 0;
    close(failure_pipe[1]);
    if (read(failure_pipe[0], &cause, sizeof cause) == sizeof cause)
        explain_failure(arguments[0], cause, error);
    close(failure_pipe[0]);

    release_input_and_output();
    Ending ending = {child, job_control_wait(&control, child)};
    job_control_end(&control);
    return ending;
}

int child_imitate_end(int wait_status)
{
    if (!WIFSIGNALED(wait_status))
        return WEXITSTATUS(wait_status);

    /* Our core file would overwrite the program's. */
    int number = WTERMSIG(wait_status);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_DUMPABLE, 0);

    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    raise(number);
    return STATUS_SIGNAL_BASE + number;
}
