/* The system calls that the collector makes, which a seccomp filter may forbid. */
#pragma once

#include <sys/syscall.h>

/* Where it is set, the collector makes none, and records nothing. It is set for the programs that
 * inherit such a filter. */
#define SYSTEM_CALLS_FORBIDDEN_VARIABLE "VMON_OFF"

/* It cannot work without these. */
#define SYSTEM_CALLS_NEEDED                                                                        \
    SYS_clock_gettime, SYS_close, SYS_exit, SYS_futex, SYS_getpid, SYS_gettid, SYS_openat,         \
        SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_write

#ifdef SYS_close_range
#define SYSTEM_CALLS_OF_NEW_KERNELS SYS_close_range,
#else
#define SYSTEM_CALLS_OF_NEW_KERNELS
#endif

/* These may fail, but must not kill. */
#define SYSTEM_CALLS_TRIED                                                                         \
    SYSTEM_CALLS_OF_NEW_KERNELS SYS_clock_getres, SYS_clone, SYS_faccessat, SYS_fcntl, SYS_fstat,  \
        SYS_ftruncate, SYS_getcwd, SYS_getdents64, SYS_geteuid, SYS_getppid, SYS_getrusage,        \
        SYS_kill, SYS_linkat, SYS_lseek, SYS_madvise, SYS_mincore, SYS_mkdirat, SYS_mmap,          \
        SYS_mprotect, SYS_mremap, SYS_munlock, SYS_munmap, SYS_prctl, SYS_pread64, SYS_prlimit64,  \
        SYS_process_vm_readv, SYS_read, SYS_readlinkat, SYS_renameat, SYS_sched_yield,             \
        SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_statx, SYS_tgkill, SYS_timer_create,             \
        SYS_timer_delete, SYS_timer_settime, SYS_uname, SYS_unlinkat

/* Likewise, but only in a run that asks for events, counts, triggers or a rate, or that is under
 * no filter. */
#define SYSTEM_CALLS_FOR_EVENTS SYS_ioctl, SYS_perf_event_open, SYS_rt_sigpending

/* These are made only where there is no filter. */
#define SYSTEM_CALLS_OUTSIDE_FILTERS SYS_sched_getattr, SYS_sched_setattr
