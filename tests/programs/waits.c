/* Threads that wait in known ways. Scenarios whose budget is to be known print what their threads
 * read from their own clocks: a kind and its seconds on each line. */

#include "work.h"

#include <alloca.h>
#include <arpa/inet.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/select.h>
#include <sys/wait.h>

enum {
    NAP_MS = 120,
    MOST_THREADS = 512,
    SMALL_STACK = 64 * 1024,
};

typedef struct {
    double elapsed;
    double cpu;
    double ready;
} Clocks;

typedef struct {
    int schedstat;
    Clocks last;
    double compute;
    double ready;
    double sleep;
    double io;
    double lock;
} Account;

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t index_lock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t queue_filled = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t step_barrier;
static sem_t permits;
static int channel[2];
static const char *argument;

static Clocks read_clocks(const Account *account)
{
    char text[128] = "";
    struct timespec now;
    REQUIRE(pread(account->schedstat, text, sizeof text - 1, 0) > 0);
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (Clocks){(double)now.tv_sec + (double)now.tv_nsec * 1e-9, cpu_seconds(),
                    strtod(strchr(text, ' '), NULL) * 1e-9};
}

static Account open_account(void)
{
    Account account = {open("/proc/thread-self/schedstat", O_RDONLY)};
    account.last = read_clocks(&account);
    return account;
}

/* The time that the thread was blocked since the last call goes to `kind`. */
static void book(Account *account, double *kind)
{
    Clocks now = read_clocks(account);
    double cpu = now.cpu - account->last.cpu;
    double ready = now.ready - account->last.ready;

    *kind += now.elapsed - account->last.elapsed - cpu - ready;
    account->compute += cpu;
    account->ready += ready;
    account->last = now;
}

static void print_account(const Account *account)
{
    printf("compute %f\nready %f\nsleep %f\nio %f\nlock %f\n", account->compute, account->ready,
           account->sleep, account->io, account->lock);
}

