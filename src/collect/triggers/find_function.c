#include "collect/triggers/find_function.h"

#include "collect/runtime/modules/elf_file.h"
#include "events/function_name.h"

typedef struct {
    const char *name;
    uintptr_t *addresses;
    size_t capacity;
    size_t count;
} Search;

static void add_address(Search *search, uintptr_t address)
{
    for (size_t i = 0; i < search->count && i < search->capacity; i++) {
        if (search->addresses[i] == address)
            return;
    }
    if (search->count < search->capacity)
        search->addresses[search->count] = address;
    search->count++;
}

static void search_table(Search *search, const ElfFile *file, const ElfW(Shdr) * table,
                         uintptr_t bias)
{
    const ElfW(Sym) *symbols = elf_file_table(file, table);

    for (size_t i = 0; symbols != NULL && i < table->sh_size / sizeof *symbols; i++) {
        if (ELF64_ST_TYPE(symbols[i].st_info) != STT_FUNC || symbols[i].st_shndx == SHN_UNDEF)
            continue;
        const char *symbol = elf_file_text(file, table->sh_link, symbols[i].st_name);
        if (symbol != NULL && function_name_matches(search->name, symbol))
            add_address(search, bias + symbols[i].st_value);
    }
}

/* Our own functions, and those of the program's that we wrap, are not what a user means. */
static bool is_collector(const struct dl_phdr_info *object)
{
    for (const ElfW(Phdr) *segment = object->dlpi_phdr;
         segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        if ((uintptr_t)is_collector - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return object->dlpi_name[0] != '\0';
    }
    return false;
}

static int search_object(struct dl_phdr_info *object, size_t size, void *data)
{
    Search *search = data;
    ElfFile file;
    if (is_collector(object) || !elf_file_open(&file, object->dlpi_name))
        return 0;

    const ElfW(Shdr) *table = elf_file_section_named(&file, ".symtab");
    if (table == NULL)
        table = elf_file_section_named(&file, ".dynsym");
    if (table != NULL)
        search_table(search, &file, table, object->dlpi_addr);
    elf_file_close(&file);
    return search->count > 0;
}

size_t find_function(const char *name, uintptr_t *addresses, size_t capacity)
{
    Search search = {.name = name, .capacity = capacity};
    search.addresses = addresses;
    dl_iterate_phdr(search_object, &search);
    return search.count;
}
