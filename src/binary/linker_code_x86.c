#include "binary/linker_code.h"

#define LANDING_PAD "\xf3\x0f\x1e\xfa"

enum {
    SHORT_PLT_ENTRY = 8,
    PLT_ENTRY = 16,
    LONGEST_START = 64,
};

typedef struct {
    const ObjectFile *file;
    guint64 address;
} Cursor;

/* `bytes` hold no zero. */
static gboolean skip(Cursor *cursor, const char *bytes)
{
    gsize size = strlen(bytes);
    const guint8 *found =
        object_file_bytes(cursor->file, (AddressRange){cursor->address, cursor->address + size});
    if (found == NULL || memcmp(found, bytes, size) != 0)
        return FALSE;
    cursor->address += size;
    return TRUE;
}

static gint32 take_number(Cursor *cursor)
{
    gint32 number = 0;
    AddressRange range = {cursor->address, cursor->address + sizeof number};
    const guint8 *bytes = object_file_bytes(cursor->file, range);
    if (bytes != NULL)
        memcpy(&number, bytes, sizeof number);
    cursor->address = range.end;
    return GINT32_FROM_LE(number);
}

static guint64 take_relative_address(Cursor *cursor)
{
    gint32 distance = take_number(cursor);
    return cursor->address + distance;
}

/* An entry is "jmp *SLOT(%rip)", and then padding or the code that binds it. */
static void list_plt_entries(const ObjectFile *file, const GElf_Shdr *section, GArray *entries)
{
    guint64 end = section->sh_addr + section->sh_size;

    for (guint64 start = section->sh_addr, size = 0; start < end; start += size) {
        Cursor cursor = {file, start};
        size = PLT_ENTRY;
        skip(&cursor, LANDING_PAD);
        skip(&cursor, "\xf2"); /* bnd */
        if (!skip(&cursor, "\xff\x25"))
            continue;

        guint64 slot = take_relative_address(&cursor);
        if (skip(&cursor, "\x66\x90") && cursor.address == start + SHORT_PLT_ENTRY)
            size = SHORT_PLT_ENTRY;
        g_array_append_vals(entries, &(PltEntry){{start, MIN(start + size, end)}, slot}, 1);
    }
}

/* 0 unless the instruction puts an address into %rdi. */
static guint64 take_first_argument(Cursor *cursor, const Relocations *relocations)
{
    if (skip(cursor, "\x48\x8d\x3d")) /* lea MAIN(%rip),%rdi */
        return take_relative_address(cursor);
    if (skip(cursor, "\x48\xc7\xc7")) /* mov $MAIN,%rdi */
        return (guint32)take_number(cursor);
    if (skip(cursor, "\x48\x8b\x3d")) /* mov SLOT(%rip),%rdi */
        return relocations_read_address(relocations, take_relative_address(cursor));
    return 0;
}

static gboolean skip_call(Cursor *cursor)
{
    return skip(cursor, "\xff\x15") || skip(cursor, "\x67\xe8") || skip(cursor, "\xe8");
}

/* glibc's _start ends by calling __libc_start_main(main, ...). */
static guint64 find_main(const ObjectFile *file, const Relocations *relocations, guint64 start)
{
    Cursor beginning = {file, start};
    skip(&beginning, LANDING_PAD);
    if (!skip(&beginning, "\x31\xed\x49\x89\xd1\x5e")) /* xor %ebp,%ebp; mov %rdx,%r9; pop %rsi */
        return 0;

    for (guint64 at = beginning.address; at < start + LONGEST_START; at++) {
        Cursor cursor = {file, at};
        guint64 argument = take_first_argument(&cursor, relocations);
        if (argument != 0 && skip_call(&cursor))
            return argument;
    }
    return 0;
}

const LinkerCode linker_code_x86 = {list_plt_entries, find_main};
