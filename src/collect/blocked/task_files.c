#include "collect/blocked/task_files.h"

#include "collect/runtime/system/kernel.h"
#include "collect/runtime/thread_lives.h"
#include "format/proc_text.h"

#include <fcntl.h>
#include <sys/resource.h>

enum {
    TEXT_SIZE = 256,
    BRIEF_LIFE_NS = 20000000,

    /* Finding a file costs more than reading it, so this part of the descriptors is kept open. */
    PARTS_OF_DESCRIPTOR_LIMIT = 4,
    MOST_KEPT_OPEN = 256,

    /* In the id of a thread's CPU clock, which libc makes only from a pthread_t. */
    CLOCK_TID_SHIFT = 3,
    CLOCK_OF_THREAD_RUN_TIME = 6,
};

static unsigned open_count;

static bool has_ever_slept(void)
{
    struct rusage usage = {0};
    return KERNEL_CALL(SYS_getrusage, RUSAGE_THREAD, (long)&usage) != 0 || usage.ru_nvcsw > 0;
}

/* The file takes longer to read than a brief thread to run. One that has never slept was ready
 * whenever it did not run. */
TaskClocks task_read_own_clocks(bool may_have_slept)
{
    TaskClocks now = {.cpu = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID)};
    now.time = kernel_clock_ns(CLOCK_BOOTTIME);

    uint64_t age = now.time - thread_lives_own_creation();
    if (age < BRIEF_LIFE_NS && !(may_have_slept && has_ever_slept())) {
        now.ready = age > now.cpu ? age - now.cpu : 0;
        return now;
    }

    /* The monitor has looked the first name up already, which is most of the work. */
    char text[TEXT_SIZE];
    bool is_first = kernel_tid() == kernel_pid();
    kernel_read_file(is_first ? "/proc/self/schedstat" : "/proc/thread-self/schedstat", text,
                     sizeof text);
    return (TaskClocks){kernel_clock_ns(CLOCK_BOOTTIME), kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID),
                        proc_second_number(text)};
}

uint64_t task_cpu_ns(const Task *task)
{
    return kernel_clock_ns(
        (clockid_t)(~(unsigned)task->tid << CLOCK_TID_SHIFT | CLOCK_OF_THREAD_RUN_TIME));
}

void task_add_folder(const Task *task, Buffer *path)
{
    buffer_add_text(path, "/proc/self/task/");
    buffer_add_decimal(path, (uint64_t)task->tid);
    buffer_add_char(path, '/');
}

static bool may_keep_another(void)
{
    return open_count < MOST_KEPT_OPEN &&
           open_count < kernel_limit(RLIMIT_NOFILE) / PARTS_OF_DESCRIPTOR_LIMIT;
}

static size_t read_file(Task *task, TaskFile file, char text[TEXT_SIZE])
{
    static const char *const names[TASK_FILE_COUNT] = {"schedstat", "syscall"};
    if (task->is_open[file])
        return kernel_read_text(task->descriptors[file], text, TEXT_SIZE);

    char storage[TASK_PATH_SIZE];
    Buffer path = BUFFER_OVER(storage);
    task_add_folder(task, &path);
    buffer_add_text(&path, names[file]);

    int descriptor = kernel_open(buffer_as_text(&path), O_RDONLY);
    size_t length = kernel_read_text(descriptor, text, TEXT_SIZE);
    if (descriptor >= 0 && may_keep_another()) {
        task->descriptors[file] = descriptor;
        task->is_open[file] = true;
        open_count++;
    } else {
        kernel_close(descriptor);
    }
    return length;
}

void task_read_clocks(Task *task, TaskClocks *clocks)
{
    char text[TEXT_SIZE];
    if (read_file(task, TASK_FILE_SCHEDSTAT, text) > 0)
        clocks->ready = proc_second_number(text);
    clocks->cpu = task_cpu_ns(task);
    clocks->time = kernel_clock_ns(CLOCK_BOOTTIME);
}

/* Takes the next "0x..." from the text, or gives 0. */
static uintptr_t take_hexadecimal(const char **text)
{
    const char *next = *text;
    uintptr_t value = 0;

    while (*next != '\0' && *next++ != 'x')
        continue;
    for (; (*next >= '0' && *next <= '9') || (*next >= 'a' && *next <= 'f'); next++)
        value = value * 16 + (uintptr_t)(*next <= '9' ? *next - '0' : *next - 'a' + 10);
    *text = next;
    return value;
}

/* The file holds "running", "-1 SP PC", or "NUMBER ARGUMENTS... SP PC". */
bool task_read_blocking_call(Task *task, SystemCall *call)
{
    char text[TEXT_SIZE];
    if (read_file(task, TASK_FILE_SYSCALL, text) == 0 || text[0] == 'r')
        return false;

    const char *next = text;
    *call = (SystemCall){.number = text[0] == '-' ? NO_SYSTEM_CALL : (long)proc_number(text)};
    for (int i = 0; i < SYSTEM_CALL_ARGUMENTS && call->number != NO_SYSTEM_CALL; i++)
        call->arguments[i] = take_hexadecimal(&next);
    call->stack_pointer = take_hexadecimal(&next);
    call->program_counter = take_hexadecimal(&next);
    return call->program_counter != 0;
}

void task_close(Task *task)
{
    for (TaskFile file = 0; file < TASK_FILE_COUNT; file++) {
        if (task->is_open[file]) {
            kernel_close(task->descriptors[file]);
            open_count--;
        }
    }
    task_forget_files(task);
}

void task_forget_files(Task *task)
{
    for (TaskFile file = 0; file < TASK_FILE_COUNT; file++)
        task->is_open[file] = false;
}

void task_forget_open_count(void)
{
    open_count = 0;
}
