/* What the kernel tells of one thread of this process. */
#pragma once

#include "format/buffer.h"

#include <sys/types.h>

enum {
    TASK_PATH_SIZE = 64,
    SYSTEM_CALL_ARGUMENTS = 6,
    NO_SYSTEM_CALL = -1, /* It is blocked in a page fault, or stopped. */
};

/* In nanoseconds. */
typedef struct {
    uint64_t time; /* By CLOCK_BOOTTIME. */
    uint64_t cpu;
    uint64_t ready; /* It grows only once the thread has got its CPU. */
} TaskClocks;

typedef struct {
    long number;
    uintptr_t arguments[SYSTEM_CALL_ARGUMENTS];
    uintptr_t stack_pointer;
    uintptr_t program_counter;
} SystemCall;

typedef enum {
    TASK_FILE_SCHEDSTAT,
    TASK_FILE_SYSCALL,
    TASK_FILE_COUNT,
} TaskFile;

typedef struct {
    pid_t tid;
    bool is_open[TASK_FILE_COUNT];
    int descriptors[TASK_FILE_COUNT];
} Task;

/* On the thread itself. */
TaskClocks task_read_own_clocks(bool may_have_slept);

/* The rest is for the writer thread. This gives 0 for a thread that is gone. */
uint64_t task_cpu_ns(const Task *task);

/* Leaves `ready` as it is where the kernel does not count that. */
void task_read_clocks(Task *task, TaskClocks *clocks);

/* False if the thread runs or is ready to, or if the kernel will not say. */
bool task_read_blocking_call(Task *task, SystemCall *call);

/* Begins the path of one of its files, up to the slash. */
void task_add_folder(const Task *task, Buffer *path);

void task_close(Task *task);

/* For descriptors that have gone with an earlier writer thread. */
void task_forget_files(Task *task);
void task_forget_open_count(void);
