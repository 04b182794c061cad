/* Lives within seccomp filters and limits on memory. Each fails if it sees anything amiss. */

#include "work.h"

#include <errno.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define LOAD_CALL BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, (action))
#define ON_CALL(call, action) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (call), 0, 1), RETURN(action)
#define FILTER(code) (&(struct sock_fprog){sizeof(code) / sizeof *(code), (code)})

enum {
    KIB = 1024,
    THREAD_COUNT = 500,
};

static NOINLINE void work_before(void)
{
    WORK_FOR(0.1);
}

static NOINLINE void work_after(void)
{
    WORK_FOR(0.1);
}

static void *work_in_thread(void *unused)
{
    work_after();
    return NULL;
}

static void install_in_all_threads(const struct sock_fprog *filter)
{
    REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    REQUIRE(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, filter) == 0);
}

static void forbid_timers(void)
{
    struct sock_filter code[] = {LOAD_CALL, ON_CALL(SYS_timer_create, SECCOMP_RET_KILL_PROCESS),
                                 RETURN(SECCOMP_RET_ALLOW)};
    REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, FILTER(code)) == 0);
}

static void run_thread(void)
{
    pthread_attr_t small;
    pthread_t thread;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, (size_t)256 * KIB);
    REQUIRE(pthread_create(&thread, &small, work_in_thread, NULL) == 0);
    pthread_join(thread, NULL);
}

static void expect_success(pid_t child)
{
    int status = 0;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static void *work_for_ever(void *unused)
{
    for (;;)
        work_after();
    return NULL;
}

static void allows_next_to_nothing(void)
{
    struct sock_filter code[] = {LOAD_CALL, ON_CALL(SYS_clock_gettime, SECCOMP_RET_ALLOW),
                                 ON_CALL(SYS_exit_group, SECCOMP_RET_ALLOW),
                                 RETURN(SECCOMP_RET_KILL_PROCESS)};
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, work_for_ever, NULL) == 0);
    work_before();
    install_in_all_threads(FILTER(code));
    work_after();
}

static void forbids_timers(void)
{
    work_before();
    forbid_timers();
    run_thread();
    REQUIRE(system("exec true") == 0);

    pid_t child = fork();
    if (child == 0) {
        char *preload = NULL;
        const char *libraries = getenv("LD_PRELOAD");
        REQUIRE(asprintf(&preload, "LD_PRELOAD=%s", libraries != NULL ? libraries : "") > 0);
        execle("/bin/true", "true", NULL, (char *[]){preload, NULL});
        abort();
    }
    expect_success(child);
}

static void forbids_timers_in_a_child(void)
{
    /* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    pid_t child = vfork();
    if (child == 0) {
        forbid_timers();
        execlp("true", "true", NULL);
        _exit(EXIT_FAILURE);
    }
    /* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    expect_success(child);
    work_after();
}

static void forbids_what_nobody_needs(void)
{
    struct sock_filter code[] = {LOAD_CALL, ON_CALL(SYS_reboot, SECCOMP_RET_KILL_PROCESS),
                                 ON_CALL(SYS_process_vm_readv, SECCOMP_RET_ERRNO | EPERM),
                                 RETURN(SECCOMP_RET_ALLOW)};
    REQUIRE(syscall(SYS_seccomp, SECCOMP_SET_MODE_STRICT, 1, NULL) < 0 && errno == EINVAL);
    REQUIRE(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, NULL) < 0 && errno == EFAULT);
    install_in_all_threads(FILTER(code));
    run_thread();
}

static void *sleep_for_ever(void *unused)
{
    for (;;)
        pause();
    return NULL;
}

static void starts_many_threads(void)
{
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, (size_t)256 * KIB);

    for (int i = 0; i < THREAD_COUNT; i++) {
        pthread_t thread;
        REQUIRE(pthread_create(&thread, &small, sleep_for_ever, NULL) == 0);
        usleep(200);
    }
    work_after();
}

static long locked_kib(void)
{
    char line[256];
    long size = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (fgets(line, sizeof line, status) != NULL) {
        if (strncmp(line, "VmLck:", strlen("VmLck:")) == 0)
            size = strtol(line + strlen("VmLck:"), NULL, 10);
    }
    fclose(status);
    return size;
}

/* Prints how much is locked. */
static void locks_memory(void)
{
    REQUIRE(mlockall(MCL_CURRENT | MCL_FUTURE) == 0);
    run_thread();
    printf("%ld\n", locked_kib());
}

static void locks_memory_without_privilege(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    REQUIRE(syscall(SYS_capset, &header, none) == 0);
    locks_memory();

    REQUIRE(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){KIB, KIB}) == 0);
    REQUIRE(mlockall(MCL_CURRENT) < 0 && errno == ENOMEM);
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"allows-next-to-nothing", allows_next_to_nothing},
        {"forbids-timers", forbids_timers},
        {"forbids-timers-in-a-child", forbids_timers_in_a_child},
        {"forbids-what-nobody-needs", forbids_what_nobody_needs},
        {"starts-many-threads", starts_many_threads},
        {"locks-memory", locks_memory},
        {"locks-memory-without-privilege", locks_memory_without_privilege},
        {0},
    };
    if (argc > 2 && strcmp(argv[1], "forbids-timers-to") == 0) {
        forbid_timers();
        execvp(argv[2], argv + 2);
    }
    return run_scenario(scenarios, argc, argv);
}
