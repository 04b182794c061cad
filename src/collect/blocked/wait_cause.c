#include "collect/blocked/wait_cause.h"

#include "collect/blocked/descriptor_names.h"
#include "collect/blocked/variable_names.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/system/safe_memory.h"
#include "collect/stack/interpreter.h"

#include <linux/futex.h>
#include <poll.h>
#include <string.h>

enum {
    /* What glibc's locks wait on. Conditions and semaphores have other values. */
    MUTEX_IS_CONTENDED = 2,
    RWLOCK_IS_CONTENDED = 3,

    /* From the futex to the id of the lock's holder. */
    MUTEX_OWNER = 8,
    RWLOCK_WRITER_FOR_WRITERS = 12,
    RWLOCK_WRITER_FOR_READERS = 16,

    MOST_READ_DESCRIPTORS = 1024,
};

/* What tells more about a call. */
typedef enum {
    NOTHING,
    FUTEX,
    DESCRIPTOR, /* The first argument. */
    PATH,       /* Likewise. */
    SECOND_PATH,
    POLL_ARRAY,
    SELECT_SETS,
} Detail;

/* Calls that old processors have, and new ones lack, come last. */
static const struct {
    long number;
    CaptureWaitReason reason;
    Detail detail;
} calls[] = {
    {NO_SYSTEM_CALL, CAPTURE_WAIT_PAGING},
    {SYS_futex, CAPTURE_WAIT_CONDITION, FUTEX},
    {SYS_semop, CAPTURE_WAIT_CONDITION},
    {SYS_semtimedop, CAPTURE_WAIT_CONDITION},
    {SYS_nanosleep, CAPTURE_WAIT_SLEEP},
    {SYS_clock_nanosleep, CAPTURE_WAIT_SLEEP},
    {SYS_rt_sigsuspend, CAPTURE_WAIT_SIGNAL},
    {SYS_rt_sigtimedwait, CAPTURE_WAIT_SIGNAL},
    {SYS_wait4, CAPTURE_WAIT_CHILD},
    {SYS_waitid, CAPTURE_WAIT_CHILD},
    {SYS_ppoll, CAPTURE_WAIT_POLL, POLL_ARRAY},
    {SYS_pselect6, CAPTURE_WAIT_POLL, SELECT_SETS},
    {SYS_epoll_pwait, CAPTURE_WAIT_POLL},
    {SYS_msgrcv, CAPTURE_WAIT_PIPE},
    {SYS_msgsnd, CAPTURE_WAIT_PIPE},
    {SYS_mq_timedreceive, CAPTURE_WAIT_PIPE},
    {SYS_mq_timedsend, CAPTURE_WAIT_PIPE},
    {SYS_read, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_readv, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_pread64, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_preadv, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_preadv2, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_write, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_writev, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_pwrite64, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_pwritev, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_pwritev2, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_sendfile, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_splice, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_copy_file_range, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_fsync, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_fdatasync, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_sync_file_range, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_syncfs, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_ftruncate, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_fallocate, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_flock, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_fcntl, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_fstat, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_lseek, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_getdents64, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_ioctl, CAPTURE_WAIT_FILE, DESCRIPTOR},
    {SYS_close, CAPTURE_WAIT_FILE},
    {SYS_sync, CAPTURE_WAIT_FILE},
    {SYS_msync, CAPTURE_WAIT_FILE},
    {SYS_io_getevents, CAPTURE_WAIT_FILE},
    {SYS_openat, CAPTURE_WAIT_FILE, SECOND_PATH},
    {SYS_newfstatat, CAPTURE_WAIT_FILE, SECOND_PATH},
    {SYS_statx, CAPTURE_WAIT_FILE, SECOND_PATH},
    {SYS_faccessat, CAPTURE_WAIT_FILE, SECOND_PATH},
    {SYS_mkdirat, CAPTURE_WAIT_FILE, SECOND_PATH},
    {SYS_unlinkat, CAPTURE_WAIT_FILE, SECOND_PATH},
    {SYS_renameat, CAPTURE_WAIT_FILE, SECOND_PATH},
    {SYS_renameat2, CAPTURE_WAIT_FILE, SECOND_PATH},
    {SYS_readlinkat, CAPTURE_WAIT_FILE, SECOND_PATH},
    {SYS_truncate, CAPTURE_WAIT_FILE, PATH},
    {SYS_accept, CAPTURE_WAIT_SOCKET, DESCRIPTOR},
    {SYS_accept4, CAPTURE_WAIT_SOCKET, DESCRIPTOR},
    {SYS_connect, CAPTURE_WAIT_SOCKET, DESCRIPTOR},
    {SYS_recvfrom, CAPTURE_WAIT_SOCKET, DESCRIPTOR},
    {SYS_recvmsg, CAPTURE_WAIT_SOCKET, DESCRIPTOR},
    {SYS_recvmmsg, CAPTURE_WAIT_SOCKET, DESCRIPTOR},
    {SYS_sendto, CAPTURE_WAIT_SOCKET, DESCRIPTOR},
    {SYS_sendmsg, CAPTURE_WAIT_SOCKET, DESCRIPTOR},
    {SYS_sendmmsg, CAPTURE_WAIT_SOCKET, DESCRIPTOR},
#ifdef SYS_io_uring_enter
    {SYS_io_uring_enter, CAPTURE_WAIT_FILE},
#endif
#ifdef SYS_epoll_pwait2
    {SYS_epoll_pwait2, CAPTURE_WAIT_POLL},
#endif
#ifdef SYS_open
    {SYS_pause, CAPTURE_WAIT_SIGNAL},
    {SYS_vfork, CAPTURE_WAIT_CHILD},
    {SYS_poll, CAPTURE_WAIT_POLL, POLL_ARRAY},
    {SYS_select, CAPTURE_WAIT_POLL, SELECT_SETS},
    {SYS_epoll_wait, CAPTURE_WAIT_POLL},
    {SYS_open, CAPTURE_WAIT_FILE, PATH},
    {SYS_creat, CAPTURE_WAIT_FILE, PATH},
    {SYS_stat, CAPTURE_WAIT_FILE, PATH},
    {SYS_lstat, CAPTURE_WAIT_FILE, PATH},
    {SYS_access, CAPTURE_WAIT_FILE, PATH},
    {SYS_mkdir, CAPTURE_WAIT_FILE, PATH},
    {SYS_rmdir, CAPTURE_WAIT_FILE, PATH},
    {SYS_unlink, CAPTURE_WAIT_FILE, PATH},
    {SYS_rename, CAPTURE_WAIT_FILE, PATH},
    {SYS_readlink, CAPTURE_WAIT_FILE, PATH},
#endif
};