static void run_threads(void *(*routine)(void *), int count)
{
    pthread_t threads[MOST_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK);

    for (intptr_t i = 0; i < count; i++)
        REQUIRE(pthread_create(&threads[i], &attributes, routine, (void *)i) == 0);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static NOINLINE void crunch(double seconds)
{
    WORK_FOR(seconds);
}

static NOINLINE void nap(long microseconds)
{
    struct timespec length = {microseconds / 1000000, microseconds % 1000000 * 1000};
    REQUIRE(nanosleep(&length, NULL) == 0);
    KEEP_FRAME();
}

static NOINLINE void await_input(int milliseconds)
{
    REQUIRE(poll(&(struct pollfd){channel[0], POLLIN}, 1, milliseconds) == 0);
    KEEP_FRAME();
}

/* Its waits last about as many milliseconds as the argument says. */
static void mixed(void)
{
    int unit = (int)strtol(argument, NULL, 10);
    Account account = open_account();
    REQUIRE(pipe(channel) == 0);

    for (int i = 0; i < 500 / unit; i++) {
        crunch(unit * 0.001);
        nap(unit * 2000L);
        book(&account, &account.sleep);
        await_input(unit);
        book(&account, &account.io);
    }
    print_account(&account);
}

static NOINLINE void update_table(void)
{
    WORK_FOR(0.004);
}

static NOINLINE void prepare_entry(void)
{
    WORK_FOR(0.006);
}

static NOINLINE void *insert(void *unused)
{
    Account account = open_account();
    for (int i = 0; i < 12; i++) {
        prepare_entry();
        pthread_mutex_lock(&table_lock);
        update_table();
        pthread_mutex_unlock(&table_lock);
    }
    book(&account, &account.lock);
    print_account(&account);
    return NULL;
}

/* Its holders spend more time outside the lock than in it. */
static void contended(void)
{
    run_threads(insert, 8);
}

static NOINLINE void save_table(void)
{
    REQUIRE(usleep(NAP_MS * 1000) == 0);
    KEEP_FRAME();
}

static NOINLINE void *save(void *lock)
{
    for (int i = 0; i < 2; i++) {
        pthread_mutex_lock(lock);
        save_table();
        pthread_mutex_unlock(lock);
    }
    return NULL;
}

static void *save_on_heap(void *unused)
{
    static pthread_mutex_t *lock;
    pthread_mutex_lock(&queue_lock);
    if (lock == NULL)
        lock = calloc(1, sizeof(pthread_mutex_t));
    pthread_mutex_unlock(&queue_lock);
    return save(lock);
}

static void sleeping_holder(void)
{
    run_threads(save_on_heap, 2);
}

static NOINLINE void *use_index(void *number)
{
    if (number == NULL) {
        pthread_rwlock_wrlock(&index_lock);
        pthread_barrier_wait(&step_barrier);
        save_table();
    } else {
        pthread_barrier_wait(&step_barrier);
        pthread_rwlock_rdlock(&index_lock);
    }
    pthread_rwlock_unlock(&index_lock);
    return NULL;
}

static void readers_and_writer(void)
{
    pthread_barrier_init(&step_barrier, NULL, 2);
    run_threads(use_index, 2);
}

static NOINLINE void *step(void *number)
{
    for (int i = 0; i < 5; i++) {
        crunch(number == NULL ? 0.01 : 0.03);
        if (number == NULL)
            save_table();
        pthread_barrier_wait(&step_barrier);
    }
    if (number == NULL)
        printf("%ld\n", syscall(SYS_gettid));
    return NULL;
}

/* The thread that computes the least is the last at every barrier, and prints its id. */
static void straggler(void)
{
    pthread_barrier_init(&step_barrier, NULL, 2);
    run_threads(step, 2);
}

static void *park(void *unused)
{
    pthread_mutex_lock(&queue_lock);
    for (;;)
        pthread_cond_wait(&queue_filled, &queue_lock);
    return NULL;
}

static void *work_then_park(void *unused)
{
    crunch(0.05);
    return park(NULL);
}

static void *make_progress(void *unused)
{
    for (;;)
        nap(20000);
    return NULL;
}

static void *work(void *unused)
{
    crunch(0.3);
    return NULL;
}

/* A parent, a main thread, a pool and a progress thread all wait for one worker. */
static void bystanders(void)
{
    if (fork() != 0) {
        crunch(0.05);
        REQUIRE(wait(NULL) > 0);
        return;
    }

    pthread_t thread;
    for (int i = 0; i < 4; i++)
        pthread_create(&thread, NULL, park, NULL);
    pthread_create(&thread, NULL, work_then_park, NULL);
    pthread_create(&thread, NULL, make_progress, NULL);
    run_threads(work, 1);
}

static void *sleep_long(void *unused)
{
    nap((long)(strtod(argument, NULL) * 1e6));
    return NULL;
}

static void sleepers(void)
{
    run_threads(sleep_long, MOST_THREADS);
}

/* It works for less than a twentieth of its life, and waits for a thread for the rest. */
static void works_and_joins(void)
{
    crunch(0.04);
    run_threads(sleep_long, 1);
}

static void one_sleeper(void)
{
    run_threads(sleep_long, 1);
}

/* Each function below waits once, in a way of its own. */

static struct timespec deadline(void)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_nsec += NAP_MS * 1000000L;
    return (struct timespec){time.tv_sec + time.tv_nsec / 1000000000, time.tv_nsec % 1000000000};
}

/* Leaves old frames on the stack, where a later function's array will lie. */
static NOINLINE int litter(int depth) /* NOLINT(misc-no-recursion) */
{
    volatile int kept = depth;
    return depth > 0 ? litter(depth - 1) + kept : (int)syscall(SYS_getppid);
}

static NOINLINE void in_sleep(void)
{
    volatile char *unwritten = alloca(strlen(argument) * 300);
    unwritten[0] = 0;
    REQUIRE(nanosleep(&(struct timespec){0, NAP_MS * 1000000L}, NULL) == unwritten[0]);
}

static NOINLINE void in_bare_call(void)
{
    REQUIRE(syscall(SYS_nanosleep, &(struct timespec){0, NAP_MS * 1000000L}, NULL) == 0);
}

