#include "apps/vmon/job_control.h"

#include "apps/vmon/proc.h"
#include "format/proc_text.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The kernel tells of neither a child's setpgid() nor, while we are stopped, its waking. */
static const struct timespec pause_between_looks = {.tv_nsec = 100000000};

static gboolean leads_group(void)
{
    return getpgrp() == getpid();
}

static gboolean is_pipe(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 &&
           (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

JobControl job_control_begin(void)
{
    JobControl control = {signal_probe_start(), NO_SIGNAL_PROBE, .terminal = -1};
    if (!leads_group())
        return control;

    control.apart = signal_probe_start();
    if (control.apart.pid > 0)
        setpgid(control.apart.pid, control.apart.pid);

    /* The rest of a pipeline is in our group, and a pager there needs the terminal. */
    if (!is_pipe(STDOUT_FILENO) && !is_pipe(STDERR_FILENO))
        control.terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    return control;
}

static gboolean has_own_group(const JobControl *control)
{
    return getpgid(control->program) == control->program;
}

static void pass_on(const JobControl *control, const siginfo_t *info)
{
    if (info->si_signo == SIGCHLD || (control->waker > 0 && info->si_pid == control->waker))
        return;

    /* Both are always asked, which makes them forget the signal. */
    gboolean reached_group = signal_probe_also_got(&control->in_group, info->si_signo);
    gboolean reached_all = signal_probe_also_got(&control->apart, info->si_signo);

    if (info->si_pid == control->program)
        return;
    if (!reached_group)
        kill(control->program, info->si_signo);
    else if (!reached_all && leads_group() && has_own_group(control))
        killpg(control->program, info->si_signo);
}

static gboolean hand_over_terminal(const JobControl *control)
{
    if (control->terminal < 0 || !has_own_group(control) ||
        tcgetpgrp(control->terminal) != getpgrp() ||
        tcsetpgrp(control->terminal, control->program) != 0)
        return FALSE;

    /* Whoever has touched the terminal meanwhile was stopped for it. */
    killpg(control->program, SIGCONT);
    return TRUE;
}

static gboolean is_stopped(const char *stat_path)
{
    char stat[PROC_TEXT_SIZE] = "";
    int file = open(stat_path, O_RDONLY);
    G_GNUC_UNUSED gssize size = read(file, stat, sizeof stat - 1);
    close(file);
    return g_ascii_toupper(*proc_stat_field(stat, PROC_STAT_STATE)) == 'T';
}

/* A debugger or "kill -CONT" may wake the program alone, and it may end. Nobody would wake us. */
static pid_t start_waker(pid_t program)
{
    g_autofree char *stat_path = g_strdup_printf("/proc/%d/stat", program);
    pid_t sleeper = getpid();
    pid_t waker = fork();
    if (waker != 0)
        return waker;

    prctl(PR_SET_NAME, "signal-waker");
    setpgid(0, 0);
    proc_close_descriptors_from(0);
    while (nanosleep(&pause_between_looks, NULL) <= 0 && getppid() == sleeper) {
        if (!is_stopped(stat_path))
            kill(sleeper, SIGCONT);
    }
    _exit(0);
}

static void stop_too(JobControl *control, int number)
{
    control->waker = start_waker(control->program);
    if (control->waker < 0)
        return;

    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    signal(number, SIG_DFL);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    sigprocmask(SIG_BLOCK, &set, NULL);

    kill(control->waker, SIGKILL);
    waitpid(control->waker, NULL, 0);
}

/* All that are pending, so that we do not stop for a stop that has been called off. */
static void pass_signals_on(const JobControl *control)
{
    static const struct timespec no_time = {0};
    const struct timespec *patience = control->terminal >= 0 ? &pause_between_looks : NULL;
    sigset_t all;
    sigfillset(&all);

    for (siginfo_t info; sigtimedwait(&all, &info, patience) > 0; patience = &no_time)
        pass_on(control, &info);
}

int job_control_wait(JobControl *control, pid_t program)
{
    control->program = program;

    for (;;) {
        int status = 0;
        pass_signals_on(control);

        if (waitpid(program, &status, WNOHANG | WUNTRACED) == 0) {
            hand_over_terminal(control);
            continue;
        }
        if (!WIFSTOPPED(status))
            return status;

        gboolean wants_terminal = WSTOPSIG(status) == SIGTTIN || WSTOPSIG(status) == SIGTTOU;
        if (!wants_terminal || !hand_over_terminal(control)) {
            stop_too(control, WSTOPSIG(status));
            hand_over_terminal(control);
        }
    }
}

void job_control_end(JobControl *control)
{
    signal_probe_stop(&control->in_group);
    signal_probe_stop(&control->apart);

    if (control->terminal >= 0) {
        if (tcgetpgrp(control->terminal) == control->program)
            tcsetpgrp(control->terminal, getpgrp());
        close(control->terminal);
    }

    /* Ctrl+Z must stop us along with whatever we run next. */
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTSTP);
    sigprocmask(SIG_UNBLOCK, &stops, NULL);
}
