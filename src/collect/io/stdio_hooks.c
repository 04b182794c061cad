#include "collect/io/stdio_hooks.h"

#include "collect/io/descriptors.h"
#include "collect/runtime/system/kernel.h"

#include <dlfcn.h>
#include <linux/futex.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/mman.h>

enum {
    TABLE_ENTRY_COUNT = 21,
};

static ssize_t (*real_read)(FILE *stream, void *bytes, ssize_t size);
static ssize_t (*real_write)(FILE *stream, const void *bytes, ssize_t size);
static int (*real_close)(FILE *stream);

static ssize_t on_read(FILE *stream, void *bytes, ssize_t size)
{
    uint64_t start = descriptors_clock();
    return descriptors_charge(stream->_fileno, CAPTURE_READING, start,
                              real_read(stream, bytes, size));
}

static ssize_t on_write(FILE *stream, const void *bytes, ssize_t size)
{
    uint64_t start = descriptors_clock();
    return descriptors_charge(stream->_fileno, CAPTURE_WRITING, start,
                              real_write(stream, bytes, size));
}

static int on_close(FILE *stream)
{
    descriptors_forget(stream->_fileno, stream->_fileno);
    return real_close(stream);
}

/* Has the kernel "or" the word with 0, which fails if it is read-only. */
static bool is_writable(void *word)
{
    return KERNEL_CALL(SYS_futex, (long)word, FUTEX_WAKE_OP_PRIVATE, 0, 0, (long)word,
                       FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_EQ, 0)) >= 0;
}

static void overwrite(void **entry, void *value)
{
    long page_size = (long)getauxval(AT_PAGESZ);
    long page = (long)entry / page_size * page_size;

    if (is_writable(entry)) {
        *entry = value;
    } else if (KERNEL_CALL(SYS_mprotect, page, page_size, PROT_READ | PROT_WRITE) == 0) {
        *entry = value;
        KERNEL_CALL(SYS_mprotect, page, page_size, PROT_READ);
    }
}

/* The entries are found by their values, so that nothing is assumed of their order. */
static void hook_table(const char *name)
{
    void **table = dlsym(RTLD_NEXT, name);

    for (int i = 0; table != NULL && i < TABLE_ENTRY_COUNT; i++) {
        if (table[i] == (void *)real_read)
            overwrite(&table[i], (void *)on_read);
        else if (table[i] == (void *)real_write)
            overwrite(&table[i], (void *)on_write);
        else if (table[i] == (void *)real_close)
            overwrite(&table[i], (void *)on_close);
    }
}

void stdio_hooks_install(void)
{
    if (real_read != NULL)
        return;

    real_read = dlsym(RTLD_NEXT, "_IO_file_read");
    real_write = dlsym(RTLD_NEXT, "_IO_file_write");
    real_close = dlsym(RTLD_NEXT, "_IO_file_close");
    if (real_read != NULL && real_write != NULL && real_close != NULL) {
        hook_table("_IO_file_jumps");
        hook_table("_IO_wfile_jumps");
    }
}
