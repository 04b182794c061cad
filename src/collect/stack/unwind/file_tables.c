#include "collect/stack/unwind/file_tables.h"

#include "collect/runtime/modules/elf_file.h"
#include "collect/runtime/system/kernel.h"
#include "collect/stack/unwind/function_index.h"

#include <string.h>

enum {
    MOST_MODULES = 256,
    SMALLEST_DESCRIPTION_SIZE = 24,
};

/* Its addresses are the file's. */
typedef struct {
    _Atomic uint32_t module; /* 0 while the slot is free. */
    atomic_bool is_read;
    Cursor debug_frame;         /* A copy, since the file can change. */
    FunctionIndex descriptions; /* Their offsets in that. */
    FunctionIndex routines;     /* Their sizes, which are 0 where the assembler was not told. */
} FileTables;

static LARGE_VARIABLE FileTables all_tables[MOST_MODULES];

/* Its path may be relative to another folder, or name a later build. */
static bool is_file_of(const ElfFile *file, const LoadedObject *object)
{
    size_t offset = object->build_id_size > 0 ? (uintptr_t)object->build_id - object->start : 0;
    return memcmp(file->bytes, (const void *)object->start, sizeof(ElfW(Ehdr))) == 0 &&
           offset + object->build_id_size <= file->size &&
           memcmp(file->bytes + offset, (const char *)object->start + offset,
                  object->build_id_size) == 0;
}

static void read_debug_frame(FileTables *tables, const ElfFile *file)
{
    const ElfW(Shdr) *section = elf_file_section_named(file, ".debug_frame");
    if (section == NULL || section->sh_type == SHT_NOBITS || (section->sh_flags & SHF_COMPRESSED))
        return;
    const void *bytes = elf_file_bytes(file, section);
    uint8_t *copy = bytes != NULL ? kernel_reserve(section->sh_size) : NULL;
    if (copy == NULL)
        return;

    memcpy(copy, bytes, section->sh_size);
    tables->debug_frame = (Cursor){copy, copy + section->sh_size};
    function_index_reserve(&tables->descriptions, section->sh_size / SMALLEST_DESCRIPTION_SIZE);

    /* The linker leaves the entries of discarded functions, at address 0. */
    for (Cursor rest = tables->debug_frame; cursor_has_more(&rest);) {
        size_t offset = (size_t)(rest.next - copy);
        FrameDescription description;
        if (debug_frame_read(tables->debug_frame, offset, &description) &&
            description.function_start != 0)
            function_index_add(&tables->descriptions, description.function_start, offset);
        cursor_block(&rest, cursor_unsigned(&rest, 4));
    }
    function_index_sort(&tables->descriptions);
}

/* Assembly often gives its routines no type. Its local labels have none either. */
static bool is_routine(const ElfW(Sym) * symbol)
{
    unsigned type = ELF64_ST_TYPE(symbol->st_info);
    return symbol->st_shndx != SHN_UNDEF && symbol->st_shndx < SHN_LORESERVE &&
           (type == STT_FUNC ||
            (type == STT_NOTYPE && ELF64_ST_BIND(symbol->st_info) != STB_LOCAL));
}

static void read_routines(FileTables *tables, const ElfFile *file)
{
    const ElfW(Shdr) *section = elf_file_section_named(file, ".symtab");
    if (section == NULL)
        section = elf_file_section_named(file, ".dynsym");
    const ElfW(Sym) *symbols = section != NULL ? elf_file_table(file, section) : NULL;
    if (symbols == NULL)
        return;

    size_t count = section->sh_size / sizeof *symbols;
    function_index_reserve(&tables->routines, count);
    for (size_t i = 0; i < count; i++) {
        if (is_routine(&symbols[i]))
            function_index_add(&tables->routines, symbols[i].st_value, symbols[i].st_size);
    }
    function_index_sort(&tables->routines);
}

static void read_tables(FileTables *tables, const LoadedObject *object)
{
    ElfFile file;
    if (!elf_file_open(&file, object->name))
        return;

    if (is_file_of(&file, object)) {
        read_debug_frame(tables, &file);
        read_routines(tables, &file);
    }
    elf_file_close(&file);
}

static const FileTables *tables_of(const LoadedObject *object, uint32_t module)
{
    for (size_t i = 0; i < MOST_MODULES && module != CAPTURE_MODULE_NONE; i++) {
        FileTables *tables = &all_tables[i];
        uint32_t holder = atomic_load(&tables->module);

        if (holder == 0 && atomic_compare_exchange_strong(&tables->module, &holder, module)) {
            read_tables(tables, object);
            tables->is_read = true;
            return tables;
        }
        if (holder == module)
            return tables->is_read ? tables : NULL;
    }
    return NULL;
}

bool file_tables_find_description(const LoadedObject *object, CodeAddress code,
                                  FrameDescription *description)
{
    const FileTables *tables = tables_of(object, code_address_module(code));
    uintptr_t address = code_address_offset(code);
    const FunctionEntry *entry =
        tables != NULL ? function_index_search(&tables->descriptions, address) : NULL;
    if (entry == NULL || !debug_frame_read(tables->debug_frame, entry->value, description) ||
        address - entry->start >= description->function_size)
        return false;

    description->function_start += object->bias;
    return true;
}

uintptr_t file_tables_find_routine(const LoadedObject *object, CodeAddress code)
{
    const FileTables *tables = tables_of(object, code_address_module(code));
    uintptr_t address = code_address_offset(code);
    const FunctionEntry *entry =
        tables != NULL ? function_index_search(&tables->routines, address) : NULL;
    if (entry == NULL || (entry->value != 0 && address - entry->start >= entry->value))
        return 0;
    return object->bias + entry->start;
}