static NOINLINE void in_select(void)
{
    REQUIRE(select(0, NULL, NULL, NULL, &(struct timeval){0, NAP_MS * 1000L}) == 0);
}

static NOINLINE void in_epoll(void)
{
    struct epoll_event event;
    REQUIRE(epoll_wait(epoll_create1(0), &event, 1, NAP_MS) == 0);
}

static NOINLINE void in_signal_wait(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    sigtimedwait(&set, NULL, &(struct timespec){0, NAP_MS * 1000000L});
    KEEP_FRAME();
}

static NOINLINE void in_condition(void)
{
    struct timespec end = deadline();
    pthread_mutex_lock(&queue_lock);
    REQUIRE(pthread_cond_timedwait(&queue_filled, &queue_lock, &end) != 0);
    pthread_mutex_unlock(&queue_lock);
}

static NOINLINE void in_semaphore(void)
{
    struct timespec end = deadline();
    sem_init(&permits, 0, 0);
    REQUIRE(sem_timedwait(&permits, &end) != 0);
}

static NOINLINE void in_socket(void)
{
    struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int server = socket(AF_INET, SOCK_STREAM, 0);
    int client = socket(AF_INET, SOCK_STREAM, 0);
    char byte = 0;

    REQUIRE(bind(server, (struct sockaddr *)&address, size) == 0 && listen(server, 1) == 0);
    REQUIRE(getsockname(server, (struct sockaddr *)&address, &size) == 0);
    REQUIRE(connect(client, (struct sockaddr *)&address, size) == 0);
    printf("tcp 127.0.0.1:%d\n", ntohs(address.sin_port));
    setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, NAP_MS * 1000L},
               sizeof(struct timeval));
    REQUIRE(recv(client, &byte, 1, 0) < 0);
}

static void *release_later(void *descriptor)
{
    nap(NAP_MS * 1000L);
    close(*(int *)descriptor);
    return NULL;
}

static NOINLINE void in_pipe(void)
{
    pthread_t thread;
    char byte = 0;
    REQUIRE(pipe(channel) == 0);
    pthread_create(&thread, NULL, release_later, &channel[1]);
    REQUIRE(read(channel[0], &byte, 1) == 0);
    pthread_join(thread, NULL);
}

static NOINLINE void in_file_lock(void)
{
    pthread_t thread;
    int first = open("shared, \"file\".dat", O_CREAT | O_RDWR, S_IRUSR | S_IWUSR);
    int second = open("shared, \"file\".dat", O_RDWR);
    REQUIRE(flock(first, LOCK_EX) == 0);
    pthread_create(&thread, NULL, release_later, &first);
    REQUIRE(flock(second, LOCK_EX) == 0);
    pthread_join(thread, NULL);
}

static NOINLINE void in_join(void)
{
    pthread_t thread;
    int none = -1;
    pthread_create(&thread, NULL, release_later, &none);
    REQUIRE(pthread_join(thread, NULL) == 0);
}

static NOINLINE void in_child_wait(void)
{
    if (fork() == 0) {
        nap(NAP_MS * 1000L);
        _exit(0);
    }
    REQUIRE(wait(NULL) > 0);
}

static NOINLINE void dispatch(void)
{
    in_sleep();
    in_bare_call();
    in_select();
    in_epoll();
    in_signal_wait();
    in_condition();
    in_semaphore();
    in_socket();
    in_pipe();
    in_file_lock();
    in_join();
    in_child_wait();
    KEEP_FRAME();
}

static NOINLINE void every_kind(void)
{
    litter(200);
    dispatch();
    KEEP_FRAME();
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"mixed", mixed},
        {"contended", contended},
        {"sleeping-holder", sleeping_holder},
        {"readers-and-writer", readers_and_writer},
        {"straggler", straggler},
        {"bystanders", bystanders},
        {"sleepers", sleepers},
        {"one-sleeper", one_sleeper},
        {"works-and-joins", works_and_joins},
        {"every-kind", every_kind},
        {0},
    };
    argument = argv[argc - 1];
    int status = run_scenario(scenarios, argc, argv);
    KEEP_FRAME();
    return status;
}
