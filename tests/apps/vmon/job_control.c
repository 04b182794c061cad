/* Signals to the group, stops and the terminal work under vmon as they do without it. */

#include "support/harness.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#define VMON "vmon --no-names -o run "
#define PROMPT "ready> "

enum {
    PATIENCE_MILLISECONDS = 60000,
};

/* An interactive bash. */
typedef struct {
    int descriptor;
    pid_t shell;
    GString *unread;
} Terminal;

static void expect(Terminal *terminal, const char *text)
{
    while (strstr(terminal->unread->str, text) == NULL) {
        char bytes[256];
        if (poll(&(struct pollfd){terminal->descriptor, POLLIN}, 1, PATIENCE_MILLISECONDS) != 1)
            g_error("'%s' did not come after: %s", text, terminal->unread->str);

        gssize size = read(terminal->descriptor, bytes, sizeof bytes);
        g_assert_cmpint(size, >, 0);
        g_string_append_len(terminal->unread, bytes, size);
    }

    const char *end = strstr(terminal->unread->str, text) + strlen(text);
    g_string_erase(terminal->unread, 0, end - terminal->unread->str);
}

static void type(const Terminal *terminal, const char *text)
{
    g_assert_cmpint(write(terminal->descriptor, text, strlen(text)), ==, strlen(text));
}

/* Gives the shell the terminal, and signals that whoever runs the tests may have had ignored. */
static void enter_terminal(gpointer path)
{
    setsid();
    int descriptor = open(path, O_RDWR);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        dup2(descriptor, stream);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
}

static Terminal *terminal_open(void)
{
    static const char prompt[] = "PS1=" PROMPT;
    static const char *const words[] = {"env",    prompt,        "HISTFILE=", "bash",
                                        "--norc", "--noediting", "-i",        NULL};
    Terminal *terminal = g_new0(Terminal, 1);
    terminal->descriptor = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    terminal->unread = g_string_new(NULL);
    g_assert_no_errno(unlockpt(terminal->descriptor));

    g_assert_true(g_spawn_async(NULL, (char **)words, NULL,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, enter_terminal,
                                ptsname(terminal->descriptor), &terminal->shell, NULL));
    expect(terminal, PROMPT);
    return terminal;
}

static void terminal_close(Terminal *terminal)
{
    close(terminal->descriptor);
    waitpid(terminal->shell, NULL, 0);
    g_string_free(terminal->unread, TRUE);
    g_free(terminal);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Terminal, terminal_close)

static void expect_status(Terminal *terminal, int status)
{
    g_autofree char *text = g_strdup_printf("status %d.", status);
    expect(terminal, PROMPT);
    type(terminal, "echo status $?.\n");
    expect(terminal, text);
    expect(terminal, PROMPT);
}

static void test_a_signal_to_the_group_follows_the_program(void)
{
    g_autofree char *status = shell_output(
        "mkfifo begun; set -m; " VMON "timeout 50 sh -c 'echo > begun; exec sleep 40' &"
        " read word < begun; kill -TERM -- -$!; wait $!; echo $?");
    g_assert_cmpstr(status, ==, "143\n");
}

/* As a batch system sends it. Real-time signals are queued, and so can be counted. */
static void test_a_signal_to_every_process_arrives_once(void)
{
    write_file("counts.py", "import os, signal\n"
                            "os.setpgid(0, 0)\n"
                            "signal.pthread_sigmask(signal.SIG_BLOCK, [40, 41])\n"
                            "open('begun', 'w').close()\n"
                            "count = 0\n"
                            "while signal.sigwait([40, 41]) == 40:\n"
                            "    count += 1\n"
                            "print(count)\n");
    g_autofree char *count =
        shell_output("mkfifo begun; set -m; " VMON "python3 counts.py & cat begun;"
                     " kill -40 $(cat /proc/$!/task/$!/children) $!; kill -41 $!; wait $!");
    g_assert_cmpstr(count, ==, "1\n");
}

static void test_the_terminal_follows_the_program(void)
{
    g_autoptr(Terminal) terminal = terminal_open();
    type(terminal, VMON "timeout 50 sed s/question/answer/\n"
                        "first question\n");
    expect(terminal, "first answer");

    type(terminal, "\x03");
    expect_status(terminal, 128 + SIGINT);
}

/* There the terminal stays with vmon's group. */
static void test_ctrl_c_in_a_pipeline(void)
{
    g_autoptr(Terminal) terminal = terminal_open();
    type(terminal, VMON "timeout 100 sh -c 'echo $((6 * 7))!; exec sleep 90' | cat\n");
    expect(terminal, "42!");
    type(terminal, "\x03");
    expect_status(terminal, 128 + SIGINT);
}

static void suspend_and_resume(const char *command)
{
    g_autoptr(Terminal) terminal = terminal_open();
    type(terminal, command);
    type(terminal, "first question\n");
    expect(terminal, "first answer");

    type(terminal, "\x1a");
    expect_status(terminal, 128 + SIGTSTP);
    type(terminal, "fg\nsecond question\n");
    expect(terminal, "second answer");
    type(terminal, "\x04");
    expect_status(terminal, 0);
}

static void test_ctrl_z(void)
{
    suspend_and_resume(VMON "sed s/question/answer/\n");
    suspend_and_resume(VMON "timeout 50 sed s/question/answer/\n");
}

static void test_a_program_that_stops_itself(void)
{
    g_autoptr(Terminal) terminal = terminal_open();
    type(terminal, VMON "sh -c 'kill -STOP $$; exit 7'\n");
    expect_status(terminal, 128 + SIGSTOP);
    type(terminal, "fg\n");
    expect_status(terminal, 7);
}

/* As a debugger does, which knows nothing of vmon. */
static void test_a_program_that_is_woken_alone(void)
{
    g_autofree char *status =
        shell_output(VMON "sh -c 'echo $$ > pid; kill -STOP $$; exit 7' &"
                          " until grep -q '^State:.T' /proc/$!/status; do sleep 0.05; done;"
                          " kill -CONT $(< pid); wait $!; echo $?");
    g_assert_cmpstr(status, ==, "7\n");
}

static void test_a_command_typed_under_srun_is_no_rank(void)
{
    g_autoptr(Terminal) terminal = terminal_open();
    type(terminal, "export SLURM_JOB_ID=9 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0"
                   " SLURM_PTY_PORT=1 SLURM_TASK_PID=$$; " VMON "true && test -e run/vmon.out\n");
    expect_status(terminal, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/job-control/group-signal", test_a_signal_to_the_group_follows_the_program);
    test_add("/job-control/signal-to-all", test_a_signal_to_every_process_arrives_once);
    test_add("/job-control/terminal", test_the_terminal_follows_the_program);
    test_add("/job-control/pipeline", test_ctrl_c_in_a_pipeline);
    test_add("/job-control/ctrl-z", test_ctrl_z);
    test_add("/job-control/self-stop", test_a_program_that_stops_itself);
    test_add("/job-control/woken-alone", test_a_program_that_is_woken_alone);
    test_add("/job-control/srun-shell", test_a_command_typed_under_srun_is_no_rank);
    return g_test_run();
}
