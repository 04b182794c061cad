#include "binary/relocations.h"

struct Relocations {
    const ObjectFile *file;
    GArray *contents;
    IdMap *indexes; /* By slot. */
};

/* Most relocations are of data, and of no use here. */
static AddressRange find_slots(const ObjectFile *file)
{
    static const char *const sections[] = {".got", ".got.plt"};
    AddressRange slots = {G_MAXUINT64, 0};

    for (gsize i = 0; i < G_N_ELEMENTS(sections); i++) {
        GElf_Shdr header;
        if (object_file_section(file, sections[i], &header) != NULL) {
            slots.start = MIN(slots.start, header.sh_addr);
            slots.end = MAX(slots.end, header.sh_addr + header.sh_size);
        }
    }
    return slots;
}

static void add_section(Relocations *relocations, const ObjectFile *file, const char *name)
{
    GElf_Shdr header;
    GElf_Shdr symbols_header = {0};
    Elf_Data *entries = elf_getdata(object_file_section(file, name, &header), NULL);
    Elf_Data *symbols = elf_getdata(object_file_section(file, ".dynsym", &symbols_header), NULL);
    AddressRange slots = find_slots(file);
    GElf_Rela entry;

    for (int i = 0; gelf_getrela(entries, i, &entry) != NULL; i++) {
        if (entry.r_offset < slots.start || entry.r_offset >= slots.end)
            continue;

        SlotContent content = {.address = entry.r_addend};
        int number = (int)GELF_R_SYM(entry.r_info);
        GElf_Sym symbol;
        if (number != 0 && gelf_getsym(symbols, number, &symbol) != NULL)
            content.symbol =
                elf_strptr(object_file_elf(file), symbols_header.sh_link, symbol.st_name);
        id_map_set(relocations->indexes, entry.r_offset, relocations->contents->len);
        g_array_append_val(relocations->contents, content);
    }
}

Relocations *relocations_new(const ObjectFile *file)
{
    Relocations *relocations = g_new(Relocations, 1);
    relocations->file = file;
    relocations->contents = g_array_new(FALSE, FALSE, sizeof(SlotContent));
    relocations->indexes = id_map_new();
    add_section(relocations, file, ".rela.dyn");
    add_section(relocations, file, ".rela.plt");
    return relocations;
}

void relocations_free(Relocations *relocations)
{
    g_array_unref(relocations->contents);
    id_map_free(relocations->indexes);
    g_free(relocations);
}

const SlotContent *relocations_find(const Relocations *relocations, guint64 slot)
{
    guint32 index = id_map_get(relocations->indexes, slot);
    return index != NO_ID ? &g_array_index(relocations->contents, SlotContent, index) : NULL;
}

guint64 relocations_read_address(const Relocations *relocations, guint64 slot)
{
    const SlotContent *content = relocations_find(relocations, slot);
    if (content != NULL)
        return content->symbol == NULL ? content->address : 0;

    guint64 address = 0;
    const guint8 *bytes =
        object_file_bytes(relocations->file, (AddressRange){slot, slot + sizeof address});
    if (bytes != NULL)
        memcpy(&address, bytes, sizeof address);
    return GUINT64_FROM_LE(address);
}
