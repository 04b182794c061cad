/* Finds an object in the list that the loader keeps for debuggers, without the loader's lock.
 *
 * Other threads may unlink and free entries, and unmap their objects, at any moment. So nothing is
 * read in place, and an entry is believed only if the object's own headers agree with it. The one
 * that is found stays: its code is on the asking thread's stack. */

#include "collect/runtime/modules/object_lookup.h"

#include "collect/runtime/system/arch.h"
#include "collect/runtime/system/hash.h"
#include "collect/runtime/system/safe_memory.h"

#include <link.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/auxv.h>

enum {
    MAX_SEGMENTS = 24,
    MAX_ENTRIES = 65536, /* Freed entries can form a circle. */
    MAX_WALKS = 8,
    MAX_BROKEN_LINKS = 2,
    HINT_BITS = 10,
    BYTES_PER_HINT = 64 * 1024,
};

typedef ElfW(Phdr) Segment;

typedef struct {
    LoadedObject object;
    uintptr_t dynamic_section;
    bool holds_address; /* In a segment: another library may lie in the gap between two. */
} Layout;

/* The entry that last served an address nearby. It saves the walk, and is checked like any other.
 */
static _Atomic uintptr_t hints[1 << HINT_BITS];

static Layout lay_out(const Segment *segments, size_t count, uintptr_t bias, uintptr_t address)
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
        if (segment->p_type == PT_LOAD && address >= page_start &&
            address < start + segment->p_memsz)
            layout.holds_address = true;
    }
    return layout;
}

static bool take_if_inside(const Layout *layout, const char *name, LoadedObject *object)
{
    if (!layout->holds_address)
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
    Layout layout = lay_out(segments, count, bias_of(segments, count), address);
    return take_if_inside(&layout, "", object);
}

static bool find_in_vdso(uintptr_t address, LoadedObject *object)
{
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR);
    if (header == NULL)
        return false;

    const Segment *segments = (const Segment *)((uintptr_t)header + header->e_phoff);
    Layout layout = lay_out(segments, header->e_phnum, bias_of(segments, header->e_phnum), address);
    return take_if_inside(&layout, "linux-vdso.so.1", object);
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

    Layout layout = lay_out(segments, count, entry->l_addr, address);
    return layout.dynamic_section == (uintptr_t)entry->l_ld &&
           take_if_inside(&layout, entry->l_name, object);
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
    uintptr_t found; /* The entry whose object holds the address, or 0. */
    uintptr_t last;  /* The list's last entry, or 0 if the list was seen to change. */
} Walk;

/* free() writes its own pointers over the start of an entry. */
static bool may_hold(const struct link_map *entry, uintptr_t address)
{
    return entry->l_addr <= address && entry->l_addr % ARCH_SMALLEST_PAGE_SIZE == 0 &&
           entry->l_addr < (uintptr_t)entry->l_ld;
}

/* An object's code comes before its dynamic section, and only its data after. So the entries that
 * span the address are tried at once, and of the others only the one whose section is nearest
 * below. */
static Walk walk_list(uintptr_t address, LoadedObject *object)
{
    struct link_map nearest = {0};
    uintptr_t nearest_place = 0;
    uintptr_t before = 0;
    uintptr_t place = (uintptr_t)_r_debug.r_map;
    int broken_links = 0;

    /* A thread that is halfway through unlinking an entry may stay so for long. */
    for (size_t count = 0; place != 0 && broken_links <= MAX_BROKEN_LINKS; count++) {
        struct link_map entry;
        if (count == MAX_ENTRIES || !copy_entry(place, &entry))
            break;

        broken_links += (uintptr_t)entry.l_prev != before;
        if (may_hold(&entry, address) && address <= (uintptr_t)entry.l_ld) {
            if (find_in_library(&entry, address, object))
                return (Walk){.found = place};
        } else if (may_hold(&entry, address) && entry.l_ld > nearest.l_ld) {
            nearest = entry;
            nearest_place = place;
        }
        before = place;
        place = (uintptr_t)entry.l_next;
    }

    if (nearest_place != 0 && find_in_library(&nearest, address, object))
        return (Walk){.found = nearest_place};
    return (Walk){.last = place == 0 && broken_links == 0 ? before : 0};
}

bool object_lookup(uintptr_t address, LoadedObject *object)
{
    _Atomic uintptr_t *hint = &hints[hash_to_bits(address / BYTES_PER_HINT, HINT_BITS)];
    if (find_in_program(address, object) || find_in_vdso(address, object) ||
        find_by_hint(atomic_load(hint), address, object))
        return true;

    /* An entry that is being cleared for reuse looks like the end, so two walks must agree. */
    uintptr_t last = 0;
    for (int walks = 0; walks < MAX_WALKS; walks++) {
        Walk walk = walk_list(address, object);
        if (walk.found != 0) {
            atomic_store(hint, walk.found);
            return true;
        }
        if (walk.last != 0 && walk.last == last)
            break;
        last = walk.last;
    }
    return false;
}
