#include "collect/runtime/modules/imports.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

static const Elf64_Phdr *find_segment(const struct dl_phdr_info *object, Elf64_Word type)
{
    for (int i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type == type)
            return &object->dlpi_phdr[i];
    }
    return NULL;
}

static uintptr_t dynamic_value(const Elf64_Dyn *dynamic, Elf64_Sxword tag)
{
    while (dynamic->d_tag != DT_NULL && dynamic->d_tag != tag)
        dynamic++;
    return dynamic->d_tag == tag ? dynamic->d_un.d_val : 0;
}

/* The loader has added the base to these, except where the section cannot be written. */
static const void *dynamic_table(const struct dl_phdr_info *object, const Elf64_Dyn *dynamic,
                                 Elf64_Sxword tag)
{
    uintptr_t address = dynamic_value(dynamic, tag);
    return (const void *)(address < object->dlpi_addr ? object->dlpi_addr + address : address);
}

void imports_for_each(const struct dl_phdr_info *object, ImportVisitor visit, void *data)
{
    const Elf64_Phdr *segment = find_segment(object, PT_DYNAMIC);
    if (segment == NULL)
        return;

    const Elf64_Dyn *dynamic = (const Elf64_Dyn *)(object->dlpi_addr + segment->p_vaddr);
    const Elf64_Sym *symbols = dynamic_table(object, dynamic, DT_SYMTAB);
    const char *names = dynamic_table(object, dynamic, DT_STRTAB);

    /* The relocations that name no symbol come first, and are most of them. */
    const struct {
        const Elf64_Rela *entries;
        size_t first;
        size_t size;
    } tables[] = {
        {dynamic_table(object, dynamic, DT_RELA), dynamic_value(dynamic, DT_RELACOUNT),
         dynamic_value(dynamic, DT_RELASZ)},
        {dynamic_table(object, dynamic, DT_JMPREL), 0, dynamic_value(dynamic, DT_PLTRELSZ)},
    };

    for (size_t table = 0; table < sizeof tables / sizeof *tables; table++) {
        for (size_t i = tables[table].first; i < tables[table].size / sizeof(Elf64_Rela); i++) {
            const Elf64_Rela *relocation = &tables[table].entries[i];
            const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocation->r_info)];
            Import import = {names + symbol->st_name, ELF64_ST_BIND(symbol->st_info) == STB_WEAK,
                             (void **)(object->dlpi_addr + relocation->r_offset)};
            if (symbol->st_shndx == SHN_UNDEF && symbol->st_name != 0)
                visit(object, &import, data);
        }
    }
}

static uintptr_t page_of(uintptr_t address)
{
    return address & ~((uintptr_t)getpagesize() - 1);
}

static const Elf64_Phdr *segment_at(const struct dl_phdr_info *object, uintptr_t address)
{
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return segment;
    }
    return NULL;
}

bool imports_object_holds(const struct dl_phdr_info *object, uintptr_t address)
{
    return segment_at(object, address) != NULL;
}

static bool is_read_only(const struct dl_phdr_info *object, uintptr_t address)
{
    const Elf64_Phdr *segment = find_segment(object, PT_GNU_RELRO);
    if (segment == NULL)
        return false;

    uintptr_t start = object->dlpi_addr + segment->p_vaddr;
    return address >= page_of(start) && address < page_of(start + segment->p_memsz);
}

SlotAccess imports_slot_access(const struct dl_phdr_info *object, void **slot)
{
    const Elf64_Phdr *segment = segment_at(object, (uintptr_t)slot);
    if (segment == NULL || (segment->p_flags & PF_W) == 0)
        return SLOT_IN_CODE;
    return is_read_only(object, (uintptr_t)slot) ? SLOT_PROTECTED : SLOT_WRITABLE;
}

void imports_rebind(void **slot, SlotAccess access, void *address)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    void *page = (void *)page_of((uintptr_t)slot);

    pthread_mutex_lock(&mutex);
    if (access == SLOT_WRITABLE) {
        *slot = address;
    } else if (access == SLOT_PROTECTED &&
               mprotect(page, getpagesize(), PROT_READ | PROT_WRITE) == 0) {
        *slot = address;
        mprotect(page, getpagesize(), PROT_READ);
    }
    pthread_mutex_unlock(&mutex);
}
