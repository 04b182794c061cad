#include "collect/blocked/variable_names.h"

#include "collect/runtime/identity.h"
#include "collect/runtime/modules/elf_file.h"
#include "collect/runtime/modules/modules.h"
#include "collect/runtime/system/kernel.h"
#include "format/buffer.h"

#include <string.h>
#include <sys/mman.h>

enum {
    KNOWN_VARIABLES = 64,
    NAME_SIZE = 512,

    /* The pages of a large table are given back on the way, or they would add to the peak. */
    SYMBOLS_PER_STRETCH = 16 * 1024,
};

typedef struct {
    uint32_t generation;
    uintptr_t start;
    uintptr_t size;
    char name[NAME_SIZE];
} Variable;

static LARGE_VARIABLE Variable known[KNOWN_VARIABLES];
static unsigned known_count;

static const ElfW(Sym) *
    find_symbol(const ElfFile *file, const ElfW(Shdr) * table, uintptr_t offset)
{
    const ElfW(Sym) *symbols = elf_file_table(file, table);

    for (size_t i = 0; symbols != NULL && i < table->sh_size / sizeof *symbols; i++) {
        if (ELF64_ST_TYPE(symbols[i].st_info) == STT_OBJECT && symbols[i].st_shndx != SHN_UNDEF &&
            offset - symbols[i].st_value < symbols[i].st_size)
            return &symbols[i];
        if ((i + 1) % SYMBOLS_PER_STRETCH == 0)
            KERNEL_CALL(SYS_madvise, (long)file->bytes, (long)file->size, MADV_DONTNEED);
    }
    return NULL;
}

static bool read_symbol(const LoadedObject *object, Variable *variable)
{
    ElfFile file;
    if (!elf_file_open(&file, object->name))
        return false;

    const ElfW(Shdr) *table = elf_file_section_named(&file, ".symtab");
    if (table == NULL)
        table = elf_file_section_named(&file, ".dynsym");
    const ElfW(Sym) *symbol =
        table != NULL ? find_symbol(&file, table, variable->start - object->bias) : NULL;
    const char *name =
        symbol != NULL ? elf_file_text(&file, table->sh_link, symbol->st_name) : NULL;

    bool is_found = name != NULL && strlen(name) < sizeof variable->name;
    if (is_found) {
        memcpy(variable->name, name, strlen(name) + 1);
        variable->start = object->bias + symbol->st_value;
        variable->size = symbol->st_size;
    }
    elf_file_close(&file);
    return is_found;
}

static void name_by_offset(const LoadedObject *object, Variable *variable)
{
    const char *path = *object->name != '\0' ? object->name : identity()->image.executable;
    const char *slash = strrchr(path, '/');
    uintptr_t offset = variable->start - object->bias;
    unsigned digits = 1;
    while (digits < 2 * sizeof offset && offset >> 4 * digits != 0)
        digits++;

    Buffer name = BUFFER_OVER(variable->name);
    buffer_add_text(&name, slash != NULL ? slash + 1 : path);
    buffer_add_text(&name, "+0x");
    buffer_add_hex(&name, offset, digits);
    if (buffer_as_text(&name) == NULL)
        variable->name[0] = '\0';
}

static const Variable *find_variable(uintptr_t address)
{
    for (unsigned i = 0; i < known_count && i < KNOWN_VARIABLES; i++) {
        if (known[i].generation == modules_generation() && address - known[i].start < known[i].size)
            return &known[i];
    }

    LoadedObject object;
    if (!loaded_object_at(address, &object))
        return NULL;

    Variable *variable = &known[known_count++ % KNOWN_VARIABLES];
    variable->generation = modules_generation();
    variable->start = address;
    variable->size = 1;
    if (!read_symbol(&object, variable))
        name_by_offset(&object, variable);
    return variable;
}

void variable_name_at(uintptr_t address, char *name, size_t capacity)
{
    const Variable *variable = find_variable(address);
    name[0] = '\0';
    if (variable != NULL && strlen(variable->name) < capacity)
        memcpy(name, variable->name, strlen(variable->name) + 1);
}
