#include "collect/runtime/output/tail.h"

#include "collect/runtime/system/kernel.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    FIRST_CAPACITY = 64 * 1024,
    NO_TAIL = -1,
};

static void remove_from_file(Tail *tail)
{
    if (tail->start == NO_TAIL)
        return;

    /* What follows a tail that stays would be counted twice. */
    long result = KERNEL_CALL(SYS_ftruncate, tail->file->output.descriptor, tail->start);
    if (result < 0)
        output_file_fail(&tail->file->output, (int)-result);
    tail->start = NO_TAIL;
    tail->was_removed = true;
}

static void write_in_place_of_tail(void *data, const void *bytes, size_t size)
{
    Tail *tail = data;
    remove_from_file(tail);
    capture_file_write(tail->file, bytes, size);
}

void tail_attach(Tail *tail, CaptureFile *file)
{
    tail->file = file;
    tail->start = NO_TAIL;
    tail->was_removed = false;
    file->writer.sink = write_in_place_of_tail;
    file->writer.sink_context = tail;
}

static bool grow_text(Buffer *text, size_t size)
{
    size_t capacity = 2 * text->capacity + size + FIRST_CAPACITY;
    long address = text->bytes == NULL
                       ? KERNEL_CALL(SYS_mmap, 0, (long)capacity, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                       : KERNEL_CALL(SYS_mremap, (long)text->bytes, (long)text->capacity,
                                     (long)capacity, MREMAP_MAYMOVE);
    if (address < 0)
        return false;
    text->bytes = (char *)address;
    text->capacity = capacity;
    return true;
}

static void add_to_text(void *data, const void *bytes, size_t size)
{
    Tail *tail = data;
    if (!tail->is_cut_short && (size <= buffer_room(&tail->text) || grow_text(&tail->text, size)))
        buffer_add(&tail->text, bytes, size);
    else
        tail->is_cut_short = true;
}

void tail_begin(Tail *tail, CaptureWriter *writer)
{
    buffer_clear(&tail->text);
    tail->is_cut_short = false;
    capture_writer_init(writer, add_to_text, tail);
}

void tail_finish(Tail *tail, CaptureWriter *writer)
{
    OutputFile *output = &tail->file->output;
    capture_writer_flush(writer);
    capture_writer_flush(&tail->file->writer);
    remove_from_file(tail);
    output_file_flush(output);
    tail->was_removed = false;

    if (tail->is_cut_short || tail->text.length == 0)
        return;

    output_file_write(output, tail->text.bytes, tail->text.length);
    output_file_flush(output);
    long end = KERNEL_CALL(SYS_lseek, output->descriptor, 0, SEEK_END);
    if (!output->failed && end >= 0)
        tail->start = end - (long)tail->text.length;
}

bool tail_take_removal(Tail *tail)
{
    bool result = tail->was_removed;
    tail->was_removed = false;
    return result;
}
