#include "collect/stack/unwind/static_index.h"

#include "collect/runtime/modules/elf_file.h"
#include "collect/runtime/system/kernel.h"
#include "collect/stack/unwind/eh_frame.h"

#include <stdlib.h>
#include <sys/auxv.h>

enum {
    SMALLEST_ENTRY_SIZE = 16,
};

typedef struct {
    uintptr_t function;
    uintptr_t description;
} IndexEntry;

static IndexEntry *entries;
static size_t entry_count;

static int compare_entries(const void *first, const void *second)
{
    uintptr_t a = ((const IndexEntry *)first)->function;
    uintptr_t b = ((const IndexEntry *)second)->function;
    return (a > b) - (a < b);
}

static void index_section(const LoadedObject *program, uintptr_t start, size_t size)
{
    size_t capacity = size / SMALLEST_ENTRY_SIZE + 1;
    size_t count = 0;
    entries = kernel_reserve(capacity * sizeof *entries);

    for (uintptr_t next = start; entries != NULL && next < start + size && count < capacity;) {
        FrameDescription description;
        if (eh_frame_read(program, next, &description) && description.function_size > 0)
            entries[count++] = (IndexEntry){description.function_start, next};
        next += sizeof(uint32_t) + *(const uint32_t *)next;
    }
    if (entries != NULL)
        qsort(entries, count, sizeof *entries, compare_entries);
    entry_count = count;
}

void static_index_build(void)
{
    LoadedObject program;
    ElfFile file;
    if (!loaded_object_at(getauxval(AT_ENTRY), &program) || program.eh_frame_index != 0 ||
        !elf_file_open(&file, ""))
        return;

    const ElfW(Shdr) *section = elf_file_section_named(&file, ".eh_frame");
    uintptr_t start = section != NULL ? program.bias + section->sh_addr : 0;
    if (section != NULL && start >= program.start && start + section->sh_size <= program.end)
        index_section(&program, start, section->sh_size);
    elf_file_close(&file);
}

uintptr_t static_index_search(uintptr_t address)
{
    size_t low = 0;
    size_t high = entry_count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (entries[middle].function <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? entries[low - 1].description : 0;
}
