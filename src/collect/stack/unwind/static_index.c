#include "collect/stack/unwind/static_index.h"

#include "collect/runtime/modules/elf_file.h"
#include "collect/stack/unwind/eh_frame.h"
#include "collect/stack/unwind/function_index.h"

#include <sys/auxv.h>

enum {
    SMALLEST_ENTRY_SIZE = 16,
};

static FunctionIndex descriptions;

static void index_section(const LoadedObject *program, uintptr_t start, size_t size)
{
    function_index_reserve(&descriptions, size / SMALLEST_ENTRY_SIZE + 1);

    for (uintptr_t next = start; next < start + size;) {
        FrameDescription description;
        if (eh_frame_read(program, next, &description) && description.function_size > 0)
            function_index_add(&descriptions, description.function_start, next);
        next += sizeof(uint32_t) + *(const uint32_t *)next;
    }
    function_index_sort(&descriptions);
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
    const FunctionEntry *entry = function_index_search(&descriptions, address);
    return entry != NULL ? entry->value : 0;
}
