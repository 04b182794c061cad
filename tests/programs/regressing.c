/* regressing [CHANGE]: a program, and the ways in which a later version of it can be worse. */

#include "work.h"

#include <signal.h>
#include <sys/wait.h>

enum {
    TABLE_SIZE = 64 << 20,
};

static NOINLINE void kernel(void)
{
    WORK_FOR(0.1);
}

static NOINLINE void solve(int steps)
{
    for (int i = 0; i < steps; i++)
        kernel();
    KEEP_FRAME();
}

static NOINLINE void nap(void)
{
    usleep(1500000);
    KEEP_FRAME();
}

static NOINLINE void fill_table(void)
{
    char *volatile table = malloc(TABLE_SIZE);
    REQUIRE(table != NULL);
    memset(table, 1, TABLE_SIZE);
    KEEP_FRAME();
    free(table);
}

static void solve_more(void)
{
    solve(9);
}

static void end_child_by(int signal)
{
    pid_t child = fork();
    if (child == 0)
        raise(signal);
    waitpid(child, NULL, 0);
}

static void crash(void)
{
    raise(SIGSEGV);
}

static void be_killed(void)
{
    raise(SIGKILL);
}

static void give_up(void)
{
    exit(EXIT_FAILURE);
}

static void crash_a_child(void)
{
    end_child_by(SIGABRT);
}

static void end_a_child(void)
{
    end_child_by(SIGTERM);
}

int main(int argc, char **argv)
{
    static const Scenario changes[] = {
        {"naps", nap},
        {"fills", fill_table},
        {"solves-more", solve_more},
        {"crashes", crash},
        {"is-killed", be_killed},
        {"gives-up", give_up},
        {"crashes-a-child", crash_a_child},
        {"ends-a-child", end_a_child},
        {0},
    };
    int status = argc > 1 ? run_scenario(changes, argc, argv) : EXIT_SUCCESS;
    solve(3);
    return status;
}
