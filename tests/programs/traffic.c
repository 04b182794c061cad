/* File I/O of known sizes, by every route that C offers. */

#include "work.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wchar.h>

static char block[1000];

static void by_posix(void)
{
    int file = open("posix.dat", O_RDWR | O_CREAT, 0666);
    REQUIRE(write(file, block, 1000) == 1000);
    REQUIRE(pwrite(file, block, 500, 5000) == 500);
    REQUIRE(writev(file, (struct iovec[]){{block, 30}, {block, 4}}, 2) == 34);
    REQUIRE(pread(file, block, 1000, 5300) == 200);
    REQUIRE(ftruncate(file, 10) == 0);
    close(file);
}

/* It gets the descriptor that the last file had. */
static void by_stdio(void)
{
    FILE *stream = fopen("stdio.txt", "w");
    for (int i = 0; i < 10000; i++) {
        fprintf(stream, "%05d", i);
        putc_unlocked('\n', stream);
    }
    stream = freopen("stdio.txt", "r", stream);
    while (getc(stream) != EOF)
        continue;

    stream = freopen("wide.txt", "a", stream);
    fwprintf(stream, L"%d", 1234567);
    fclose(stream);
}

static void *write_from_thread(void *file)
{
    for (int i = 0; i < 1000; i++)
        REQUIRE(write(*(int *)file, block, 10) == 10);
    return NULL;
}

static void by_threads_and_child(void)
{
    int file = open("shared.dat", O_WRONLY | O_CREAT | O_APPEND, 0666);
    pthread_t threads[3];

    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, write_from_thread, &file);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    if (fork() == 0) {
        write_from_thread(&file);
        _exit(EXIT_SUCCESS);
    }
    wait(NULL);
}

/* The next file gets the pipe's descriptor. */
static void by_pipe(void)
{
    FILE *pipe = popen("true", "r");
    REQUIRE(read(fileno(pipe), block, 1) == 0);
    pclose(pipe);
}

static void every_route(void)
{
    by_pipe();
    by_posix();
    by_stdio();
    by_threads_and_child();

    /* Both are still in their buffers at exit. */
    fputs("never closed", fopen("open.txt", "w"));
    fputs("12345", stdout);
    fputs("123", stderr);
}

static void behind_libcs_back(void)
{
    int file = open("/dev/null", O_WRONLY);
    for (int i = 0; i < 3000; i++)
        REQUIRE(syscall(SYS_write, file, block, sizeof block) == sizeof block);
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {{"every-route", every_route},
                                         {"threads-and-child", by_threads_and_child},
                                         {"unseen", behind_libcs_back},
                                         {0}};
    return run_scenario(scenarios, argc, argv);
}
