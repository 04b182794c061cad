#include "collect/generated/debugger_list.h"

#include "collect/runtime/modules/elf_file.h"
#include "collect/runtime/modules/generated_routines.h"
#include "collect/runtime/system/hash.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/system/safe_memory.h"

#include <string.h>

enum {
    MOST_LISTS = 8,
    MOST_FILES = 2048,
    MOST_OBJECTS = 100000, /* A list that changes under us may lead in a circle. */
    LARGEST_OBJECT = 256 * 1024 * 1024,
};

typedef struct {
    uint32_t version;
    uint32_t action;
    uintptr_t changed_entry;
    uintptr_t first_entry;
} Descriptor;

typedef struct {
    uintptr_t next;
    uintptr_t previous;
    uintptr_t object;
    uint64_t size;
} Entry;

typedef struct {
    uintptr_t descriptor;
    Entry newest_read; /* New ones are put in front. */
} List;

static LARGE_VARIABLE List lists[MOST_LISTS];
static size_t list_count;
static LARGE_VARIABLE uint64_t seen_files[MOST_FILES];
static size_t seen_count;

static bool is_new(const Mapping *mapping)
{
    uint64_t key = hash_text(mapping->start, mapping->path);
    for (size_t i = 0; i < seen_count; i++) {
        if (seen_files[i] == key)
            return false;
    }
    if (seen_count == MOST_FILES)
        return false;
    seen_files[seen_count++] = key;
    return true;
}

/* Its address in the file, or 0. */
static uintptr_t find_descriptor(const ElfFile *file, const char *table_name)
{
    const ElfW(Shdr) *table = elf_file_section_named(file, table_name);
    const ElfW(Sym) *symbols = table != NULL ? elf_file_table(file, table) : NULL;

    for (size_t i = 0; symbols != NULL && i < table->sh_size / sizeof *symbols; i++) {
        if (symbols[i].st_size != sizeof(Descriptor) || symbols[i].st_shndx == SHN_UNDEF)
            continue;
        const char *name = elf_file_text(file, table->sh_link, symbols[i].st_name);
        if (name != NULL && strcmp(name, "__jit_debug_descriptor") == 0)
            return symbols[i].st_value;
    }
    return 0;
}

static uintptr_t find_bias(const ElfFile *file, const Mapping *code)
{
    const ElfW(Shdr) *text = elf_file_section_named(file, ".text");
    return text != NULL ? code->start - code->offset - (text->sh_addr - text->sh_offset) : 0;
}

void debugger_list_look_in(const Mapping *mapping)
{
    ElfFile file;
    if (!mapping->is_executable || list_count == MOST_LISTS ||
        strncmp(mapping->path, "/dev/", strlen("/dev/")) == 0 || !is_new(mapping) ||
        !elf_file_open(&file, mapping->path))
        return;

    /* numba's llvmlite does not export it. A whole symbol table is too large to search in vain. */
    uintptr_t descriptor = find_descriptor(&file, ".dynsym");
    if (descriptor == 0 && strstr(strrchr(mapping->path, '/'), "llvm") != NULL)
        descriptor = find_descriptor(&file, ".symtab");
    if (descriptor != 0)
        lists[list_count++] = (List){find_bias(&file, mapping) + descriptor};
    elf_file_close(&file);
}

/* The compiler has written into each section's header where it has put that. */
static void add_functions(const ElfFile *object)
{
    bool is_relative = ((const ElfW(Ehdr) *)object->bytes)->e_type == ET_REL;
    const ElfW(Shdr) *table = elf_file_section_named(object, ".symtab");
    const ElfW(Sym) *symbols = table != NULL ? elf_file_table(object, table) : NULL;

    for (size_t i = 0; symbols != NULL && i < table->sh_size / sizeof *symbols; i++) {
        const ElfW(Sym) *symbol = &symbols[i];
        const char *name = elf_file_text(object, table->sh_link, symbol->st_name);
        if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || symbol->st_shndx == SHN_UNDEF ||
            symbol->st_shndx >= object->section_count || name == NULL)
            continue;

        uintptr_t base = is_relative ? object->sections[symbol->st_shndx].sh_addr : 0;
        generated_routines_add(&(GeneratedRoutine){base + symbol->st_value, symbol->st_size, name,
                                                   .is_from_object_file = true});
    }
}

static void read_list(List *list)
{
    Descriptor descriptor;
    if (!safe_memory_copy(&descriptor, list->descriptor, sizeof descriptor))
        return;

    Entry last_time = list->newest_read;
    Entry entry = {.next = descriptor.first_entry};
    for (size_t i = 0; i < MOST_OBJECTS && entry.next != 0; i++) {
        if (!safe_memory_copy(&entry, entry.next, sizeof entry) ||
            (entry.object == last_time.object && entry.size == last_time.size))
            return;
        if (i == 0)
            list->newest_read = entry;

        ElfFile object;
        if (entry.size <= LARGEST_OBJECT && elf_file_copy(&object, entry.object, entry.size)) {
            add_functions(&object);
            elf_file_close(&object);
        }
    }
}

void debugger_list_read(void)
{
    for (size_t i = 0; i < list_count; i++)
        read_list(&lists[i]);
}