static bool find_holder(const Task *task, uintptr_t owner_word, WaitCause *cause)
{
    uint32_t word = 0;
    if (!safe_memory_copy(&word, owner_word, sizeof word))
        return false;

    pid_t tid = (pid_t)(word & FUTEX_TID_MASK);
    if (tid == task->tid || watched_thread_of_tid(tid) == NULL)
        return false;
    cause->holder = tid;
    cause->owner_word = owner_word;
    return true;
}

static bool is_lock(const Task *task, const SystemCall *call, WaitCause *cause)
{
    uintptr_t futex = call->arguments[0];
    int operation = (int)call->arguments[1] & FUTEX_CMD_MASK;
    uint32_t value = (uint32_t)call->arguments[2];

    /* Robust mutexes, and those that lend their priority, keep their holder in the futex. */
    if (operation == FUTEX_LOCK_PI || (value & FUTEX_WAITERS) != 0)
        return find_holder(task, futex, cause) || operation == FUTEX_LOCK_PI;
    if (value != MUTEX_IS_CONTENDED && value != RWLOCK_IS_CONTENDED)
        return false;
    if (find_holder(task, futex + MUTEX_OWNER, cause))
        return true;
    if (operation == FUTEX_WAIT)
        return value == MUTEX_IS_CONTENDED;
    return find_holder(task, futex + RWLOCK_WRITER_FOR_READERS, cause) ||
           find_holder(task, futex + RWLOCK_WRITER_FOR_WRITERS, cause);
}

