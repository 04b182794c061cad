#include "apps/vmon/signal_probe.h"

#include "apps/vmon/proc.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A batch system signals a job's processes one after the other. */
#define PATIENCE_NANOSECONDS 30000000

static _Noreturn void answer_questions(int socket)
{
    /* Under another name, so that "pkill vmon" is not taken for a signal to the whole job. */
    prctl(PR_SET_NAME, "signal-probe");
    dup2(socket, STDIN_FILENO);
    proc_close_descriptors_from(STDIN_FILENO + 1);

    int number = 0;
    while (read(STDIN_FILENO, &number, sizeof number) == sizeof number) {
        sigset_t set;
        sigemptyset(&set);
        sigaddset(&set, number);
        gboolean got = sigtimedwait(&set, NULL, &(struct timespec){0, PATIENCE_NANOSECONDS}) > 0;
        send(STDIN_FILENO, &got, sizeof got, MSG_NOSIGNAL);
    }
    _exit(0);
}

SignalProbe signal_probe_start(void)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0)
        return NO_SIGNAL_PROBE;

    pid_t pid = fork();
    if (pid == 0) {
        close(sockets[0]);
        answer_questions(sockets[1]);
    }
    close(sockets[1]);
    return (SignalProbe){pid, sockets[0]};
}

void signal_probe_stop(SignalProbe *probe)
{
    if (probe->socket >= 0)
        close(probe->socket);
    if (probe->pid > 0) {
        kill(probe->pid, SIGKILL);
        waitpid(probe->pid, NULL, 0);
    }
}

static gboolean ask(const SignalProbe *probe, int signal_number)
{
    gboolean got = FALSE;
    return send(probe->socket, &signal_number, sizeof signal_number, MSG_NOSIGNAL) > 0 &&
           read(probe->socket, &got, sizeof got) == sizeof got && got;
}

/* A SIGSTOP to the group stops it too, and the SIGCONT may have come to us alone. */
static gboolean wake_if_stopped(const SignalProbe *probe)
{
    siginfo_t info = {0};
    if (waitid(P_PID, probe->pid, &info, WSTOPPED | WNOHANG) != 0 || info.si_pid == 0)
        return FALSE;

    kill(probe->pid, SIGCONT);
    ask(probe, SIGCONT);
    return TRUE;
}

gboolean signal_probe_also_got(const SignalProbe *probe, int signal_number)
{
    if (probe->pid <= 0 || (wake_if_stopped(probe) && signal_number == SIGCONT))
        return FALSE;
    return ask(probe, signal_number);
}
