#include "collect/calls/tail.h"

#include "collect/runtime/identity.h"
#include "collect/runtime/system/kernel.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    FIRST_CAPACITY = 64 * 1024,
    NO_TAIL = -1,
};

static CaptureFile *whole;
static long start = NO_TAIL; /* In the file. */
static bool was_removed;

/* It is put together in memory, so that the file is without one for only a moment. */
static CaptureFile *draft;
static Buffer text;
static bool is_cut_short;

static void remove_tail(void)
{
    if (start == NO_TAIL)
        return;

    /* What follows a tail that stays would be counted twice. */
    long result = KERNEL_CALL(SYS_ftruncate, whole->output.descriptor, start);
    if (result < 0)
        output_file_fail(&whole->output, (int)-result);
    start = NO_TAIL;
    was_removed = true;
}

static void write_in_place_of_tail(void *output, const void *bytes, size_t size)
{
    remove_tail();
    output_file_write(output, bytes, size);
}

void tail_attach(CaptureFile *file)
{
    whole = file;
    start = NO_TAIL;
    was_removed = false;
    file->writer.sink = write_in_place_of_tail;
}

static bool grow_text(size_t size)
{
    size_t capacity = 2 * text.capacity + size + FIRST_CAPACITY;
    long address = text.bytes == NULL
                       ? KERNEL_CALL(SYS_mmap, 0, (long)capacity, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                       : KERNEL_CALL(SYS_mremap, (long)text.bytes, (long)text.capacity,
                                     (long)capacity, MREMAP_MAYMOVE);
    if (address < 0)
        return false;
    text.bytes = (char *)address;
    text.capacity = capacity;
    return true;
}

static void add_to_text(void *unused, const void *bytes, size_t size)
{
    if (!is_cut_short && (size <= buffer_room(&text) || grow_text(size)))
        buffer_add(&text, bytes, size);
    else
        is_cut_short = true;
}

CaptureFile *tail_begin(void)
{
    if (draft == NULL)
        draft = kernel_reserve(sizeof *draft);
    if (draft == NULL)
        return NULL;

    buffer_clear(&text);
    is_cut_short = false;
    draft->time = whole->time;
    memset(draft->module_is_written, 0, sizeof draft->module_is_written);
    frame_table_clear(&draft->frames);
    capture_writer_init(&draft->writer, add_to_text, NULL);
    capture_write_image(&draft->writer, &identity()->image);
    return draft;
}

void tail_finish(void)
{
    OutputFile *output = &whole->output;
    capture_writer_flush(&draft->writer);
    capture_writer_flush(&whole->writer);
    remove_tail();
    output_file_flush(output);
    was_removed = false;

    if (is_cut_short)
        return;

    output_file_write(output, text.bytes, text.length);
    output_file_flush(output);
    long end = KERNEL_CALL(SYS_lseek, output->descriptor, 0, SEEK_END);
    if (!output->failed && end >= 0)
        start = end - (long)text.length;
}

bool tail_take_removal(void)
{
    bool result = was_removed;
    was_removed = false;
    return result;
}
