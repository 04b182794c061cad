#include "vmon/witness.h"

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
    prctl(PR_SET_NAME, "signal-witness");
    dup2(socket, STDIN_FILENO);
    closefrom(STDIN_FILENO + 1);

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

Witness witness_start(void)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0)
        return NO_WITNESS;

    pid_t pid = fork();
    if (pid == 0) {
        close(sockets[0]);
        answer_questions(sockets[1]);
    }
    close(sockets[1]);
    return (Witness){pid, sockets[0]};
}

void witness_stop(Witness *witness)
{
    if (witness->socket >= 0)
        close(witness->socket);
    if (witness->pid > 0) {
        kill(witness->pid, SIGKILL);
        waitpid(witness->pid, NULL, 0);
    }
}

static gboolean ask(const Witness *witness, int signal_number)
{
    gboolean got = FALSE;
    return send(witness->socket, &signal_number, sizeof signal_number, MSG_NOSIGNAL) > 0 &&
           read(witness->socket, &got, sizeof got) == sizeof got && got;
}

/* A SIGSTOP to the group stops it too, and the SIGCONT may have come to us alone. */
static gboolean wake_if_stopped(const Witness *witness)
{
    siginfo_t info = {0};
    if (waitid(P_PID, witness->pid, &info, WSTOPPED | WNOHANG) != 0 || info.si_pid == 0)
        return FALSE;

    kill(witness->pid, SIGCONT);
    ask(witness, SIGCONT);
    return TRUE;
}

gboolean witness_also_got(const Witness *witness, int signal_number)
{
    if (witness->pid <= 0 || (wake_if_stopped(witness) && signal_number == SIGCONT))
        return FALSE;
    return ask(witness, signal_number);
}
