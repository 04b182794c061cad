#include "binary/linker_code.h"

/* An instruction is of a kind if it has these bits under the mask. */
typedef struct {
    guint32 mask;
    guint32 bits;
} Pattern;

static const Pattern landing_pad = {0xffffffff, 0xd503245f};  /* bti c */
static const Pattern no_operation = {0xffffffff, 0xd503201f}; /* nop */
static const Pattern clear_frame = {0xffffffff, 0xd280001d};  /* mov x29, #0 */
static const Pattern save_link = {0xffffffff, 0xa9bf7bf0};    /* stp x16, x30, [sp, #-16]! */
static const Pattern page_to_x16 = {0x9f00001f, 0x90000010};  /* adrp x16, PAGE */
static const Pattern load_x17 = {0xffc003ff, 0xf9400211};     /* ldr x17, [x16, #OFFSET] */
static const Pattern page_to_x0 = {0x9f00001f, 0x90000000};   /* adrp x0, PAGE */
static const Pattern near_to_x0 = {0x9f00001f, 0x10000000};   /* adr x0, ADDRESS */
static const Pattern load_x0 = {0xffc003ff, 0xf9400000};      /* ldr x0, [x0, #OFFSET] */
static const Pattern add_to_x0 = {0xffc003ff, 0x91000000};    /* add x0, x0, #OFFSET */
static const Pattern branch = {0xfc000000, 0x14000000};       /* b TARGET */

enum {
    WORD = 4,
    SLOT_SIZE = 8,
    PAGE_BYTES = 4096,
    LONGEST_START = 16 * WORD,
};

static guint32 word_at(const ObjectFile *file, guint64 address)
{
    guint32 word = 0;
    const guint8 *bytes = object_file_bytes(file, (AddressRange){address, address + WORD});
    if (bytes != NULL)
        memcpy(&word, bytes, WORD);
    return GUINT32_FROM_LE(word);
}

static gboolean is_at(const ObjectFile *file, guint64 address, Pattern pattern)
{
    return (word_at(file, address) & pattern.mask) == pattern.bits;
}

static gint64 field_of(guint32 word, guint lowest, guint width)
{
    return (word >> lowest) & ((1U << width) - 1);
}

static gint64 signed_field_of(guint32 word, guint lowest, guint width)
{
    gint64 sign = (gint64)1 << (width - 1);
    return (field_of(word, lowest, width) ^ sign) - sign;
}

/* Of an adr in bytes, and of an adrp in pages. */
static gint64 distance_of(guint32 word)
{
    return signed_field_of(word, 5, 19) * 4 + field_of(word, 29, 2);
}

/* Of an adrp, and the instruction after it, whose offset counts in `unit`s. */
static guint64 address_of_pair(const ObjectFile *file, guint64 address, guint unit)
{
    gint64 pages = distance_of(word_at(file, address));
    return address - address % PAGE_BYTES + pages * PAGE_BYTES +
           field_of(word_at(file, address + WORD), 10, 12) * unit;
}

/* Entries differ in size with the kind of branch protection, so each lasts until the next. */
static void list_plt_entries(const ObjectFile *file, const GElf_Shdr *section, GArray *entries)
{
    guint64 end = section->sh_addr + section->sh_size;
    guint first = entries->len;

    for (guint64 at = section->sh_addr; at < end; at += WORD) {
        if (!is_at(file, at, page_to_x16) || !is_at(file, at + WORD, load_x17) ||
            is_at(file, at - WORD, save_link))
            continue;

        guint64 start = is_at(file, at - WORD, landing_pad) ? at - WORD : at;
        if (entries->len > first)
            g_array_index(entries, PltEntry, entries->len - 1).range.end = start;
        g_array_append_vals(entries,
                            &(PltEntry){{start, end}, address_of_pair(file, at, SLOT_SIZE)}, 1);
    }
}

static guint64 skip_landing_pad(const ObjectFile *file, guint64 address)
{
    gboolean is_pad = is_at(file, address, landing_pad) || is_at(file, address, no_operation);
    return is_pad ? address + WORD : address;
}

/* Programs at a fixed address pass a jump to main, which lies within _start. */
static guint64 follow_wrapper(const ObjectFile *file, guint64 address, guint64 start)
{
    guint64 jump = skip_landing_pad(file, address);
    if (address - start > LONGEST_START || !is_at(file, jump, branch))
        return address;
    return jump + signed_field_of(word_at(file, jump), 0, 26) * WORD;
}

/* glibc's _start ends by calling __libc_start_main(main, ...). */
static guint64 find_main(const ObjectFile *file, const Relocations *relocations, guint64 start)
{
    if (!is_at(file, skip_landing_pad(file, start), clear_frame))
        return 0;

    for (guint64 at = start; at < start + LONGEST_START; at += WORD) {
        if (is_at(file, at, near_to_x0)) /* A linker may shorten the pair to this. */
            return follow_wrapper(file, at + distance_of(word_at(file, at)), start);
        if (!is_at(file, at, page_to_x0))
            continue;
        if (is_at(file, at + WORD, load_x0))
            return relocations_read_address(relocations, address_of_pair(file, at, SLOT_SIZE));
        if (is_at(file, at + WORD, add_to_x0))
            return follow_wrapper(file, address_of_pair(file, at, 1), start);
    }
    return 0;
}

const LinkerCode linker_code_arm = {list_plt_entries, find_main};
