#include "collect/openmp/imports.h"

#include <dlfcn.h>
#include <link.h>
#include <stddef.h>
#include <stdint.h>

static uintptr_t dynamic_value(const struct link_map *map, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    }
    return 0;
}

/* The loader adds the bias, unless the dynamic section is read-only. */
static const void *dynamic_table(const struct link_map *map, ElfW(Sxword) tag)
{
    uintptr_t address = dynamic_value(map, tag);
    return (const void *)(address < map->l_addr ? address + map->l_addr : address);
}

static bool visit_table(const struct link_map *map, ElfW(Sxword) table_tag, ElfW(Sxword) size_tag,
                        ImportVisitor visit, void *data)
{
    const ElfW(Rela) *relocations = dynamic_table(map, table_tag);
    size_t count = dynamic_value(map, size_tag) / sizeof *relocations;
    const ElfW(Sym) *symbols = dynamic_table(map, DT_SYMTAB);
    const char *names = dynamic_table(map, DT_STRTAB);

    for (size_t i = 0; i < count; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        const void *const *slot = (const void *const *)(map->l_addr + relocations[i].r_offset);
        if (symbol->st_shndx == SHN_UNDEF && symbol->st_name != 0 &&
            visit(names + symbol->st_name, *slot, data))
            return true;
    }
    return false;
}

/* The second table has the calls of code that was compiled with -fno-plt. */
bool imports_visit(void *library, ImportVisitor visit, void *data)
{
    struct link_map *map = NULL;
    return dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) == 0 &&
           (visit_table(map, DT_JMPREL, DT_PLTRELSZ, visit, data) ||
            visit_table(map, DT_RELA, DT_RELASZ, visit, data));
}
