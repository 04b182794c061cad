/* Prints what posix_spawn and posix_spawnp make of the file that it is given. */

#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>

static void try_with(__typeof__(posix_spawn) *spawn, char **arguments)
{
    pid_t child = 0;
    int error = spawn(&child, arguments[0], NULL, NULL, arguments, NULL);
    if (error == 0)
        waitpid(child, NULL, 0);
    puts(error == 0 ? "ran" : "refused");
}

int main(int argc, char **argv)
{
    try_with(posix_spawn, argv + 1);
    try_with(posix_spawnp, argv + 1);
    return 0;
}
