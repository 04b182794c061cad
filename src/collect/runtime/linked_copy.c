#include "collect/runtime/linked_copy.h"

#include <link.h>
#include <string.h>

static int has_note(struct dl_phdr_info *object, size_t size, void *unused)
{
    static const LinkedCopyNote note = LINKED_COPY_NOTE;

    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_NOTE && segment->p_vaddr != 0 &&
            memmem((const void *)(object->dlpi_addr + segment->p_vaddr), segment->p_memsz, &note,
                   sizeof note) != NULL)
            return true;
    }
    return false;
}

bool linked_copy_is_present(void)
{
    return dl_iterate_phdr(has_note, NULL) != 0;
}
