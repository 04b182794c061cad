/* Holds memory in known amounts. Its argument names the scene. */

#include "work.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define MIB ((size_t)1024 * 1024)

enum {
    THREAD_COUNT = 4,
    STEPS = 60,
    STEP_MICROSECONDS = 10000,
};

static void *volatile latest;

static void *touch(void *block, size_t size)
{
    REQUIRE(block != NULL && block != MAP_FAILED);
    latest = memset(block, 1, size);
    return latest;
}

/* Not a function, which would be the owner. */
#define MAP(size, sharing)                                                                         \
    mmap(NULL, size, PROT_READ | PROT_WRITE, (sharing) | MAP_ANONYMOUS, -1, 0)

#define OWNER(name, allocation)                                                                    \
    static NOINLINE void *name(void)                                                               \
    {                                                                                              \
        latest = (allocation);                                                                     \
        return latest;                                                                             \
    }

/* Not touched, so the peak is over in microseconds. */
OWNER(table, malloc(10 * MIB))
OWNER(scratch, malloc(30 * MIB))
OWNER(result, malloc(5 * MIB))

static void brief_peak(void)
{
    table();
    for (int i = 0; i < 3; i++)
        free(scratch());
    result();
}

static NOINLINE void *by_posix_memalign(void)
{
    void *block = NULL;
    REQUIRE(posix_memalign(&block, 64, 6 * MIB) == 0);
    return block;
}

OWNER(by_malloc, malloc(2 * MIB))
OWNER(by_calloc, calloc(3, MIB))
OWNER(by_realloc, realloc(result(), 4 * MIB))
OWNER(by_reallocarray, reallocarray(NULL, 5, MIB))
OWNER(by_aligned_alloc, aligned_alloc(64, 7 * MIB))
OWNER(by_memalign, memalign(64, 8 * MIB))
OWNER(by_valloc, valloc(9 * MIB))
OWNER(by_mmap, MAP(10 * MIB, MAP_PRIVATE))
OWNER(by_shared_mmap, MAP(11 * MIB, MAP_SHARED))
OWNER(by_mremap, mremap(by_mmap(), 10 * MIB, 12 * MIB, MREMAP_MAYMOVE))
OWNER(by_reservation, mmap(NULL, 13 * MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))
OWNER(with_holes, MAP(20 * MIB, MAP_PRIVATE))

static void every_way(void)
{
    void *(*const ways[])(void) = {
        by_malloc,   by_calloc, by_realloc, by_reallocarray, by_posix_memalign, by_aligned_alloc,
        by_memalign, by_valloc, by_mmap,    by_shared_mmap,  by_mremap,         by_reservation};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++)
        REQUIRE(ways[i]() != NULL);

    char *start = with_holes();
    REQUIRE(munmap(start, MIB) == 0 && munmap(start + 19 * MIB, MIB) == 0);
    REQUIRE(munmap(start + 5 * MIB, 2 * MIB) == 0 && munmap(start + 4 * MIB, 4 * MIB) == 0);
    REQUIRE(munmap(start + 10 * MIB + 1, MIB) != 0);
    REQUIRE(mmap(start + 12 * MIB, MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
                 0) != MAP_FAILED);
}

OWNER(node, malloc(48))
OWNER(row, malloc(2000))
OWNER(tile, malloc(10000))
OWNER(temporary, malloc(300))

/* 24, 20 and 10 million bytes stay, among 150 million that do not. */
static void small_blocks(void)
{
    for (int i = 0; i < 500000; i++) {
        node();
        free(temporary());
        if (i % 50 == 0)
            row();
        if (i % 500 == 0)
            tile();
    }
}

/* Each temporary is gone before the next comes. */
static void table_and_temporaries(void)
{
    table();
    for (int i = 0; i < 3000000; i++)
        free(temporary());
}

OWNER(workspace, malloc(8192))

