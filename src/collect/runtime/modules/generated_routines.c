#include "collect/runtime/modules/generated_routines.h"

#include "collect/runtime/system/hash.h"
#include "collect/runtime/system/kernel.h"

#include <string.h>

enum {
    ROUTINE_CAPACITY = 256 * 1024,
    LINK_CAPACITY = 2 * ROUTINE_CAPACITY,
    TEXT_SIZE = 16 * 1024 * 1024,
    BUCKET_BITS = 12,
    GRANULE_SIZE = 8192,
    LARGEST_ROUTINE = 64 * 1024 * 1024,
};

/* A routine is listed under each granule of memory that it touches, the newest first. */
typedef struct Link {
    const GeneratedRoutine *routine;
    const struct Link *next;
} Link;

typedef struct {
    size_t routine_count;
    size_t link_count;
    size_t text_used;
    _Atomic(const Link *) buckets[1 << BUCKET_BITS];
    GeneratedRoutine routines[ROUTINE_CAPACITY];
    Link links[LINK_CAPACITY];
    char text[TEXT_SIZE];
} Table;

static _Atomic(Table *) shared_table;
static void (*listener)(bool is_known);

static _Atomic(const Link *) *bucket_of(Table *table, uintptr_t granule)
{
    return &table->buckets[hash_to_bits(granule, BUCKET_BITS)];
}

const GeneratedRoutine *generated_routines_find(uintptr_t address)
{
    Table *table = shared_table;
    const Link *link = table != NULL ? *bucket_of(table, address / GRANULE_SIZE) : NULL;
    while (link != NULL && address - link->routine->start >= link->routine->size)
        link = link->next;
    return link != NULL ? link->routine : NULL;
}

static bool is_listed(const GeneratedRoutine *routine)
{
    const GeneratedRoutine *known = generated_routines_find(routine->start);
    return known != NULL && known->start == routine->start && known->size == routine->size &&
           known->is_from_object_file >= routine->is_from_object_file &&
           strcmp(known->name, routine->name) == 0;
}

void generated_routines_add(const GeneratedRoutine *routine)
{
    uintptr_t end = routine->start + routine->size;
    if (end <= routine->start || routine->size > LARGEST_ROUTINE || routine->name[0] == '\0' ||
        is_listed(routine))
        return;
    if (shared_table == NULL)
        shared_table = kernel_reserve(sizeof(Table));

    Table *table = shared_table;
    uintptr_t first = routine->start / GRANULE_SIZE;
    uintptr_t last = (end - 1) / GRANULE_SIZE;
    size_t length = strnlen(routine->name, GENERATED_NAME_SIZE - 1);
    if (table == NULL || table->routine_count == ROUTINE_CAPACITY ||
        table->link_count + (last - first) >= LINK_CAPACITY ||
        table->text_used + length >= TEXT_SIZE)
        return;

    GeneratedRoutine *copy = &table->routines[table->routine_count++];
    char *name = table->text + table->text_used;
    table->text_used += length + 1;
    *copy = *routine;
    copy->name = memcpy(name, routine->name, length);

    for (uintptr_t granule = first; granule <= last; granule++) {
        Link *link = &table->links[table->link_count++];
        *link = (Link){copy, *bucket_of(table, granule)};
        *bucket_of(table, granule) = link;
    }
}

size_t generated_routines_count(void)
{
    const Table *table = shared_table;
    return table != NULL ? table->routine_count : 0;
}

const GeneratedRoutine *generated_routines_meet(uintptr_t address)
{
    const GeneratedRoutine *routine = generated_routines_find(address);
    if (listener != NULL)
        listener(routine != NULL);
    return routine;
}

void generated_routines_listen(void (*on_meeting)(bool is_known))
{
    listener = on_meeting;
}