static bool is_lock_of_interpreter(const Task *task, uintptr_t futex, WaitCause *cause)
{
    pthread_t handle = 0;
    const char *name = interpreter_lock_at(futex, &handle);
    if (name == NULL)
        return false;

    const WatchedThread *holder = watched_thread_of_handle(handle);
    cause->reason = CAPTURE_WAIT_LOCK;
    cause->holder = holder != NULL && holder->task.tid != task->tid ? holder->task.tid : 0;
    cause->owner_word = futex;
    memcpy(cause->name, name, strlen(name) + 1);
    return true;
}

static void describe_futex(const Task *task, const SystemCall *call, WaitCause *cause)
{
    if (is_lock_of_interpreter(task, call->arguments[0], cause))
        return;

    /* The kernel clears a thread's id as it ends, in a futex that is never private. */
    if ((call->arguments[1] & FUTEX_PRIVATE_FLAG) == 0 &&
        watched_thread_of_tid((pid_t)call->arguments[2]) != NULL) {
        cause->reason = CAPTURE_WAIT_THREAD;
        return;
    }

    if (is_lock(task, call, cause))
        cause->reason = CAPTURE_WAIT_LOCK;
    variable_name_at(call->arguments[0], cause->name, sizeof cause->name);
}

/* The text may end just before a page that cannot be read. */
static void copy_path(uintptr_t address, char name[WAIT_NAME_SIZE])
{
    size_t in_page = ARCH_SMALLEST_PAGE_SIZE - address % ARCH_SMALLEST_PAGE_SIZE;
    size_t size = WAIT_NAME_SIZE - 1;

    if (!safe_memory_copy(name, address, size))
        size = in_page < size && safe_memory_copy(name, address, in_page) ? in_page : 0;
    name[size] = '\0';
}

static void describe_poll(const Task *task, const SystemCall *call, WaitCause *cause)
{
    struct pollfd only;
    if (call->arguments[1] == 0)
        cause->reason = CAPTURE_WAIT_SLEEP;
    else if (call->arguments[1] == 1 && safe_memory_copy(&only, call->arguments[0], sizeof only))
        descriptor_describe(task, only.fd, cause);
}

static void describe_select(const Task *task, const SystemCall *call, WaitCause *cause)
{
    enum {
        SET_COUNT = 3,
    };
    unsigned limit = (unsigned)call->arguments[0];
    unsigned count = 0;
    int last = 0;

    for (int set = 1; set <= SET_COUNT; set++) {
        uint8_t bits[MOST_READ_DESCRIPTORS / 8];
        if (call->arguments[set] == 0)
            continue;
        if (limit > MOST_READ_DESCRIPTORS ||
            !safe_memory_copy(bits, call->arguments[set], (limit + 7) / 8))
            return;

        for (unsigned i = 0; i < limit; i++) {
            bool is_new = (bits[i / 8] >> i % 8 & 1) != 0 && (count == 0 || last != (int)i);
            count += is_new;
            last = is_new ? (int)i : last;
        }
    }
    if (count == 0)
        cause->reason = CAPTURE_WAIT_SLEEP;
    else if (count == 1)
        descriptor_describe(task, last, cause);
}

static void add_detail(const Task *task, const SystemCall *call, Detail detail, WaitCause *cause)
{
    switch (detail) {
    case FUTEX:
        describe_futex(task, call, cause);
        break;
    case DESCRIPTOR:
        descriptor_describe(task, (int)call->arguments[0], cause);
        break;
    case PATH:
    case SECOND_PATH:
        copy_path(call->arguments[detail == PATH ? 0 : 1], cause->name);
        break;
    case POLL_ARRAY:
        describe_poll(task, call, cause);
        break;
    case SELECT_SETS:
        describe_select(task, call, cause);
        break;
    default:
        break;
    }
}

void wait_cause_find(const Task *task, const SystemCall *call, WaitCause *cause)
{
    cause->reason = CAPTURE_WAIT_KERNEL;
    cause->holder = 0;
    cause->owner_word = 0;
    cause->name[0] = '\0';

    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        if (calls[i].number == call->number) {
            cause->reason = calls[i].reason;
            add_detail(task, call, calls[i].detail, cause);
            return;
        }
    }
}
