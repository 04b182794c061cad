#include "collect/runtime/modules/elf_file.h"

#include "collect/runtime/system/kernel.h"
#include "collect/runtime/system/safe_memory.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bool holds(const ElfFile *file, size_t offset, size_t size)
{
    return offset <= file->size && size <= file->size - offset;
}

static bool holds_table(const ElfFile *file, size_t offset, size_t size)
{
    return holds(file, offset, size) && offset % _Alignof(ElfW(Addr)) == 0;
}

/* Takes over the mapping. */
static bool begin(ElfFile *file, long address, size_t size)
{
    *file = (ElfFile){.bytes = (const char *)address, .size = size};
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)address;
    if (!holds(file, 0, sizeof *header) || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        !holds_table(file, header->e_shoff, header->e_shnum * sizeof *file->sections)) {
        elf_file_close(file);
        return false;
    }
    file->sections = (const ElfW(Shdr) *)(file->bytes + header->e_shoff);
    file->section_count = header->e_shnum;
    return true;
}

bool elf_file_open(ElfFile *file, const char *path)
{
    int descriptor = kernel_open(*path != '\0' ? path : "/proc/self/exe", O_RDONLY);
    if (descriptor < 0)
        return false;

    long size = KERNEL_CALL(SYS_lseek, descriptor, 0, SEEK_END);
    long address = KERNEL_CALL(SYS_mmap, 0, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    kernel_close(descriptor);
    return address >= 0 && begin(file, address, (size_t)size);
}

bool elf_file_copy(ElfFile *file, uintptr_t image, size_t size)
{
    long address = KERNEL_CALL(SYS_mmap, 0, (long)size, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (address < 0)
        return false;
    if (safe_memory_copy((void *)address, image, size))
        return begin(file, address, size);

    KERNEL_CALL(SYS_munmap, address, (long)size);
    return false;
}

void elf_file_close(ElfFile *file)
{
    KERNEL_CALL(SYS_munmap, (long)file->bytes, (long)file->size);
}

const void *elf_file_bytes(const ElfFile *file, const ElfW(Shdr) * section)
{
    return holds(file, section->sh_offset, section->sh_size) ? file->bytes + section->sh_offset
                                                             : NULL;
}

const void *elf_file_table(const ElfFile *file, const ElfW(Shdr) * section)
{
    return holds_table(file, section->sh_offset, section->sh_size)
               ? file->bytes + section->sh_offset
               : NULL;
}

const char *elf_file_text(const ElfFile *file, size_t section_index, size_t offset)
{
    if (section_index >= file->section_count)
        return NULL;

    const ElfW(Shdr) *section = &file->sections[section_index];
    if (!holds(file, section->sh_offset, section->sh_size) || offset >= section->sh_size)
        return NULL;

    const char *texts = file->bytes + section->sh_offset;
    return texts[section->sh_size - 1] == '\0' ? texts + offset : NULL;
}

const ElfW(Shdr) * elf_file_section_named(const ElfFile *file, const char *name)
{
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)file->bytes;

    for (size_t i = 0; i < file->section_count; i++) {
        const char *found = elf_file_text(file, header->e_shstrndx, file->sections[i].sh_name);
        if (found != NULL && strcmp(found, name) == 0)
            return &file->sections[i];
    }
    return NULL;
}