/* 20 million bytes stay, among so many that do not that sampling has to save time. */
static void few_among_many(void)
{
    for (int i = 0; i < 2000; i++) {
        tile();
        for (int j = 0; j < 200; j++)
            free(workspace());
    }
}

static _Atomic(void *) passed_on[64];

OWNER(for_another_thread, malloc(100000))
OWNER(of_thread, malloc(3 * MIB))

static void *pass_blocks_on(void *unused)
{
    for (int i = 0; i < 20000; i++) {
        void *block = malloc(1 + i * 37 % 200000);
        free(__atomic_exchange_n((void **)&passed_on[i % 64], block, __ATOMIC_SEQ_CST));
    }
    return of_thread();
}

static void allocate_in_handler(int number)
{
    munmap(MAP(MIB, MAP_PRIVATE), MIB);
}

static void await_child(void)
{
    int status = 0;
    REQUIRE(wait(&status) > 0 && status == 0);
}

/* No handler runs in the child, and any lock may be held by a thread that it lacks. */
static void fork_behind_libc(void)
{
    if (syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0) {
        allocate_in_handler(0);
        _exit(EXIT_SUCCESS);
    }
    await_child();
}

/* Threads free each other's blocks, under a storm of signals and forks. */
static void storm(void)
{
    pthread_t threads[THREAD_COUNT];
    struct sigaction action = {.sa_handler = allocate_in_handler, .sa_flags = SA_RESTART};
    REQUIRE(sigaction(SIGALRM, &action, NULL) == 0);
    REQUIRE(setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL) == 0);

    for (int i = 0; i < THREAD_COUNT; i++)
        REQUIRE(pthread_create(&threads[i], NULL, pass_blocks_on, NULL) == 0);
    for (int i = 0; i < 10; i++) {
        if (fork() == 0) {
            free(for_another_thread());
            _exit(EXIT_SUCCESS);
        }
        await_child();
        fork_behind_libc();
    }
    for (int i = 0; i < THREAD_COUNT; i++)
        pthread_join(threads[i], NULL);

    REQUIRE(setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL) == 0);
    for (size_t i = 0; i < sizeof passed_on / sizeof *passed_on; i++)
        free(passed_on[i]);
}

OWNER(of_child, malloc(7 * MIB))

static void fork_and_exec(void)
{
    void *inherited = table();
    if (fork() == 0) {
        free(inherited);
        of_child();
        exit(EXIT_SUCCESS);
    }
    wait(NULL);
    execl("/nonexistent", "none", NULL);
    scratch();
    execl("/proc/self/exe", "holder", "result", NULL);
}

static void keep_result(void)
{
    result();
}

static void *freed_at_exit;

static void free_at_exit(void)
{
    free(freed_at_exit);
    free(scratch());
}

static void with_exit_handler(void)
{
    freed_at_exit = table();
    atexit(free_at_exit);
}

static void calling_exit(void)
{
    with_exit_handler();
    exit(EXIT_SUCCESS);
}

static void failing(void)
{
    volatile size_t too_much = SIZE_MAX / 2;
    void *block = table();
    errno = 0;
    REQUIRE(malloc(too_much) == NULL && errno == ENOMEM);
    REQUIRE(calloc(too_much, 8) == NULL);
    REQUIRE(realloc(block, too_much) == NULL);

    errno = EDOM;
    free(result());
    REQUIRE(errno == EDOM);
}

OWNER(last_straw, touch(malloc(64 * MIB), 64 * MIB))

/* Late enough for the regular writes to have become rare. */
static void killed(void)
{
    touch(table(), 10 * MIB);
    usleep(1200000);
    last_straw();
    usleep(100000);
    raise(SIGKILL);
}

OWNER(unused_buffer, MAP(200 * MIB, MAP_PRIVATE))
OWNER(field, touch(malloc(40 * MIB), 40 * MIB))

static void reserving(void)
{
    unused_buffer();
    field();
    usleep(300000);
}

