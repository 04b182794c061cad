#include "collect/runtime/modules/named_routines.h"

#include "collect/runtime/system/kernel.h"

#include <string.h>

enum {
    CAPACITY = NAMED_ROUTINES_END_ID - NAMED_ROUTINES_FIRST_ID,
    BUCKET_BITS = 12,
    TEXT_SIZE = 8 * 1024 * 1024,
};

typedef struct Entry {
    uint64_t fingerprint;
    const struct Entry *next; /* In its bucket. */
    NamedRoutine routine;
} Entry;

/* Two threads may both add the same routine; readers merge such twins. */
typedef struct {
    atomic_size_t entries_used;
    atomic_size_t text_used;
    _Atomic(const Entry *) buckets[1 << BUCKET_BITS];
    Entry entries[CAPACITY];
    char text[TEXT_SIZE];
} Table;

/* Made at the first use, which most programs never come to. */
static _Atomic(Table *) shared_table;

static Table *find_or_make_table(void)
{
    Table *table = shared_table;
    if (table != NULL)
        return table;

    Table *made = kernel_reserve(sizeof *made);
    if (made == NULL || atomic_compare_exchange_strong(&shared_table, &table, made))
        return made;
    return table;
}

static const char *copy_text(Table *table, const char *text)
{
    size_t size = strlen(text) + 1;
    size_t start = atomic_fetch_add(&table->text_used, size);
    return start + size <= TEXT_SIZE ? memcpy(table->text + start, text, size) : NULL;
}

static Entry *make_entry(Table *table, const NamedRoutine *routine, uint64_t fingerprint)
{
    size_t index = atomic_fetch_add(&table->entries_used, 1);
    if (index >= CAPACITY)
        return NULL;

    Entry *entry = &table->entries[index];
    *entry = (Entry){fingerprint, .routine = *routine};
    entry->routine.name = copy_text(table, routine->name);
    entry->routine.path = copy_text(table, routine->path);
    return entry->routine.name != NULL && entry->routine.path != NULL ? entry : NULL;
}

static uint32_t id_of(const Table *table, const Entry *entry)
{
    return NAMED_ROUTINES_FIRST_ID + (uint32_t)(entry - table->entries);
}

uint32_t named_routines_add(const NamedRoutine *routine, uint64_t fingerprint)
{
    Table *table = find_or_make_table();
    if (table == NULL)
        return CAPTURE_MODULE_NONE;

    _Atomic(const Entry *) *bucket = &table->buckets[hash_to_bits(fingerprint, BUCKET_BITS)];
    for (const Entry *entry = *bucket; entry != NULL; entry = entry->next) {
        if (entry->fingerprint == fingerprint)
            return id_of(table, entry);
    }

    Entry *entry = make_entry(table, routine, fingerprint);
    if (entry == NULL)
        return CAPTURE_MODULE_NONE;

    entry->next = *bucket;
    while (!atomic_compare_exchange_weak(bucket, &entry->next, entry))
        continue;
    return id_of(table, entry);
}

void named_routines_describe(uint32_t id, CaptureModule *module)
{
    const Table *table = shared_table;
    const NamedRoutine *routine = &table->entries[id - NAMED_ROUTINES_FIRST_ID].routine;
    *module = (CaptureModule){
        .id = id,
        .flags = routine->flags,
        .path = routine->path,
        .routine = routine->name,
        .first_line = routine->first_line,
    };
}
