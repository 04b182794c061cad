/* Finds an object in the list that the loader keeps for debuggers, without the loader's lock.
 *
 * Other threads may unlink and free entries, and unmap their objects, at any moment. So nothing is
 * read in place, and an entry is believed only if the object's own headers agree with it. The one
 * that is found stays: its code is on the asking thread's stack. */

#include "collect/runtime/object_lookup.h"

#include "collect/runtime/arch.h"
#include "collect/runtime/hash.h"
#include "collect/runtime/safe_memory.h"

#include <link.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/auxv.h>

enum {
    MAX_SEGMENTS = 24,
    MAX_ENTRIES = 65536, /* Freed entries can form a circle. */
    MAX_WALKS = 4,
    HINT_BITS = 10,
    BYTES_PER_HINT = 64 * 1024,
};

typedef ElfW(Phdr) Segment;

typedef struct {
    LoadedObject object;
    uintptr_t dynamic_section;
} Layout;

/* The entry that last served an address nearby. It saves the walk, and is checked like any other.
 */
static _Atomic uintptr_t hints[1 << HINT_BITS];

static Layout lay_out(const Segment *segments, size_t count, uintptr_t bias)
{
    Layout layout = {.object = {.start = UINTPTR_MAX, .bias = bias}};
    LoadedObject *object = &layout.object;

    for (const Segment *segment = segments; segment < segments + count; segment++) {
        uintptr_t start = bias + segment->p_vaddr;
        uintptr_t page_start = start - start % ARCH_SMALLEST_PAGE_SIZE;

        if (segment->p_type == PT_GNU_EH_FRAME)
            object->eh_frame_index = start;
        if (segment->p_type == PT_DYNAMIC)
            layout.dynamic_section = start;
        if (segment->p_type == PT_LOAD && page_start < object->start)
            object->start = page_start;
        if (segment->p_type == PT_LOAD && start + segment->p_memsz > object->end)
            object->end = start + segment->p_memsz;
    }
    return layout;
}

static bool take_if_inside(const Layout *layout, const char *name, uintptr_t address,
                           LoadedObject *object)
{
    if (address < layout->object.start || address >= layout->object.end)
        return false;
    *object = layout->object;
    object->name = name;
    return true;
}

/* A table that does not say where it belongs follows the file's header. */
static uintptr_t bias_of(const Segment *segments, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (segments[i].p_type == PT_PHDR)
            return (uintptr_t)segments - segments[i].p_vaddr;
        if (segments[i].p_type == PT_LOAD)
            return (uintptr_t)segments - sizeof(ElfW(Ehdr)) - segments[i].p_vaddr;
    }
    return 0;
}

/* The kernel tells of these two, which never go away, and which a static program has no list of. */

static bool find_in_program(uintptr_t address, LoadedObject *object)
{
    const Segment *segments = (const Segment *)getauxval(AT_PHDR);
    size_t count = getauxval(AT_PHNUM);
    Layout layout = lay_out(segments, count, bias_of(segments, count));
    return take_if_inside(&layout, "", address, object);
}

static bool find_in_vdso(uintptr_t address, LoadedObject *object)
{
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR);
    if (header == NULL)
        return false;

    const Segment *segments = (const Segment *)((uintptr_t)header + header->e_phoff);
    Layout layout = lay_out(segments, header->e_phnum, bias_of(segments, header->e_phnum));
    return take_if_inside(&layout, "linux-vdso.so.1", address, object);
}

/* A library is linked for address 0, so its header lies at its bias. */
static bool find_in_library(const struct link_map *entry, uintptr_t address, LoadedObject *object)
{
    ElfW(Ehdr) header;
    Segment segments[MAX_SEGMENTS];
    if (!safe_memory_copy(&header, entry->l_addr, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return false;

    size_t count = header.e_phnum < MAX_SEGMENTS ? header.e_phnum : MAX_SEGMENTS;
    if (!safe_memory_copy(segments, entry->l_addr + header.e_phoff, count * sizeof *segments))
        return false;

    Layout layout = lay_out(segments, count, entry->l_addr);
    return layout.dynamic_section == (uintptr_t)entry->l_ld &&
           take_if_inside(&layout, entry->l_name, address, object);
}

static bool copy_entry(uintptr_t place, struct link_map *entry)
{
    return safe_memory_copy(entry, place, sizeof *entry);
}

/* A freed entry can keep its contents, but the one before it no longer leads to it. */
static bool find_by_hint(uintptr_t place, uintptr_t address, LoadedObject *object)
{
    struct link_map entry;
    struct link_map before;
    return place != 0 && copy_entry(place, &entry) &&
           copy_entry((uintptr_t)entry.l_prev, &before) && (uintptr_t)before.l_next == place &&
           find_in_library(&entry, address, object);
}

typedef struct {
    uintptr_t place; /* Of the entry that starts nearest below the address, or 0. */
    struct link_map entry;
    bool is_sure; /* The list was not seen to change. */
} Nearest;

static Nearest walk_list(uintptr_t address)
{
    Nearest nearest = {0};
    uintptr_t before = 0;
    uintptr_t place = (uintptr_t)_r_debug.r_map;

    for (size_t count = 0; place != 0; count++) {
        struct link_map entry;
        if (count == MAX_ENTRIES || !copy_entry(place, &entry) || (uintptr_t)entry.l_prev != before)
            return nearest;

        if (entry.l_addr <= address && entry.l_addr > nearest.entry.l_addr)
            nearest = (Nearest){.place = place, .entry = entry};
        before = place;
        place = (uintptr_t)entry.l_next;
    }

    /* free() writes its own pointers over the start of an entry, which then misleads. */
    nearest.is_sure = nearest.place == 0 || (nearest.entry.l_addr % ARCH_SMALLEST_PAGE_SIZE == 0 &&
                                             nearest.entry.l_addr < (uintptr_t)nearest.entry.l_ld);
    return nearest;
}

bool object_lookup(uintptr_t address, LoadedObject *object)
{
    _Atomic uintptr_t *hint = &hints[hash_to_bits(address / BYTES_PER_HINT, HINT_BITS)];
    if (find_in_program(address, object) || find_in_vdso(address, object) ||
        find_by_hint(atomic_load(hint), address, object))
        return true;

    for (int walks = 0; walks < MAX_WALKS; walks++) {
        Nearest nearest = walk_list(address);
        if (nearest.place != 0 && find_in_library(&nearest.entry, address, object)) {
            atomic_store(hint, nearest.place);
            return true;
        }
        if (nearest.is_sure)
            break;
    }
    return false;
}