/* The last block keeps the allocator from giving the others back. */
static void freeing_in_vain(void)
{
    static void *blocks[4000];
    for (size_t i = 0; i < 4000; i++)
        blocks[i] = touch(tile(), 10000);
    usleep(100000);
    for (size_t i = 0; i < 3999; i++)
        free(blocks[i]);
    usleep(400000);
}

static NOINLINE void *xmalloc(size_t size)
{
    return touch(malloc(size), size);
}

static NOINLINE void *grab(size_t size)
{
    return touch(calloc(size, 1), size);
}

OWNER(log_event, xmalloc(200000))
OWNER(assemble, xmalloc(300000))
OWNER(pressure, grab(30 * MIB))
OWNER(velocity, grab(20 * MIB))
OWNER(shared_buffer, touch(MAP(MIB / 4, MAP_SHARED), MIB / 4))

static void wrapped(void)
{
    pressure();
    velocity();
}

static void *kept[STEPS];

static void grow(void *(*allocate)(void))
{
    for (int step = 0; step < STEPS; step++) {
        free(assemble());
        kept[step] = allocate();
        usleep(STEP_MICROSECONDS);
    }
}

static void leaking(void)
{
    field();
    grow(log_event);
}

static void leaking_shared(void)
{
    grow(shared_buffer);
}

static void free_kept(void)
{
    for (int step = 0; step < STEPS; step++)
        free(kept[step]);
}

/* The late start puts the one large allocation into the time of the growth. */
static void freeing_later(void)
{
    usleep(150000);
    field();
    grow(log_event);
    free_kept();
}

static void freeing_at_exit(void)
{
    atexit(free_kept);
    grow(log_event);
}

static void churning(void)
{
    for (clock_t end = clock() + CLOCKS_PER_SEC / 4; clock() < end;) {
        for (int i = 0; i < 10000; i++)
            free(row());
    }
}

/* Three children look at the parent's 40 MiB, and at 40 MiB that are mapped as shared. They come
 * late to those, as they do on a busy machine. */
static void sharing(void)
{
    const volatile char *shared = touch(MAP(40 * MIB, MAP_SHARED), 40 * MIB);
    pid_t parent = getpid();
    field();
    for (int i = 0; i < 3 && fork() != 0; i++)
        continue;
    if (getpid() != parent)
        usleep(200000);
    for (size_t offset = 0; offset < 40 * MIB; offset += 1024)
        REQUIRE(shared[offset] == 1);
    usleep(1200000);
    while (wait(NULL) > 0)
        continue;
}

static void loading_plugin(void)
{
    void *plugin = dlopen("./plugin.so", RTLD_NOW | RTLD_LOCAL);
    REQUIRE(plugin != NULL);
    ((void (*)(void))dlsym(plugin, "run_plugin"))();
    dlclose(plugin);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {
        {"brief-peak", brief_peak},
        {"every-way", every_way},
        {"small-blocks", small_blocks},
        {"table-and-temporaries", table_and_temporaries},
        {"few-among-many", few_among_many},
        {"storm", storm},
        {"fork-and-exec", fork_and_exec},
        {"result", keep_result},
        {"exit-handler", with_exit_handler},
        {"calling-exit", calling_exit},
        {"failing", failing},
        {"killed", killed},
        {"reserving", reserving},
        {"freeing-in-vain", freeing_in_vain},
        {"wrapped", wrapped},
        {"leaking", leaking},
        {"leaking-shared", leaking_shared},
        {"freeing-later", freeing_later},
        {"freeing-at-exit", freeing_at_exit},
        {"churning", churning},
        {"sharing", sharing},
        {"plugin", loading_plugin},
    };

    for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(argv[1], scenes[i].name) == 0) {
            scenes[i].play();
            return EXIT_SUCCESS;
        }
    }
    return EXIT_FAILURE;
}
