#include "binary/routine_index.h"

#include "binary/demangle.h"
#include "binary/linker_code.h"
#include "binary/symbol_parts.h"
#include "model/order.h"

#include <dwarf.h>

struct RoutineIndex {
    GArray *named;   /* Routines from symbols, sorted by address. */
    GArray *unnamed; /* One for each entry of the unwind tables, which stripping leaves in. */
    GPtrArray *stub_names;
    gboolean may_be_fortran;
};

/* Of the aliases write, __write and __libc_write, users know the first. */
static int compare_aliases(const char *a, const char *b)
{
    if (strspn(a, "_") != strspn(b, "_"))
        return ORDER_ASCENDING(strspn(a, "_"), strspn(b, "_"));

    if (symbol_is_obsolete(a) != symbol_is_obsolete(b))
        return ORDER_ASCENDING(symbol_is_obsolete(a), symbol_is_obsolete(b));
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
    if (a->is_stub && b->is_stub) /* An entry comes after the section that it begins. */
        return ORDER_DESCENDING(a->range.end, b->range.end);
    return compare_aliases(b->symbol, a->symbol);
}

/* The loader calls such a routine to choose among the versions of a function. */
static void add_chooser(GHashTable *choosers, guint64 address, const char *name)
{
    const char *known = g_hash_table_lookup(choosers, GSIZE_TO_POINTER(address));
    if (known == NULL || compare_aliases(name, known) < 0)
        g_hash_table_insert(choosers, GSIZE_TO_POINTER(address), (gpointer)name);
}

/* Local symbols follow the name of their source. Linkers make hidden ones local too, and put them
 * after an empty name or leave them marked. `choosers` gets the symbols of indirect functions. */
static void add_symbols(GArray *routines, Dwfl_Module *module, GHashTable *choosers)
{
    int count = dwfl_module_getsymtab(module);
    guint source = 0;
    const char *source_name = "";

    for (int i = 1; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr address = 0;
        GElf_Word section = SHN_UNDEF;
        const char *name =
            dwfl_module_getsym_info(module, i, &symbol, &address, &section, NULL, NULL);
        if (name != NULL && GELF_ST_TYPE(symbol.st_info) == STT_FILE) {
            source++;
            source_name = name;
        }
        if (name == NULL || *name == '\0' || section == SHN_UNDEF)
            continue;
        if (GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC)
            add_chooser(choosers, address, name);
        if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC)
            continue;

        gboolean is_local = GELF_ST_BIND(symbol.st_info) == STB_LOCAL && *source_name != '\0' &&
                            GELF_ST_VISIBILITY(symbol.st_other) == STV_DEFAULT;
        Routine routine = {.range = {address, address + symbol.st_size},
                           .symbol = name,
                           .is_weak = GELF_ST_BIND(symbol.st_info) == STB_WEAK,
                           .source = is_local ? source : 0,
                           .source_name = source_name};
        g_array_append_val(routines, routine);
    }
}

static const LinkerCode *linker_code_of(const ObjectFile *file)
{
    switch (object_file_machine(file)) {
    case EM_X86_64:
        return &linker_code_x86;
    case EM_AARCH64:
        return &linker_code_arm;
    default:
        return NULL;
    }
}

/* What is no function's own entry, such as the code that binds them, is just "[plt]". */
static void add_stubs(RoutineIndex *index, const ObjectFile *file, const Relocations *relocations,
                      GHashTable *choosers)
{
    static const char *const sections[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(PltEntry));

    for (gsize i = 0; i < G_N_ELEMENTS(sections); i++) {
        GElf_Shdr header;
        if (object_file_section(file, sections[i], &header) == NULL)
            continue;

        Routine stubs = {
            {header.sh_addr, header.sh_addr + header.sh_size}, "[plt]", .is_stub = TRUE};
        g_array_append_val(index->named, stubs);
        if (linker_code_of(file) != NULL && object_file_bytes(file, stubs.range) != NULL)
            linker_code_of(file)->list_plt_entries(file, &header, entries);
    }

    for (guint i = 0; i < entries->len; i++) {
        const PltEntry *entry = &g_array_index(entries, PltEntry, i);
        Routine stub = {entry->range, "[plt]", .is_stub = TRUE};
        const SlotContent *content = relocations_find(relocations, entry->slot);
        const char *target = content != NULL ? content->symbol : NULL;
        if (content != NULL && target == NULL)
            target = g_hash_table_lookup(choosers, GSIZE_TO_POINTER(content->address));

        if (target != NULL && *target != '\0') {
            stub.symbol = g_strconcat(target, PLT_SUFFIX, NULL);
            g_ptr_array_add(index->stub_names, (gpointer)stub.symbol);
        }
        g_array_append_val(index->named, stub);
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

/* Only a routine that the unwind tables know, and that has no name. */
static void give_name(RoutineIndex *index, guint64 address, const char *name)
{
    Routine routine = routine_index_find(index, address);
    const Routine *entry = last_starting_by(index->unnamed, address);
    if (routine.symbol != NULL || entry == NULL || entry->range.start != address)
        return;

    const Routine *before = last_starting_by(index->named, address);
    guint position = before != NULL ? before - (const Routine *)index->named->data + 1 : 0;
    routine.symbol = name;
    g_array_insert_val(index->named, position, routine);
}

/* A stripped program still shows where it starts, and what it passes on as main. */
static void name_start(RoutineIndex *index, const ObjectFile *file, const Relocations *relocations)
{
    GElf_Ehdr header;
    if (linker_code_of(file) == NULL || gelf_getehdr(object_file_elf(file), &header) == NULL)
        return;

    guint64 main_address = linker_code_of(file)->find_main(file, relocations, header.e_entry);
    if (main_address != 0) {
        give_name(index, header.e_entry, "_start");
        give_name(index, main_address, "main");
    }
}

RoutineIndex *routine_index_new(const ObjectFile *file)
{
    RoutineIndex *index = g_new(RoutineIndex, 1);
    index->named = g_array_new(FALSE, FALSE, sizeof(Routine));
    index->unnamed = g_array_new(FALSE, FALSE, sizeof(Routine));
    index->stub_names = g_ptr_array_new_with_free_func(g_free);

    g_autoptr(Relocations) relocations = relocations_new(file);
    g_autoptr(GHashTable) choosers = g_hash_table_new(NULL, NULL);
    add_symbols(index->named, object_file_module(file), choosers);
    add_stubs(index, file, relocations, choosers);
    add_unwind_entries(index->unnamed, file);
    g_array_sort(index->named, compare_routines);

    gboolean has_local_symbols = dwfl_module_getsymtab_first_global(object_file_module(file)) > 1;
    if (has_local_symbols)
        measure_sizeless(index, object_file_text(file).end);
    name_start(index, file, relocations);

    index->may_be_fortran = object_file_needs_library(file, "libgfortran");
    for (guint i = 0; i < index->named->len; i++) {
        Routine *routine = &g_array_index(index->named, Routine, i);
        routine->position = i;
        index->may_be_fortran |= g_str_has_prefix(routine->symbol, "_gfortran_");
    }
    return index;
}

void routine_index_free(RoutineIndex *index)
{
    g_array_unref(index->named);
    g_array_unref(index->unnamed);
    g_ptr_array_unref(index->stub_names);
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

const Routine *routine_index_symbols(const RoutineIndex *index, guint *count)
{
    *count = index->named->len;
    return (const Routine *)index->named->data;
}

gboolean routine_index_may_be_fortran(const RoutineIndex *index)
{
    return index->may_be_fortran;
}
