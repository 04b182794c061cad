#include "symbols/routine_index.h"

#include "model/order.h"

#include <dwarf.h>

struct RoutineIndex {
    GArray *named;   /* Routines from symbols, sorted by address. */
    GArray *unnamed; /* One for each entry of the unwind tables, which stripping leaves in. */
};

/* Of the aliases write, __write and __libc_write, users know the first. */
static int compare_aliases(const char *a, const char *b)
{
    if (strspn(a, "_") != strspn(b, "_"))
        return ORDER_ASCENDING(strspn(a, "_"), strspn(b, "_"));

    /* "cfree@GLIBC_2.2.5" is obsolete, "free@@GLIBC_2.2.5" is not. */
    gboolean a_is_obsolete = strchr(a, '@') != NULL && strstr(a, "@@") == NULL;
    gboolean b_is_obsolete = strchr(b, '@') != NULL && strstr(b, "@@") == NULL;
    if (a_is_obsolete != b_is_obsolete)
        return ORDER_ASCENDING(a_is_obsolete, b_is_obsolete);
    if (strcspn(a, "@") != strcspn(b, "@"))
        return ORDER_ASCENDING(strcspn(a, "@"), strcspn(b, "@"));
    return strcmp(a, b);
}

/* The best alias sorts last, which is the one that a search finds. */
static int compare_routines(gconstpointer first, gconstpointer second)
{
    const Routine *a = first;
    const Routine *b = second;

    if (a->range.start != b->range.start)
        return ORDER_ASCENDING(a->range.start, b->range.start);
    return compare_aliases(b->symbol, a->symbol);
}

static void add_symbols(GArray *routines, Dwfl_Module *module)
{
    int count = dwfl_module_getsymtab(module);

    for (int i = 1; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr address = 0;
        GElf_Word section = SHN_UNDEF;
        const char *name =
            dwfl_module_getsym_info(module, i, &symbol, &address, &section, NULL, NULL);
        if (name == NULL || *name == '\0' || section == SHN_UNDEF ||
            GELF_ST_TYPE(symbol.st_info) != STT_FUNC)
            continue;

        Routine routine = {{address, address + symbol.st_size}, name};
        g_array_append_val(routines, routine);
    }
}

static void add_stub_sections(GArray *routines, const ObjectFile *file)
{
    static const char *const sections[] = {".plt", ".plt.sec", ".plt.got"};

    for (gsize i = 0; i < G_N_ELEMENTS(sections); i++) {
        GElf_Shdr header;
        if (object_file_section(file, sections[i], &header) != NULL) {
            Routine stubs = {{header.sh_addr, header.sh_addr + header.sh_size}, "[plt]"};
            g_array_append_val(routines, stubs);
        }
    }
}

/* The search table of .eh_frame_hdr, in the one layout that linkers write. */
static void add_unwind_entries(GArray *routines, const ObjectFile *file)
{
    static const guint8 layout[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                    DW_EH_PE_datarel | DW_EH_PE_sdata4};
    static const gsize table_offset = 12;
    static const gsize entry_size = 8;

    GElf_Shdr header;
    Elf_Scn *section = object_file_section(file, ".eh_frame_hdr", &header);
    Elf_Data *data = section != NULL ? elf_rawdata(section, NULL) : NULL;
    if (data == NULL || data->d_buf == NULL || data->d_size < table_offset ||
        memcmp(data->d_buf, layout, sizeof layout) != 0)
        return;

    guint64 text_end = object_file_text(file).end;
    for (gsize offset = table_offset; offset + entry_size <= data->d_size; offset += entry_size) {
        gint32 distance = 0;
        memcpy(&distance, (const char *)data->d_buf + offset, sizeof distance);

        Routine routine = {{header.sh_addr + distance, text_end}, NULL};
        if (routines->len > 0)
            g_array_index(routines, Routine, routines->len - 1).range.end = routine.range.start;
        g_array_append_val(routines, routine);
    }
}

static const Routine *last_starting_by(const GArray *routines, guint64 address)
{
    guint low = 0;
    guint high = routines->len;

    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(routines, Routine, middle).range.start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? &g_array_index(routines, Routine, low - 1) : NULL;
}

/* Hand-written assembly often gives no size. In a full symbol table, such a routine lasts until
 * the next symbol or unwind entry; among exported names alone, nothing says where it ends. */
static void measure_sizeless(RoutineIndex *index, guint64 text_end)
{
    guint64 next_start = text_end;
    guint64 current_start = text_end;

    for (guint i = index->named->len; i-- > 0;) {
        AddressRange *range = &g_array_index(index->named, Routine, i).range;
        if (range->start != current_start)
            next_start = current_start;
        current_start = range->start;
        if (range->end != range->start)
            continue;

        const Routine *entry = last_starting_by(index->unnamed, range->start);
        range->end = entry != NULL ? MIN(next_start, entry->range.end) : next_start;
    }
}

RoutineIndex *routine_index_new(const ObjectFile *file)
{
    RoutineIndex *index = g_new(RoutineIndex, 1);
    index->named = g_array_new(FALSE, FALSE, sizeof(Routine));
    index->unnamed = g_array_new(FALSE, FALSE, sizeof(Routine));

    add_symbols(index->named, object_file_module(file));
    add_stub_sections(index->named, file);
    add_unwind_entries(index->unnamed, file);
    g_array_sort(index->named, compare_routines);

    gboolean has_local_symbols = dwfl_module_getsymtab_first_global(object_file_module(file)) > 1;
    if (has_local_symbols)
        measure_sizeless(index, object_file_text(file).end);
    return index;
}

void routine_index_free(RoutineIndex *index)
{
    g_array_unref(index->named);
    g_array_unref(index->unnamed);
    g_free(index);
}

Routine routine_index_find(const RoutineIndex *index, guint64 address)
{
    const Routine *named = last_starting_by(index->named, address);
    if (named != NULL && address < named->range.end)
        return *named;

    /* Between the two may lie code without an unwind entry, which is not the entry's routine. */
    const Routine *unnamed = last_starting_by(index->unnamed, address);
    gboolean symbol_is_nearer = named != NULL && unnamed != NULL &&
                                named->range.end > named->range.start &&
                                named->range.start >= unnamed->range.start;
    if (unnamed != NULL && address < unnamed->range.end && !symbol_is_nearer)
        return *unnamed;
    return (Routine){{address, address + 1}, NULL};
}

gboolean routine_index_has_prefix(const RoutineIndex *index, const char *prefix)
{
    for (guint i = 0; i < index->named->len; i++) {
        if (g_str_has_prefix(g_array_index(index->named, Routine, i).symbol, prefix))
            return TRUE;
    }
    return FALSE;
}
