#include "collect/runtime/modules/loaded_object.h"

#include "collect/runtime/system/arch.h"

#include <link.h>
#include <string.h>
#include <sys/auxv.h>

typedef struct {
    const ElfW(Phdr) * entries;
    size_t count;
} Segments;

static Segments segments_of(const LoadedObject *object)
{
    /* For a program with gaps between its segments, the loader reports only one of them. */
    if (object->name[0] == '\0')
        return (Segments){(const ElfW(Phdr) *)getauxval(AT_PHDR), getauxval(AT_PHNUM)};

    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)object->start;
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_phoff + header->e_phnum * sizeof(ElfW(Phdr)) > ARCH_SMALLEST_PAGE_SIZE)
        return (Segments){0};
    return (Segments){(const ElfW(Phdr) *)(object->start + header->e_phoff), header->e_phnum};
}

static uintptr_t round_up(uintptr_t value, uintptr_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

static void find_build_id(LoadedObject *object, const ElfW(Phdr) * notes)
{
    uintptr_t alignment = notes->p_align == 8 ? 8 : 4;
    uintptr_t next = object->bias + notes->p_vaddr;
    uintptr_t end = next + notes->p_memsz;
    if (next < object->start || end > object->end)
        return;

    while (next + sizeof(ElfW(Nhdr)) <= end) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)next;
        uintptr_t owner = next + sizeof *note;
        uintptr_t contents = round_up(owner + note->n_namesz, alignment);
        if (contents + note->n_descsz > end)
            return;

        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof ELF_NOTE_GNU &&
            memcmp((const char *)owner, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0) {
            object->build_id = (const uint8_t *)contents;
            object->build_id_size = note->n_descsz;
            return;
        }
        next = round_up(contents + note->n_descsz, alignment);
    }
}

static void extend_over(LoadedObject *object, const ElfW(Phdr) * segment)
{
    uintptr_t start = object->bias + segment->p_vaddr;
    if (start < object->start)
        object->start = start;
    if (start + segment->p_memsz > object->end)
        object->end = start + segment->p_memsz;
}

bool loaded_object_at(uintptr_t address, LoadedObject *object)
{
    if (!object_lookup(address, object))
        return false;

    Segments segments = segments_of(object);
    for (size_t i = 0; i < segments.count; i++) {
        if (segments.entries[i].p_type == PT_LOAD)
            extend_over(object, &segments.entries[i]);
    }
    for (size_t i = 0; i < segments.count; i++) {
        if (segments.entries[i].p_type == PT_NOTE)
            find_build_id(object, &segments.entries[i]);
    }
    return true;
}

uintptr_t loaded_object_dynamic_section(const LoadedObject *object)
{
    Segments segments = segments_of(object);
    for (size_t i = 0; i < segments.count; i++) {
        if (segments.entries[i].p_type == PT_DYNAMIC)
            return object->bias + segments.entries[i].p_vaddr;
    }
    return 0;
}
