/* Reads the sections of a loaded object from its file, since they are not all in memory. */
#pragma once

#include <link.h>
#include <stdbool.h>

typedef struct {
    const char *bytes;
    size_t size;
    const ElfW(Shdr) * sections;
    size_t section_count;
} ElfFile;

/* An empty path is the program's, as the loader has it. */
bool elf_file_open(ElfFile *file, const char *path);

/* For a whole file that lies in memory, and may be freed meanwhile. */
bool elf_file_copy(ElfFile *file, uintptr_t image, size_t size);

void elf_file_close(ElfFile *file);

/* These are NULL for what is not there, or not whole. */
const ElfW(Shdr) * elf_file_section_named(const ElfFile *file, const char *name);
const void *elf_file_bytes(const ElfFile *file, const ElfW(Shdr) * section);
const void *elf_file_table(const ElfFile *file, const ElfW(Shdr) * section);
const char *elf_file_text(const ElfFile *file, size_t section_index, size_t offset);
