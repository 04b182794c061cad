#include "collect/runtime/identity.h"

#include "capture/buffer.h"
#include "capture/proc_text.h"
#include "collect/runtime/collector.h"
#include "collect/runtime/kernel.h"
#include "collect/runtime/settings.h"

#include <string.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

enum {
    ENVIRONMENT_SIZE = 256 * 1024,
};

static Identity current;
static bool is_read;
static uint64_t nanoseconds_per_tick;
static char executable[CAPTURE_MAX_TEXT];
static char arguments[CAPTURE_MAX_TEXT];

void identity_reset(bool is_fork)
{
    nanoseconds_per_tick = NANOSECONDS_PER_SECOND / getauxval(AT_CLKTCK);
    current = (Identity){.is_fork = is_fork};
    is_read = false;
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

    kernel_read_link("/proc/thread-self/exe", executable, sizeof executable);
    current.image = (CaptureImage){
        .time = identity_age_at(kernel_clock_ns(CLOCK_BOOTTIME)),
        .rank = settings()->rank,
        .executable = executable,
        .arguments = arguments,
        .arguments_size =
            kernel_read_file("/proc/thread-self/cmdline", arguments, sizeof arguments),
    };
}

bool identity_parent_is_recorded(void)
{
    static char environment[ENVIRONMENT_SIZE];
    char path_storage[sizeof "/proc/4294967295/environ"];
    char name_storage[NAME_MAX];
    Buffer path = BUFFER_OVER(path_storage);
    Buffer name = BUFFER_OVER(name_storage);

    buffer_add_text(&path, "/proc/");
    buffer_add_decimal(&path, current.process.parent_pid);
    buffer_add_text(&path, "/environ");
    buffer_add_text(&name, "lib");
    buffer_add_text(&name, library.name);

    size_t size = kernel_read_file(buffer_as_text(&path), environment, sizeof environment);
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
