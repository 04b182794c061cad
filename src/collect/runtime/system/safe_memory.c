#include "collect/runtime/system/safe_memory.h"

#include "collect/runtime/system/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/uio.h>

enum {
    NO_SUCH_MASK_OPERATION = -1,
};

/* The kernel copies the signal set in before it rejects the operation, so the error tells whether
 * the address can be read. Unlike a thread's stack bounds, this also holds on the stacks of
 * coroutines and signal handlers, and no sandbox denies the call. */
bool safe_memory_is_readable(uintptr_t address)
{
    uintptr_t word = address - address % KERNEL_SIGNAL_SET_SIZE;
    return word != 0 && KERNEL_CALL(SYS_rt_sigprocmask, NO_SUCH_MASK_OPERATION, (long)word, 0,
                                    KERNEL_SIGNAL_SET_SIZE) == -EINVAL;
}

static long copy_through_proc(void *copy, uintptr_t address, size_t size)
{
    int memory = kernel_open("/proc/thread-self/mem", O_RDONLY);
    long copied = kernel_read_at(memory, copy, size, (off_t)address);
    kernel_close(memory);
    return copied;
}

bool safe_memory_copy(void *copy, uintptr_t address, size_t size)
{
    struct iovec target = {copy, size};
    struct iovec source = {(void *)address, size};

    /* By the thread's id, since the process's names no memory once its first thread has ended. */
    long copied =
        KERNEL_CALL(SYS_process_vm_readv, kernel_tid(), (long)&target, 1, (long)&source, 1);

    /* Some containers deny the call. To look first and then copy would crash now and then. */
    if (copied == -ENOSYS || copied == -EPERM)
        copied = copy_through_proc(copy, address, size);
    return copied == (long)size;
}
