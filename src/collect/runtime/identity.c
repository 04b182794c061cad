#include "collect/runtime/identity.h"

#include "collect/runtime/collector.h"
#include "collect/runtime/process_status.h"
#include "collect/runtime/settings.h"
#include "collect/runtime/system/kernel.h"
#include "format/buffer.h"
#include "format/proc_text.h"

#include <string.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

enum {
    ENVIRONMENT_SIZE = 256 * 1024,
    CPU_LIST_SIZE = 512,
};

static Identity current;
static bool is_read;
static _Atomic int32_t told_rank;
static uint64_t nanoseconds_per_tick;

/* The program's path and then its arguments, which a fork keeps. */
static LARGE_VARIABLE char command[2 * CAPTURE_MAX_TEXT];
static size_t executable_size;
static size_t arguments_size;
static char cpus[CPU_LIST_SIZE];

void identity_reset(bool is_fork)
{
    nanoseconds_per_tick = NANOSECONDS_PER_SECOND / getauxval(AT_CLKTCK);
    current = (Identity){.is_fork = is_fork};
    is_read = false;
    told_rank = CAPTURE_NO_RANK;
}

/* The name becomes part of file names. */
static void read_host(char host[CAPTURE_HOST_SIZE])
{
    struct utsname system = {0};
    KERNEL_CALL(SYS_uname, (long)&system);

    for (size_t i = 0; i < sizeof system.nodename && system.nodename[i] != '\0'; i++) {
        char character = system.nodename[i];
        host[i] = (char)(character == '/' || character <= ' ' ? '-' : character);
    }
}

/* The kernel's start time stays the same across exec, which one taken here would not. */
static void read_start_time(CaptureHeader *process)
{
    char stat[PROC_TEXT_SIZE];
    kernel_read_file("/proc/self/stat", stat, sizeof stat);
    uint64_t start = proc_stat_number(stat, PROC_STAT_START_TICKS) * nanoseconds_per_tick;
    uint64_t now = kernel_clock_ns(CLOCK_BOOTTIME);

    process->start_boot_ns = start > 0 && start <= now ? start : now;
    process->start_unix_ns = kernel_clock_ns(CLOCK_REALTIME) - (now - process->start_boot_ns);
}

/* A list that does not fit is left out. */
static const char *read_allowed_cpus(void)
{
    static const char key[] = "\nCpus_allowed_list:\t";
    const char *line = strstr(process_status(), key);
    const char *end = line != NULL ? strchr(line + 1, '\n') : NULL;
    if (end == NULL)
        return NULL;

    Buffer list = BUFFER_OVER(cpus);
    buffer_add(&list, line + strlen(key), (size_t)(end - line) - strlen(key));
    return buffer_as_text(&list);
}

static void read_command(void)
{
    executable_size = kernel_read_link("/proc/thread-self/exe", command, CAPTURE_MAX_TEXT) + 1;
    arguments_size =
        kernel_read_file("/proc/thread-self/cmdline", command + executable_size, CAPTURE_MAX_TEXT);
}

void identity_read_once(void)
{
    if (is_read)
        return;
    is_read = true;

    current.process.run_id = settings()->run_id;
    current.process.pid = (uint32_t)kernel_pid();
    current.process.parent_pid = (uint32_t)KERNEL_CALL(SYS_getppid, 0);
    read_host(current.process.host);
    read_start_time(&current.process);

    if (executable_size == 0)
        read_command();
    current.image = (CaptureImage){
        .time = identity_age_at(kernel_clock_ns(CLOCK_BOOTTIME)),
        .rank = settings()->rank,
        .rank_count = settings()->rank_count,
        .vector_bits = arch_vector_bits(),
        .executable = command,
        .arguments = command + executable_size,
        .arguments_size = arguments_size,
        .cpus = read_allowed_cpus(),
    };
}

void identity_tell_rank(int32_t rank)
{
    told_rank = rank;
}

int32_t identity_told_rank(void)
{
    return told_rank;
}

static size_t read_file_of_process(uint32_t pid, const char *name, char *text, size_t capacity)
{
    char storage[NAME_MAX];
    Buffer path = BUFFER_OVER(storage);
    buffer_add_text(&path, "/proc/");
    buffer_add_decimal(&path, pid);
    buffer_add_char(&path, '/');
    buffer_add_text(&path, name);
    return kernel_read_file(buffer_as_text(&path), text, capacity);
}

bool identity_is_alive(const CaptureHeader *process)
{
    char stat[PROC_TEXT_SIZE];
    return strcmp(process->host, current.process.host) == 0 &&
           read_file_of_process(process->pid, "stat", stat, sizeof stat) > 0 &&
           proc_stat_number(stat, PROC_STAT_START_TICKS) * nanoseconds_per_tick ==
               process->start_boot_ns;
}

bool identity_parent_is_recorded(void)
{
    static LARGE_VARIABLE char environment[ENVIRONMENT_SIZE];
    char name_storage[NAME_MAX];
    Buffer name = BUFFER_OVER(name_storage);
    buffer_add_text(&name, "lib");
    buffer_add_text(&name, library.name);

    size_t size = read_file_of_process(current.process.parent_pid, "environ", environment,
                                       sizeof environment);
    for (const char *entry = environment; entry < environment + size; entry += strlen(entry) + 1) {
        if (strncmp(entry, "LD_PRELOAD=", strlen("LD_PRELOAD=")) == 0)
            return strstr(entry, buffer_as_text(&name)) != NULL;
    }
    return false;
}

const Identity *identity(void)
{
    return &current;
}

uint64_t identity_age_at(uint64_t boot_ns)
{
    uint64_t start = current.process.start_boot_ns;
    return boot_ns > start ? (boot_ns - start) / 1000 : 0;
}
